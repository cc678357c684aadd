"""Send traces to a collector over OTLP/HTTP. They go through the pipeline, and so past every guard."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sendoff.engine.extras import import_extra
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.model.bodies import FileBody
from sendoff.model.caller import Caller
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import NetworkError
from sendoff.model.settings import HttpSettings
from sendoff.model.traces import Exported, TraceHead, TraceSpan
from sendoff.model.tree import Step
from sendoff.model.wording import counted
from sendoff.tracing.assembling import StoredTrace
from sendoff.tracing.collector import Collector

_SPANS_AT_A_TIME = 2000  # well under the 4 MB that collectors take by default
_SETTINGS = HttpSettings(follow_redirects=False, use_cookies=False, traceparent=False)
_HINT = "Give the address of OTLP over HTTP, which is usually on port 4318, and any key that it needs."


async def export(
    session: Session,
    caller: Caller,
    options: SendOptions,
    traces: Sequence[StoredTrace],
    collector: Collector,
    service: str,
) -> Exported:
    await asyncio.to_thread(import_extra, "sendoff.tracing.otlp", "traces", "Exporting traces")
    from sendoff.tracing import otlp

    taken, warnings, url = 0, [], collector.url
    with TemporaryDirectory() as folder:
        file = Path(folder) / "spans.pb"  # a request's body is either text or a file
        options = replace(options, chosen_files=(str(file),), keeps_history=False, keeps_values=False)
        async with aclosing(Pipeline(session, caller, options)) as pipeline:
            for batch in _batches(traces):
                file.write_bytes(otlp.encoded(batch, service))
                sent = await pipeline.send(Step(_request(collector, file)))
                rejected, why = otlp.rejection_in(_answer_of(sent, taken))
                taken, url = taken + len(batch) - rejected, sent.exchange.request.url
                if rejected:
                    warnings.append(f"The collector rejected {counted(rejected, 'span')}. {why}".strip())
    trace_ids = [trace.head.trace_id for trace in traces]
    return Exported(endpoint=url, traces=len(traces), spans=taken, trace_ids=trace_ids, warnings=warnings)


def _batches(traces: Sequence[StoredTrace]) -> Iterator[list[tuple[TraceHead, TraceSpan]]]:
    spans = ((trace.head, span) for trace in traces for span in trace.spans())
    while batch := list(islice(spans, _SPANS_AT_A_TIME)):
        yield batch


def _request(collector: Collector, file: Path) -> Request:
    return Request(
        name="Export traces",
        method="POST",
        url=collector.url,
        headers=(*collector.headers, Entry(name="Content-Type", value="application/x-protobuf")),
        auth=Auth(type="none"),
        body=FileBody(type="file", path=str(file)),
        settings=_SETTINGS,
    )


def _answer_of(sent: Sent, taken: int) -> bytes:
    so_far = f" It had taken {counted(taken, 'span')} before." if taken else ""
    if sent.error:
        raise sent.error
    exchange = sent.exchange
    if not (sent.body and HTTPStatus.OK <= (exchange.status or 0) < HTTPStatus.MULTIPLE_CHOICES):
        raise NetworkError("export_refused", f"The collector answered {exchange.status_line}.{so_far}", _HINT)
    if "html" in exchange.content_type:
        raise NetworkError(
            "export_refused", "That address answers with a web page, and is no collector.", _HINT
        )
    return sent.body.read()
