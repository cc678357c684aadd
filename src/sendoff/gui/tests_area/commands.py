"""The ways into the Tests area. The app starts with this module, and without the area itself."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.panel import Panel
from sendoff.model.refs import Ref


def bind_test_commands(backend: Backend, actions: Actions, show_area: Callable[[], object]) -> None:
    async def create(command: Command) -> None:
        from sendoff.gui.tests_area.organising import add

        await add(backend.window, backend, "flow" if command is Command.NEW_FLOW else "suite", "")
        show_area()

    actions.bind(
        {
            Command.NEW_FLOW: lambda: dialogs.attempt(backend.window, create(Command.NEW_FLOW)),
            Command.NEW_SUITE: lambda: dialogs.attempt(backend.window, create(Command.NEW_SUITE)),
        }
    )


def panel_of_tests(backend: Backend) -> Panel:
    from sendoff.gui.tests_area.panel import TestsPanel

    return TestsPanel(backend)


def save_as_test(parent: QWidget, backend: Backend, ref: Ref | None) -> None:
    """`ref` is of a request, a folder, a collection or a history entry."""
    from sendoff.gui.tests_area.saving import ask_and_save

    if ref:
        dialogs.attempt(parent, ask_and_save(parent, backend, ref))


def generate_flows(parent: QWidget, backend: Backend, ref: Ref | None) -> None:
    """`ref` is of a collection, or of something in it."""
    from sendoff.gui.apis.generating.of_collection import ask_and_generate

    if ref:
        dialogs.attempt(parent, ask_and_generate(parent, backend, ref))
