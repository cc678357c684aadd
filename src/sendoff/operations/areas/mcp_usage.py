"""How the tools of MCP servers have been doing."""

from collections import defaultdict
from datetime import timedelta

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.mcp.servers import is_url
from sendoff.operations.arguments import AnyText, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.reports.breakdown import percentiles_of
from sendoff.workspace.history import timestamp
from sendoff.workspace.mcp_usage import ToolCall, tool_calls


class McpToolUsage(Paged):
    server: AnyText = Field(default="", description="Only this server's, by name or URL.")
    days: int = Field(default=30, ge=1, le=3650, description="How far to look back.")


class ToolUsage(Model):
    server: str
    tool: str
    calls: int
    failures: int
    median_ms: float | None
    p95_ms: float | None
    last_called: str


@operation(
    Effect.READS,
    usage=Usage(
        title="See how MCP tools were used",
        when="you want to know which tools of other MCP servers are called most, fail, or are slow.",
        when_not="for HTTP requests; use response_time_stats.",
        keywords="statistics latency counts percentile often",
    ),
    example={},
)
async def mcp_tool_usage(context: Context, arguments: McpToolUsage) -> Page[ToolUsage]:
    """Gives each MCP tool's calls, failures, median and p95 time, from history, the most called first."""
    by_tool = defaultdict[tuple[str, str], list[ToolCall]](list)
    for call in tool_calls(context.workspace.database, timestamp(timedelta(days=arguments.days))):
        by_tool[call.server.casefold(), call.tool].append(call)

    wanted = arguments.server.casefold()
    chosen = [calls for (server, _), calls in by_tool.items() if wanted in ("", server)]
    if wanted and not chosen and not is_url(wanted):
        context.session.mcp_files.find(arguments.server)  # a slip in its name is not "never called"
    return Page(items=sorted(map(_usage_of, chosen), key=lambda it: (-it.calls, it.server, it.tool)))


def _usage_of(calls: list[ToolCall]) -> ToolUsage:
    times = sorted(call.response_ms for call in calls if call.response_ms is not None)
    spread = percentiles_of(times) if times else None
    return ToolUsage(
        server=calls[-1].server,
        tool=calls[-1].tool,
        calls=len(calls),
        failures=sum(call.has_failed for call in calls),
        median_ms=spread.p50_ms if spread else None,
        p95_ms=spread.p95_ms if spread else None,
        last_called=calls[-1].time,
    )
