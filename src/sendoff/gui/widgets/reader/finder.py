"""Search in the painted text, with a count, next and previous."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.reader.matches import Matches
from sendoff.gui.widgets.reader.reader import Reader
from sendoff.gui.widgets.tool_row import ToolRow

_LONGEST_PHRASE = 500


class Finder(ToolRow):
    def __init__(self, reader: Reader) -> None:
        previous = IconButton("arrow-up", "Previous match", size=24, icon_size=14)
        following = IconButton("arrow-down", "Next match", size=24, icon_size=14)
        super().__init__("Find in the text", "Find", "Close the search", previous, following)
        self._reader = reader
        self._current: int | None = None
        self._searching = Chore(self)
        self.field.setMaxLength(_LONGEST_PHRASE)

        self.field.textChanged.connect(self.search_anew)
        self._searching.progressed.connect(self._show_progress)
        previous.clicked.connect(lambda: self.step(-1))
        following.clicked.connect(lambda: self.step(1))
        self.closed.connect(self.search_anew)
        self.closed.connect(reader.setFocus)

    def open(self) -> None:
        is_short = 0 < len(self._reader.selection) <= _LONGEST_PHRASE
        if is_short and "\n" not in (selected := self._reader.selected_text()):
            self.field.setText(selected)
        super().open()
        self.search_anew()

    def search_anew(self) -> None:
        phrase = "" if self.isHidden() else self.field.text()
        self._reader.matches = Matches(self._reader.rows.text, phrase) if phrase else None
        self._reader.viewport().update()
        self._current = None
        self._searching.stop()
        self.tally.clear()
        self.search_on()

    def search_on(self) -> None:
        if self._reader.matches and not self._searching.is_busy:
            self._searching.start(self._reader.matches.search_on())

    def step(self, direction: int) -> None:
        matches, selection = self._reader.matches, self._reader.selection
        if not matches or not matches.count:
            return
        following = matches.first_from(selection.start + (direction > 0 and bool(selection)))
        number = matches.count if following is None else following
        self._go_to(matches, (number - (direction < 0)) % matches.count)
        self._show_progress()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F3):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _show_progress(self) -> None:
        matches = self._reader.matches
        if matches is None:
            return
        if self._current is None and matches.count:
            first = matches.first_from(self._reader.selection.start)
            if first is not None or matches.is_final:
                self._go_to(matches, first or 0)

        total = f"{matches.count:,}{'' if matches.is_final else '…'}"
        if self._current is not None:
            self.tally.setText(f"{self._current + 1:,} of {total}")
        else:
            self.tally.setText("No matches" if matches.is_final else "Searching…")

    def _go_to(self, matches: Matches, number: int) -> None:
        self._current, start = number, matches.start_of(number)
        self._reader.select(start, start + len(matches.phrase), with_context=True)
