"""Where a document departs from the JSON Schema that the OpenAPI Initiative publishes for its version."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import jsonschema_rs
from jsonschema_rs import ValidationError

from sendoff.model.exact_json import Json, Location, text_of, with_decimals
from sendoff.openapi.linting.rules import Mistake, guess_at
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, sequence
from sendoff.openapi.references import nodes_in

_Errors = list[ValidationError]

_VAGUE = "vague"
_JSON_SCHEMA = "https://json-schema.org/draft/2020-12/schema"
_TELL_KINDS_APART = ("in", "type", "flow")
_COMPLAINTS = {
    "minItems": "must not be empty",
    "minProperties": "must not be empty",
    "uniqueItems": "has the same item twice",
    "oneOf": "has keys that exclude each other",
}
_TYPE_NAMES = {
    "array": "a list",
    "object": "a mapping",
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
}


def mistakes(subject: Subject) -> Iterator[Mistake]:
    validator, known = _published(subject.version)
    found = _Explainer(subject.written, (), known).all(validator)
    if subject.version >= "3.1":  # whose own schema leaves schemas to JSON Schema's
        for part in (it for it in subject.parts["schema"] if it.holder != "schema"):
            found += _Explainer(part.node, part.location, known).all(_of_schemas())

    # One mistake sets off vaguer complaints around it. A key whose value is wrong also counts as unknown.
    certain = {it.location for it in found if it.rule == "structure"}
    explained = certain | {it.location[:end] for it in found for end in range(len(it.location))}
    of_no_kind = {it[:-1] for it in certain if it and it[-1] in _TELL_KINDS_APART}
    for mistake in found:
        is_an_echo = mistake.location in explained or mistake.location[:-1] in of_no_kind
        if mistake.rule == "structure" or not is_an_echo:
            yield mistake._replace(rule="structure")


@cache
def _published(version: str) -> tuple[jsonschema_rs.Validator, frozenset[str]]:
    """With every key that it knows. The package is not imported, which would take longer than a lint."""
    file = f"openapi_spec_validator/resources/schemas/v{version}/schema.json"
    schema = json.loads(Path(str(distribution("openapi-spec-validator").locate_file(file))).read_bytes())
    known = frozenset(key for node in nodes_in(schema) for key in mapping(node.get("properties")))
    return jsonschema_rs.validator_for(schema, validate_formats=False, offline=True), known


@cache
def _of_schemas() -> jsonschema_rs.Validator:
    return jsonschema_rs.Draft202012Validator({"$ref": _JSON_SCHEMA}, validate_formats=False, offline=True)


class _Explainer:
    """Puts a validator's errors into words, for one value at one location."""

    def __init__(self, value: Json, location: Location, known: frozenset[str]) -> None:
        self._value = value
        self._location = location
        self._known = known

    def all(self, validator: jsonschema_rs.Validator) -> list[Mistake]:
        return list(self._explained(validator.iter_errors(with_decimals(self._value))))

    def _explained(self, errors: Iterable[ValidationError]) -> Iterator[Mistake]:
        for error in errors:
            keyword, facts, location = error.kind.name, error.kind.as_dict(), self._location_of(error)
            rule = _VAGUE if keyword in ("oneOf", "unevaluatedProperties") else "structure"
            if keyword in ("anyOf", "oneOf") and all(choices := facts.get("context") or [[]]):
                yield from self._of_the_nearest(error, choices)
            elif keyword in ("additionalProperties", "unevaluatedProperties"):
                for key in facts["unexpected"]:
                    yield Mistake(rule, (*location, key), _unknown(location, key, self._known))
            else:
                yield Mistake(rule, location, f"{_name_of(location)} {_complaint(error)}.")

    def _of_the_nearest(self, error: ValidationError, choices: list[_Errors]) -> list[Mistake]:
        """It fits no choice. What keeps it from the one that it was most likely meant as?"""
        is_reference = "$ref" in mapping(error.instance)
        meant = [it for it in choices if is_reference or not any(map(_wants_a_reference, it))] or choices
        if possible := [it for it in meant if not all(_objections(error, it))]:
            return min((list(self._explained(it)) for it in possible), key=len)

        kinds = [it for choice in meant for it in _objections(error, choice)]
        in_its_place = [it for it in kinds if all(each.instance_path[-1:] != ["in"] for each in it)]
        objections = [it for each in in_its_place or kinds for it in each]
        first = max(objections, key=lambda it: (it.kind.name != "type", len(it.instance_path)))
        alike = (it for it in objections if it.instance_path == first.instance_path)
        allowed = dict.fromkeys(option for it in alike for option in _allowed(it))
        location = self._location_of(first)
        return [Mistake("structure", location, f"{_name_of(location)} {_must_be(allowed, first.instance)}.")]

    def _location_of(self, error: ValidationError) -> Location:
        """The validator gives a key such as "200" as a number."""
        location, value = self._location, self._value
        for step in error.instance_path:
            if isinstance(value, list):
                location, value = (*location, step), value[int(step)]
            else:
                location, value = (*location, str(step)), mapping(value).get(str(step))
        return location


def _wants_a_reference(error: ValidationError) -> bool:
    return error.kind.name == "required" and error.kind.as_dict()["property"] == "$ref"


def _objections(error: ValidationError, choice: _Errors) -> list[_Errors]:
    """For each kind within a choice, why the value is not of that kind at all, as with another `in`."""
    own: _Errors = []
    nested: list[_Errors] = []
    for inner in choice:
        keyword, below = inner.kind.name, inner.instance_path[len(error.instance_path) :]
        is_its_kind = not below or (len(below) == 1 and below[0] in _TELL_KINDS_APART)
        if (keyword in ("enum", "const") and is_its_kind) or (keyword == "type" and not below):
            own.append(inner)
        elif keyword == "oneOf" and not below:
            nested += (
                it for each in inner.kind.as_dict().get("context") or () for it in _objections(error, each)
            )
    return [own + it for it in nested or [[]]]


def _allowed(error: ValidationError) -> list[str]:
    facts = error.kind.as_dict()
    if error.kind.name == "type":
        return [_TYPE_NAMES.get(it, it) for it in facts["types"]]
    return list(map(text_of, facts["options"] if "options" in facts else [facts["expected_value"]]))


def _must_be(allowed: Iterable[str], value: Json) -> str:
    *others, last = allowed
    needs_quotes = last == "text" and isinstance(value, int | float | Decimal)
    advice = ". Put it in quotes" if needs_quotes else ""
    return f"must be {', '.join(others)}{' or ' * bool(others)}{last}{advice}"


def _complaint(error: ValidationError) -> str:
    facts = error.kind.as_dict()
    match error.kind.name:
        case "required":
            return f'lacks "{facts["property"]}"'
        case "type" | "enum" | "const":
            return _must_be(_allowed(error), error.instance)
        case "pattern":
            return f"must match {facts['pattern']}"
        case "minimum" | "exclusiveMinimum" | "maximum" | "maxProperties":
            return f"is out of range: its {error.kind.name} is {facts['limit']}"
        case "not" if together := sequence(mapping(facts["schema"]).get("required")):
            return f"must not have {' together with '.join(together)}"
        case "not" if error.instance_path[-1:] == ["responses"]:
            return "must have a response"
        case "propertyNames":
            return f'may not have a key called "{facts["error"].instance}"'
    return _COMPLAINTS.get(error.kind.name, "is not as OpenAPI allows here")


def _unknown(location: Location, key: str, known: frozenset[str]) -> str:
    if location == ("paths",):
        return f'The path "{key}" must start with a slash.'
    if location[-1:] == ("responses",):
        return f'"{key}" is no status. Write one such as 200, 4XX or default.'
    return f'"{key}" does not belong here.{"" if key in known else guess_at(key, known)}'


def _name_of(location: Location) -> str:
    if not location:
        return "The document"
    return (
        f'Item {location[-1] + 1} of "{location[-2]}"'
        if isinstance(location[-1], int)
        else f'"{location[-1]}"'
    )
