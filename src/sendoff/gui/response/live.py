"""Sending a draft, and showing what comes of it, or what came of it before."""

from functools import cached_property

from PySide6.QtCore import QPoint, QTimer, Signal

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.models.answer import AnswerView
from sendoff.gui.response.earlier import how_it_went
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.response.view import ResponseView
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, IconButton, without_mnemonic
from sendoff.gui.widgets.menus import passing_menu
from sendoff.model.content import LiveExchange
from sendoff.model.errors import SendoffError
from sendoff.model.events import ConversationOpened, EventsArrived, ResponseArrived, RunEvent, TextArrived
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, HistoryEntry
from sendoff.model.wording import exact_moment
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.operations.areas.sending import SendDraft, send_draft


class LiveResponse(ResponsePane):
    sending_changed = Signal(bool)

    conversation_changed = Signal(str)
    """Carries the history id of the conversation that is open, or nothing once it has ended."""

    check_wanted = Signal(object)
    """Carries a `Check` that the person made from a value of the response."""

    extract_wanted = Signal(str, str)
    """Carries a name for the variable, and where in the response its value is."""

    example_wanted = Signal(str)
    """Carries the history id of the response that the person wants to keep as an example."""

    def __init__(self, backend: Backend) -> None:
        show_last = Button("Show the last response", kind="link")
        super().__init__(backend, show_last)
        self._show_last = show_last
        self._ref: Ref | None = None
        self._sending: Job[LiveExchange] | None = None
        self._early: ResponseArrived | None = None
        self._latest: LiveExchange | None = None
        self._shown_id = ""
        self._is_answering = False

        show_last.hide()
        show_last.clicked.connect(lambda: tasks.start(self, self._recall_last(), self.report))
        self.say("paper-plane-tilt", "Send the request to see its response", keys=Command.SEND.shortcut)

    def follow(self, ref: Ref | None) -> None:
        """Say which saved request the pane belongs to, so that it can offer its earlier responses."""
        saved = ref if ref and ref.kind == "request" else None
        if saved != self._ref:
            self._ref = saved
            self._look_for_earlier()

    def send(self, arguments: SendDraft) -> None:
        if self._sending is None:
            self.follow(arguments.ref)
            tasks.start(self, self._send(arguments), self.report)

    def cancel(self) -> None:
        if self._sending:
            self._sending.cancel()

    def _make_view(self) -> ResponseView:
        menus = ValueMenus(self, self._backend, has_request=True)
        menus.check_wanted.connect(self.check_wanted)
        menus.extract_wanted.connect(self.extract_wanted)

        keep = IconButton("bookmark-simple", "Save as an example")
        keep.clicked.connect(lambda: self.example_wanted.emit(self._shown_id))
        earlier = IconButton("clock-counter-clockwise", "Earlier responses")
        earlier.clicked.connect(lambda: dialogs.attempt(self, self._list_earlier(earlier)))
        view = ResponseView(self._backend, menus, self._earlier, (keep, earlier))
        for tool in (keep, earlier):
            tool.setHidden(self._sending is not None)
            self.sending_changed.connect(tool.setHidden)
        return view

    async def _send(self, arguments: SendDraft) -> None:
        self._early, self._is_answering = None, False
        self._sending = self._backend.run(send_draft, arguments, self._hear)
        self.sending_changed.emit(True)
        self._show_last.hide()
        self.say("hourglass", "Waiting for the response…", "To cancel, press", keys=Command.CANCEL.shortcut)
        QTimer.singleShot(0, self, lambda: self._view.ensurePolished())  # while there is nothing else to do
        try:
            exchange = await self._sending
        except CancelledError:
            self._show_cancelled()
        except SendoffError as error:
            self.report(error.problem)
        else:
            self._conclude(exchange)

        self._sending = None
        self.conversation_changed.emit("")
        self.sending_changed.emit(False)
        self._backend.announce_sends()

    def _hear(self, event: RunEvent) -> None:
        if isinstance(event, ResponseArrived):
            self._early = event
            self._view.show_early(event.exchange, is_streaming=event.is_streaming)
            self.show_only(self._view)
        elif isinstance(event, ConversationOpened):
            self._view.show_conversation(event.exchange, event.log)
            self.show_only(self._view)
            self.conversation_changed.emit(event.exchange.history_id)
        elif isinstance(event, EventsArrived):
            self._view.add_events(event.events)
        elif isinstance(event, TextArrived):
            if not self._is_answering:
                self._is_answering = True
                self._partial_answer.begin(f"The model is answering. {Command.CANCEL.shortcut} stops it.")
                self.show_only(self._partial_answer)
            self._partial_answer.add(event.text)

    @cached_property
    def _partial_answer(self) -> AnswerView:
        self.add(view := AnswerView())
        return view

    def _show_cancelled(self) -> None:
        if self._is_answering:
            self._partial_answer.remark("Stopped. This part of the answer was not checked, and is not kept.")
        else:
            self.say("prohibit", "Cancelled", "The server may have received the request all the same.")

    def _conclude(self, exchange: LiveExchange) -> None:
        self._latest, self._shown_id = exchange, exchange.history_id
        self._earlier.remember(exchange.history_id)
        if self._early and not exchange.error:
            self._view.conclude(exchange)
        else:
            self.show_exchange(exchange)
        self._backend.exchanged.emit(exchange)

    def _look_for_earlier(self) -> None:
        async def look() -> None:
            has_earlier = bool(await self._earlier.of(self._ref))
            self._show_last.setVisible(has_earlier and not (self._sending or self._shown_id))

        # History that cannot be read is reported where it is wanted, and not each time a request opens.
        tasks.start(self, look(), lambda _: self._show_last.hide())

    async def _recall_last(self) -> None:
        self._show_last.hide()
        if entries := await self._earlier.of(self._ref):
            await self._recall(entries[0])

    async def _list_earlier(self, button: IconButton) -> None:
        menu = passing_menu(button)
        for entry in await self._earlier.of(self._ref):
            item = menu.addAction(without_mnemonic(f"{exact_moment(entry.time)}\t{how_it_went(entry)}"))
            item.setCheckable(True)
            item.setChecked(entry.history_id == self._shown_id)
            item.triggered.connect(lambda _=False, entry=entry: dialogs.attempt(self, self._recall(entry)))
        if menu.isEmpty():
            menu.addAction("History has none").setEnabled(False)
        corner = button.mapToGlobal(button.rect().bottomRight())
        menu.popup(corner - QPoint(menu.sizeHint().width(), 0))

    async def _recall(self, entry: HistoryEntry) -> None:
        if self._latest and entry.history_id == self._latest.history_id:
            exchange: Exchange = self._latest
        else:
            exchange = await self._backend.run(open_exchange, NamesEntry(history_id=entry.history_id))
        if self._sending:
            return

        # An error is shown inside the view too, which has the way back to the other responses.
        self._shown_id = exchange.history_id
        self._view.show_exchange(exchange)
        self.show_only(self._view)
        if exchange is not self._latest:
            self._view.notice.inform(f"{exact_moment(entry.time)}, from history. Secrets are masked.")
