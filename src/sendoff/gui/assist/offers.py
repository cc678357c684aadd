"""The ways into Assist from other screens. This loads none of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.widgets.controls import Button, IconButton
from sendoff.model.refs import Ref

ICON = "sparkle"
TASKS = {
    Command.WRITE_REQUEST: "write_request",
    Command.SUGGEST_CHECKS: "suggest_checks",
    Command.EXPLAIN_RESPONSE: "explain_response",
    Command.PROPOSE_FLOW: "generate_flow",
    Command.TRIAGE_RUN: "triage_run",
    Command.ANALYSE_FLAKY: "analyze_flaky",
}


def open_task(backend: Backend, command: Command, ref: Ref | None, row: int | None = None) -> None:
    backend.destination_wanted.emit(Destination(screen="assist", task=TASKS[command], ref=ref, row=row))


def response_menu(backend: Backend, history_id: Callable[[], str]) -> IconButton:
    def choose(command: Command) -> None:
        open_task(backend, command, Ref(kind="history", history_id=history_id()))

    button = IconButton(ICON, "Assist")
    menu = QMenu(button)
    for command in (Command.EXPLAIN_RESPONSE, Command.SUGGEST_CHECKS):
        menu.addAction(command.title, partial(choose, command))
    button.setMenu(menu)
    return button


def triage_button(backend: Backend, run_id: Callable[[], str]) -> Button:
    button = Button("Triage", kind="quiet", tooltip="Group the failures by their cause")
    button.clicked.connect(lambda: open_task(backend, Command.TRIAGE_RUN, Ref(kind="run", run_id=run_id())))
    return button
