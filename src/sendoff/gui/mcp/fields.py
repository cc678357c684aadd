"""The field for each kind of JSON Schema. Each gives JSON as text, so a variable can stand for a number."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.request.sections import note
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import ElidedLabel, Label
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder
from sendoff.model.wording import shortened
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened, type_of

_UNSET = object()
_DEEPEST = 3
_MOST_FIELDS = 60
_LONGEST_DESCRIPTION = 600
_JSON_HEIGHT = 96
_NUMBERS = ("integer", "number")
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


@dataclass(frozen=True)
class Place:
    """One part of a schema, and the value that its field starts with."""

    name: str
    schema: dict[str, Json]
    value: Json
    references: References
    variables: Variables
    depth: int = 0

    @classmethod
    def at_top(cls, schema: dict[str, Json], value: Json, variables: Variables) -> Self:
        references = References(schema)
        return cls("", flattened(schema, references), value, references, variables)

    @property
    def kind(self) -> str:
        return type_of(self.schema)

    @property
    def is_unset(self) -> bool:
        return self.value is _UNSET

    @property
    def choices(self) -> list[str]:
        listed = [True, False] if self.kind == "boolean" else sequence(self.schema.get("enum"))
        return list(map(exact_json.dumps, listed))

    @property
    def usual(self) -> str:
        default = self.schema.get("default")
        return "" if default is None else f"By default {shortened(exact_json.text_of(default), 80)}"

    @property
    def has_few_properties(self) -> bool:
        return 0 < len(mapping(self.schema.get("properties"))) <= _MOST_FIELDS >> self.depth

    def inside(self, name: str, schema: Json, value: Json = _UNSET) -> Self:
        return replace(
            self,
            name=f"{self.name}.{name}" if self.name else name,
            schema=_one_shape(schema, self.references),
            value=value,
            depth=self.depth + 1,
        )


def _one_shape(written: Json, references: References) -> dict[str, Json]:
    """A choice between shapes is left to JSON. Null beside one other shape is no choice."""
    schema = references.follow(written)
    choices = [
        references.follow(it) for it in (*sequence(schema.get("oneOf")), *sequence(schema.get("anyOf")))
    ]
    shapes = [it for it in choices if type_of(it) != "null"]
    if shapes and all("const" in it for it in shapes):
        return schema | {"enum": [it["const"] for it in shapes]}
    return {"description": schema.get("description")} if len(shapes) > 1 else flattened(written, references)


class Field(QWidget):
    edited = Signal()

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.place = place

    @classmethod
    def suits(cls, place: Place) -> bool:
        """Whether it fits the schema, and can show the value without changing it."""
        return True

    def json(self) -> str | None:
        """None if it is left out."""
        raise NotImplementedError


class _ChoiceField(Field):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        titles = (Alternative(it, exact_json.text_of(exact_json.loads(it))) for it in place.choices)
        self._choice = Choice(place.name, [Alternative("", place.usual or "Left out", "faint"), *titles])
        self._choice.select("" if place.is_unset else exact_json.dumps(place.value))
        self._choice.chosen.connect(self.edited)
        self.setLayout(column(self._choice))

    @classmethod
    def suits(cls, place: Place) -> bool:
        return bool(place.choices) and (place.is_unset or exact_json.dumps(place.value) in place.choices)

    def json(self) -> str | None:
        return self._choice.key or None


class _LineField(Field):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._editor = LineEditor(place.name, place.variables, place.usual)
        self._editor.show_text("" if place.is_unset else exact_json.text_of(place.value))
        self._editor.edited.connect(self.edited)
        self.setLayout(column(self._editor))

    @classmethod
    def suits(cls, place: Place) -> bool:
        return place.kind in ("string", *_NUMBERS) and (
            place.is_unset or _is_typable(place.value, place.kind)
        )

    def json(self) -> str | None:
        return _as_json(self._editor.text, self.place.kind) if self._editor.text else None


def _is_typable(value: Json, kind: str) -> bool:
    typed = exact_json.text_of(value)
    return bool(typed) and _as_json(typed, kind) == exact_json.dumps(value)


def _as_json(typed: str, kind: str) -> str:
    """What is no number goes as text, since how a server takes that is worth seeing."""
    is_bare = kind in _NUMBERS and (exact_json.NUMBER.fullmatch(typed.strip()) or has_placeholder(typed))
    return typed.strip() if is_bare else exact_json.dumps(typed)


class _ItemRow(Row[str]):
    def __init__(self, typed: str, place: Place) -> None:
        super().__init__(typed, "item")
        editor = LineEditor(f"Item of {place.name}", place.variables, "item", "cell")
        editor.suggest = lambda: list(map(text, sequence(mapping(place.schema.get("items")).get("enum"))))
        editor.show_text(typed)
        editor.edited.connect(self.change)
        self.lay_out(row(editor), has_tick=False)


class _ListField(Field):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        head = table_head(("Items", 1), has_tick=False)
        self._table = Table[str](head, lambda typed: _ItemRow(typed, place), "")
        self._table.show_values(() if place.is_unset else map(exact_json.text_of, place.value))
        self._table.edited.connect(self.edited)
        self.setLayout(column(self._table))
        head.hide()

    @classmethod
    def suits(cls, place: Place) -> bool:
        kind = _kind_of_items(place)
        if place.kind != "array" or kind not in ("string", *_NUMBERS):
            return False
        return place.is_unset or (
            bool(sequence(place.value)) and all(_is_typable(it, kind) for it in place.value)
        )

    def json(self) -> str | None:
        kind = _kind_of_items(self.place)
        items = [_as_json(typed, kind) for typed in self._table.values if typed]
        return f"[{', '.join(items)}]" if items else None


def _kind_of_items(place: Place) -> str:
    return place.inside("", place.schema.get("items")).kind


class ObjectField(Field):
    """A key that the schema does not have gets a field too, so that nothing is lost."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        values, required = mapping(place.value), sequence(place.schema.get("required"))
        schemas = mapping(place.schema.get("properties"))
        self._order = list(dict.fromkeys((*values, *schemas)))
        self._fields = {
            name: _field_for(place.inside(name, schemas.get(name), values.get(name, _UNSET)))
            for name in dict.fromkeys((*schemas, *values))
        }
        for field in self._fields.values():
            field.edited.connect(self.edited)
        parts = (_labelled(name, field, is_required=name in required) for name, field in self._fields.items())
        self.setLayout(column(*parts, spacing=PADDING, margins=(PADDING if place.depth else 0, 0, 0, 0)))

    @classmethod
    def suits(cls, place: Place) -> bool:
        is_shown = place.is_unset or bool(mapping(place.value))
        return place.depth < _DEEPEST and place.has_few_properties and is_shown

    def json(self) -> str | None:
        given = ((name, self._fields[name].json()) for name in self._order)
        members = [f"{exact_json.dumps(name)}: {value}" for name, value in given if value is not None]
        return (
            f"{{{', '.join(members)} }}" if members else None
        )  # the space keeps } from joining a variable's


class _JsonField(Field):
    def __init__(self, place: Place) -> None:
        super().__init__(place)
        example = place.usual or {"array": "[…]", "object": "{…}"}.get(place.kind, "Any JSON")
        self._editor = CodeEditor(place.name, place.variables, example, "json")
        self._editor.setFixedHeight(_JSON_HEIGHT)
        self._editor.show_text("" if place.is_unset else exact_json.indent(exact_json.dumps(place.value)))
        self._editor.edited.connect(self.edited)
        self.setLayout(column(self._editor))

    def json(self) -> str | None:
        return self._editor.text.strip() or None


def _field_for(place: Place) -> Field:
    kinds = _ChoiceField, _LineField, _ListField, ObjectField, _JsonField
    return next(kind for kind in kinds if kind.suits(place))(place)


def _labelled(name: str, field: Field, *, is_required: bool) -> QWidget:
    schema = field.place.schema
    bounds = (f"{sign} {text(schema[key])}" for key, sign in _BOUNDS.items() if key in schema)
    facts = ("required" if is_required else "", text(schema.get("format")) or field.place.kind, *bounds)
    title = Label(shortened(name, 40), role="caption")
    details = ElidedLabel(" · ".join(filter(None, facts)), tone="muted", role="note")
    description = shortened(text(schema.get("description")).strip(), _LONGEST_DESCRIPTION)
    return frame(
        column(
            row(title, details, spacing=8), *([note(description)] if description else []), field, spacing=6
        )
    )
