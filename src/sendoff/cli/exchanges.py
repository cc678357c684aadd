"""One request and its response, for reading."""

import click

from sendoff.cli.display import is_terminal, remark, say, show_problem
from sendoff.cli.transcripts import show_message
from sendoff.model import exact_json
from sendoff.model.results import CheckResult, Exchange, Outcome
from sendoff.model.wording import duration_text, size_text

LOG_STYLES = {"warn": "yellow", "error": "red"}
_MARKS: dict[str, tuple[str, str, str]] = {
    "passed": ("✓", "+", "green"),
    "failed": ("✗", "x", "red"),
    "error": ("!", "!", "red"),
    "unverified": ("?", "?", "yellow"),
    "unchecked": ("·", ".", "dim"),
    "skipped": ("-", "-", "dim"),
    "cancelled": ("-", "-", "yellow"),
}


def mark(status: str, *, is_ascii: bool = False) -> tuple[str, str]:
    """For a check's status, or a request's outcome."""
    symbol, plain, style = _MARKS[status]
    return plain if is_ascii else symbol, style


def status_style(status: int | None) -> str:
    return "red" if status is None or status >= 400 else "green" if status < 300 else "yellow"


def show_check(check: CheckResult, indent: str = "") -> None:
    remark(indent, mark(check.status), f" {check.name}")
    if check.message:
        remark((f"{indent}  {check.message}", "dim"))


def show_exchange(exchange: Exchange, *, with_headers: bool = False, with_body: bool = True) -> None:
    """Only the body, and the headers if wanted, go to stdout, so that it can be piped on."""
    remark((exchange.request.method, "bold"), f" {exchange.request.url}")
    for redirect in exchange.redirects:
        remark((f"{redirect.status} → {redirect.location}", "dim"))
    _show_script_output(exchange)
    if exchange.error:
        if exchange.protocol and exchange.body and with_body:  # what came before it broke off
            _show_body(exchange if is_terminal() else exchange.replace(body=f"{exchange.body}\n"))
        show_problem(exchange.error)
        return
    if exchange.outcome is Outcome.SKIPPED:
        remark((exchange.reason or "", "yellow"))
        return

    figures = f"  {duration_text(exchange.timing.total_ms)}  {size_text(exchange.body_bytes)}"
    remark((exchange.status_line, f"bold {status_style(exchange.status)}"), (figures, "dim"))
    if not is_terminal():
        _show_findings(exchange)  # a piped body may not end its line
    if with_headers:
        for header in exchange.headers:
            say((f"{header.name}:", "cyan"), f" {header.value}")
        say()
    if with_body:
        _show_body(exchange)
    if is_terminal():
        _show_findings(exchange)


def _show_script_output(exchange: Exchange) -> None:
    for side in exchange.side_requests:
        remark((f"↳ {side.method} {side.url}  {side.error.message if side.error else side.status}", "dim"))
    for line in exchange.script_logs:
        remark(("│ ", "dim"), (line.text, LOG_STYLES.get(line.level, "")))
    for problem in exchange.script_errors:
        show_problem(problem)


def _show_findings(exchange: Exchange) -> None:
    for name, value in exchange.extracted.items():
        remark((f"{name} = {value}", "dim"))
    for check in exchange.checks:
        show_check(check)
    if exchange.reason and exchange.outcome is not Outcome.UNCHECKED:
        remark((f"{exchange.verdict}: ", "yellow"), exchange.reason)


def _show_body(exchange: Exchange) -> None:
    if is_terminal() and exchange.protocol == "websocket" and exchange.messages:
        for message in exchange.messages:
            show_message(message)
    elif is_terminal() and exchange.body:
        say(_indented_if_json(exchange.body).rstrip("\n"))
    else:
        click.echo(exchange.body.encode(errors="replace"), nl=False)

    if exchange.body_state != "complete":
        state = "is not text" if exchange.body_state == "binary" else "is cut short here"
        remark((f"The body {state}. `sendoff send -o FILE` saves all its bytes.", "yellow"))


def _indented_if_json(body: str) -> str:
    try:
        exact_json.loads(body)
    except ValueError:
        return body
    return exact_json.indent(body)
