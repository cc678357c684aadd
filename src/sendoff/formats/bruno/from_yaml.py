"""What the keys of OpenCollection YAML mean."""

from sendoff.formats.bruno import schema, yaml_schema
from sendoff.formats.bruno.yaml_schema import Mapping
from sendoff.formats.loose import parse
from sendoff.formats.source import ImportSource
from sendoff.model import exact_json
from sendoff.model.exact_json import Json

ITEM_TYPES = ("http", "graphql", "grpc", "websocket", "folder", "script", "app")

_BODY_MODES = {"form-urlencoded": "formUrlEncoded", "multipart-form": "multipartForm"}
_PLACES = {"header": "headers", "query": "queryparams"}
_OAUTH2_STEPS = {
    "authorizationRequest": "authorization",
    "accessTokenRequest": "token",
    "refreshTokenRequest": "refresh",
}


def is_item(data: Json) -> bool:
    return _under(data, "info").get("type") in ITEM_TYPES


def is_environment(data: Json) -> bool:
    """Other tools' environments have `key`s, or keys of their own beside these."""
    if not isinstance(data, dict) or not isinstance(rows := data.get("variables"), list):
        return False
    known = {"name", "variables", "color", "extends", "externalSecrets", "description", "dotEnvFilePath"}
    return (
        "name" in data and data.keys() <= known and all(isinstance(it, dict) and "name" in it for it in rows)
    )


def item(source: ImportSource) -> schema.Item:
    """A request, or `folder.yml`."""
    return parse(schema.Item, _item(parse(yaml_schema.Item, source.data or {}, source.name)), source.name)


def environment(source: ImportSource) -> schema.Environment:
    written = parse(yaml_schema.Environment, source.data or {}, source.name)
    return parse(schema.Environment, _environment(written), source.name)


def collection(source: ImportSource) -> schema.Collection:
    """`opencollection.yml`. When it is bundled, it also holds the items and the environments."""
    written = parse(yaml_schema.Collection, source.data, source.name)
    config = written.own_config
    data = _item(written) | {
        "type": "folder",
        "environments": list(map(_environment, config.environments)),
        "brunoConfig": written.extensions.bruno
        | {"proxy": config.proxy, "clientCertificates": {"certs": config.client_certificates}},
    }
    return parse(schema.Collection, data, source.name)


def _item(written: yaml_schema.Item) -> Mapping:
    info = written.info
    docs = "\n\n".join(filter(None, (info.description, written.docs)))
    details = written.http or written.websocket or written.grpc or written.graphql
    message = _message(details, is_graphql=info.type == "graphql")
    auth = _auth(details.auth or written.runtime.auth)
    return dict(info) | {
        "request": _shared(written.runtime) | message | {"auth": auth, "docs": docs},
        "root": {"request": _shared(written.request), "docs": docs},
        "settings": written.settings and {"encodeUrl": True} | written.settings,
        "examples": list(map(_example, written.examples)),
        "items": list(map(_item, written.items)),
    }


def _environment(written: yaml_schema.Environment) -> Mapping:
    return dict(written) | {"variables": _variables(written.variables)}


def _under(holder: Json, key: str) -> Mapping:
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, dict) else {}


def _chosen(variants: list[Json]) -> Mapping:
    """A body or a value may be a list of alternatives."""
    mappings = [variant for variant in variants if isinstance(variant, dict)]
    return next((it for it in mappings if it.get("selected")), next(iter(mappings), {}))


def _rows(rows: Json) -> Json:
    if not isinstance(rows, list):
        return rows
    return [
        row | {"enabled": row.get("disabled") is not True} if isinstance(row, dict) else row for row in rows
    ]


def _variables(rows: list[Mapping]) -> Json:
    def plain(value: Json) -> Json:
        value = _chosen(value).get("value") if isinstance(value, list) else value
        return value["data"] if isinstance(value, dict) and "data" in value else value

    return _rows([row | {"value": plain(row.get("value"))} for row in rows])


def _shared(details: yaml_schema.Details) -> Mapping:
    code = {script.type: script.code for script in details.scripts}
    afterwards = [
        {"name": it.variable.get("name"), "value": it.selector.get("expression"), "enabled": not it.disabled}
        for it in details.actions
        if (it.type, it.phase) == ("set-variable", "after-response")
    ]
    assertions = [
        {"name": it.expression, "value": f"{it.operator} {it.value}".strip()}
        | {"enabled": not it.disabled, "description": it.description}
        for it in details.assertions
    ]
    return {
        "headers": _rows(details.headers),
        "auth": _auth(details.auth),
        "vars": {"req": _variables(details.variables), "res": afterwards},
        "assertions": assertions,
        "script": {"req": code.get("before-request"), "res": code.get("after-response")},
        "tests": code.get("tests"),
    }


def _message(details: yaml_schema.Details, *, is_graphql: bool = False) -> Mapping:
    body = _under(_chosen(details.body), "body") if isinstance(details.body, list) else details.body
    kind = exact_json.text_of(body.get("type", "none"))
    mode, content = (
        ("graphql", body) if is_graphql else (_BODY_MODES.get(kind, kind), _rows(body.get("data")))
    )
    return {
        "method": details.method or ("POST" if is_graphql else "GET"),
        "url": details.url,
        "params": _rows(details.params),
        "headers": _rows(details.headers + details.metadata),
        "methodType": details.method_type,
        "protoPath": details.proto_file_path,
        "body": {
            mode: content,
            "mode": mode,
            "ws": _socket_messages(details.message),
            "grpc": _grpc_messages(details.message),
        },
    }


def _grpc_messages(written: Mapping | list[Mapping] | str) -> list[Mapping]:
    texts = [it.get("message") for it in written] if isinstance(written, list) else [written]
    return [{"content": text} for text in texts if isinstance(text, str)]


def _socket_messages(written: Mapping | list[Mapping] | str) -> list[Mapping]:
    variants = written if isinstance(written, list) else [{"message": written}]
    return [
        {"name": it.get("title"), "type": message.get("type"), "content": message.get("data")}
        for it in variants
        if (message := _under(it, "message"))
    ]


def _example(written: yaml_schema.Example) -> Mapping:
    response = written.response
    return {
        "name": written.name,
        "request": written.request and _message(written.request),
        "response": dict(response) | {"body": {"content": response.body.get("data")}},
    }


def _auth(written: Mapping | str) -> Mapping:
    if isinstance(written, str):
        return {"mode": written}

    mode = exact_json.text_of(written.get("type", "none"))
    options = _oauth2(written) if mode == "oauth2" else dict(written)
    if key := _under(written, "privateKey"):
        options |= {"privateKey": key.get("value"), "privateKeyType": key.get("type")}
    return {mode: options, "mode": mode}


def _oauth2(written: Mapping) -> Mapping:
    client, token = _under(written, "credentials"), _under(written, "tokenConfig")
    placement, parameters = _under(token, "placement"), _under(written, "additionalParameters")
    flow = written.get("flow")
    return {
        **written,
        **client,
        **_under(written, "resourceOwner"),
        "grantType": "password" if flow == "resource_owner_password_credentials" else flow,
        "credentialsPlacement": client.get("placement"),
        "tokenSource": token.get("source"),
        "tokenPlacement": "url" if "query" in placement else "header",
        "tokenHeaderPrefix": placement.get("header"),
        "tokenQueryKey": placement.get("query"),
        "additionalParameters": {
            step: [
                row | {"sendIn": _PLACES.get(str(row.get("placement")), row.get("placement"))}
                for row in parameters[key]
                if isinstance(row, dict)
            ]
            for key, step in _OAUTH2_STEPS.items()
            if isinstance(parameters.get(key), list)
        },
    }
