"""The bodies that generated steps send."""

import re
from copy import deepcopy

from sendoff.contracts.generating.shapes import Keys, Schema, Shapes
from sendoff.contracts.generating.words import subject_of_id
from sendoff.engine.checks.credential_shapes import shapes_in
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.formats.openapi.values import Values
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder
from sendoff.openapi.loose import sequence
from sendoff.openapi.model import Definition, Endpoint
from sendoff.safety.names import CredentialNames

BARE = "\ue000"
"""Starts a `{{variable}}` that is written without quotes, and so is sent as a number."""

LEFT_OUT = object()

_QUOTED_BARE = re.compile(rf'"(?:{BARE}|\\ue000)([^"]*)"')
_FEWEST_FIELDS = 3


def example_body(endpoint: Endpoint, definition: Definition, credentials: CredentialNames) -> Json:
    """The document's own example, or else what is required and what has an example."""
    content = preferred(endpoint.bodies)
    if content is None or kind_of(content.media_type) == "file":
        return None
    shapes, value = Shapes(definition.references), Values(definition.references).of(content)
    schema = shapes.flat(content.schema)
    if not (schema or content.examples):
        return None
    if isinstance(value, dict) and "id" not in sequence(schema.get("required")):
        value.pop("id", None)  # some servers would replace the real thing that has it
    is_made_up = not (content.examples or "example" in schema)
    return _harmless(_trimmed(value, schema, shapes) if is_made_up else value, "", credentials)


def with_value(body: Json, keys: Keys, value: Json) -> Json:
    """A copy, in which the field is set, or `LEFT_OUT`."""
    body = holder = deepcopy(body)
    for key in keys[:-1]:
        holder = holder.setdefault(key, {}) if isinstance(holder, dict) else None
    if isinstance(holder, dict) and value is LEFT_OUT:
        holder.pop(keys[-1], None)
    elif isinstance(holder, dict):
        holder[keys[-1]] = value
    return body


def value_at(body: Json, keys: Keys) -> Json:
    for key in keys:
        body = body.get(key) if isinstance(body, dict) else None
    return body


def as_sent(body: Json, endpoint: Endpoint) -> Json:
    """JSON with a bare variable in it has to be given as text."""
    content, text = preferred(endpoint.bodies), exact_json.dumps(body)
    if content and kind_of(content.media_type) == "json" and _QUOTED_BARE.search(text):
        return _QUOTED_BARE.sub(r"\1", exact_json.indent(text)) + "\n"
    return exact_json.map_strings(body, lambda it: it.removeprefix(BARE))


def _trimmed(value: Json, schema: Schema, shapes: Shapes) -> Json:
    """A made-up value in an optional field is more often refused than not, above all an id."""
    if not isinstance(value, dict) or "minProperties" in schema or not (members := shapes.members(schema)):
        return value
    optional = [it for it in members if not it.is_required and it.name in value]
    usable = [it for it in optional if it.name != "id" and not subject_of_id(it.name)]
    wanted = [it for it in usable if it.schema.keys() & {"example", "examples"}]
    if len(optional) == len(value) and not wanted:
        wanted = usable[:_FEWEST_FIELDS]

    unwanted = {it.name for it in optional} - {it.name for it in wanted}
    schemas = {it.name: it.schema for it in members}
    return {
        name: _trimmed(own, schemas.get(name, {}), shapes)
        for name, own in value.items()
        if name not in unwanted
    }


def _harmless(value: Json, name: str, credentials: CredentialNames) -> Json:
    """An example's password is not copied, and a made-up address differs each time, as it may be unique."""
    if isinstance(value, dict):
        return {key: _harmless(own, key, credentials) for key, own in value.items()}
    if isinstance(value, list):
        return [_harmless(own, name, credentials) for own in value]
    if not isinstance(value, str) or has_placeholder(value):
        return value
    if name in credentials or shapes_in(value):
        return "{{$randomPassword}}"
    if value == "user@example.com" or (value == "string" and name.lower().endswith("email")):
        return "{{$randomExampleEmail}}"
    return "{{$randomUserName}}" if value == "string" and name.lower() == "username" else value
