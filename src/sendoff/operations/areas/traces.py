"""Traces: looking at one, and sending them to an OpenTelemetry collector."""

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.model.traces import Exported, Trace, TraceKind
from sendoff.operations.arguments import AllowProduction, AnyText, Arguments, EnvironmentName, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.request_fields import EntryChanges, RequestFields
from sendoff.tracing.assembling import find_trace, newest_traces
from sendoff.tracing.collector import find_collector

_MOST_SPANS = 10_000


class NamesTrace(Sized):
    of: AnyText = Field(default="last", description="A runId, a historyId, or last.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Get a trace",
        when="to see where one send or run spent its time, span by span, or to learn its trace id.",
        when_not="for figures over many requests; use collection_timing or run_breakdown.",
        keywords="spans waterfall dns tcp tls script duration traceparent opentelemetry",
    ),
    example={"of": "last"},
)
async def get_trace(context: Context, arguments: NamesTrace) -> Trace:
    """Gives the spans of a send or a run: each request with its scripts, DNS, TCP, TLS, wait and download."""
    return find_trace(context.session, arguments.of.strip()).whole(_MOST_SPANS)


class ExportTraces(Arguments):
    endpoint: AnyText = Field(
        default="", description="Such as http://localhost:4318. By default OTEL_EXPORTER_OTLP_ENDPOINT."
    )
    headers: EntryChanges = Field(default=[], description="Values by name. Write a key as {{name}}.")
    of: AnyText = Field(default="", description="One trace, by runId or historyId, in place of the newest.")
    kind: TraceKind | None = Field(default=None, description="Only runs, or only sends outside of a run.")
    limit: int = Field(default=20, ge=1, le=1000, description="How many of the newest.")
    service: AnyText = Field(default="sendoff", min_length=1, description="Their service.name.")
    environment: EnvironmentName = None
    allow_production: AllowProduction = False


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Export traces",
        when="sends and runs should be seen in Jaeger, Tempo, Honeycomb or another OpenTelemetry backend.",
        when_not="to read one yourself; use get_trace.",
        keywords="otlp otel collector spans observability telemetry push",
    ),
    example={"kind": "run", "limit": 1},
)
async def export_traces(context: Context, arguments: ExportTraces) -> Exported:
    """Sends the newest traces to a collector, as OTLP over HTTP, masked and without headers or bodies."""
    from sendoff.tracing.exporting import export  # the app starts without the pipeline

    session = context.session
    headers = RequestFields.model_construct(headers=arguments.headers).as_request().headers
    collector = find_collector(session, context.caller, arguments.endpoint, headers)
    if name := arguments.of.strip():
        traces = [find_trace(session, name)]
    else:
        traces = newest_traces(session, arguments.kind, arguments.limit)
    options = SendOptions(context.workspace.environment(arguments.environment), arguments.allow_production)
    return await export(session, context.caller, options, traces, collector, arguments.service)
