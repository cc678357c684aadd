"""The shape that every area's panel has."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui.widgets.controls import FilterField, Label
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.tabs import HEIGHT


def lay_out_panel(
    panel: QFrame, title: str, buttons: Sequence[QWidget], filter_field: FilterField, content: QWidget
) -> None:
    heading = frame(
        row(Label(title, role="strong"), STRETCH, *buttons, margins=(16, 4, 8, 0)), height=HEIGHT + 4
    )
    panel.setProperty("role", "sidebar")
    panel.setLayout(column(heading, row(filter_field, margins=(8, 4, 8, 8)), content, grows=content))
    panel.setMinimumWidth(180)
    panel.setFocusProxy(filter_field)
