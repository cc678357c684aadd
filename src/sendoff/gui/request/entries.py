"""Tables of names and values: parameters, headers, form fields and the like."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.look import theme
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Button, Label, plain_tooltip
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import STRETCH, Switch, column, row, top_aligned_row
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model.entries import Entry

NAME_SHARE, VALUE_SHARE = 2, 3
_BULK_HEIGHT = 160
_AS_TEXT, _AS_TABLE = "Edit as text", "Edit as a table"
_LINE_BREAK = "↵"


class Wording(NamedTuple):
    noun: str
    name_example: str = "name"
    value_example: str = "value"
    titles: tuple[str, str] = ("Name", "Value")
    usual: Mapping[str, Sequence[str]] = {}
    """Names to complete, each with its usual values."""

    def usual_values(self, name: str) -> Sequence[str]:
        return next((values for known, values in self.usual.items() if known.lower() == name.lower()), ())


class _EntryRow(Row[Entry]):
    def __init__(self, entry: Entry, variables: Variables, wording: Wording, has_tick: bool) -> None:
        super().__init__(entry, wording.noun)
        noun = wording.noun.capitalize()
        name = LineEditor(f"{noun} name", variables, wording.name_example, "cell")
        value = LineEditor(f"{noun} value", variables, wording.value_example, "cell")
        self.lay_out(top_aligned_row((name, NAME_SHARE), (value, VALUE_SHARE)), has_tick=has_tick)

        self.tick.setChecked(entry.enabled)
        self.setToolTip(plain_tooltip(entry.description))
        name.show_text(entry.name)
        value.show_text(entry.value)
        name.suggest = lambda: list(wording.usual)
        value.suggest = lambda: wording.usual_values(name.text)

        self.tick.toggled.connect(lambda is_on: self.change(self.value.replace(enabled=is_on)))
        name.edited.connect(lambda text: self.change(self.value.replace(name=text)))
        value.edited.connect(lambda text: self.change(self.value.replace(value=text)))


def entry_table(
    variables: Variables, wording: Wording, *, has_tick: bool = True, can_add: bool = True
) -> Table[Entry]:
    name_title, value_title = wording.titles
    return Table(
        table_head((name_title, NAME_SHARE), (value_title, VALUE_SHARE), has_tick=has_tick),
        lambda entry: _EntryRow(entry, variables, wording, has_tick),
        Entry(name="") if can_add else None,
    )


class BulkEditableTable(QWidget):
    """A table that can also be edited as lines of `name: value`, with `#` before one that is off."""

    edited = Signal(object)

    def __init__(self, variables: Variables, wording: Wording, caption: str = "") -> None:
        super().__init__()
        self._entries: tuple[Entry, ...] = ()
        self._by_line: dict[str, Entry] = {}
        self._table = entry_table(variables, wording)
        self._text = CodeEditor(f"All {wording.noun}s as text", variables, "name: value")
        self._text.setFixedHeight(_BULK_HEIGHT)
        self._switch = Switch(self._table, self._text)
        self._toggle = Button(_AS_TEXT, kind="link")
        self._toggle.setFont(theme.text_font(12))
        self._toggle.setAccessibleName(f"Bulk edit the {wording.noun}s")
        self._toggle.setCheckable(True)
        title = Label(caption, tone="muted", role="caption")
        self.setLayout(column(row(title, STRETCH, self._toggle), self._switch, spacing=6))

        self._table.edited.connect(self._adopt)
        self._text.edited.connect(self._adopt_text)
        self._toggle.toggled.connect(self._show)

    def show_values(self, entries: tuple[Entry, ...]) -> None:
        self._entries = entries
        self._show()

    def _show(self) -> None:
        if self._toggle.isChecked():
            self._by_line = {_line_of(entry): entry for entry in self._entries}
            self._text.show_text("\n".join(map(_line_of, self._entries)))
        else:
            self._table.show_values(self._entries)
        self._toggle.setText(_AS_TABLE if self._toggle.isChecked() else _AS_TEXT)
        self._switch.show_only(self._text if self._toggle.isChecked() else self._table)

    def _adopt(self, entries: tuple[Entry, ...]) -> None:
        self._entries = entries
        self.edited.emit(entries)

    def _adopt_text(self, text: str) -> None:
        """A line that was not touched stands for its entry, with all that a line cannot say."""
        lines = filter(str.strip, text.split("\n"))
        self._adopt(tuple(self._by_line.get(line) or self._entry_in(line) for line in lines))

    def _entry_in(self, line: str) -> Entry:
        name, _, value = line.removeprefix("#").partition(":")
        namesakes = (entry for entry in self._by_line.values() if entry.name == name.strip())
        entry = next(namesakes, Entry(name=name.strip()))
        return entry.replace(value=value.strip().replace(_LINE_BREAK, "\n"), enabled=not line.startswith("#"))


def _line_of(entry: Entry) -> str:
    line = f"{'' if entry.enabled else '# '}{entry.name}: {entry.value}"
    return re.sub(r"\r\n?|\n", _LINE_BREAK, line)


def filled(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Without the rows that were typed in and emptied again."""
    return tuple(entry for entry in entries if entry.name or entry.value)
