"""The order in which Tab moves the focus."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def move_focus_as_laid_out(window: QWidget, forwards: bool) -> bool:
    """Qt's own tab order is the order of creation, in which a table's new row comes after everything."""
    focused = window.focusWidget()
    if focused and not focused.isVisible():  # it has just been hidden, and the focus should stay near
        while (above := focused.parentWidget()) and not focused.isVisible():
            focused = above
        focused.setFocus()
        return True

    floating = (widget for widget in window.findChildren(QWidget) if widget.isVisible())
    widgets = list(dict.fromkeys((*_visible_in(window), *floating)))[:: 1 if forwards else -1]
    place = widgets.index(focused) if focused in widgets else -1

    for widget in (*widgets[place + 1 :], *widgets[: place + 1]):
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled()
        if takes_tab and widget.focusProxy() is None and widget.window() is window:
            widget.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
            return True
    return False


def _visible_in(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not widget.isVisible():
        return
    yield widget

    if isinstance(widget, QSplitter):
        for index in range(widget.count()):
            yield from _visible_in(widget.widget(index))
    elif isinstance(widget, QScrollArea):
        yield from _visible_in(widget.widget())
    elif (layout := widget.layout()) is not None:
        for child in _in_order(layout, [child for child in widget.children() if isinstance(child, QWidget)]):
            yield from _visible_in(child)


def _in_order(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`. PySide is not told when Qt deletes such an item, and later frees memory twice."""
    inner = (child for child in layout.children() if isinstance(child, QLayout))
    parts: list[QWidget | QLayout] = [*inner, *widgets]
    for part in sorted((part for part in parts if layout.indexOf(part) >= 0), key=layout.indexOf):
        yield from _in_order(part, widgets) if isinstance(part, QLayout) else [part]
