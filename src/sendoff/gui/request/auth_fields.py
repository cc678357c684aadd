"""The input for each kind of field that an auth type has."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.entries import Wording, entry_table
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Tick
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import labelled, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.entries import entries_of, values_of
from sendoff.model.exact_json import Json, text_of
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.auth import AuthField

Setter = Callable[[Json], None]
"""Takes a field's new value, or None to leave it out."""

_MULTILINE_HEIGHT = 104
_EXAMPLES = {
    "username": "{{username}}",
    "tokenUrl": "https://auth.example.com/oauth/token",
    "authUrl": "https://auth.example.com/authorize",
    "deviceUrl": "https://auth.example.com/device",
    "refreshUrl": "The token URL, by default",
    "clientId": "{{clientId}}",
    "scope": "orders:read orders:write",
    "payload": '{"sub": "{{username}}"}',
    "request": "The name of a saved request, such as Log in",
}


def values_with_defaults(fields: Iterable[AuthField], options: Mapping[str, Json]) -> dict[str, str]:
    return {field.key: text_of(options.get(field.key) or field.default or "") for field in fields}


def matters(field: AuthField, values: Mapping[str, str]) -> bool:
    return all(values.get(key) in wanted for key, wanted in field.shown_when.items())


def input_for(field: AuthField, value: Json, variables: Variables, change: Setter) -> QWidget:
    match field.kind:
        case "flag":
            return _flag(field, value, change)
        case "choice":
            return choice_of(field.label, field.choices, text_of(value or field.default), change)
        case "pairs":
            return _pairs(field, value, variables, change)
        case _:
            return _text(field, value, variables, change)


def choice_of(label: str, keys: Sequence[str], current: str, change: Setter) -> QWidget:
    alternatives = (Alternative(key, key.replace("_", " ")) for key in keys)
    choice = Choice(label, alternatives, prompt="Choose one")
    choice.select(current)
    choice.chosen.connect(change)
    return labelled(label, choice)


def _flag(field: AuthField, value: Json, change: Setter) -> QWidget:
    tick = Tick(field.label)
    tick.setChecked(text_of(field.default if value is None else value).lower() == "true")
    tick.toggled.connect(change)
    return ticked(tick)


def _pairs(field: AuthField, value: Json, variables: Variables, change: Setter) -> QWidget:
    pairs = value if isinstance(value, dict) else {}
    table = entry_table(variables, Wording("parameter"), has_tick=False)
    table.show_values(entries_of({name: text_of(item) for name, item in pairs.items()}))
    table.edited.connect(lambda entries: change(values_of(entry for entry in entries if entry.name) or None))
    return labelled(field.label, table)


def _text(field: AuthField, value: Json, variables: Variables, change: Setter) -> QWidget:
    example = placeholder_for(field.key) if field.is_secret else text_of(field.default or "")
    example = example or _EXAMPLES.get(field.key, "")
    editor: CodeEditor | LineEditor
    if field.kind == "multiline":
        editor = CodeEditor(field.label, variables, example, "" if field.is_secret else "json")
        editor.setFixedHeight(_MULTILINE_HEIGHT)
    else:
        editor = LineEditor(field.label, variables, example or ("Required" if field.is_required else ""))

    editor.show_text("" if value is None else text_of(value))
    editor.edited.connect(lambda text: change(text or None))
    return labelled(field.label, editor)
