"""JSON Schemas plain enough for every MCP client: no references, no unions, and one type a property."""

from pydantic import BaseModel

from sendoff.model.exact_json import Json

_KEPT_KEYWORDS = ("type", "description", "enum", "minimum", "maximum", "required")


def input_schema(model: type[BaseModel]) -> dict[str, Json]:
    schema = model.model_json_schema()
    return {"properties": {}} | _plain(
        schema | {"description": None}, schema.get("$defs", {}), described=True
    )


def output_schema(model: type[BaseModel]) -> dict[str, Json]:
    """A result leaves out what is null, so nothing in its schema needs to allow null."""
    schema = model.model_json_schema(mode="serialization")
    return _plain(schema, schema.get("$defs", {}), described=False)


def _plain(schema: dict[str, Json], definitions: dict[str, Json], *, described: bool) -> dict[str, Json]:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | {"description": schema.get("description")}
    if "anyOf" in schema:
        (only,) = (choice for choice in schema["anyOf"] if choice.get("type") != "null")
        around = {key: value for key, value in schema.items() if key != "anyOf"}
        return _plain(only | around, definitions, described=described)

    plain = {key: schema[key] for key in _KEPT_KEYWORDS if schema.get(key) is not None}
    if not described:
        plain.pop("description", None)
    elif schema.get("default"):
        plain["default"] = schema["default"]

    if "properties" in schema:
        plain["properties"] = {
            name: _plain(child, definitions, described=described)
            for name, child in schema["properties"].items()
        }
        nullable = [name for name, child in schema["properties"].items() if "anyOf" in child]
        plain["required"] = [name for name in schema.get("required", []) if name not in nullable]
    for keyword in ("items", "additionalProperties"):
        if isinstance(child := schema.get(keyword), dict) and child:
            plain[keyword] = _plain(child, definitions, described=described)
    return {key: value for key, value in plain.items() if value != []}
