"""An argument that points at an item, in any of the ways that a ref gets written."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from sendoff.model.links import is_link, read_link
from sendoff.model.refs import Ref
from sendoff.operations.arguments import Decoded


def _read(value: object) -> object:
    if not isinstance(value, str):
        return value
    if is_link(value):
        return read_link(value).ref
    kind, separator, name = value.partition(":")
    if not separator:
        raise ValueError('give the ref that another tool returned, a link, or text such as "request:Health"')
    return {"kind": kind, f"{kind}Id": name}


ItemRef = Annotated[
    Ref,
    BeforeValidator(_read),
    Decoded,
    Field(
        description='Its ref, its sendoff:// link, or text such as "folder:Orders". Names may stand for ids.'
    ),
]
