"""The status line, above a tab for each part of the response."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtWidgets import QWidget

from sendoff.gui.assist.offers import response_menu
from sendoff.gui.backend import Backend
from sendoff.gui.models.answer import AnswerView
from sendoff.gui.response.body.view import BodyView
from sendoff.gui.response.checks import ChecksView, made_checks
from sendoff.gui.response.comparing import CompareView
from sendoff.gui.response.console import ConsoleView, console_entries
from sendoff.gui.response.earlier import Earlier
from sendoff.gui.response.headers import NamedValues, cookies_of
from sendoff.gui.response.messages import MessageLogView
from sendoff.gui.response.status import StatusLine
from sendoff.gui.response.timeline import TimelineView
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.response.visual import VisualView
from sendoff.gui.widgets.folding_tabs import FoldingSections
from sendoff.gui.widgets.layouts import PADDING, Switch, column
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.model.content import content_of
from sendoff.model.event_stream import ServerEvent
from sendoff.model.messages import MessageLog
from sendoff.model.results import Exchange, Outcome
from sendoff.model.wording import size_text

if TYPE_CHECKING:
    from sendoff.gui.response.times import TimesView

_QUESTION_AND_ANSWER = 2
_BANNER_MARGINS = (PADDING, 8, PADDING, 0)

_Part: TypeAlias = (
    "AnswerView | NamedValues | TimelineView | ChecksView | ConsoleView | VisualView | CompareView"
    " | TimesView"
)


class ResponseView(QWidget):
    _exchange: Exchange

    def __init__(
        self, backend: Backend, menus: ValueMenus, earlier: Earlier, tools: Sequence[QWidget]
    ) -> None:
        super().__init__()
        self.notice = Banner(_BANNER_MARGINS)
        """It is cleared by the next response."""

        self._menus = menus
        self._parts: list[_Part] = []
        self._most_telling = ""
        self._status = StatusLine(response_menu(backend, lambda: self._exchange.history_id), *tools)
        self._warnings = Banner(_BANNER_MARGINS)
        self._body = BodyView(backend, menus)
        self._no_body = Placeholder()
        self._answer = Switch(self._body, self._no_body)

        makers: dict[str, Callable[[], _Part]] = {
            "Answer": AnswerView,
            "Headers": partial(NamedValues, "header", menus),
            "Cookies": partial(NamedValues, "cookie", menus),
            "Timeline": TimelineView,
            "Checks": partial(ChecksView, menus),
            "Console": ConsoleView,
            "Visual": partial(VisualView, "Visualisation"),
            "Compare": partial(CompareView, backend, earlier),
            "Times": partial(_times_view, backend),
        }
        pages = {title: partial(self._open, make) for title, make in makers.items()}
        first = {"Body": lambda: self._answer, "Messages": lambda: self._messages}
        self._sections = FoldingSections("Parts of the response", first | pages, "Body")
        self.setLayout(
            column(self._status, self.notice, self._warnings, self._sections, grows=self._sections)
        )

    def show_exchange(self, exchange: Exchange) -> None:
        self._show_answer(exchange)
        self._show_all_but_the_body(exchange, is_final=True)
        if exchange.messages:
            self._messages.show_exchange(exchange)
        before, self._most_telling = self._most_telling, _more_telling_than_the_body(exchange)
        if self._most_telling not in ("", before):
            self._sections.bring_forward(self._most_telling)

    def show_conversation(self, exchange: Exchange, log: MessageLog) -> None:
        """One that has just opened."""
        self._no_body.say("broadcast", "The connection is open", "Its body is made when it ends.")
        self._answer.show_only(self._no_body)
        self._show_all_but_the_body(exchange, is_final=False)
        self._status.show_open()
        self._messages.follow(log)
        self._sections.set_offered("Messages", is_offered=True)
        self._sections.bring_forward("Messages")
        self._most_telling = "Messages"

    def show_early(self, exchange: Exchange, *, is_streaming: bool) -> None:
        """A stream that has just opened, or a large body whose checks are still to come."""
        self._answer.show_only(self._body)
        if is_streaming:
            self._body.begin_stream(exchange)
        else:
            self._body.show_exchange(exchange)
        self._show_all_but_the_body(exchange, is_final=False)
        self._status.show_unfinished(exchange, is_streaming=is_streaming)

    def add_events(self, events: list[ServerEvent]) -> None:
        self._body.add_events(events)

    def conclude(self, exchange: Exchange) -> None:
        """Complete what was shown early, without moving the body under its reader."""
        self._body.conclude(exchange)
        self._show_all_but_the_body(exchange, is_final=True)

    @cached_property
    def _messages(self) -> MessageLogView:
        view = MessageLogView()
        view.setParent(self)
        view.hide()
        return view

    def _open(self, make: Callable[[], _Part]) -> QWidget:
        self._parts.append(part := make())
        part.show_exchange(self._exchange)
        return part

    def _show_answer(self, exchange: Exchange) -> None:
        has_answer = exchange.status is not None and (not exchange.error or bool(exchange.protocol))
        has_body = has_answer and content_of(exchange).size > 0
        self._answer.show_only(self._body if has_body else self._no_body)
        if has_body:
            self._body.show_exchange(exchange)
        elif has_answer and exchange.body_state == "binary":
            title = f"The body was {size_text(exchange.body_bytes)}, and not text"
            self._no_body.say("file", title, "History keeps only text. Send the request again to see it.")
        elif has_answer:
            self._no_body.say("file-dotted", "The response has no body")
        elif exchange.outcome is Outcome.SKIPPED:
            self._no_body.say("skip-forward-circle", "Not sent", exchange.reason or "")
        elif exchange.error and exchange.error not in exchange.script_errors:
            self._no_body.report(exchange.error)
        else:
            self._no_body.say("warning-circle", "Not sent", "A script failed. See Console.", tone="bad")

    def _show_all_but_the_body(self, exchange: Exchange, *, is_final: bool) -> None:
        self._exchange, self._menus.history_id = exchange, exchange.history_id
        self.notice.hide()
        self._status.show_exchange(exchange)
        if exchange.error and exchange.protocol and exchange.status:  # it broke off
            self._warnings.report(exchange.error)
        else:
            self._warnings.warn("\n".join(exchange.warnings))
        self._show_tabs(exchange, is_final=is_final)
        for part in self._parts:
            if is_final or not isinstance(part, CompareView):
                part.show_exchange(exchange)

    def _show_tabs(self, exchange: Exchange, *, is_final: bool) -> None:
        sections, checks = self._sections, made_checks(exchange)
        passed = sum(check.passed for check in checks)
        cookies, entries = len(cookies_of(exchange)), console_entries(exchange)
        sections.set_count("Headers", len(exchange.headers))
        sections.set_count("Cookies", cookies)
        sections.set_count(
            "Checks", f"{passed}/{len(checks)}" if checks else "", "good" if passed == len(checks) else "bad"
        )
        sections.set_count("Console", entries, "bad" if exchange.script_errors else "muted")

        sections.set_offered("Messages", bool(exchange.messages))
        sections.set_offered("Answer", _is_an_answer(exchange))
        sections.set_offered("Headers", exchange.protocol != "llm")
        sections.set_offered("Cookies", cookies > 0)
        sections.set_offered("Console", entries > 0)
        sections.set_offered("Visual", exchange.visualization is not None)
        sections.set_offered("Compare", is_final and bool(exchange.history_id))  # only what history has
        sections.set_offered("Times", exchange.ref is not None)
        if exchange.script_errors and exchange.status is None:
            sections.bring_forward("Console")


def _is_an_answer(exchange: Exchange) -> bool:
    return exchange.protocol == "llm" and exchange.status is not None


def _more_telling_than_the_body(exchange: Exchange) -> str:
    """The title of such a part, if it has one. The messages of MCP are only the trace of one call."""
    if _is_an_answer(exchange):
        return "Answer"
    is_conversation = exchange.protocol != "mcp" and len(exchange.messages or ()) > _QUESTION_AND_ANSWER
    return "Messages" if is_conversation else ""


def _times_view(backend: Backend) -> "TimesView":
    from sendoff.gui.response.times import TimesView  # the app starts without charts

    return TimesView(backend)
