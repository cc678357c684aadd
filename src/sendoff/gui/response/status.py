"""One line of status, time and size, with how the checks went."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.look.tokens import OUTCOME_MARKS, status_tone
from sendoff.gui.response.checks import made_checks
from sendoff.gui.widgets.controls import ElidedLabel, Glyph, Label
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.tabs import HEIGHT
from sendoff.model.results import BAD_OUTCOMES, Exchange, Outcome
from sendoff.model.wording import counted, duration_text, size_text

_LONGEST_STATUS = 32


class StatusLine(QWidget):
    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self._status = Label(role="strong", selectable=True)
        self._figures = ElidedLabel(tone="muted", role="note")
        self._mark = Glyph("check-circle")
        self._outcome = Label(role="caption")
        self._status.setAccessibleName("Status")
        self._outcome.setAccessibleName("Outcome")

        outcome = row(row(self._mark, self._outcome, spacing=4, margins=(0, 0, 8, 0)), *tools)
        line = row(self._status, self._figures, outcome, spacing=12, margins=(PADDING, 0, 8, 0))
        self.setLayout(column(frame(line, "strip", HEIGHT + 1)))

    def show_exchange(self, exchange: Exchange) -> None:
        status = exchange.status_line[:_LONGEST_STATUS]
        figures = (
            duration_text(exchange.timing.total_ms),
            size_text(exchange.body_bytes),
            exchange.http_version,
        )
        icon, tone = OUTCOME_MARKS[exchange.outcome]
        if exchange.status is None:
            self._status.say("No response", "bad" if exchange.outcome in BAD_OUTCOMES else "muted")
            self._figures.clear()
        else:
            has_broken_off = exchange.error and exchange.protocol
            tone_of_status = "bad" if has_broken_off else status_tone(exchange.status)
            self._status.say("Broken off" if has_broken_off else status, tone_of_status)
            self._figures.setText("  ·  ".join(filter(None, figures)))
        self._mark.become(icon, tone)
        self._outcome.say(_outcome_text(exchange), "muted" if tone == "faint" else tone)

    def show_unfinished(self, exchange: Exchange, *, is_streaming: bool) -> None:
        """Its checks are still to come, and a stream has no time or size yet."""
        if is_streaming:
            self._figures.setText(f"{Command.CANCEL.shortcut} ends the stream")
        self._mark.become("broadcast" if is_streaming else "hourglass", "accent")
        self._outcome.say("Streaming" if is_streaming else "Checking…", "accent")

    def show_open(self) -> None:
        self._figures.setText(f"{Command.CANCEL.shortcut} disconnects")
        self._mark.become("broadcast", "accent")
        self._outcome.say("Open", "accent")


def _outcome_text(exchange: Exchange) -> str:
    if exchange.script_errors:
        return f"{counted(len(exchange.script_errors), 'script')} failed"

    checks = counted(len(made_checks(exchange)), "check")
    failed = sum(check.status in ("failed", "error") for check in exchange.checks)
    if failed:
        return f"{failed} of {checks} failed"
    return f"{checks} passed" if exchange.outcome is Outcome.PASSED else exchange.outcome.capitalize()
