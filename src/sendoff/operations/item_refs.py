"""An argument that points at an item, in any of the ways that a ref gets written, or by its name."""

from contextlib import suppress
from typing import Annotated, get_args

from pydantic import Field, PlainValidator

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.links import is_link, read_link
from sendoff.model.refs import Ref
from sendoff.workspace import items
from sendoff.workspace.workspace import Workspace

_KINDS = get_args(Ref.model_fields["kind"].annotation)


def _read(value: Ref | Json) -> Ref | str:
    if not isinstance(value, str):
        return Ref.model_validate(value)
    if is_link(value):
        return read_link(value).ref
    if written := _object_in(value):
        return Ref.model_validate(written)

    kind, separator, name = value.partition(":")
    return Ref.model_validate({"kind": kind, f"{kind}Id": name}) if separator and kind in _KINDS else value


def _object_in(text: str) -> Json:
    """Some clients send an object as a string of JSON. A name may start with a brace too."""
    with suppress(ValueError):
        return exact_json.loads(text) if text.lstrip().startswith("{") else None
    return None


ItemRef = Annotated[
    Ref | str,
    PlainValidator(_read, json_schema_input_type=Ref),
    Field(description='Its ref or link, or text: an id, a name, "Shop / Orders" or "folder:Orders".'),
]


def ref_of(workspace: Workspace, given: Ref | str) -> Ref:
    return items.called(workspace, given).ref if isinstance(given, str) else given
