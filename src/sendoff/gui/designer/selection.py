"""What is selected on the canvas."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from sendoff.gui.designer.diagram import Handle


class Selection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.handles: tuple[Handle, ...] = ()
        """The last is the one that the arrow keys start from."""

    @property
    def only(self) -> Handle | None:
        return self.handles[0] if len(self.handles) == 1 else None

    @property
    def step(self) -> str | None:
        """The key of the step, if that is all that is selected."""
        return self.only.key if self.only and self.only.kind == "step" else None

    @property
    def steps(self) -> list[str]:
        return [handle.key for handle in self.handles if handle.kind == "step"]

    def choose(self, handles: Iterable[Handle]) -> None:
        chosen = tuple(dict.fromkeys(handles))
        if chosen != self.handles:
            self.handles = chosen
            self.changed.emit()

    def choose_steps(self, keys: Iterable[str]) -> None:
        self.choose(Handle("step", key) for key in keys)

    def toggle(self, handle: Handle) -> None:
        others = [other for other in self.handles if other != handle]
        self.choose(others if handle in self.handles else [*others, handle])
