"""What scripts did beside their tests: their errors, their logs, and the requests sent on the side."""

from sendoff.gui.look.tokens import Token, status_tone
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.results import Exchange, SideRequest
from sendoff.model.runs import RequestResult

_LEVEL_TONES: dict[str, Token] = {"log": "faint", "info": "blue", "warn": "warning", "error": "bad"}
_NAME_WIDTH = 52


def console_entries(exchange: Exchange) -> int:
    return len(exchange.script_errors) + len(exchange.script_logs) + len(exchange.side_requests)


class ConsoleView(Sheet):
    def __init__(self) -> None:
        super().__init__("Script output")

    def show_exchange(self, exchange: Exchange) -> None:
        self.show_groups(console_groups(exchange))


def console_groups(sent: Exchange | RequestResult) -> list[Group]:
    errors = [Fact("✗", problem.message, "bad", problem.hint) for problem in sent.script_errors]
    logs = [Fact(line.level, line.text, _LEVEL_TONES[line.level]) for line in sent.script_logs]
    return [
        Group("Errors", errors, are_names_marks=True),
        Group("Log", logs, name_width=_NAME_WIDTH),
        Group("Side requests", list(map(_fact_of, sent.side_requests)), name_width=_NAME_WIDTH),
    ]


def _fact_of(request: SideRequest) -> Fact:
    return Fact(
        str(request.status or "✗"),
        f"{request.method} {request.url}",
        status_tone(request.status),
        request.error.message if request.error else "",
    )
