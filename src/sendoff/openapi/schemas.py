"""A schema as one set of keywords, with its references followed and its parts put together."""

from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.references import References, reference_in

_IMPLIED_TYPES = {
    "properties": "object",
    "additionalProperties": "object",
    "items": "array",
    "prefixItems": "array",
}
_TYPES_BY_CLASS = {
    type(None): "null", bool: "boolean", int: "integer", str: "string", list: "array", dict: "object",
}  # fmt: skip


def flattened(schema: Json, references: References) -> dict[str, Json]:
    """`allOf` is merged. Of `oneOf` or `anyOf` the first choice is taken, so it is one valid shape."""
    return _flattened(schema, references, seen=set())


def type_of(schema: dict[str, Json]) -> str:
    """Of a flattened schema. Empty if it allows anything."""
    declared = schema.get("type")
    types = list(map(text, declared if isinstance(declared, list) else [declared]))
    implied = (kind for keyword, kind in _IMPLIED_TYPES.items() if keyword in schema)
    return next(
        (kind for kind in (*types, *implied) if kind not in ("", "null")), "null" if "null" in types else ""
    )


def type_of_value(value: Json) -> str:
    return _TYPES_BY_CLASS.get(type(value), "number")


def choices_of(schema: dict[str, Json]) -> list[Json]:
    return [*sequence(schema.get("oneOf")), *sequence(schema.get("anyOf"))]


def is_file(schema: dict[str, Json]) -> bool:
    is_raw = "contentMediaType" in schema and "contentEncoding" not in schema and type_of(schema) != "object"
    return schema.get("format") == "binary" or is_raw


def _flattened(written: Json, references: References, seen: set[str]) -> dict[str, Json]:
    if reference := reference_in(written):
        if reference in seen:  # a child names its parent, which offers the child as a choice
            return {}
        seen.add(reference)

    schema = references.follow(written)
    choices = choices_of(schema)
    chosen = [choice for choice in choices if type_of(references.follow(choice)) != "null"][:1]
    parts = [*sequence(schema.get("allOf")), *chosen]
    if not parts:
        return schema

    merged: dict[str, Json] = {}
    for part in (
        *(_flattened(part, references, seen) for part in parts),
        schema,
        *(_naming(schema, it) for it in chosen),
    ):
        merged = _merged(merged, part)
    return {key: value for key, value in merged.items() if key not in ("allOf", "oneOf", "anyOf")}


def _naming(schema: dict[str, Json], choice: Json) -> dict[str, Json]:
    """What a discriminator demands of the choice that was taken."""
    discriminator, reference = mapping(schema.get("discriminator")), reference_in(choice)
    if not (reference and discriminator.get("propertyName")):
        return {}
    name = reference.rpartition("/")[2]
    values = (
        key for key, target in mapping(discriminator.get("mapping")).items() if target in (reference, name)
    )
    key = text(discriminator["propertyName"])
    return {"properties": {key: {"default": next(values, name)}}, "required": [key]}


def _merged(first: dict[str, Json], second: dict[str, Json]) -> dict[str, Json]:
    merged = first | second
    ours, theirs = mapping(first.get("properties")), mapping(second.get("properties"))
    if ours and theirs:
        shared = {name: {"allOf": [ours[name], theirs[name]]} for name in ours.keys() & theirs.keys()}
        merged["properties"] = ours | theirs | shared
    if shared_choices := [it for it in sequence(second.get("enum")) if it in sequence(first.get("enum"))]:
        merged["enum"] = shared_choices
    if required := [*sequence(first.get("required")), *sequence(second.get("required"))]:
        merged["required"] = required
    return merged
