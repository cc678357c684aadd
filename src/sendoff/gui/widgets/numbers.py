"""Fields that take only a number, and may be left blank."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from sendoff.model.errors import UsageError

_MOST_DIGITS = 9
_MOST = 999_999_999


class NumberField(QLineEdit):
    """For a form that is submitted, which then refuses a number that is out of bounds."""

    def __init__(
        self, name: str, least: int, most: int = _MOST, *, example: str = "", decimals: int = 0
    ) -> None:
        super().__init__(placeholderText=example or str(least))
        self._least, self._most = least, most
        self._has_decimals = bool(decimals)
        fraction = rf"([.,][0-9]{{0,{decimals}}})?" if decimals else ""
        self.setAccessibleName(name)
        self.setValidator(QRegularExpressionValidator(rf"([0-9]{{1,{_MOST_DIGITS}}}{fraction})?", self))

    @property
    def value(self) -> int:
        """Left blank, it stands for `least`."""
        value = int(self.text() or self._least)
        if not self._least <= value <= self._most:
            limit = f"at least {self._least}" if value < self._least else f"at most {self._most:,}"
            raise UsageError("invalid_arguments", f"{self.accessibleName()} must be {limit}.", "")
        return value

    @property
    def given(self) -> int | None:
        """None if it is left blank."""
        return self.value if self.text() else None

    def show_value(self, value: int) -> None:
        self.setText("" if value == self._least else str(value))


class LiveNumber(NumberField):
    """For a number that counts as it is typed, and so is brought within its bounds."""

    chosen = Signal(object)
    """Carries `number`."""

    def __init__(
        self, name: str, example: str, *, least: int = 0, most: int = _MOST, decimals: int = 0
    ) -> None:
        super().__init__(name, least, most, example=example, decimals=decimals)
        self.textEdited.connect(lambda: self.chosen.emit(self.number))
        self.editingFinished.connect(lambda: self.show_number(self.number))

    @property
    def number(self) -> float | None:
        if not self.text():
            return None
        number = min(max(float(self.text().replace(",", ".")), self._least), self._most)
        return number if self._has_decimals else int(number)

    def show_number(self, number: float | None) -> None:
        self.setText("" if number is None else f"{number:.10g}")
