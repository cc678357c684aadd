"""Changes between two documents, judged by direction."""

from copy import deepcopy

import pytest

from sendoff.openapi.diffing.report import diff_of
from sendoff.openapi.reading import read_definition
from tests.support.apis import A_PET, PET, PET_ID, PETS, document, json_of

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
CAT, DOG = ({"$ref": f"#/components/schemas/{name}"} for name in ("Cat", "Dog"))
ALPHA = {"x-stability-level": "alpha"}


def diff(old, new, **options):
    return diff_of(read_definition(deepcopy(old), "old"), read_definition(deepcopy(new), "new"), **options)


def changes(old, new):
    return [f"{it.severity} {it.rule} {it.place}".strip() for it in diff(old, new).findings]


def thing(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def echoing(schema, **schemas):
    operation = {"requestBody": json_of(schema), "responses": {"200": json_of(schema)}}
    return document(
        {"/a": {"post": operation}}, **{"Cat": thing(lives=WHOLE), "Dog": thing(bark=TEXT)} | schemas
    )


def getting(**operation):
    described = document({"/a": {"get": operation}})
    described["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "jwt": {"type": "http", "scheme": "Bearer"},
        "key": {"type": "apiKey", "in": "header", "name": "X-Key"},
        "oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token"}}},
    }
    return described


def until(sunset):
    return {"deprecated": True, "x-sunset": sunset}


def query(schema=TEXT, **keys):
    return {"parameters": [{"name": "q", "in": "query", "schema": schema} | keys]}


@pytest.mark.parametrize(
    ("old", "new", "rule", "sent", "received"),
    [
        (TEXT, WHOLE, "type-changed", "error", "error"),
        (WHOLE, {"type": "number"}, "type-widened", "info", "error"),
        ({}, TEXT, "type-narrowed", "error", "info"),
        (TEXT, TEXT | {"nullable": True}, "became-nullable", "info", "error"),
        ({"anyOf": [A_PET, {"type": "null"}]}, A_PET, "became-not-nullable", "error", "info"),
        (WHOLE | {"format": "int32"}, WHOLE | {"format": "int64"}, "format-widened", "info", "warning"),
        (TEXT | {"format": "date"}, TEXT | {"format": "uuid"}, "format-changed", "error", "error"),
        (TEXT, TEXT | {"enum": ["a"]}, "enum-added", "error", "info"),
        ({"enum": ["a", "b"]}, {"const": "a"}, "enum-value-removed", "error", "info"),
        ({"enum": [1]}, {"oneOf": [{"const": 1}, {"const": 2}]}, "enum-value-added", "info", "warning"),
        (TEXT | {"maxLength": 9}, TEXT | {"maxLength": 8}, "bound-tightened", "error", "info"),
        ({"exclusiveMinimum": 1}, {"minimum": 1}, "bound-loosened", "info", "warning"),
        ({"multipleOf": 2}, {"multipleOf": 4}, "bound-tightened", "error", "info"),
        ({"multipleOf": 2}, {"multipleOf": 3}, "bound-changed", "error", "warning"),
        ({"items": TEXT}, {"items": TEXT, "uniqueItems": True}, "bound-tightened", "error", "info"),
        (TEXT, TEXT | {"pattern": "^a"}, "pattern-added", "error", "info"),
        ({"pattern": "^a"}, {"pattern": "^b"}, "pattern-changed", "warning", "warning"),
        ({"default": 1}, {"default": 2}, "default-changed", "warning", "info"),
        (thing(), thing("a", a=TEXT), "required-added", "error", "info"),
        (thing(), thing(a=TEXT), "added", "info", "info"),
        (thing("a", a=TEXT), thing(), "required-removed", "warning", "error"),
        (thing(a=TEXT), thing("a", a=TEXT), "became-required", "error", "info"),
        (thing("a", a=TEXT), {"allOf": [thing(a=TEXT)]}, "became-optional", "info", "error"),
        (thing(), thing() | {"additionalProperties": False}, "closed", "error", "info"),
        ({"additionalProperties": TEXT}, {"additionalProperties": WHOLE}, "type-changed", "error", "error"),
        ({"oneOf": [CAT, DOG]}, {"oneOf": [A_PET, DOG, CAT]}, "choice-added", "info", "error"),
        ({"anyOf": [CAT, TEXT]}, CAT, "choice-removed", "error", "info"),
        ({"not": TEXT}, {"not": WHOLE}, "condition-changed", "warning", "warning"),
        (TEXT, TEXT | {"contentMediaType": "image/png"}, "condition-added", "warning", "info"),
        ({"x-extensible-enum": [1, 2]}, {"x-extensible-enum": [1, 3]}, "enum-value-removed", "error", "info"),
        (thing(a=TEXT), thing("b", a=TEXT), "undescribed-required", "info", "info"),
        (thing(), thing("b"), "required-added", "error", "info"),
    ],
)
def test_a_change_to_a_schema_is_judged_by_who_sends_it(old, new, rule, sent, received):
    found = diff(echoing(old), echoing(new)).findings

    assert {(it.place.split()[0], it.rule, it.severity) for it in found} == {
        ("body", rule, sent),
        ("response", rule, received),
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (A_PET, PET | {"description": "Inline now"}),
        (thing("a", a=TEXT, b=TEXT), {"allOf": [thing(a=TEXT), thing("a", b=TEXT)]}),
        (TEXT | {"nullable": True}, {"type": ["null", "string"]}),
        ({"allOf": [A_PET], "nullable": True}, {"oneOf": [{"type": "null"}, A_PET]}),
        (WHOLE | {"minimum": 0, "exclusiveMinimum": True}, WHOLE | {"minimum": 1}),
        ({"type": ["string", "integer"]}, {"anyOf": [WHOLE, TEXT]}),
        ({"oneOf": [CAT, DOG, TEXT]}, {"anyOf": [TEXT, {"oneOf": [thing(bark=TEXT), thing(lives=WHOLE)]}]}),
        ({"enum": [1, 2]}, {"type": "integer", "enum": [2, 1]}),
    ],
)
def test_another_way_to_write_the_same_schema_is_no_change(old, new):
    assert changes(echoing(old), echoing(new)) == changes(echoing(new), echoing(old)) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({}, query(required=True), ["error required-added query q"]),
        (query(), {}, ["warning removed query q"]),
        (query(WHOLE), query(TEXT), ["info type-widened query q"]),
        (query(TEXT), query({"type": "array", "items": TEXT}), ["info type-widened query q"]),
        (query({"items": TEXT}), query({"items": TEXT}, explode=False), ["error style-changed query q"]),
        (query(explode=False), query(), []),
        (query(thing(a=WHOLE)), query(thing(a=TEXT)), ["error type-changed query q.a"]),
        (query(), query(TEXT | {"default": "a"}), ["warning default-changed query q"]),
        (query({"default": 1}, required=True), query({"default": 2}, required=True), []),
        (query(deprecated=True), {}, ["info deprecated-parameter-removed query q"]),
        (query(**until("2999-01-01")), {}, ["error promised-parameter-removed query q"]),
        (until("2999-01-01"), until("2999-02-01T08:00:00Z"), ["info sunset-set"]),
        (until("2999-01-01"), until("2998-01-01"), ["warning sunset-withdrawn"]),
        (until("2999-01-01"), until("soon"), ["warning sunset-withdrawn"]),
        (until("2999-01-01"), {"deprecated": True}, ["warning sunset-withdrawn"]),
        (until("2999-01-01"), {}, []),
        ({}, ALPHA, ["warning stability-withdrawn"]),
        (ALPHA, query(required=True), ["info stability-raised", "info required-added query q"]),
        (query(name="X-A", **{"in": "header"}), query(name="x-a", **{"in": "header"}), []),
        ({}, {"requestBody": json_of(TEXT) | {"required": True}}, ["error required-added body"]),
        (
            {"requestBody": {"content": {"text/csv": {}, "image/png": {}}}},
            {"requestBody": {"content": {"image/*": {}}}},
            ["error media-type-removed body"],
        ),
        (
            {"responses": {"200": {}, "404": {}, "500": {}}},
            {"responses": {"201": {}, "4XX": {}}},
            [
                "error success-status-removed response 200",
                "info status-removed response 500",
                "info status-added response 201",
                "info status-added response 4XX",
            ],
        ),
        (
            {"responses": {"200": json_of(TEXT) | {"headers": {"ETag": {"required": True}}}}},
            {"responses": {"200": {}}},
            ["error required-removed response 200 header ETag", "error required-removed response 200 body"],
        ),
        (
            {"requestBody": {"content": {"application/xml": {"schema": WHOLE}}}},
            {"requestBody": {"content": {"application/xml": {"schema": TEXT}}}},
            ["info type-widened body $"],
        ),
        ({}, {"security": [{"token": []}]}, ["error security-added security"]),
        ({}, {"security": [{"token": []}, {}]}, []),
        ({"security": [{"token": []}]}, {"security": [{"jwt": []}]}, []),
        (
            {"security": [{"oauth": ["a"]}]},
            {"security": [{"oauth": ["a", "b"]}]},
            ["error scope-added security"],
        ),
        (
            {"security": [{"token": []}, {"key": []}]},
            {"security": [{"key": []}]},
            ["error security-option-removed security"],
        ),
    ],
)
def test_changes_to_an_operation(old, new, expected):
    assert changes(getting(**old), getting(**new)) == expected


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ({}, "error endpoint-removed"),
        (ALPHA, "info endpoint-removed"),
        ({"deprecated": True}, "info deprecated-endpoint-removed"),
        (until("2001-01-01"), "info deprecated-endpoint-removed"),
        (until("2999-01-01"), "error promised-endpoint-removed"),
        (until("one day"), "error promised-endpoint-removed"),
    ],
)
def test_the_removal_of_an_endpoint_is_judged_by_what_was_promised(operation, expected):
    assert changes(getting(**operation), document({})) == [expected]
    assert diff(getting(**operation), document({})).removed == ["GET /a"]


def test_a_narrower_type_does_not_hide_a_wider_format():
    old, new = {"type": ["integer", "string"], "format": "int32"}, WHOLE | {"format": "int64"}

    assert "warning format-widened response 200 body $" in changes(echoing(old), echoing(new))


def test_what_was_sent_may_fit_two_choices_of_a_new_one_of():
    doubt = "warning choices-may-overlap body $"

    assert doubt in changes(echoing(CAT), echoing({"oneOf": [CAT, DOG]}))
    assert doubt not in changes(echoing(CAT), echoing({"anyOf": [CAT, DOG]}))
    assert doubt not in changes(echoing(CAT), echoing({"oneOf": [CAT, TEXT]}))


def test_a_property_that_is_marked_as_going_one_way():
    plain, marked = (echoing(thing("a", a=TEXT | {"writeOnly": it})) for it in (False, True))

    assert changes(plain, marked) == ["info marked-one-way response 200 body $.a"]
    assert changes(marked, plain) == ["warning required-unmarked-one-way response 200 body $.a"]


def test_what_is_only_read_is_not_asked_of_a_request():
    with_id = thing("id", id=WHOLE | {"readOnly": True})

    assert changes(echoing(thing()), echoing(with_id)) == ["info required-added response 200 body $.id"]


def test_a_change_is_found_through_schemas_that_refer_to_each_other():
    def family(name):
        parent = thing(name=name, friend=A_PET) | {"oneOf": [CAT, DOG]}
        children = {it: {"allOf": [A_PET, thing(**{it.lower(): TEXT})]} for it in ("Cat", "Dog")}
        return echoing({"items": CAT}, Pet=parent, **children)

    assert changes(family(TEXT), family(TEXT)) == []
    assert changes(family(TEXT), family(TEXT | {"maxLength": 5}))[:2] == [
        "error bound-tightened body $[*].name",
        "error bound-tightened body $[*].friend<Cat>.name",
    ]


def test_a_discriminator_stands_for_the_schemas_that_extend_its_own():
    def family(lives, **mapping):
        parent = thing("kind", kind=TEXT) | {"discriminator": {"propertyName": "kind", "mapping": mapping}}
        return echoing(A_PET, Pet=parent, Cat={"allOf": [A_PET, thing(lives=lives)]})

    assert changes(family(WHOLE), family(TEXT))[0] == "error type-changed body $<Cat>.lives"
    assert changes(family(WHOLE), family(WHOLE, cat="Cat"))[0] == "error choice-removed body $"


def test_the_directions_swap_for_a_webhook_and_a_callback():
    def calling(schema):
        call = {"post": {"requestBody": json_of(schema)}}
        return getting(callbacks={"done": {"{$request.query.url}": call}}) | {"webhooks": {"paid": call}}

    assert changes(calling(thing("a", a=TEXT)), calling(thing(a=TEXT))) == [
        "error became-optional callback POST done body $.a",
        "error became-optional webhook body $.a",
    ]


def test_swagger_is_compared_with_its_upgrade():
    parameters = [
        {"name": "petId", "in": "path", "type": "integer"},
        {"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}},
    ]
    operation = {"parameters": parameters, "responses": {"200": {"schema": TEXT | {"x-nullable": True}}}}
    old = {"swagger": "2.0", "paths": {"/pets/{petId}": {"put": operation}}, "definitions": {"Pet": PET}}
    responses = {"200": json_of({"type": ["string", "null"]})}
    upgraded = {"parameters": [PET_ID], "requestBody": json_of(A_PET), "responses": responses}

    assert changes(old, document({"/pets/{id}": {"put": upgraded}}, "3.2.0")) == []


def test_a_fingerprint_outlasts_other_edits_and_accepts_only_its_own_change():
    old = echoing(thing(a=TEXT | {"maxLength": 9}))
    [shorter] = (
        it for it in diff(old, echoing(thing(a=TEXT | {"maxLength": 8}))).findings if it.severity == "error"
    )
    moved = echoing(CAT, Cat=thing(b=TEXT, a=TEXT | {"maxLength": 8}))
    ignore = [shorter.fingerprint]

    assert shorter.fingerprint == "05a7260826f9"
    assert diff(old, moved, ignore=ignore).verdict == "CLEAN"
    assert diff(old, moved, ignore=ignore, fail_on="info").verdict == "FINDINGS"
    again = diff(old, echoing(thing(a=TEXT | {"maxLength": 1})), ignore=ignore)
    assert (again.verdict, again.notes) == ("FINDINGS", [f"No change has these fingerprints: {ignore[0]}."])


def test_endpoints_are_listed_as_added_removed_and_modified():
    paths = {"/pets": {"get": PETS["paths"]["/pets"]["get"] | {"deprecated": True}}, "/toys": {"get": {}}}
    found = diff(PETS, document(paths))

    assert (found.added, found.modified) == (["GET /toys"], ["GET /pets"])
    assert found.removed == ["POST /pets", "GET /pets/{id}"]


def test_what_could_not_be_compared_is_never_clean():
    found = diff(echoing(A_PET), echoing({"$ref": "elsewhere.yaml"}))

    assert (found.verdict, found.findings) == ("UNVERIFIABLE", [])
    assert "elsewhere.yaml" in found.reason
    assert diff(document({}), document({})).verdict == "UNVERIFIABLE"
