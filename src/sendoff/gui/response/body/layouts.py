"""The ways in which each form of body can be shown, and the buttons that choose among them."""

from collections.abc import Sequence
from enum import StrEnum

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import row
from sendoff.model.body_forms import Form, Received
from sendoff.model.settings import MEGABYTE


class Layout(StrEnum):
    EVENTS = "Events"
    PRETTY = "Pretty"
    RAW = "Raw"
    TREE = "Tree"
    TABLE = "Table"
    PREVIEW = "Preview"
    HEX = "Hex"


_LONGEST_INDENTED_XML = 4 * MEGABYTE
_LAYOUTS: dict[Form, tuple[Layout, ...]] = {
    "json": (Layout.PRETTY, Layout.RAW, Layout.TREE, Layout.TABLE),
    "xml": (Layout.PRETTY, Layout.RAW),
    "html": (Layout.RAW, Layout.PREVIEW),
    "svg": (Layout.PREVIEW, Layout.PRETTY, Layout.RAW),
    "events": (Layout.EVENTS, Layout.RAW),
    "text": (Layout.RAW, Layout.HEX),
    "image": (Layout.PREVIEW, Layout.HEX),
    "binary": (Layout.HEX,),
}


def layouts_for(body: Received) -> tuple[Layout, ...]:
    """The first is the one to start with."""
    if body.form in ("xml", "svg") and body.content.size > _LONGEST_INDENTED_XML:
        return (Layout.RAW,)
    return _LAYOUTS[body.form]


def most_bytes(layout: Layout) -> int:
    """How much of a body it shows. All of that is held in memory, and as hex it is five times the size."""
    return 16 * MEGABYTE if layout is Layout.HEX else 256 * MEGABYTE


class LayoutButtons(QFrame):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self._buttons = {layout: Button(layout, kind="quiet") for layout in Layout}
        self.setProperty("role", "segments")
        self.setLayout(row(*self._buttons.values(), margins=2))
        for layout, button in self._buttons.items():
            button.setCheckable(True)
            button.setFont(theme.text_font(12))
            button.clicked.connect(lambda _=False, layout=layout: self.chosen.emit(layout))
            self._group.addButton(button)

    def offer(self, layouts: Sequence[Layout], current: Layout) -> None:
        for layout, button in self._buttons.items():
            button.setVisible(layout in layouts)
        self._buttons[current].setChecked(True)
