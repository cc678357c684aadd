from collections.abc import Callable

import pytest

from tests.gui.designer.hands import Hands
from tests.gui.person import Launch
from tests.support.project import Project

FILE = "tests/flow.yaml"

Design = Callable[[str | bytes], Hands]


@pytest.fixture
def design(shop: Project, launch: Launch) -> Design:
    """Open the designer on a file with this content."""

    def open_with(content: str | bytes) -> Hands:
        shop.write({FILE: content})
        person = launch(shop.root)
        person.window.resize(1600, 900)
        return Hands(person, FILE)

    return open_with
