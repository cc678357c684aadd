"""How a value departs from its schema, in words that never quote the value."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import jsonschema_rs

from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json, with_decimals
from sendoff.openapi.dialect import DEAD_END, Direction, Schema, standalone
from sendoff.openapi.loose import mapping
from sendoff.openapi.model import Definition
from sendoff.openapi.schemas import type_of_value
from sendoff.safety.redaction import MASK

Kind = Literal[
    "undeclared_status", "undeclared_media_type", "missing_header", "missing_body", "invalid_json",
    "missing_field", "undeclared_field", "wrong_type", "invalid_value", "hidden", "unknown_schema",
]  # fmt: skip

UNVERIFIABLE: tuple[Kind, ...] = ("hidden", "unknown_schema")
"""These may or may not fit: the value is masked or was not kept, or a `$ref` leads nowhere."""

Hidden = Literal["nothing", "texts", "anything"]
"""What the masks in a value may stand for."""

_OF_A_TEXT = {"enum", "const", "format", "pattern", "minLength", "maxLength", "not", "if"}
_HAS_MASK = {"type": "string", "pattern": MASK.replace("*", r"\*")}
_STATED_AS = ("limit", "options", "pattern", "format", "expected_value", "multiple_of")
_MOST_ERRORS = 1000
_LONGEST_RULE = 120


class Deviation(NamedTuple):
    kind: Kind
    place: str
    """Such as `status`, `header ETag` or `$.items[*].id`. A list's items count as one place."""

    message: str

    @property
    def is_certain(self) -> bool:
        return self.kind not in UNVERIFIABLE

    def __str__(self) -> str:
        return f"{self.place} {self.message}"


class Validators:
    """Each schema of a document is compiled when it is first needed."""

    def __init__(self, definition: Definition, amend: Callable[[Schema], Schema] = dict) -> None:
        """`amend` may add rules to each subschema."""
        self._definition = definition
        self._amend = amend
        self._compiled: dict[tuple[int, Direction, Hidden], tuple[Json, jsonschema_rs.Validator]] = {}

    def deviations(self, value: Json, schema: Json, direction: Direction) -> list[Deviation]:
        return [it for it in self.possible_deviations(value, schema, direction, "nothing") if it.is_certain]

    def is_valid(self, value: Json, schema: Json, direction: Direction) -> bool:
        """Whether it has no `deviations`, which is quicker to find out."""
        is_plainly_so = self._of(schema, direction, "nothing").is_valid(with_decimals(value))
        return is_plainly_so or not self.deviations(value, schema, direction)

    def possible_deviations(
        self, value: Json, schema: Json, direction: Direction, hidden: Hidden
    ) -> list[Deviation]:
        """With the places that cannot be verified."""
        found: dict[Deviation, None] = {}
        for count, error in enumerate(self._of(schema, direction, hidden).iter_errors(with_decimals(value))):
            found |= dict.fromkeys(_deviations(error, hidden))
            if count >= _MOST_ERRORS and any(it.is_certain for it in found):
                break
        return list(found)

    def _of(self, schema: Json, direction: Direction, hidden: Hidden) -> jsonschema_rs.Validator:
        key = id(schema), direction, hidden
        if key not in self._compiled:
            whole = standalone(schema, self._definition, direction, lambda it: _wary(hidden, self._amend(it)))
            try:
                validator = jsonschema_rs.Draft202012Validator(whole, validate_formats=True, offline=True)
            except (ValueError, jsonschema_rs.ReferencingError) as error:
                message = f"A schema of the document cannot be used: {str(error).splitlines()[0]}."
                raise UsageError("invalid_schema", message, "Lint the document.") from None
            self._compiled[key] = schema, validator  # which keeps its id from being used again
        return self._compiled[key][1]


def _wary(hidden: Hidden, schema: Schema) -> Schema:
    """A mask can fit a rule that the real value breaks. So each such rule is made to object to a mask.

    Nothing is known to fit a schema that is not there, so that objects to everything.
    """
    if DEAD_END in schema:
        return {"not": schema}
    if hidden != "nothing" and schema.keys() & _OF_A_TEXT:
        objection = _HAS_MASK
    elif hidden == "anything" and schema:
        objection = {"const": MASK}
    else:
        return schema
    return schema | {"allOf": [*schema.get("allOf", ()), {"not": objection}]}


def _deviations(error: jsonschema_rs.ValidationError, hidden: Hidden) -> Iterator[Deviation]:
    place, rule, facts = _place(error.instance_path), error.kind.name, error.kind.as_dict()
    if rule == "not" and (dead_end := mapping(facts.get("schema")).get(DEAD_END)):
        yield Deviation("unknown_schema", place, f"should fit {dead_end}, which leads nowhere")
    elif _may_be_the_masks_fault(error.instance, rule, hidden):
        yield Deviation("hidden", place, "is masked")
    elif rule == "required":
        yield Deviation("missing_field", f"{place}.{facts['property']}", "is missing")
    elif rule in ("additionalProperties", "unevaluatedProperties"):
        yield from (
            Deviation("undeclared_field", f"{place}.{it}", "is not declared") for it in facts["unexpected"]
        )
    elif rule == "type":
        yield _wrong_type(error, facts["types"])
    elif rule in ("anyOf", "oneOf") and all(choices := facts.get("context") or [[]]):
        yield from _of_the_nearest(error, choices, hidden)
    else:
        yield Deviation("invalid_value", place, _broken(rule, facts))


def _may_be_the_masks_fault(value: Json, rule: str, hidden: Hidden) -> bool:
    if hidden == "nothing":
        return False
    if rule == "type":
        return hidden == "anything" and value == MASK
    if rule == "uniqueItems":  # two masks look alike
        return MASK in str(value)
    return isinstance(value, str) and MASK in value


def _of_the_nearest(
    error: jsonschema_rs.ValidationError, choices: list[list[jsonschema_rs.ValidationError]], hidden: Hidden
) -> list[Deviation]:
    """It fits no choice. What keeps it from the one that it was most likely meant as?"""

    def types_wanted(errors: list[jsonschema_rs.ValidationError]) -> list[str]:
        here = (it for it in errors if it.kind.name == "type" and it.instance_path == error.instance_path)
        return [kind for it in here for kind in it.kind.as_dict()["types"]]

    of_its_type = [errors for errors in choices if not types_wanted(errors)]
    if not of_its_type:
        return [_wrong_type(error, [kind for errors in choices for kind in types_wanted(errors)])]

    each = ([it for inner in errors for it in _deviations(inner, hidden)] for errors in of_its_type)
    return min(each, key=lambda found: sum(it.is_certain for it in found))


def _wrong_type(error: jsonschema_rs.ValidationError, types: list[str]) -> Deviation:
    wanted = " or ".join(sorted(set(types), key=lambda kind: (kind == "null", kind)))
    actual = type_of_value(error.instance)
    return Deviation("wrong_type", _place(error.instance_path), f"is {actual}, not {wanted}")


def _broken(rule: str, facts: dict[str, Json]) -> str:
    if rule == "oneOf":
        return "fits more than one choice of a oneOf"
    stated: Json = next((facts[key] for key in _STATED_AS if key in facts), [])
    limit = ", ".join(map(_rule_text, stated if isinstance(stated, list) else [stated]))[:_LONGEST_RULE]
    return f"breaks the rule {rule}: {limit}" if limit else f"breaks the rule {rule}"


def _rule_text(value: object) -> str:
    return exact_json.text_of(value) if value is None or isinstance(value, bool) else str(value)


def _place(path: list[str | int]) -> str:
    return "$" + "".join("[*]" if isinstance(key, int) else f".{key}" for key in path)
