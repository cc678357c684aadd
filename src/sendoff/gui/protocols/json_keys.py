"""An editor for a key of a call that holds JSON, which a file may have as data or as text."""

from contextlib import suppress
from typing import Any

from sendoff.gui.protocols.face import Face
from sendoff.gui.widgets.code.pane import CodePane
from sendoff.model import exact_json
from sendoff.model.exact_json import Json


class JsonKeyEditor(CodePane):
    """What is typed is kept as data while it is an object or a list, so that the file stays readable."""

    def __init__(self, face: Face[Any], field: str, name: str, example: str) -> None:
        self._held = getattr(face.value, field)
        super().__init__(name, face.draft.variables, example, "json", text_of_key(self._held))
        self._face = face
        self._field = field
        self.edited.connect(self._take)
        face.draft.replaced.connect(self._show)

    def put(self, value: Json) -> None:
        """As if the person had typed it."""
        self._face.draft.edit(**{self._field: value})
        self._show()

    def _take(self, text: str) -> None:
        was_text = isinstance(getattr(self._face.draft.base, self._field, None), str)
        self._held = (text if text.strip() else None) if was_text else key_of_text(text)
        self._face.draft.edit(**{self._field: self._held})

    def _show(self) -> None:
        if not exact_json.identical(value := getattr(self._face.value, self._field), self._held):
            self._held = value
            self.show_text(text_of_key(value))


def text_of_key(value: Json) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return exact_json.indent(exact_json.dumps(value))


def key_of_text(text: str) -> Json:
    with suppress(ValueError):
        if isinstance(data := exact_json.loads(text), dict | list):
            return data
    return text if text.strip() else None
