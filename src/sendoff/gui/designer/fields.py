"""The fields that the designer's forms are made of. Each shows one value, and says what it becomes."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.checks import text_to_type, value_typed_as
from sendoff.gui.request.entries import Wording, entry_table
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Tick
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, frame, labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json, text_of

Take = Callable[[Json], object]


def line_field(
    caption: str,
    variables: Variables,
    value: Json,
    take: Callable[[str], object],
    example: str = "",
    usual: Callable[[], Sequence[str]] = tuple,
) -> QWidget:
    editor = LineEditor(caption, variables, example)
    editor.show_text("" if value is None else text_of(value))
    editor.suggest = usual
    editor.edited.connect(take)
    return labelled(caption, editor)


def code_field(
    caption: str, variables: Variables, text: str, take: Callable[[str], object], language: str
) -> QWidget:
    editor = CodeEditor(caption, variables, language=language)
    editor.show_text(text)
    editor.edited.connect(take)
    return labelled(caption, editor)


def choice_field(caption: str, titles: Mapping[str, str], key: str, take: Callable[[str], object]) -> QWidget:
    choice = Choice(caption, (Alternative(*pair) for pair in titles.items()))
    choice.select(key)
    choice.chosen.connect(take)
    return labelled(caption, choice)


def tick_field(caption: str, is_on: bool, take: Callable[[bool], object]) -> QWidget:
    tick = Tick(caption)
    tick.setChecked(is_on)
    tick.toggled.connect(take)
    return ticked(tick)


def values_field(
    noun: str, variables: Variables, values: Mapping[str, Json], take: Callable[[dict[str, Json]], object]
) -> QWidget:
    """Names with any JSON value."""

    def read(entries: Iterable[Entry]) -> None:
        take({entry.name: value_typed_as(entry.value) for entry in entries if entry.name})

    table = entry_table(variables, Wording(noun), has_tick=False)
    table.show_values(Entry(name=name, value=text_to_type(value)) for name, value in values.items())
    table.edited.connect(read)
    return table


def explained(field: QWidget, explanation: str) -> QWidget:
    return frame(column(field, note(explanation), spacing=6, grows=field))
