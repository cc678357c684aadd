"""What the tabs and the keys ask of any page."""

from collections.abc import Hashable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.widgets.layouts import column
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref


class Page(QWidget):
    """A command that means nothing on a page does nothing there."""

    caption_changed = Signal()
    page_made = Signal(object)
    """Carries another page, which should get a tab of its own."""

    @property
    def key(self) -> Hashable:
        """Two pages with one key are never open together."""
        return self

    @property
    def caption(self) -> Caption:
        raise NotImplementedError

    def send(self) -> None: ...

    def cancel(self) -> None: ...

    def focus_address(self) -> None: ...

    async def save(self) -> None: ...


class ProblemPage(Page):
    """Stands in for an item whose file cannot be read."""

    def __init__(self, ref: Ref, name: str, problem: Problem) -> None:
        super().__init__()
        self._ref = ref
        self._name = name
        self.problem = problem
        placeholder = Placeholder()
        placeholder.report(problem)
        self.setLayout(column(placeholder))

    @property
    def key(self) -> Ref:
        return self._ref

    @property
    def caption(self) -> Caption:
        return Caption(self._name, icon="warning")
