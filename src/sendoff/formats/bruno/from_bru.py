"""What the blocks of a `.bru` file mean."""

import re
from pathlib import PurePosixPath

from pydantic.alias_generators import to_camel

from sendoff.formats.bruno import schema
from sendoff.formats.bruno.syntax import Bru, Pair, parse_bru
from sendoff.formats.loose import parse
from sendoff.formats.source import ImportSource
from sendoff.model.errors import BrokenFileError
from sendoff.model.exact_json import Json

METHODS = ("get", "post", "put", "delete", "patch", "options", "head", "connect", "trace")

_REQUEST_LINES = (*METHODS, "http", "grpc", "ws")
_KNOWN_BLOCKS = (
    *_REQUEST_LINES,
    *("meta", "params", "query", "headers", "metadata", "auth", "body", "vars", "assert"),
    *("script", "tests", "docs", "settings", "example"),
)
_WITH_CONTENT_TYPE = re.compile(r"(?P<value>.*?)(?:@contentType\((?P<type>[^)]*)\))?", re.DOTALL)
_FILE = re.compile(r"@file\((?P<paths>.*)\)")
_OAUTH2_PARAMETERS = "auth:oauth2:additional_params:"
_OAUTH2_STEPS = {"auth_req": "authorization", "access_token_req": "token", "refresh_token_req": "refresh"}
_EXTERNAL_SECRETS = "vars:externalsecrets:"


def item(source: ImportSource) -> schema.Item:
    bru = parse_bru(source.text, source.name)
    meta = bru["meta"].values()
    kind = next((name for name in _REQUEST_LINES if name in bru), None)
    if kind is None and meta.get("type") != "app":
        cause = "It has no block with a method and a URL, such as `get {`."
        raise BrokenFileError(source.name, None, cause, "Is the file cut short?")

    line = {"method": kind, **(bru[kind].values() if kind else {})}
    mode = "json" if "body" in bru else line.get("body")
    data = {
        "name": PurePosixPath(source.name).stem,
        "seq": 1,
        **meta,
        "request": _shared(bru, line.get("auth")) | _message(bru, line, mode),
        "settings": bru["settings"].values(),
        "examples": [_example(block.nested(), line) for block in bru.each("example")],
        "unknownBlocks": _unknown_blocks(bru),
    }
    return parse(schema.Item, data, source.name)


def folder(source: ImportSource) -> schema.Item:
    """`folder.bru` or `collection.bru`."""
    bru = parse_bru(source.text, source.name)
    root = {"request": _shared(bru, bru["auth"].values().get("mode")), "docs": bru["docs"].text}
    data = bru["meta"].values() | {"type": "folder", "root": root, "unknownBlocks": _unknown_blocks(bru)}
    return parse(schema.Item, data, source.name)


def is_environment(source: ImportSource) -> bool:
    bru = parse_bru(source.text, source.name)
    return "vars" in bru or "vars:secret" in bru


def environment(source: ImportSource) -> schema.Environment:
    bru = parse_bru(source.text, source.name)
    external = (
        pair for name, block in bru.blocks if name.startswith(_EXTERNAL_SECRETS) for pair in block.pairs()
    )
    data = {
        "name": PurePosixPath(source.name).stem,
        "variables": _rows(bru.pairs("vars")) + _rows(bru["vars:secret"].names(), secret=True),
        "extends": [pair.name for pair in bru["extends"].names()] or bru.values.get("extends"),
        "externalSecrets": {"variables": [{"name": pair.name} for pair in external]},
    }
    return parse(schema.Environment, data, source.name)


def _unknown_blocks(bru: Bru) -> list[str]:
    return [*bru.values, *(name for name, _ in bru.blocks if name.partition(":")[0] not in _KNOWN_BLOCKS)]


def _rows(pairs: list[Pair], **more: Json) -> list[dict[str, Json]]:
    return [pair._asdict() | more for pair in pairs]


def _shared(bru: Bru, auth_mode: str | None) -> dict[str, Json]:
    def variables(block: str) -> list[dict[str, Json]]:
        return _rows([pair._replace(name=pair.name.removeprefix("@")) for pair in bru.pairs(block)])

    return {
        "headers": _rows(bru.pairs("headers")),
        "auth": _auth(bru, auth_mode or "none"),
        "vars": {"req": variables("vars:pre-request"), "res": variables("vars:post-response")},
        "assertions": _rows(bru.pairs("assert")),
        "script": {"req": bru["script:pre-request"].text, "res": bru["script:post-response"].text},
        "tests": bru["tests"].text,
        "docs": bru["docs"].text,
    }


def _auth(bru: Bru, mode: str) -> dict[str, Json]:
    options: dict[str, Json] = {to_camel(key): value for key, value in bru[f"auth:{mode}"].values().items()}
    if mode == "oauth1":
        options["accessTokenSecret"] = options.pop("tokenSecret", "")
        options["privateKeyType"] = "file" if _FILE.fullmatch(options.get("privateKey", "")) else "text"
    if mode == "oauth2":
        options["additionalParameters"] = {
            step: [
                row
                for place in ("headers", "queryparams", "body")
                for row in _rows(bru.pairs(f"{_OAUTH2_PARAMETERS}{block}:{place}"), sendIn=place)
            ]
            for block, step in _OAUTH2_STEPS.items()
        }
    return {"mode": mode, mode: options}


def _message(bru: Bru, line: dict[str, Json], body_mode: str | None) -> dict[str, Json]:
    query = bru.pairs("query") + bru.pairs("params:query")
    files = map(_part, bru.pairs("body:file"))
    return {
        "method": line.get("method"),
        "url": line.get("url"),
        "params": _rows(query, type="query") + _rows(bru.pairs("params:path"), type="path"),
        "headers": _rows(bru.pairs("headers") + bru.pairs("metadata")),
        "methodType": line.get("methodType"),
        "protoPath": line.get("protoPath"),
        "body": {
            "mode": body_mode
            and to_camel(body_mode.replace("-urlencoded", "_url_encoded").replace("-", "_")),
            "json": bru["body:json"].text or bru["body"].text,
            **{kind: bru[f"body:{kind}"].text for kind in ("text", "xml", "sparql")},
            "graphql": {"query": bru["body:graphql"].text, "variables": bru["body:graphql:vars"].text},
            "ws": [block.values() for block in bru.each("body:ws")],
            "grpc": [block.values() for block in bru.each("body:grpc")],
            "formUrlEncoded": _rows(bru.pairs("body:form-urlencoded")),
            "multipartForm": list(map(_part, bru.pairs("body:multipart-form"))),
            "file": [
                file | {"filePath": "|".join(file["value"]), "selected": file["enabled"]}
                for file in files
                if file["type"] == "file"
            ],
        },
    }


def _part(pair: Pair) -> dict[str, Json]:
    written = _WITH_CONTENT_TYPE.fullmatch(pair.value)
    assert written
    part = pair._asdict() | {
        "type": "text",
        "value": written["value"].rstrip(),
        "contentType": written["type"],
    }
    if file := _FILE.fullmatch(part["value"]):
        part |= {"type": "file", "value": list(filter(None, file["paths"].split("|")))}
    return part


def _example(bru: Bru, own_line: dict[str, Json]) -> dict[str, Json]:
    request, response = bru["request"].nested(), bru["response"].nested()
    line, status = own_line | request.values, response["status"].values()
    return {
        "name": bru.values.get("name"),
        "request": _message(request, line, line.get("mode")) if request.values else None,
        "response": {
            "status": status.get("code"),
            "statusText": status.get("text"),
            "headers": _rows(response.pairs("headers")),
            "body": response["body"].values(),
        },
    }
