"""Fields whose text may not be a value yet. The draft takes only values, and saving waits for the rest."""

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from sendoff.gui.editing.draft import D
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.validation import explain

_FAULT = "typing fault"


def with_typed(document: D, key: str, value: Json, field: QWidget) -> D:
    """None is the key's default. What will not do leaves `document` as it is, and is noted on the field."""
    try:
        read = type(document).model_validate({key: value})
    except ValidationError as error:
        field.setProperty(_FAULT, explain(error, type(document)).message)
        return document
    forget_fault(field)
    return document.replace(**{key: getattr(read, key)})


def forget_fault(field: QWidget) -> None:
    field.setProperty(_FAULT, None)


def refuse_faults(page: QWidget) -> None:
    for field in page.findChildren(QWidget):
        if fault := field.property(_FAULT):
            raise UsageError("invalid_arguments", fault, f'Correct "{field.accessibleName()}".')
