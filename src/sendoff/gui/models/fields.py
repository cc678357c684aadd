"""Fields of the forms for models."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.widgets.layouts import frame, labelled, row

_MOST = 999_999_999


class OptionalNumber(QLineEdit):
    chosen = Signal(object)
    """Carries the number, brought within its bounds, or None."""

    def __init__(
        self, name: str, example: str, *, least: int = 0, most: int = _MOST, decimals: int = 0
    ) -> None:
        super().__init__(placeholderText=example)
        self._bounds = least, most
        self._has_decimals = bool(decimals)
        fraction = rf"([.,][0-9]{{0,{decimals}}})?" if decimals else ""
        self.setAccessibleName(name)
        self.setValidator(QRegularExpressionValidator(rf"([0-9]{{1,9}}{fraction})?", self))
        self.textEdited.connect(lambda: self.chosen.emit(self.number))
        self.editingFinished.connect(lambda: self.show_number(self.number))

    @property
    def number(self) -> float | None:
        if not self.text():
            return None
        least, most = self._bounds
        number = min(max(float(self.text().replace(",", ".")), least), most)
        return number if self._has_decimals else int(number)

    def show_number(self, number: float | None) -> None:
        self.setText("" if number is None else f"{number:.10g}")


def in_a_row(*fields: QLineEdit) -> QWidget:
    """Each under its accessible name."""
    return frame(row(*(labelled(field.accessibleName(), field) for field in fields), spacing=8))
