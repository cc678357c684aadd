from collections.abc import Callable

import pytest
from PySide6.QtWidgets import QMenu

from sendoff.gui.backend import Backend
from sendoff.gui.deploying.menu import add_deploy_actions
from sendoff.model.refs import Ref
from tests.gui.person import Person


@pytest.fixture
def choose() -> Callable[[Person, str, str], None]:
    """Choose an item from the menu of a test file."""

    def choose(person: Person, file: str, title: str) -> None:
        backend = person.wait_for(lambda: person.window.findChild(Backend))
        person.wait_for(lambda: backend.environments)
        menu = QMenu(person.window)
        add_deploy_actions(menu, backend, Ref(kind="test", path=f"tests/{file}"))
        (action,) = (action for action in menu.actions() if action.text() == title)
        action.trigger()

    return choose
