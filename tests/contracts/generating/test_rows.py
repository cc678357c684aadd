"""Datasets from a schema."""

import csv
import json

import jsonschema_rs
import pytest

from sendoff.model.errors import SendoffError
from tests.support.project import Project

CUSTOMER = {
    "title": "Customers",
    "required": ["name", "code", "price", "address"],
    "properties": {
        "name": {"type": "string", "minLength": 5, "maxLength": 12},
        "email": {"type": "string", "format": "email"},
        "code": {"type": "string", "pattern": "^[A-Z]{2}-[^a-z]{3}$"},
        "price": {"type": "number", "exclusiveMinimum": 0, "maximum": 50, "multipleOf": 0.25},
        "tags": {"type": "array", "items": {"enum": ["a", "b", "c"]}, "uniqueItems": True, "minItems": 2},
        "since": {"oneOf": [{"type": "string", "format": "date"}, {"type": "integer", "not": {"const": 1}}]},
        "address": {"$ref": "#/$defs/address"},
        "password": {"type": "string"},
    },
    "$defs": {"address": {"required": ["city"], "properties": {"city": {"type": "string"}}}},
}


async def test_rows_are_valid_varied_and_repeatable(project: Project):
    generated = await project.call("generate_dataset", schema=CUSTOMER, rows=40)
    text = project.read("datasets/customers.jsonl")

    rows = list(map(json.loads, text.splitlines()))
    assert len(rows) == 40
    assert all(map(jsonschema_rs.Draft202012Validator(CUSTOMER, validate_formats=True).is_valid, rows))
    assert len({row["code"] for row in rows}) > 35
    assert {type(row["since"]) for row in rows} == {str, int}
    assert "password" not in text
    assert "password" in generated["notes"][0]

    changes = [(await project.call("generate_dataset", schema=CUSTOMER, rows=40, seed=it)) for it in (1, 2)]
    assert [it["files"][0]["change"] for it in changes] == ["unchanged", "kept"]


async def test_rows_for_an_endpoint_leave_out_what_is_read_only(sample: Project):
    await sample.call("generate_dataset", endpoint="createOrder", path="new.csv", rows=5)

    read = await sample.call("read_dataset", path="datasets/new.csv")
    assert [(it["name"], it["kinds"]) for it in read["columns"]] == [
        ("sku", ["string"]),
        ("quantity", ["number"]),
    ]


async def test_a_cell_is_never_a_formula(project: Project):
    schema = {"properties": {"=head": {"const": "=1+1"}, "debt": {"const": -3}}}

    generated = await project.call("generate_dataset", schema=schema, path="sums.csv", rows=1)

    assert list(csv.reader(project.read("datasets/sums.csv").splitlines())) == [
        ["'=head", "debt"],
        ["'=1+1", "-3"],
    ]
    assert "apostrophe" in generated["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "one of an endpoint, a schema"),
        ({"schema": {"type": "string"}}, "no object with properties"),
        (
            {
                "schema": {
                    "required": ["n"],
                    "properties": {"n": {"type": "integer", "minimum": 2, "maximum": 1}},
                }
            },
            r"\$.n breaks",
        ),
        ({"schema": CUSTOMER, "path": "../workspace.json"}, "no place for"),
        ({"schema": CUSTOMER, "path": "rows.xlsx"}, "no place for"),
    ],
)
async def test_bad_input_is_named_and_writes_nothing(project: Project, arguments: dict, complaint: str):
    with pytest.raises(SendoffError, match=complaint):
        await project.call("generate_dataset", **arguments)

    assert not (project.root / "datasets").exists()
