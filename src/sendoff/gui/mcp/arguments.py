"""A tool's or a prompt's arguments: a form made from its schema, or their JSON."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.mcp.fields import ObjectField, Place
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import STRETCH, Slot, column, row
from sendoff.model import exact_json
from sendoff.model.exact_json import Json

_AS_JSON, _AS_FORM = "Edit as JSON", "Edit as a form"
_JSON_HEIGHT = 200


class ArgumentsEditor(QWidget):
    edited = Signal()

    def __init__(self, variables: Variables) -> None:
        super().__init__()
        self.value: Json = None
        """Data, or else text that becomes JSON only once its variables are filled in."""

        self._variables = variables
        self._schema: dict[str, Json] | None = None
        self._wants_json = False
        self._toggle = Button(_AS_JSON, kind="link")
        self._slot = Slot()
        heading = row(Label("Arguments", tone="muted", role="caption"), STRETCH, self._toggle)
        self.setLayout(column(heading, self._slot, spacing=8))
        self._toggle.clicked.connect(self._switch)

    def show_arguments(self, schema: dict[str, Json] | None, value: Json) -> None:
        """Without a schema there is no form."""
        self._schema, self.value = schema, _parsed(value) if isinstance(value, str) else value
        self._build()

    def _switch(self) -> None:
        self._wants_json = not self._wants_json
        self._build()

    def _build(self) -> None:
        place = self._place()
        self._slot.put(self._form(place) if place and not self._wants_json else self._code())
        self._show_toggle()

    def _place(self) -> Place | None:
        """None if no form could show them."""
        if self._schema is None or not isinstance(self.value, dict | None):
            return None
        place = Place.at_top(self._schema, self.value or {}, self._variables)
        return (
            place if place.has_few_properties or not (place.schema.get("properties") or self.value) else None
        )

    def _form(self, place: Place) -> QWidget:
        if not place.has_few_properties:
            return note("Its schema names none.")
        fields = ObjectField(place)
        fields.edited.connect(lambda: self._take(fields.json() or ""))
        return fields

    def _code(self) -> QWidget:
        editor = CodeEditor("Arguments", self._variables, '{"query": "{{term}}"}', "json")
        editor.setMinimumHeight(_JSON_HEIGHT)
        is_text = isinstance(self.value, str | None)
        editor.show_text(self.value or "" if is_text else exact_json.indent(exact_json.dumps(self.value)))
        editor.edited.connect(self._take)
        editor.edited.connect(self._show_toggle_in_json)
        return editor

    def _take(self, source: str) -> None:
        self.value = _parsed(source)
        self.edited.emit()

    def _show_toggle_in_json(self) -> None:
        self._wants_json = True
        self._show_toggle()

    def _show_toggle(self) -> None:
        self._toggle.setText(_AS_FORM if self._wants_json else _AS_JSON)
        self._toggle.setVisible(self._place() is not None)


def _parsed(source: str) -> Json:
    with suppress(ValueError):
        if isinstance(data := exact_json.loads(source), dict):
            return data
    return source if source.strip() else None
