"""What an endpoint's tool takes: each parameter that is the caller's to choose, and `body`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sendoff.contracts.overrides import parameters_of
from sendoff.contracts.publishing.names import snake_case
from sendoff.engine.protocols.http.outgoing import METHOD_OVERRIDES
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model.flows.exposures import COMMON_ARGUMENTS
from sendoff.model.wording import shortened
from sendoff.openapi.dialect import Schema
from sendoff.openapi.loose import mapping, sequence
from sendoff.openapi.model import Endpoint, Parameter
from sendoff.openapi.portable import Portable
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened, is_file
from sendoff.workspace.naming import distinct

BODY = "body"
METHOD_PARAMETER = "_method"
"""Rails, Laravel and others take it for the request's method."""

_SENDOFFS_HEADERS = (
    *("accept", "content-type", "content-length", "transfer-encoding", "host"),
    *("authorization", "proxy-authorization", "cookie", *METHOD_OVERRIDES),
)
_LONGEST_NAME = 50
_LONGEST_REMARK = 300


@dataclass(frozen=True)
class Argument:
    name: str
    schema: Schema
    required: bool
    parameter: Parameter | None
    """None for the body."""


def arguments_of(endpoint: Endpoint, portable: Portable, supplied: Collection[str]) -> list[Argument]:
    """`supplied` has the names, in lower case, of the parameters that auth or the collection fills."""
    taken = [BODY, *COMMON_ARGUMENTS]
    found = []
    for parameter in sorted(_open_parameters(endpoint, supplied), key=lambda it: it.place != "path"):
        name = snake_case(parameter.name)[:_LONGEST_NAME]
        if name in taken or not name[:1].isalpha():
            name = distinct(f"{parameter.place}_{name}".rstrip("_"), taken, "_")
        taken.append(name)
        found.append(Argument(name, _schema_of(parameter, portable), parameter.required, parameter))

    if (content := preferred(endpoint.bodies)) and (kind := kind_of(content.media_type)) != "file":
        anything = {"type": "string" if kind in ("text", "xml") else "object"}
        schema = portable.of(content.schema or anything)
        schema = schema | {"description": f"The request's body. {schema.get('description', '')}".strip()}
        found.append(Argument(BODY, schema, endpoint.is_body_required, None))
    return found


def needs_a_file(endpoint: Endpoint, references: References) -> bool:
    if (content := preferred(endpoint.bodies)) is None:
        return False
    schema, kind = flattened(content.schema, references), kind_of(content.media_type)
    if kind != "multipart":
        return kind == "file"

    fields = {name: flattened(it, references) for name, it in mapping(schema.get("properties")).items()}
    files = [
        name for name, it in fields.items() if is_file(it) or is_file(flattened(it.get("items"), references))
    ]
    return bool(files) and (
        len(files) == len(fields) or any(it in sequence(schema.get("required")) for it in files)
    )


def _open_parameters(endpoint: Endpoint, supplied: Collection[str]) -> Iterator[Parameter]:
    for parameter in parameters_of(endpoint):
        name = parameter.name.lower()
        is_sendoffs = name == METHOD_PARAMETER or (parameter.place == "header" and name in _SENDOFFS_HEADERS)
        if parameter.place == "path" or not (is_sendoffs or name in supplied):
            yield parameter


def _schema_of(parameter: Parameter, portable: Portable) -> Schema:
    schema = portable.of(parameter.schema or {"type": "string"})
    own = shortened(" ".join(parameter.description.split()), _LONGEST_REMARK)
    of_schema = schema.get("description", "")
    remarks = _without_repetition(own, of_schema)
    return schema | {"description": remarks or f"The {parameter.place} parameter {parameter.name}."}


def _without_repetition(first: str, second: str) -> str:
    """Generators often give a parameter and its schema the same description."""
    if first.startswith(second.rstrip("…")):
        return first
    return second if second.startswith(first) else f"{first} {second}"
