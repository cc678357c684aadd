"""`sendoff trace`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy
    from sendoff.model.traces import Trace, TraceSpan

_BAR_WIDTH = 30


@click.group()
def trace() -> None:
    """See where a send or a run spent its time, and export that to OpenTelemetry."""


@trace.command()
@click.argument("of", metavar="[RUN|HISTORY_ID]", default="last")
@options.common
def show(of: str, workspace: str | None, as_json: bool) -> None:
    """Show the spans of a run or a send, by default the newest."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.traces import get_trace

    finish(Terminal.on(workspace).run_given(get_trace, {"of": of}), _show, as_json=as_json)


@trace.command()
@click.argument("endpoint", metavar="[URL]", default="")
@click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="May use {{secrets}}.")
@click.option("--of", default="", metavar="RUN|HISTORY_ID", help="Only this one; `last` is the newest.")
@click.option("--kind", type=click.Choice(["run", "send"]), help="Only runs, or only lone sends.")
@click.option("-n", "--limit", type=click.IntRange(1, 1000), default=20, metavar="N", help="By default 20.")
@click.option("--service", default="sendoff", metavar="NAME", help="Their service.name.")
@options.environment
@options.allow_production
@options.network
@options.common
def export(
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Send the newest traces to a collector, as OTLP over HTTP.

    URL is like http://localhost:4318. By default it is OTEL_EXPORTER_OTLP_ENDPOINT.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.traces import export_traces

    given["headers"] = [{"name": name, "value": value.strip()} for name, value in given["headers"]]
    terminal = Terminal.on(workspace, network)
    exported = terminal.run_given(export_traces, given)
    finish(exported, lambda _: say(exported.in_words), as_json=as_json, warnings=exported.warnings)


def _show(shown: "Trace") -> None:
    from sendoff.cli.display import remark, say, show_table
    from sendoff.model.traces import as_tree
    from sendoff.model.wording import duration_text

    say(("Trace ", "dim"), shown.trace_id)
    rows = (
        (
            ("  " * depth + span.name, "dim" if span.kind == "part" else ""),
            duration_text(span.duration_ms),
            (_bar(span, shown.duration_ms), "red" if span.error else "blue"),
            (span.error or "", "red"),
        )
        for depth, span in as_tree(shown.spans)
    )
    show_table(("Span", "Time", "When", ""), rows)
    if shown.is_cut:
        remark((f"Only the first {len(shown.spans):,} spans are shown. An export has them all.", "dim"))


def _bar(span: "TraceSpan", total_ms: float) -> str:
    scale = _BAR_WIDTH / (total_ms or 1)
    start = min(max(int(span.start_ms * scale), 0), _BAR_WIDTH - 1)
    length = min(max(round(span.duration_ms * scale), 1), _BAR_WIDTH - start)
    return ("·" * start + "█" * length).ljust(_BAR_WIDTH, "·")
