"""What the tabs and the keys ask of any page."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Actions
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.widgets.tabs import Caption


class Page(QWidget):
    """A command that means nothing on a page does nothing there."""

    changed = Signal()
    """Its caption, its destination or its draft is different now."""

    page_made = Signal(object)
    """Carries another page, which should get a tab of its own."""

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> "Page":
        raise NotImplementedError

    @property
    def destination(self) -> Destination:
        raise NotImplementedError

    @property
    def key(self) -> Hashable:
        """Two pages with one key are never open together."""
        return self.destination

    @property
    def caption(self) -> Caption:
        raise NotImplementedError

    @property
    def own_actions(self) -> Sequence[Actions]:
        """The commands that only this page has, which the palette lists too."""
        return ()

    def unsaved_draft(self) -> str:
        """What would be lost if the app ended now, as text that `recover` takes. Empty if nothing."""
        return ""

    def recover(self, draft: str) -> None:
        """Take up what `unsaved_draft` gave before a restart. The file may have changed since."""

    def send(self) -> None: ...

    def cancel(self) -> None: ...

    def focus_address(self) -> None: ...

    def take_sources(self, sources: Sequence[str]) -> None: ...

    def show_options(self) -> None: ...

    def show_section(self, title: str) -> None: ...

    def show_step(self, name: str) -> None: ...

    async def save(self) -> None: ...

    def leave(self) -> None:
        """Its tab is closing."""
        self.cancel()
