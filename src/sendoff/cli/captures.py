"""Captured traffic in the terminal."""

from collections.abc import Sequence
from shlex import quote

from sendoff.capture.figures import Figures, Tally
from sendoff.cli.cells import duration_cell
from sendoff.cli.display import Styled, remark, say, show_table, show_warnings, write
from sendoff.cli.exchanges import status_style
from sendoff.model.capture import TUNNEL, Captured, Line, Running
from sendoff.model.results import Header
from sendoff.model.wording import counted, duration_text, size_text
from sendoff.operations.areas.capture import AuthorityShown, CaptureState
from sendoff.operations.areas.capture_rules import Rules
from sendoff.operations.areas.capture_saving import Made, RecordedFlow
from sendoff.operations.paging import Page

_STYLES = {None: "", "orange": "dark_orange", "purple": "magenta"}


def show_state(state: CaptureState) -> None:
    kept = f"{counted(state.exchanges, 'exchange')} kept."
    if state.proxy:
        say(f"Capturing at {state.proxy.url}, started by {state.proxy.started_by}. {kept}")
        show_variables(state.proxy, is_result=True)
        show_warnings(filter(None, [state.proxy.problem]))
    else:
        say(f"Not capturing. {kept}")
    if state.note:
        remark((state.note, "dim"))


def show_variables(running: Running, *, is_result: bool) -> None:
    write(([f"  {name}={quote(value)}"] for name, value in running.variables.items()), is_result=is_result)


def _status(line: Line) -> Styled:
    if line.status:
        return str(line.status), status_style(line.status)
    return ("tunnel", "dim") if line.method == TUNNEL and not line.error else ("failed", "red")


def _cells(line: Line) -> list[Styled]:
    remarks = "; ".join(
        filter(None, (line.error, *line.rules, line.highlight and f"highlighted {line.highlight}"))
    )
    return [
        (line.id, "dim"),
        _status(line),
        line.method,
        (line.url, _STYLES.get(line.highlight, str(line.highlight))),
        duration_text(line.duration_ms),
        size_text(line.body_bytes),
        f"{line.program.name} {line.program.pid}" if line.program else "",
        (remarks, "dim"),
    ]


def line_parts(line: Line) -> Sequence[Styled]:
    return [part for cell in _cells(line) for part in (cell, "  ")][:-1]


def show_lines(page: Page[Line]) -> None:
    if not page.items:
        remark("No captured exchange matches.")
        return
    show_table(
        ("Id", "Status", "Method", "URL", "Time", "Size", "Program", ""), map(_cells, reversed(page.items))
    )
    if page.next_cursor:
        remark((f"The newest {len(page.items)} of {page.total:,}.", "dim"))


def show_captured(exchange: Captured) -> None:
    for name, value in exchange.facts().items():
        say((f"{name}: ", "dim"), value)
    say()
    say((f"{exchange.method} {exchange.url}", "bold"))
    _show_message(exchange.request_headers, exchange.request_body)
    if exchange.status:
        say()
        say(
            (
                f"{exchange.http_version} {exchange.status} {exchange.status_text}".strip(),
                status_style(exchange.status),
            )
        )
        _show_message(exchange.headers, exchange.body)
    if exchange.error:
        say(("Failed: ", "red"), exchange.error)


def _show_message(headers: list[Header], body: str) -> None:
    for header in headers:
        say((f"{header.name}: ", "dim"), header.value)
    if body:
        say()
        say(body)


def _tally(name: str, tally: Tally) -> list[Styled]:
    times = map(duration_cell, (tally.median_ms, tally.p95_ms))
    return [name, f"{tally.exchanges:,}", f"{tally.failed:,}", size_text(tally.body_bytes), *times]


def show_figures(figures: Figures) -> None:
    rows = [_tally("All", figures)]
    rows += (_tally(f"Host {group.name}", group) for group in figures.hosts)
    rows += (_tally(f"Program {group.name}", group) for group in figures.programs)
    show_table(("", "Exchanges", "Failed", "Received", "Median", "95th"), rows)
    if figures.slowest:
        say()
        say(", ".join(f"{status}: {count:,}" for status, count in figures.statuses.items()))
        say(("Slowest", "bold"))
        write(map(line_parts, figures.slowest), is_result=True)


def show_rules(listed: Rules) -> None:
    rows = [
        (
            it.id,
            "on" if it.enabled else "off",
            it.rule.name,
            it.rule.effect,
            it.rule.scope,
            f"{it.hits:,}",
            it.author,
        )
        for it in listed.rules
    ]
    if rows:
        show_table(("Id", "State", "Name", "Does", "For", "Hits", "By"), rows)
    else:
        remark("There are no rules. Add one with `sendoff capture rules add` or `rules preset`.")


def show_made(made: Made, place: str = "") -> None:
    say(f"Saved {counted(made.requests, 'request')} in {place or made.name}.")
    _show_left_out(made)


def show_recorded(made: RecordedFlow) -> None:
    if made.content is None:
        show_made(made, made.path)
    else:
        say(made.content.rstrip("\n"))
        _show_left_out(made)
    if made.extracts:
        remark(f"Extracted: {', '.join(made.extracts)}.")


def _show_left_out(made: Made) -> None:
    if made.left_out:
        remark(f"Left out: {', '.join(f'{reason} ({count})' for reason, count in made.left_out.items())}.")


def show_authority(shown: AuthorityShown) -> None:
    say(shown.file)
    say((f"SHA-256 {shown.sha256}, valid until {shown.not_after}", "dim"))
    say()
    say("`sendoff capture --https -- PROGRAM` needs no installing. For anything else, install it yourself:")
    for where, how in shown.installing.items():
        say((f"  {where}: ", "bold"), how)
    say()
    say("Whoever has its key, which is beside it, can pose as any site to a program that trusts it.")
