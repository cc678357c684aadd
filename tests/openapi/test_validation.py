"""How values and requests are held against a document."""

import pytest

from sendoff.model import exact_json
from sendoff.openapi.dialect import standalone
from sendoff.openapi.matching import Router
from sendoff.openapi.reading import read_definition
from sendoff.openapi.validation import Validators
from tests.support.apis import A_PET, document

CHAIN = {"properties": {"next": {"$ref": "#/components/schemas/Chain"}, "size": {"type": "integer"}}}
SECRET = {"required": ["key", "id"], "properties": {"key": {"writeOnly": True}}}


@pytest.mark.parametrize(
    ("schema", "value", "said"),
    [
        ({"type": "string", "nullable": True}, "null", []),
        ({"enum": ["a"], "x-nullable": True}, "null", []),
        ({"allOf": [A_PET], "nullable": True}, '{"id": 1}', ["$.name is missing"]),
        ({"anyOf": [{"type": "integer"}, {"type": "null"}]}, '"1"', ["$ is string, not integer or null"]),
        ({"minimum": 1, "exclusiveMinimum": True}, "1", ["$ breaks the rule exclusiveMinimum: 1"]),
        ({"maximum": 9007199254740992}, "9007199254740993", ["$ breaks the rule maximum: 9007199254740992"]),
        ({"multipleOf": exact_json.number("0.01")}, "19.99", []),
        ({"type": "string", "enum": [1, 2]}, '"3"', ["$ breaks the rule enum: 1, 2"]),
        ({"format": "date-time"}, '"yesterday"', ["$ breaks the rule format: date-time"]),
        ({"additionalProperties": False, "properties": {"a": {}}}, '{"b": 1}', ["$.b is not declared"]),
        ({"oneOf": [{}, {}]}, "1", ["$ fits more than one choice of a oneOf"]),
        ({"oneOf": [{}, {}], "discriminator": {"propertyName": "kind"}}, "{}", []),
        ({"type": "file", "required": True, "pattern": "(?<", "maxLength": "3", "items": 1}, '"long"', []),
        ({"$ref": "#/nowhere"}, "1", []),
        (CHAIN, '{"next": {"next": {"size": true}}}', ["$.next.next.size is boolean, not integer"]),
        (SECRET, "{}", ["$.id is missing"]),
    ],
)
def test_a_schema_of_any_version_means_what_its_author_meant(schema, value, said):
    validators = Validators(read_definition(document({}, Chain=CHAIN), "it"))

    assert list(map(str, validators.deviations(exact_json.loads(value), schema, "response"))) == said


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("https://a.example/v1/pets/mine", "/pets/mine"),
        ("https://a.example/v1/pets/a%2Fb/?x=1", "/pets/{id}"),
        ("http://localhost/behind/a/gateway/pets/7", "/pets/{id}"),
        ("http://localhost/pets/7.json", "/pets/{id}.{format}"),
        ("http://localhost/v1/owners", "/{anything}"),
        ("http://localhost/v1/owners/7", None),
    ],
)
def test_a_url_finds_its_most_exact_endpoint(url, path):
    paths = {it: {"get": {}} for it in ("/{anything}", "/pets/{id}", "/pets/{id}.{format}", "/pets/mine")}
    router = Router(read_definition(document(paths) | {"servers": [{"url": "https://a.example/v1"}]}, "it"))

    found = router.of_url("GET", url)

    assert (found and found.path) == path


def test_a_nullable_type_keeps_its_order_so_that_a_seed_gives_the_same_cases():
    definition = read_definition({"openapi": "3.0.3", "info": {}, "paths": {}}, "api.json")
    types = ["boolean", "integer", "string", "array"]

    [schema] = standalone({"type": types, "nullable": True}, definition, "request")["allOf"]

    assert schema["type"] == [*types, "null"]
