"""The mistakes in a document, and their places."""

import json

import pytest

from sendoff.model.settings import Limits
from sendoff.openapi.diffing.report import diff_of
from sendoff.openapi.linting.report import problems_in
from sendoff.openapi.sources import Source
from tests.support import corpus
from tests.support.apis import PETS

# A comment names the rules that its line breaks.
MISTAKEN = """\
openapi: VERSION
info:
  title: Pets
  version: 1.0  # structure
servers:
  - url: https://{region}.example.com  # undeclared-server-variable
tags: [{name: Pets}, {name: Pets, description: Again}]  # duplicate-tag
paths:
  /pets/{id}:
    get:  # undeclared-path-parameter
      operationId: getPet
      summary: One pet
      descripton: Typed in haste  # structure
      tags: [Toys]  # undeclared-tag
      security:
        - oauth: [fly]  # unknown-scope
        - bearer: []  # unknown-security-scheme
      parameters:
        - {name: petId, in: path, required: true, schema: {}}  # unused-path-parameter
        - {name: q, in: qery, schema: {}}  # structure
        - {name: Accept, in: header, schema: {}}  # ignored-header
        - {name: n, in: query, schema: {type: integer, default: many}}  # default-mismatch
        - {name: n, in: query, schema: {type: array}}  # duplicate-parameter array-without-items
      responses:
        200:
          description: It
          headers: {ETag: {schema: {}, required: always}}  # structure
          links: {next: {operationId: nowhere}}  # unknown-link-target
          content:
            json: {schema: {$ref: "#/components/schemas/Pett"}}  # invalid-media-type dangling-reference
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
              example: {id: one, nmae: Rex}  # example-mismatch
  /pets/{name}: {}  # equivalent-paths
  /toys/:id:  # malformed-path
    get:  # missing-summary
      operationId: getPet  # duplicate-operation-id
      requestBody: {content: {text/plain: {}}}  # unexpected-body
      responses: {404: {$ref: "https://example.com/errors.yaml"}}  # no-success-response remote-reference
components:
  securitySchemes:
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {}}}}
  schemas:
    Loop: {$ref: "#/components/schemas/Loop"}  # reference-loop unused-component
    Pet:
      type: object
      required: [nmae]  # undefined-required-property
      properties:
        id: {type: integer, maxLength: 3}  # ignored-keyword
        age: {type: int}  # structure
        name: {type: string, minLength: 5, maxLength: 2, pattern: "("}  # impossible-schema invalid-pattern
        size: {type: string, enum: [1, small]}  # enum-mismatch
"""


def lint(text, name="api.yaml"):
    return problems_in(Source(name, text.encode(), Limits()))


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0", "3.2.0"])
def test_each_mistake_is_found_once_on_its_line(version):
    lines = enumerate(MISTAKEN.splitlines(), 1)
    planted = [(number, rule) for number, line in lines for rule in line.partition("  # ")[2].split()]
    found = lint(MISTAKEN.replace("VERSION", version))

    assert sorted((it.line, it.rule) for it in found) == sorted(planted)
    assert {
        '"version" must be text. Put it in quotes.',
        '"descripton" does not belong here. Did you mean "description"?',
        '"required" must be true or false.',
        '"#/components/schemas/Pett" leads nowhere. Did you mean "#/components/schemas/Pet"?',
    } <= {it.message for it in found}


def test_swagger_is_held_to_its_own_rules():
    parameters = [{"name": "a", "in": "body", "schema": {}}, {"name": "b", "in": "formData", "type": "text"}]
    operation = {"parameters": parameters, "responses": {"200": {"description": "It"}}}
    described = {"swagger": "2.0", "info": PETS["info"], "paths": {"/a": {"post": operation}}}

    assert [(it.rule, it.pointer) for it in lint(json.dumps(described)) if it.level == "error"] == [
        ("structure", "/paths/~1a/post/parameters/1/type"),
        ("conflicting-bodies", "/paths/~1a/post/parameters/1"),
    ]


def test_json_has_lines_and_columns_and_may_not_repeat_a_key():
    text = '{"openapi": "3.1.0", "paths": {},\r\n\t"info": {"title": "\\ud83d\\udc15", "version": 1,\r\n'
    text += '"title": ""}}'

    assert [(it.rule, it.line, it.column) for it in lint(text, "api.json")] == [
        ("structure", 2, 36),
        ("duplicate-key", 3, 1),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("api.json", '{\n  "openapi": oops}', ("syntax", 2, 14)),
        ("api.yaml", "openapi: 3.1.0\ninfo: a: b\n", ("syntax", 2, 8)),
        ("api.yaml", "info: {}\nopenapi: 4.0.0\n", ("version", 2, 1)),
        ("api.yaml", "", ("version", 1, 1)),
    ],
)
def test_a_document_that_cannot_be_read_has_one_problem(name, text, expected):
    assert [(it.rule, it.line, it.column) for it in lint(text, name)] == [expected]


def test_real_documents_are_well_formed_and_the_same_as_themselves():
    files = [it for it in corpus("openapi").iterdir() if it.name != "expected.json"]
    for file in files:
        source = Source(file.name, file.read_bytes(), Limits())
        found = diff_of(source.definition, source.definition)

        assert (found.verdict, found.findings) == ("CLEAN", []), file.name
        assert not {it.rule for it in problems_in(source)} & {"syntax", "structure", "dangling-reference"}
    assert files
