"""Turn pydantic's errors into one sentence that names the key, and the likely key for an unknown one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sendoff.model.errors import UsageError, suggest
from sendoff.model.exact_json import Location

_MOST_COMPLAINTS = 20


class Complaint(NamedTuple):
    location: Location
    message: str
    hint: str
    is_unknown_key: bool = False


@contextmanager
def refusing_invalid(
    model: type[BaseModel], *, code: str = "invalid_arguments", noun: str = "key", whole: str = "The content"
) -> Iterator[None]:
    """Around the validation of what was typed, so that a bad value is the user's mistake and not a fault."""
    try:
        yield
    except ValidationError as error:
        complaint = explain(error, model, noun, whole)
        raise UsageError(code, complaint.message, complaint.hint) from None


def explain(
    error: ValidationError, model: type[BaseModel], noun: str = "key", whole: str = "The content"
) -> Complaint:
    """The most useful of the errors. It never quotes a value, which could be a secret."""
    return complaints(error, model, noun, whole)[0]


def complaints(
    error: ValidationError, model: type[BaseModel], noun: str = "key", whole: str = "The content"
) -> list[Complaint]:
    # A misspelt key is also reported as a missing one; the misspelling is what to say.
    unknown = [found for found in error.errors() if found["type"] == "extra_forbidden"]
    explained = ("extra_forbidden", "missing") if unknown else ()
    others = [found for found in error.errors() if found["type"] not in explained]
    return [_complaint(detail, model, noun, whole) for detail in (*unknown, *others)[:_MOST_COMPLAINTS]]


def _complaint(detail: ErrorDetails, model: type[BaseModel], noun: str, whole: str) -> Complaint:
    location = tuple(key for key in detail["loc"] if not str(key).startswith("("))  # drop union tags
    place = ".".join(map(str, location))

    if detail["type"] == "extra_forbidden":
        hint = suggest(str(location[-1]), _keys_under(model, location[:-1]))
        return Complaint(location, f'Unknown {noun} "{place}".', hint, is_unknown_key=True)
    if detail["type"] == "missing":
        return Complaint(location, f'The {noun} "{place}" is missing.', "")
    if detail["type"] == "too_short" and detail["input"] == "":  # pydantic would speak of its "items"
        return Complaint(location, f'The {noun} "{place}" is empty.', "")

    cause = _PLAINER.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
    subject = f'"{place}"' if place else whole
    if cause.startswith("Input "):
        return Complaint(location, f"{subject} {cause.removeprefix('Input ')}.", "")
    return Complaint(location, f"{subject} is not valid: {cause}.", "")


_PLAINER = {
    "model_type": "Input should be a mapping of keys to values",
    "dict_type": "Input should be a mapping of keys to values",
    "tuple_type": "Input should be a list",
    "string_type": "Input should be text",
}


def _keys_under(model: type[BaseModel], location: Location) -> list[str]:
    """A step that is no field is a position, or a name in a mapping, and so leads to the same models."""
    models = [model]
    for key in location:
        fields = [
            field for it in models for name, field in it.model_fields.items() if key in (name, field.alias)
        ]
        if fields:
            models = [inner for field in fields for inner in _models_in(field.annotation)]
    return [field.alias or name for found in models for name, field in found.model_fields.items()]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
