"""One line of status, time and size; then body, headers, timeline, checks and what scripts left."""

from functools import cached_property

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.look.tokens import OUTCOME_MARKS, Token, status_tone
from sendoff.gui.response.body import BodyView
from sendoff.gui.response.console import ConsoleView, console_entries
from sendoff.gui.response.timeline import TimelineView
from sendoff.gui.response.visual import VisualView
from sendoff.gui.widgets.controls import ElidedLabel, Glyph, Label
from sendoff.gui.widgets.layouts import PADDING, Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.gui.widgets.tabs import HEIGHT, Sections
from sendoff.model.errors import Problem
from sendoff.model.results import BAD_OUTCOMES, CheckResult, CheckStatus, Exchange, Outcome
from sendoff.model.wording import counted, duration_text, size_text

_LONGEST_STATUS = 32
_CHECK_MARKS: dict[CheckStatus, tuple[str, Token]] = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "error": ("!", "bad"),
    "unverified": ("?", "warning"),
    "skipped": ("»", "muted"),
}


class _StatusLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._status = Label(role="strong", selectable=True)
        self._figures = ElidedLabel(tone="muted", role="note")
        self._mark = Glyph("check-circle")
        self._outcome = Label(role="caption")
        self._status.setAccessibleName("Status")
        self._outcome.setAccessibleName("Outcome")

        outcome = row(self._mark, self._outcome, spacing=4)
        line = row(self._status, self._figures, outcome, spacing=12, margins=(PADDING, 0, PADDING, 0))
        self.setLayout(column(frame(line, "strip", HEIGHT + 1)))

    def show_exchange(self, exchange: Exchange) -> None:
        status = f"{exchange.status} {exchange.status_text}".strip()[:_LONGEST_STATUS]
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
            self._status.say(status, status_tone(exchange.status))
            self._figures.setText("  ·  ".join(figures))
        self._mark.become(icon, tone)
        self._outcome.say(_outcome_text(exchange), "muted" if tone == "faint" else tone)


def _made_checks(exchange: Exchange) -> list[CheckResult]:
    return [check for check in exchange.checks if check.status != "skipped"]


def _outcome_text(exchange: Exchange) -> str:
    if exchange.script_errors:
        return f"{counted(len(exchange.script_errors), 'script')} failed"

    checks = counted(len(_made_checks(exchange)), "check")
    failed = sum(check.status in ("failed", "error") for check in exchange.checks)
    if failed:
        return f"{failed} of {checks} failed"
    return f"{checks} passed" if exchange.outcome is Outcome.PASSED else exchange.outcome.capitalize()


class _ResponseView(QWidget):
    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        self._status = _StatusLine()
        self._warnings = Banner(margins=(PADDING, 8, PADDING, 0))
        self._body = BodyView(engine)
        self._no_response = Placeholder()
        self._answer = Switch(self._body, self._no_response)
        self._headers = Sheet("Response headers")
        self._timeline = TimelineView()
        self._checks = Sheet("Check results")
        self._console = ConsoleView()
        self._visual = VisualView()

        for unopened in (self._headers, self._timeline, self._checks, self._console, self._visual):
            unopened.setParent(self)  # so that it is destroyed with the page, opened or not
            unopened.hide()

        pages = {
            "Body": lambda: self._answer,
            "Headers": lambda: self._headers,
            "Timeline": lambda: self._timeline,
            "Checks": lambda: self._checks,
            "Console": lambda: self._console,
            "Visual": lambda: self._visual,
        }
        self._sections = Sections("Parts of the response", pages, "Body")
        self.setLayout(column(self._status, self._warnings, self._sections, grows=self._sections))

    def show_exchange(self, exchange: Exchange) -> None:
        headers = [Fact(header.name, header.value) for header in exchange.headers]
        self._status.show_exchange(exchange)
        self._warnings.warn("\n".join(exchange.warnings))
        self._show_answer(exchange)
        self._show_scripts(exchange)
        self._headers.show_groups([Group("", headers)])
        self._timeline.show_exchange(exchange)
        self._checks.show_groups(_check_groups(exchange))

        checks = _made_checks(exchange)
        passed = sum(check.passed for check in checks)
        tally = f"{passed}/{len(checks)}" if checks else ""
        self._sections.set_count("Headers", len(headers))
        self._sections.set_count("Checks", tally, "good" if passed == len(checks) else "bad")

    def _show_answer(self, exchange: Exchange) -> None:
        has_answer = exchange.status is not None and not exchange.error
        self._answer.show_only(self._body if has_answer else self._no_response)
        if has_answer:
            self._body.show_exchange(exchange)
        elif exchange.outcome is Outcome.SKIPPED:
            self._no_response.say("skip-forward-circle", "Not sent", exchange.reason or "")
        elif exchange.error and exchange.error not in exchange.script_errors:
            self._no_response.report(exchange.error)
        else:
            self._no_response.say("warning-circle", "Not sent", "A script failed. See Console.", tone="bad")

    def _show_scripts(self, exchange: Exchange) -> None:
        self._console.show_exchange(exchange)
        self._visual.show_html(exchange.visualization.html if exchange.visualization else "")
        tone: Token = "bad" if exchange.script_errors else "muted"
        self._sections.set_count("Console", console_entries(exchange), tone)
        self._sections.set_offered("Visual", exchange.visualization is not None)
        if exchange.script_errors and exchange.status is None:
            self._sections.bring_forward("Console")


class ResponsePane(Switch):
    """A response, or why there is none."""

    def __init__(self, backend: Backend) -> None:
        placeholder = Placeholder()
        super().__init__(placeholder)
        self._placeholder = placeholder
        self._engine = backend.engine
        self.setMinimumWidth(320)

    def say(self, icon: str, title: str, detail: str = "", *, keys: str = "") -> None:
        self._placeholder.say(icon, title, detail, keys=keys)
        self.show_only(self._placeholder)

    def report(self, problem: Problem) -> None:
        self._placeholder.report(problem)
        self.show_only(self._placeholder)

    def show_exchange(self, exchange: Exchange) -> None:
        if exchange.error and not console_entries(exchange):
            self.report(exchange.error)
        else:
            self._view.show_exchange(exchange)
            self.show_only(self._view)

    @cached_property
    def _view(self) -> _ResponseView:
        self.add(view := _ResponseView(self._engine))
        return view


def _check_groups(exchange: Exchange) -> list[Group]:
    results = []
    for check in exchange.checks:
        mark, tone = _CHECK_MARKS[check.status]
        results.append(Fact(mark, check.name, tone, check.message or ""))
    if exchange.reason:
        results.append(Fact("?", exchange.reason, "warning"))

    extracted = [Fact(name, value) for name, value in exchange.extracted.items()]
    return [Group("", results, are_names_marks=True), Group("Extracted", extracted)]
