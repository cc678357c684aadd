"""Drop-down choices, and the list that both choices and completions open."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox, QListView, QStyle, QStyleOptionComboBox

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows

_WIDEST_CHOICE = 320


class Alternative(NamedTuple):
    key: str
    title: str
    tone: Token = "text"
    note: str = ""
    tooltip: str = ""


class _Listed:
    """Carries an alternative through a model, which would turn a bare tuple into a list."""

    def __init__(self, alternative: Alternative) -> None:
        self.alternative = alternative


class _AlternativeDelegate(RowDelegate):
    height = 28
    inset = 0

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        alternative: Alternative = index.data(SUBJECT).alternative
        line = Line(painter, area)
        if alternative.note:
            line.text(alternative.note, "muted", theme.text_font(11), at_end=True)
        line.text(alternative.title, alternative.tone)


def popup_item(alternative: Alternative) -> QStandardItem:
    item = QStandardItem(alternative.title)
    item.setData(_Listed(alternative), SUBJECT)
    item.setToolTip(plain_tooltip(alternative.tooltip))
    item.setSizeHint(_AlternativeDelegate.row_size())
    return item


def style_popup(view: QListView, name: str) -> None:
    show_as_rows(view, name, _AlternativeDelegate, role="popup")


class Choice(QComboBox):
    chosen = Signal(str)
    """The person picked another alternative. It carries the key."""

    def __init__(
        self, name: str, alternatives: Iterable[Alternative] = (), role: str = "field", prompt: str = ""
    ) -> None:
        """With a `prompt`, selecting the empty key chooses nothing, and shows the prompt instead."""
        super().__init__()
        self._prompt = prompt
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(20)

        self._model = QStandardItemModel(self)
        self.setModel(self._model)
        view = QListView()
        self.setView(view)
        style_popup(view, name)

        self._alternatives: list[Alternative] = []
        self.offer(alternatives)
        self.currentIndexChanged.connect(self._announce)

    @property
    def key(self) -> str:
        return self._current.key

    def offer(self, alternatives: Iterable[Alternative]) -> None:
        self.blockSignals(True)
        self.clear()
        self._alternatives = []
        for alternative in alternatives:
            self._add(alternative)
        self.blockSignals(False)

    def renew(self, alternatives: Iterable[Alternative]) -> None:
        """Offer others, and keep what is chosen."""
        key = self.key
        self.offer(alternatives)
        self.select(key)

    def select(self, key: str) -> None:
        """A key that is not on offer is added, since a file may hold what the app does not know."""
        self.blockSignals(True)
        if key and all(alternative.key != key for alternative in self._alternatives):
            self._add(Alternative(key, key))
        keys = [alternative.key for alternative in self._alternatives]
        self.setCurrentIndex(keys.index(key) if key in keys else -1)
        self.blockSignals(False)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._current.title) + 44
        return QSize(min(width, _WIDEST_CHOICE), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def showPopup(self) -> None:
        widths = (self.view().fontMetrics().horizontalAdvance(a.title + a.note) for a in self._alternatives)
        self.view().setMinimumWidth(min(max(widths, default=0) + 56, 2 * _WIDEST_CHOICE))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a choice must not change it

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        is_filled = bool(self.property("production"))
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            title = Line(painter, self.rect().adjusted(10, 0, -26, 0))
            title.text(self._current.title, "on_fill" if is_filled else self._current.tone, self.font())
            caret = Line(painter, self.rect().adjusted(self.width() - 22, 0, 0, 0))
            caret.icon("caret-down", "on_fill" if is_filled else "muted", size=12)

    @property
    def _current(self) -> Alternative:
        index = self.currentIndex()
        return self._alternatives[index] if index >= 0 else Alternative("", self._prompt, "faint")

    def _add(self, alternative: Alternative) -> None:
        self._alternatives.append(alternative)
        self._model.appendRow(popup_item(alternative))

    def _announce(self) -> None:
        self.updateGeometry()
        self.chosen.emit(self.key)
