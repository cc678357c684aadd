"""Say what a Swagger 2.0 document says in the keys of OpenAPI 3. Its schemas stay where they are."""

from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, members, one_or_more, sequence, text
from sendoff.openapi.media_types import FORM, MULTIPART
from sendoff.openapi.references import References

METHODS = ("get", "put", "post", "delete", "options", "head", "patch")

_NOT_OF_THE_SCHEMA = ("name", "in", "required", "collectionFormat", "allowEmptyValue", "x-example")
_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def upgraded(references: References) -> dict[str, Json]:
    document = references.document
    schemes = {
        name: _scheme(mapping(it)) for name, it in mapping(document.get("securityDefinitions")).items()
    }
    return dict(document) | {
        "servers": _servers(document, document.get("schemes")),
        "paths": {
            path: _path_item(references, item) for path, item in members(document.get("paths")).items()
        },
        "components": {"securitySchemes": schemes},
    }


def _servers(document: dict[str, Json], schemes: Json) -> list[Json]:
    """With no host or no scheme, it is that of wherever the document is served."""
    host, path = text(document.get("host")).rstrip("/"), "/" + text(document.get("basePath")).lstrip("/")
    if not host:
        return [{"url": path}]
    if "://" in host:
        return [{"url": host + path}]
    scheme = next((f"{known}:" for known in ("https", "http") if known in one_or_more(schemes)), "")
    return [{"url": f"{scheme}//{host}{path}"}]


def _scheme(scheme: dict[str, Json]) -> dict[str, Json]:
    if scheme.get("type") == "basic":
        return scheme | {"type": "http", "scheme": "basic"}
    flow = text(scheme.get("flow"))
    return scheme | {"flows": {_FLOWS.get(flow, flow): scheme}} if flow else scheme


def _path_item(references: References, written: Json) -> dict[str, Json]:
    item = references.follow(written)
    shared = sequence(item.get("parameters"))
    return {key: _operation(references, mapping(item[key]), shared) for key in item if key.lower() in METHODS}


def _operation(references: References, operation: dict[str, Json], shared: list[Json]) -> dict[str, Json]:
    document = references.document
    consumes, produces = (
        list(map(text, one_or_more(operation.get(key, document.get(key)))))
        for key in ("consumes", "produces")
    )
    followed = map(references.follow, (*shared, *sequence(operation.get("parameters"))))
    parameters = list({(text(it.get("in")), text(it.get("name"))): it for it in followed}.values())
    responses = members(operation.get("responses"))

    return operation | {
        "parameters": [_parameter(it) for it in parameters if it.get("in") not in ("body", "formData")],
        "requestBody": _body(parameters, consumes) or _form(parameters, consumes),
        "responses": {status: _response(references.follow(it), produces) for status, it in responses.items()},
        "servers": _servers(document, operation["schemes"]) if operation.get("schemes") else [],
    }


def _parameter(parameter: dict[str, Json]) -> dict[str, Json]:
    packing = text(parameter.get("collectionFormat"))
    schema = {key: value for key, value in parameter.items() if key not in _NOT_OF_THE_SCHEMA}
    schema |= mapping(schema.pop("schema", None))  # where OpenAPI 3 has it
    if schema.get("type") == "file":
        schema |= {"type": "string", "format": "binary"}

    upgrade = {"schema": schema, "style": _STYLES.get(packing), "explode": packing == "multi"}
    return parameter | upgrade | ({"example": parameter["x-example"]} if "x-example" in parameter else {})


def _body(parameters: list[dict[str, Json]], consumes: list[str]) -> Json:
    for body in (parameter for parameter in parameters if parameter.get("in") == "body"):
        content = _content(body.get("schema"), mapping(body.get("x-examples")), consumes)
        return {"required": body.get("required"), "content": content}
    return None


def _form(parameters: list[dict[str, Json]], consumes: list[str]) -> Json:
    fields = {text(it.get("name")): _parameter(it) for it in parameters if it.get("in") == "formData"}
    if not fields:
        return None

    required = [name for name, field in fields.items() if field.get("required")]
    properties = {
        name: field["schema"] | ({"example": field["example"]} if "example" in field else {})
        for name, field in fields.items()
    }
    encoding = {
        name: {"style": field["style"], "explode": field["explode"]} for name, field in fields.items()
    }
    form = {
        "schema": {"type": "object", "properties": properties, "required": required},
        "encoding": encoding,
    }

    has_file = any(field.get("type") == "file" for field in fields.values())
    declared = [media_type for media_type in consumes if media_type in (FORM, MULTIPART)]
    media_types = [MULTIPART] if has_file else declared or [FORM]
    return {"required": bool(required), "content": dict.fromkeys(media_types, form)}


def _response(response: dict[str, Json], produces: list[str]) -> dict[str, Json]:
    examples, schema = mapping(response.get("examples")), response.get("schema")
    return response | {
        "headers": {name: _parameter(mapping(it)) for name, it in mapping(response.get("headers")).items()},
        "content": _content(schema, examples, [*produces, *examples]) if schema or examples else {},
    }


def _content(schema: Json, examples: dict[str, Json], media_types: list[str]) -> dict[str, Json]:
    return {
        media_type: {"schema": schema} | ({"example": examples[media_type]} if media_type in examples else {})
        for media_type in media_types or ["application/json"]
    }
