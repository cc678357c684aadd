"""The JSON Schemas that ship in the package, for editors."""

import json
from importlib.resources import files
from pathlib import Path

import jsonschema_rs
import pytest
import yaml

from scripts.write_schemas import MODELS, schema_texts
from sendoff.model.settings import Limits
from sendoff.workspace.files import DocumentFiles

PACKAGE = Path(str(files("sendoff")))


def mistakes(kind: str, text: str) -> list[str]:
    schema = json.loads((PACKAGE / "schemas" / f"{kind}.json").read_bytes())
    return [error.message for error in jsonschema_rs.iter_errors(schema, yaml.safe_load(text))]


def kind_of(path: Path) -> str:
    if path.name == "workspace.json":
        return "workspace"
    if path.parent.name in ("environments", "presets", "tests", "monitors", "evaluations"):
        return path.parent.name.removesuffix("s")
    if path.name.endswith((".examples.yaml", ".mcp-mock.yaml")):
        return path.suffixes[-2].removeprefix(".")
    return "folder" if path.name.startswith("_") else "request"


def test_the_schemas_are_up_to_date():
    shipped = {path.name: path.read_text(encoding="utf-8") for path in (PACKAGE / "schemas").glob("*.json")}
    assert shipped == schema_texts(), "Run: python scripts/write_schemas.py"


def test_every_file_of_the_demo_is_valid():
    files = (path for path in (PACKAGE / "demo" / "sample").rglob("*") if path.parent.name != "specs")
    paths = [path for path in files if path.suffix in (".yaml", ".json") and path.name != "mcp.json"]
    kinds = {"workspace", "environment", "preset", "test", "monitor", "folder", "request", "examples"}
    kinds |= {"mcp-mock", "evaluation"}

    assert {kind_of(path) for path in paths} == kinds
    for path in paths:
        assert mistakes(kind_of(path), path.read_text(encoding="utf-8")) == [], path


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("request", "{url: a, order: 3, name: 404, headers: {A: 1, B: true, C: }, params: , body: text}"),
        ("request", "{url: a, headers: [{name: A, value: 1.10, enabled: false}], json: [1, {a: null}]}"),
        ("request", "{url: a, body: {type: multipart, parts: [{name: a, file: b, contentType: c}]}}"),
        ("request", "{url: a, body: {type: form, fields: {a: 1}}, settings: {timeout: 5s}}"),
        ("request", "{target: a, method: b/C, metadata: {a: 1}, message: {id: 1}, protos: a.proto}"),
        ("request", "{type: websocket, url: a, send: [ping, {op: 1}], wait: 2s}"),
        ("folder", "{variables: {port: 8080}, auth: {type: apikey, in: query}, settings: {timeout: 500}}"),
        ("examples", "examples: [{status: 200, body: x, request: {url: a}}]"),
        ("access", "{params: {id: 1}, endpoints: {a: {allow: admin, deny: [b, 7], body: [1], send: true}}}"),
        ("environment", "{production: true, secrets: [token], variables: }"),
        ("workspace", "{format: 1, redact: {names: [pin], paths: [$.card]}}"),
        ("settings", "{limits: {regexSeconds: 0.5}, http: {caFiles: [a.pem]}, variables: {a: b}}"),
    ],
)
def test_what_sendoff_reads_is_valid(kind, text):
    DocumentFiles(Path(), Limits()).parse(text.encode(), "a.yaml", MODELS[kind][1])
    assert mistakes(kind, text) == []


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("request", "{url: a, metod: GET}"),
        ("access", "endpoints: {a: {alow: [admin]}}"),
        ("request", "{url: a, headers: [{name: A, valeu: b}]}"),
        ("request", "{url: a, body: {type: form, feilds: {}}}"),
        ("request", "{name: no url}"),
        ("request", "{target: a, body: b}"),
        ("folder", "settings: {timout: 1}"),
        ("examples", "examples: [{staus: 200}]"),
        ("environment", "secret: [token]"),
        ("workspace", "{format: 1, redact: {name: []}}"),
        ("settings", "limits: {file_bytes: 1}"),
    ],
)
def test_a_misspelt_or_missing_key_is_rejected(kind, text):
    assert mistakes(kind, text)
