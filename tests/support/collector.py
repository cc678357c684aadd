"""A receiver of OTLP over HTTP, which decodes what it gets with OpenTelemetry's own protobuf classes."""

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from tests.support.api import Api, Reply

PROTOBUF = {"Content-Type": "application/x-protobuf"}


class Receiver:
    def __init__(self, api: Api) -> None:
        self.api, self.url = api, api.url
        api.on("/v1/traces", Reply(b"", headers=PROTOBUF))

    @property
    def spans(self) -> list[Span]:
        assert {seen.header("content-type") for seen in self.api.received} <= {"application/x-protobuf"}
        batches = (ExportTraceServiceRequest.FromString(seen.body) for seen in self.api.received)
        scopes = (scope for batch in batches for it in batch.resource_spans for scope in it.scope_spans)
        return [span for scope in scopes for span in scope.spans]

    def named(self, name: str) -> Span:
        return next(span for span in self.spans if span.name == name)

    def under(self, parent: Span) -> list[Span]:
        children = (span for span in self.spans if span.parent_span_id == parent.span_id)
        return sorted(children, key=lambda span: span.start_time_unix_nano)
