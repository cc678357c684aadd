"""Spans in OTLP's protobuf, by the OpenTelemetry SDK."""

from collections.abc import Iterable
from contextlib import suppress

from google.protobuf.message import DecodeError
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

from sendoff import __version__
from sendoff.model.traces import TraceHead, TraceSpan

_NS_PER_MS = 1_000_000
_SCOPE = InstrumentationScope("sendoff", __version__)


def encoded(spans: Iterable[tuple[TraceHead, TraceSpan]], service: str) -> bytes:
    resource = Resource({"service.name": service, "service.version": __version__})
    content: bytes = encode_spans([_readable(*pair, resource) for pair in spans]).SerializeToString()
    return content


def rejection_in(answer: bytes) -> tuple[int, str]:
    """How many spans a collector says that it did not take, and why."""
    with suppress(DecodeError):
        partial = ExportTraceServiceResponse.FromString(answer).partial_success
        return partial.rejected_spans, partial.error_message
    return 0, ""


def _readable(trace: TraceHead, span: TraceSpan, resource: Resource) -> ReadableSpan:
    def context(span_id: str) -> SpanContext:
        sampled = TraceFlags(TraceFlags.SAMPLED)
        return SpanContext(int(trace.trace_id, 16), int(span_id, 16), is_remote=False, trace_flags=sampled)

    start_ns = trace.start_ns + round(span.start_ms * _NS_PER_MS)
    return ReadableSpan(
        span.name,
        context(span.span_id),
        context(span.parent_id) if span.parent_id else None,
        resource,
        span.attributes,
        kind=SpanKind.CLIENT if span.kind == "send" else SpanKind.INTERNAL,
        status=Status(StatusCode.ERROR, span.error) if span.error else Status(),
        start_time=start_ns,
        end_time=start_ns + round(span.duration_ms * _NS_PER_MS),
        instrumentation_scope=_SCOPE,
    )
