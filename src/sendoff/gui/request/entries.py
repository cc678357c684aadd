"""Tables of names and values: parameters, headers, form fields and the like."""

from typing import NamedTuple

from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import top_aligned_row
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model.entries import Entry

NAME_SHARE, VALUE_SHARE = 2, 3


class Wording(NamedTuple):
    noun: str
    name_example: str = "name"
    value_example: str = "value"
    titles: tuple[str, str] = ("Name", "Value")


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


def filled(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Without the rows that were typed in and emptied again."""
    return tuple(entry for entry in entries if entry.name or entry.value)
