"""The Capture page: the proxy's switch, its traffic, and its rules."""

from shlex import quote
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIntValidator
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.capture import commands
from sendoff.gui.capture.detail import Detail
from sendoff.gui.capture.listing import Listing
from sendoff.gui.capture.rules import RulesView
from sendoff.gui.capture.summary import SummaryView
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label, MenuButton, Tick, text_field
from sendoff.gui.widgets.layouts import PADDING, column, row, side_by_side, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.capture import USUAL_PORT
from sendoff.model.errors import Problem
from sendoff.operations.areas.capture import CaptureState, SwitchCapture, switch_capture
from sendoff.operations.arguments import parse_arguments

_WAYS_TO_SAVE = {"collection": "Requests in a collection…", "flow": "A flow…", "har": "A HAR file…"}


class CapturePage(Page):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._state: CaptureState | None = None
        self._facts, self._banner = ElidedLabel(tone="muted", role="note"), Banner((PADDING, 4, PADDING, 4))
        self._port, self._decrypts = text_field("Port", "Any", str(USUAL_PORT)), Tick("Decrypt HTTPS")
        self._copy = IconButton("copy", "Copy the variables for a terminal")
        self._switch = Button("Start", kind="primary")
        self._save_as = MenuButton.offering("Save as", _WAYS_TO_SAVE)
        self._open, self._clear = (
            IconButton("folder-open", "Open a HAR file"),
            IconButton("trash", "Clear the traffic"),
        )
        self._listing = Listing(backend, self._save_as, self._open, self._clear)
        self._detail, self._rules = Detail(backend), RulesView(backend)
        self._lay_out()

        self._switch.clicked.connect(self.send)
        self._copy.clicked.connect(self._copy_variables)
        self._open.clicked.connect(lambda: dialogs.attempt(self, commands.open_har(self, backend)))
        self._clear.clicked.connect(lambda: dialogs.attempt(self, commands.clear(backend)))
        self._save_as.chosen.connect(self._save_chosen)
        self._listing.followed.connect(self._show)
        self._listing.grid.selection_changed.connect(self._show_selected)
        self._rules.changed.connect(self._follow_rules)
        self._rules.reload()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend)

    @property
    def destination(self) -> Destination:
        return Destination(screen="capture")

    @property
    def caption(self) -> Caption:
        return Caption("Capture", icon="broadcast")

    def show_step(self, name: str) -> None:
        self._sections.bring_forward("Traffic")
        self._listing.go_to(name)

    def focus_address(self) -> None:
        self._listing.search.setFocus()

    def send(self) -> None:
        """Start the proxy, or stop it."""

        async def switch() -> None:
            given = {"is_on": not self._is_running, "port": self._port.text() or 0}
            wanted = parse_arguments(SwitchCapture, given | {"decrypts_https": self._decrypts.isChecked()})
            self._show(await self._backend.run(switch_capture, wanted))
            self._switch.setEnabled(True)

        if self._switch.isEnabled():
            self._banner.hide()
            self._switch.setEnabled(False)
            tasks.start(self, switch(), self._report)

    @property
    def _is_running(self) -> bool:
        return bool(self._state and self._state.proxy)

    def _lay_out(self) -> None:
        self._port.setValidator(QIntValidator(0, 65_535, self._port))
        self._port.setFixedWidth(68)
        self._copy.hide()
        self._detail.hide()
        authority = IconButton("shield-check", "The certificate for HTTPS")
        authority.clicked.connect(lambda: dialogs.attempt(self, commands.show_authority(self, self._backend)))

        traffic = side_by_side(self._listing, self._detail, (1000, 1100))
        traffic.setOrientation(Qt.Orientation.Vertical)
        self._rules.setParent(self)  # it counts the rules before it is first shown
        self._rules.hide()
        makers = {"Traffic": lambda: traffic, "Rules": lambda: self._rules, "Summary": self._summary}
        self._sections = Sections("Parts of the capture", makers, "Traffic")

        titles = column(Label("Capture", role="title"), self._facts, spacing=2)
        choices = Label("Port", tone="muted"), self._port, ticked(self._decrypts), authority
        heading = row(
            titles,
            *choices,
            self._copy,
            self._switch,
            spacing=8,
            margins=(PADDING, 12, PADDING, 4),
            grows=titles,
        )
        self.setLayout(column(heading, self._banner, self._sections, grows=self._sections))

    def _summary(self) -> QWidget:
        return SummaryView(self._backend)

    def _show(self, state: CaptureState) -> None:
        before, self._state, proxy = self._state, state, state.proxy
        self._sections.set_count("Traffic", f"{state.exchanges:,}" if state.exchanges else "")
        for tool in (self._save_as, self._clear):
            tool.setEnabled(state.exchanges > 0)
        if before and (before.proxy, before.note) == (proxy, state.note):
            return

        self._facts.say(
            f"Listening at {proxy.url}" if proxy else "Not listening", "good" if proxy else "muted"
        )
        self._switch.become(*(("Stop", "plain") if proxy else ("Start", "primary")), Command.SEND.shortcut)
        self._copy.setVisible(proxy is not None)
        for choice in (self._port, self._decrypts):
            choice.setEnabled(proxy is None)
        if proxy:
            self._port.setText(proxy.url.rpartition(":")[2])
            self._decrypts.setChecked(proxy.decrypts_https)
        self._banner.warn((proxy.problem if proxy else state.note) or "")

    def _show_selected(self) -> None:
        chosen = next(iter(self._listing.grid.selected_keys), "")
        self._detail.show_id(chosen)
        self._detail.setVisible(bool(chosen))

    def _follow_rules(self, count: int) -> None:
        self._sections.set_count("Rules", count)
        self._listing.start_over()

    def _save_chosen(self, way: str) -> None:
        """Several selected rows are meant. One is only being read, so then it is all that the list shows."""
        listing, selected = self._listing, self._listing.grid.selected_keys
        ids = selected if len(selected) > 1 else listing.shown_ids if listing.is_narrowed else []
        if listing.is_narrowed and not ids:
            self._backend.remark("Nothing matches, so there is nothing to save.")
            return
        saving = {
            "collection": commands.save_as_collection,
            "flow": commands.record_flow,
            "har": commands.save_har,
        }
        dialogs.attempt(self, saving[way](self, self._backend, ids))

    def _copy_variables(self) -> None:
        if self._state and self._state.proxy:
            pairs = (f"{name}={quote(value)}" for name, value in self._state.proxy.variables.items())
            QGuiApplication.clipboard().setText(f"export {' '.join(pairs)}")
            self._backend.remark("Copied. Paste it into a shell, and run your program there.")

    def _report(self, problem: Problem) -> None:
        self._switch.setEnabled(True)
        self._banner.report(problem)
