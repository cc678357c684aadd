"""Layouts as expressions, so that the code of a screen has the shape of the screen."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from sendoff.gui.widgets.controls import Label, Tick

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None
Margins = int | tuple[int, int, int, int]
"""The same all round, or left, top, right and bottom."""

STRETCH = None
PADDING = 16


def row(*items: Item, spacing: int = 0, margins: Margins = 0, grows: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins, grows)


def column(*items: Item, spacing: int = 0, margins: Margins = 0, grows: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins, grows)


def top_aligned_row(*cells: tuple[QWidget, int]) -> QHBoxLayout:
    """Each cell is a widget and its share of the width, which it gets whatever it holds."""
    layout = row()
    for widget, share in cells:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
        layout.addWidget(widget, share, Qt.AlignmentFlag.AlignTop)
    return layout


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margins: Margins, grows: Item) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grows))
        else:
            box.addWidget(item, int(item is grows))
    return box


def frame(layout: QLayout, role: str = "", height: int | None = None) -> QFrame:
    """A widget around a layout. `role` names its rule in the stylesheet."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    if height:
        made.setFixedHeight(height)
    return made


def labelled(caption: str, field: QWidget) -> QFrame:
    return frame(column(Label(caption, tone="muted", role="caption"), field, spacing=8, grows=field))


def captioned(field: QWidget) -> QFrame:
    """Under its accessible name."""
    return labelled(field.accessibleName(), field)


def abreast(*parts: QWidget) -> QFrame:
    """In equal shares of the width."""
    layout = top_aligned_row(*((part, 1) for part in parts))
    layout.setSpacing(12)
    return frame(layout)


def fields_abreast(*fields: QWidget) -> QFrame:
    return abreast(*map(captioned, fields))


def ticked(tick: Tick) -> QFrame:
    """A checkbox with its name beside it."""
    return frame(row(tick, Label(tick.accessibleName()), STRETCH))


def form(*items: Item, margins: Margins = PADDING, grows: bool = False) -> QScrollArea:
    """Fields from the top down, which scroll when they do not fit. If it `grows`, they take all the room."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(column(*items, *([] if grows else [STRETCH]), spacing=PADDING, margins=margins)))
    return area


def side_by_side(left: QWidget, right: QWidget, widths: tuple[int, int]) -> QSplitter:
    splitter = QSplitter()
    splitter.setHandleWidth(1)  # Qt gives a handle this thin a wider area to grab
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(left)
    splitter.addWidget(right)
    splitter.setSizes(list(widths))
    return splitter


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


class Slot(QWidget):
    """A place for one widget, which the next one replaces."""

    def __init__(self) -> None:
        super().__init__()
        self._content: QWidget | None = None
        self._layout = column()
        self.setLayout(self._layout)

    def put(self, content: QWidget) -> None:
        if self._content:
            discard(self._content)
        self._content = content
        self._layout.addWidget(content)


class Switch(QWidget):
    """Shows one of several widgets, at first the first. Those that are hidden ask for no room."""

    def __init__(self, first: QWidget, *others: QWidget) -> None:
        super().__init__()
        self._shown = first
        self._layout = column(first)
        self.setLayout(self._layout)
        for other in others:
            self.add(other)

    def add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget)
        widget.hide()

    def show_only(self, widget: QWidget) -> None:
        if widget is self._shown:
            return

        focused = self.window().focusWidget()
        has_focus = focused is not None and self._shown.isAncestorOf(focused)
        last_focused = widget.focusWidget()
        if has_focus:
            self.setFocus()  # or Qt would hand it to some button far away. What is hidden cannot take it yet.
        self._shown.hide()
        self._shown = widget
        widget.show()
        if has_focus:
            (last_focused if last_focused and last_focused.isVisible() else widget).setFocus()
