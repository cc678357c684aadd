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


def read_ref(value: Ref | Json) -> Ref | str:
    if not isinstance(value, str):
        return Ref.model_validate(value)
    if is_link(value):
        return read_link(value).ref
    if written := _object_in(value):
        return Ref.model_validate(written)

    kind, separator, name = value.partition(":")
    if not separator or kind not in _KINDS:
        return value
    key = f"{kind}_id" if f"{kind}_id" in Ref.model_fields else "path"
    return Ref.model_validate({"kind": kind, key: name})


def _object_in(text: str) -> Json:
    """Some clients send an object as a string of JSON. A name may start with a brace too."""
    with suppress(ValueError):
        return exact_json.loads(text) if text.lstrip().startswith("{") else None
    return None


ItemRef = Annotated[
    Ref | str,
    PlainValidator(read_ref, json_schema_input_type=Ref),
    Field(
        description="A ref from any result; names may stand for its ids. If your client allows, text is "
        'taken too: a link, an id, a name, "Shop / Orders" or "folder:Orders".'
    ),
]


def ref_of(workspace: Workspace, given: Ref | str) -> Ref:
    return items.called(workspace, given).ref if isinstance(given, str) else given
