"""The `json-schema` check."""

from functools import lru_cache
from typing import Self

import jsonschema_rs
from pydantic import AliasChoices, Field

from sendoff.engine.checks.assertion import Evidence, Finding, show
from sendoff.engine.checks.selection import SelectionCheck
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json, with_decimals
from sendoff.safety.redaction import MASK
from sendoff.workspace import disk
from sendoff.workspace.files import read_data

_SHOWN_ERRORS = 3
_UNLIKE_THE_MASK = "Ab1" * 2000
"""A schema that takes both this and the mask does not look at what is hidden."""


class JsonSchema(SelectionCheck):
    """The value fits `expected`: a JSON Schema, or the path of a workspace file that holds one."""

    example = "{type: json-schema, expected: {type: object, required: [id]}}"

    expected: Json = Field(validation_alias=AliasChoices("expected", "schema"))

    @property
    def expectation(self) -> str:
        return f"fits {self.expected}" if self._names_a_file else "fits the schema"

    @property
    def _names_a_file(self) -> bool:
        return isinstance(self.expected, str) and self.expected.lstrip()[:1] not in ("", "{")

    def verify(self) -> None:
        super().verify()
        if not self._names_a_file:
            self._validator()

    def examine(self, evidence: Evidence) -> Finding:
        if self._names_a_file:
            return self._with_schema_from_file(evidence).examine(evidence)
        if evidence.response.json is NOT_JSON:
            return Finding(False, f"a body that is not JSON: {show(evidence.response.text)}")
        return super().examine(evidence)

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return self._validator().is_valid(with_decimals(value))

    def describe(self, value: Json, evidence: Evidence) -> str:
        errors = self._errors(value)
        shown = [f"{_place(error)}: {error.message[:200]}" for error in errors[:_SHOWN_ERRORS]]
        more = [f"and {len(errors) - _SHOWN_ERRORS} more"] if len(errors) > _SHOWN_ERRORS else []
        return "; ".join(shown + more)

    def rests_on_mask(self, value: Json, holds: bool, evidence: Evidence) -> bool:
        if holds:
            unmasked = exact_json.map_strings(value, lambda text: text.replace(MASK, _UNLIKE_THE_MASK))
            return not self.holds_for(unmasked, evidence)
        instances = [error.instance for error in self._errors(value)]
        return all(isinstance(instance, str) and MASK in instance for instance in instances)

    def _errors(self, value: Json) -> list[jsonschema_rs.ValidationError]:
        return list(self._validator().iter_errors(with_decimals(value)))

    def _validator(self) -> jsonschema_rs.Validator:
        return _compile(exact_json.text_of(self.expected))

    def _with_schema_from_file(self, evidence: Evidence) -> Self:
        content = disk.read_bytes(evidence.locate_file(self.expected), evidence.limits)
        schema = read_data(content, self.expected, evidence.limits)
        _compile(exact_json.dumps(schema))
        return self.replace(expected=schema)


@lru_cache(maxsize=128)
def _compile(schema_text: str) -> jsonschema_rs.Validator:
    try:
        schema = with_decimals(exact_json.loads(schema_text))
        # Offline, because a $ref must not fetch anything behind the guards' back.
        return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        hint = "Correct the schema. A $ref may only point inside it."
        raise UsageError("invalid_schema", f"The JSON Schema is not valid: {cause}.", hint) from None


def _place(error: jsonschema_rs.ValidationError) -> str:
    return "$" + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error.instance_path)
