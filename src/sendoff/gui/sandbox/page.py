"""The running sandboxes and mocks, whichever process serves them: starting one, and all that it can do."""

from collections.abc import Callable, Coroutine
from typing import Any, Self

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.grid import Grid, GridRow
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.sandbox import forms
from sendoff.gui.sandbox.scenarios import Scenarios, StandingMode
from sendoff.gui.sandbox.views import Deed, Faults, Journal, Line, State, View, Webhooks
from sendoff.gui.widgets.controls import Button, IconButton, MenuButton
from sendoff.gui.widgets.layouts import STRETCH, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import HEIGHT, Caption, TabBar
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.errors import SendoffError
from sendoff.model.sandbox import Status
from sendoff.model.wording import counted
from sendoff.operations.areas.sandbox_hosting import sandbox_down, sandbox_reset, sandbox_status
from sendoff.operations.sandbox_arguments import NamesSandbox

_BETWEEN_LOOKS_MS = 1000
_GONE = ("no_sandbox", "not_found", "sandbox_unreachable")  # which the next look will show
_DETAIL_HEIGHT = 132
_STARTERS: dict[str, Callable[[Backend], Coroutine[Any, Any, Status]]] = {
    "sandbox": forms.start_sandbox,
    "mock": forms.start_mock,
}
_STARTER_TITLES = {"sandbox": "A sandbox of an OpenAPI document…", "mock": "A mock of saved examples…"}
_WHAT_IT_IS = (
    "A sandbox serves an OpenAPI document with state, and fails on demand. A mock serves saved examples."
)


class SandboxPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination, Grid("Rows"))
        self._views = [make(backend) for make in (Scenarios, StandingMode, Faults, Journal, State, Webhooks)]
        self._status: Status | None = None
        self._wanted = ""
        self._lines: list[Line] = []
        self._looks = 0
        self._detail_text = ""

        self._running = Choice("Running", role="quiet")
        copy = IconButton("copy", "Copy its address")
        self._reset, stop = Button("Reset", kind="quiet"), Button("Stop", kind="quiet")
        self._controls = frame(row(self._running, copy, self._reset, stop, spacing=8))
        start = MenuButton.offering("Start", _STARTER_TITLES)
        self._tabs = TabBar("Sandbox sections", padding=(6, 6))
        self._strip = frame(row(self._tabs), "strip", HEIGHT + 1)
        self._buttons = [self._buttons_of(view) for view in self._views]
        self._notice = Banner((0, 0, 0, 0))
        self._detail = TextViewer("Details")
        self._detail.setFixedHeight(_DETAIL_HEIGHT)
        for view in self._views:
            self._tabs.set_caption(self._tabs.addTab(""), Caption(view.title))
        self.lay_out([self._controls, start], [STRETCH, *self._buttons], self._strip, self._notice)
        if layout := self.layout():
            layout.addWidget(self._detail)

        self._timer = QTimer(self, singleShot=True, interval=_BETWEEN_LOOKS_MS)
        self._timer.timeout.connect(self.reload)
        backend.refreshed.connect(self._read_files_anew)
        self._running.chosen.connect(self._choose)
        self._tabs.currentChanged.connect(self._open_view)
        self.grid.selection_changed.connect(self._show_detail)
        start.chosen.connect(lambda kind: self.attempt(self._start(kind)))
        copy.clicked.connect(self._copy_address)
        self._reset.clicked.connect(lambda: self._do(Deed("Reset", self._reset_it)))
        stop.clicked.connect(lambda: self._do(Deed("Stop", self._stop)))
        self._show_status()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def caption(self) -> Caption:
        return Caption("Sandbox", icon="cube")

    @property
    def _view(self) -> View:
        return self._views[self._tabs.currentIndex()]

    async def read(self) -> None:
        """It looks again a second after it ends. Of two looks that overlap, the later one counts."""
        look = self._looks = self._looks + 1
        try:
            running = (await self.backend.run(sandbox_status, NamesSandbox())).sandboxes
            if look == self._looks:
                self._take(running)
                lines = await self._view.read(self._status) if self._status else []
            if look == self._looks:
                self._lines = lines
                self.show_rows()
        except SendoffError as error:
            if look == self._looks and error.problem.code not in _GONE:
                self._notice.report(error.problem)
        self._timer.start()

    def show_rows(self) -> None:
        view = self._view
        shown = [it for it in self._lines if self.matches(*(cell.text for cell in it.cells))]
        self.grid.show_table(view.columns, [GridRow(it.key, it.cells) for it in shown])
        self.set_empty(not shown)
        self._notice.inform(view.notice if self._status else "")
        self._show_detail()
        if self._status is None:
            self.placeholder.say("cube", "Nothing is running", f"{_WHAT_IT_IS} Start one above.")
        elif self._lines:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("cube", *view.empty)

    def _take(self, running: list[Status]) -> None:
        status = next((it for it in running if it.name == self._wanted), next(iter(running), None))
        if (status and status.url) != (self._status and self._status.url):
            for view in self._views:
                view.forget()
        self._status = status

        names = [it.name for it in running]
        if names != [self._running.itemText(it) for it in range(self._running.count())]:
            self._running.offer(Alternative(it.name, it.name, note=it.kind) for it in running)
        if status and status.name != self._running.key:
            self._running.select(status.name)
        self._show_status()

    def _show_status(self) -> None:
        status = self._status
        for widget in (self._controls, self._strip, self.filter):
            widget.setVisible(status is not None)
        if status and status.kind == "mock" and not self._view.is_for_mocks:
            self._tabs.blockSignals(True)
            self._tabs.setCurrentIndex([type(it) for it in self._views].index(Journal))
            self._tabs.blockSignals(False)
        for index, (view, buttons) in enumerate(zip(self._views, self._buttons, strict=True)):
            is_offered = status is None or status.kind == "sandbox" or view.is_for_mocks
            if is_offered != self._tabs.isTabVisible(index):
                self._tabs.setTabVisible(index, is_offered)
            buttons.setVisible(status is not None and view is self._view)

        mode = f"in the mode {status.mode.name}" if status and status.mode else ""
        facts = (status.url, status.title, counted(status.requests, "request"), mode) if status else ()
        self.summary.setText("  ·  ".join(filter(None, facts)))

    def _show_detail(self) -> None:
        keys = self.grid.selected_keys
        text = next((it.detail for it in self._lines if it.key in keys), "")
        self._detail.setVisible(bool(text))
        if text != self._detail_text:
            self._detail_text = text
            self._detail.show_text(text)

    def _buttons_of(self, view: View) -> QWidget:
        """The last is the main one."""
        deeds, buttons = view.deeds, []
        for deed in deeds:
            buttons.append(button := Button(deed.title, kind="primary" if deed is deeds[-1] else "plain"))
            button.clicked.connect(lambda *_, chosen=deed: self._do(chosen))
        return frame(row(*buttons, spacing=8))

    def _do(self, deed: Deed) -> None:
        async def do(status: Status, key: str) -> None:
            self.banner.hide()
            await deed.do(status, key)
            await self.read()

        keys = self.grid.selected_keys
        if self._status and (keys or not deed.needs_a_row):
            self.attempt(do(self._status, keys[0] if keys else ""))

    def _open_view(self) -> None:
        self._lines = []
        self._view.forget()
        self.banner.hide()
        self._show_status()
        self.reload()

    def _read_files_anew(self) -> None:
        self._views[0].forget()  # the scenarios

    def _choose(self, name: str) -> None:
        self._wanted = name
        self.reload()

    def _copy_address(self) -> None:
        if self._status:
            QGuiApplication.clipboard().setText(self._status.url)
            self.backend.remark("Copied.")

    async def _start(self, kind: str) -> None:
        self._choose((await _STARTERS[kind](self.backend)).name)

    async def _reset_it(self, status: Status, _: str) -> None:
        await self.backend.run(sandbox_reset, NamesSandbox(sandbox=status.name))

    async def _stop(self, status: Status, _: str) -> None:
        await self.backend.run(sandbox_down, NamesSandbox(sandbox=status.name))
