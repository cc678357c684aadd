"""Labels, buttons and simple fields."""

import html
import textwrap
from collections.abc import Mapping
from typing import Literal, Self

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QToolButton,
    QWidget,
)

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token

ButtonKind = Literal["plain", "primary", "danger", "quiet", "menu", "link"]
LabelRole = Literal["body", "display", "title", "strong", "caption", "note", "keys", "pill"]

_TOOLTIP_COLUMNS = 72
_TICK_SIZE = 14
_LONGEST_TEXT = 10_000_000  # Qt would cut a text at 32,767 characters, and say nothing
_LABEL_FONTS: dict[LabelRole, tuple[int, QFont.Weight]] = {
    "body": (13, QFont.Weight.Normal),
    "display": (24, QFont.Weight.DemiBold),
    "note": (12, QFont.Weight.Normal),
    "title": (16, QFont.Weight.DemiBold),
    "strong": (13, QFont.Weight.DemiBold),
    "caption": (12, QFont.Weight.Medium),
    "keys": (11, QFont.Weight.Medium),
    "pill": (12, QFont.Weight.DemiBold),
}


def restyle(widget: QWidget, **properties: object) -> None:
    """Set properties that the stylesheet selects on. Qt does not notice such a change by itself."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)
    widget.update()


def plain_tooltip(text: str) -> str:
    """A tooltip has no plain-text mode: Qt guesses. So this is markup on purpose, with the text escaped."""
    wrapped = "\n".join(textwrap.fill(line, _TOOLTIP_COLUMNS) for line in text.splitlines())
    return f'<p style="white-space: pre">{html.escape(wrapped)}</p>' if text else ""


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def paint_tick(painter: QPainter, box: QRect, *, is_on: bool, is_partly: bool = False) -> None:
    painter.setPen(theme.colour("accent_fill" if is_on else "faint"))
    painter.setBrush(theme.colour("accent_fill" if is_on else "canvas"))
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
    if is_on:
        mark = theme.icon("minus-bold" if is_partly else "check-bold", "on_fill")
        mark.paint(painter, box.adjusted(2, 2, -2, -2))


def tick_box(row: QRect) -> QRect:
    """Where a painted row has its tick."""
    return QRect(row.left(), row.center().y() - 6, _TICK_SIZE, _TICK_SIZE)


def _centred_square(widget: QWidget, size: int) -> QRect:
    return QRect((widget.width() - size) // 2, (widget.height() - size) // 2, size, size)


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        *,
        tone: Token = "text",
        role: LabelRole = "body",
        wraps: bool = False,
        selectable: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("tone", tone)
        self.setProperty("role", role)
        self.setFont(theme.text_font(*_LABEL_FONTS[role]))
        if wraps:
            self.setWordWrap(True)
            self.setMinimumWidth(1)  # or one long word would push the window wider
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def say(self, text: str, tone: Token | None = None) -> None:
        """Show `text`, or hide when there is none."""
        self.setText(text)
        self.setVisible(bool(text))
        if tone:
            restyle(self, tone=tone)


class ElidedLabel(Label):
    """One line that takes what room there is, and ends in an ellipsis when that is too little."""

    def __init__(self, text: str = "", *, tone: Token = "text", role: LabelRole = "body") -> None:
        super().__init__(text, tone=tone, role=role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Button(QPushButton):
    def __init__(self, text: str, *, kind: ButtonKind = "plain", tooltip: str = "") -> None:
        super().__init__(without_mnemonic(text))
        self.setProperty("kind", kind)
        self.setToolTip(tooltip)
        self.setFont(theme.text_font(13, QFont.Weight.Medium))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the caret where it was
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def become(self, text: str, kind: ButtonKind, tooltip: str) -> None:
        self.setText(without_mnemonic(text))
        self.setToolTip(tooltip)
        restyle(self, kind=kind)


class MenuButton(Button):
    """A title with a caret, which opens a menu."""

    chosen = Signal(str)

    _LONGEST_TITLE = 280

    def __init__(self, name: str) -> None:
        super().__init__("", kind="menu")
        self.setAccessibleName(name)
        self.setFont(theme.text_font(13, QFont.Weight.DemiBold))

    @classmethod
    def offering(cls, title: str, titles: Mapping[str, str]) -> Self:
        """Its menu has these titles, and `chosen` carries the key of one."""
        button = cls(title)
        button.setFont(theme.text_font(13, QFont.Weight.Medium))
        button.show_title(title)
        menu = QMenu(button)
        for key, item in titles.items():
            menu.addAction(item).setData(key)
        menu.triggered.connect(button._announce)
        button.setMenu(menu)
        return button

    def _announce(self, action: QAction) -> None:
        self.chosen.emit(action.data())

    def show_title(self, title: str) -> None:
        fitted = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, self._LONGEST_TITLE)
        self.setText(without_mnemonic(fitted))

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)
            # Qt would ignore the padding of a button that has a menu.
            painter.setPen(theme.colour("text" if self.isEnabled() else "faint"))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextHideMnemonic
            painter.drawText(self.rect().adjusted(8, 0, -20, 0), flags, self.text())
            theme.icon("caret-down").paint(
                painter, QRect(self.width() - 20, (self.height() - 12) // 2, 12, 12)
            )


class IconButton(QToolButton):
    def __init__(self, icon: str, name: str, *, size: int = 28, icon_size: int = 16) -> None:
        super().__init__()
        self._icon = icon
        self._icon_size = icon_size
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFixedSize(size, size)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon = theme.icon(self._icon, "accent" if self.isChecked() else "muted")
            icon.paint(painter, _centred_square(self, self._icon_size))


class Glyph(QWidget):
    """An icon that is only looked at."""

    def __init__(self, icon: str, tone: Token = "muted", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.become(icon, tone)

    def become(self, icon: str, tone: Token) -> None:
        self._icon, self._tone = icon, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.icon(self._icon, self._tone).paint(painter, self.rect())


class Tick(QCheckBox):
    """A checkbox without a caption, for a table's row."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(28, 28)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = _centred_square(self, _TICK_SIZE)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(theme.colour("accent"))
                painter.drawRoundedRect(QRectF(box).adjusted(-2.5, -2.5, 2.5, 2.5), 6, 6)
            paint_tick(painter, box, is_on=self.isChecked())


def text_field(name: str, example: str = "", text: str = "") -> QLineEdit:
    field = QLineEdit(maxLength=_LONGEST_TEXT)
    field.setText(text)
    field.setAccessibleName(name)
    field.setPlaceholderText(example)
    return field


class FilterField(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText("Filter")
        self.setProperty("role", "filter")
        self.setTextMargins(24, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            theme.icon("magnifying-glass", "faint").paint(
                painter, QRect(9, (self.height() - 14) // 2, 14, 14)
            )


def is_theme_change(event: QEvent) -> bool:
    return event.type() == QEvent.Type.StyleChange
