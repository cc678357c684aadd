"""How long a conversation lasts where nobody is there to end it."""

from typing import Any

from pydantic import ValidationError
from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.protocols.face import Face
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import column, labelled, row
from sendoff.model.validation import explain
from sendoff.model.wording import duration_to_type

_EXPLANATION = "These end it in a run, a test or an agent's call. Here it stays open until you end it."


class ListeningFields(QWidget):
    """For the keys `wait` and `count` of a call."""

    def __init__(self, face: Face[Any]) -> None:
        super().__init__()
        self._face = face
        usual = duration_to_type(type(face.value).model_fields["wait"].default) or "Until it ends"
        self._wait, self._count = (
            text_field("Listen for", usual),
            text_field("Or until this many", "No limit"),
        )
        fields = row(
            labelled("Listen for", self._wait), labelled("Or until this many", self._count), spacing=12
        )
        self._remark = note(_EXPLANATION)
        self.setLayout(column(fields, self._remark, spacing=6))

        self._wait.textEdited.connect(lambda: self._take("wait", self._wait))
        self._count.textEdited.connect(lambda: self._take("count", self._count))
        face.draft.replaced.connect(self._show)
        self._show()

    def _take(self, key: str, field: QLineEdit) -> None:
        model, typed = type(self._face.value), field.text().strip()
        try:
            value = getattr(model.model_validate({key: typed or None}), key)
        except ValidationError as error:
            self._remark.say(explain(error, model).message, "bad")
        else:
            self._remark.say(_EXPLANATION, "muted")
            self._face.draft.edit(**{key: value})

    def _show(self) -> None:
        call = self._face.value
        self._wait.setText(duration_to_type(call.wait) if "wait" in call.own_keys() else "")
        self._count.setText(str(call.count or ""))
