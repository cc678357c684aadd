"""A flow's variables and checks in Arazzo's terms."""

import re
from collections.abc import Mapping

from sendoff.contracts.arazzo.documents import Criterion
from sendoff.contracts.arazzo.pointers import BODY, HEADER, STATUS, of_extract
from sendoff.model import exact_json, jsonpath
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json
from sendoff.model.templates import OPEN_BRACES, PLACEHOLDER, has_placeholder, name_in
from sendoff.openapi.loose import one_or_more

_SIGNS = {"equals": "==", "not-equals": "!=", "greater-than": ">", "less-than": "<"}
_STATUS_PATTERNS = {"success": r"2\d\d", "error": r"[45]\d\d"}


def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-") or "step"


class Expressions:
    """Those of one workflow. A variable that no step has set so far is an input."""

    def __init__(self, defaults: Mapping[str, str]) -> None:
        self.inputs: dict[str, Json] = {}
        self.dynamic: dict[str, None] = {}
        self._defaults = defaults
        self._set: dict[str, str] = {}

    def note_output(self, step_id: str, variable: str) -> str:
        """Returns the output's name."""
        self._set[variable] = f"$steps.{step_id}.outputs.{identifier(variable)}"
        return identifier(variable)

    def note_copies(self, values: Mapping[str, Json]) -> bool:
        """Whether each of a `set` step's values is just another variable, which can then stand for it."""
        if not all(isinstance(it, str) and PLACEHOLDER.fullmatch(it) for it in values.values()):
            return False
        self._set |= {name: self._expression(it) for name, it in values.items()}
        return True

    def value(self, template: Json) -> Json:
        return exact_json.map_strings(template, self.text)

    def text(self, template: str) -> str:
        if template != OPEN_BRACES and PLACEHOLDER.fullmatch(template):
            return self._expression(template)
        return self.embedded(template)

    def embedded(self, template: str) -> str:
        return PLACEHOLDER.sub(
            lambda it: "{{" if it[0] == OPEN_BRACES else f"{{{self._expression(it[0])}}}", template
        )

    def criterion(self, check: Check) -> Criterion | None:
        """None if Arazzo cannot say the same."""
        options, path = check.options, str(check.options.get("path", ""))
        place, expected = of_extract(path), options.get("expected")
        if check.type == "status":
            return self._of_status([exact_json.text_of(it).lower() for it in one_or_more(expected)], expected)
        if check.type == "no-error":
            return Criterion(condition=f"{STATUS} < 400")
        if check.type == "header" and options.keys() <= {"path", "expected"} and path:
            return self._comparison(HEADER + path, "!=" if expected is None else "==", expected)
        if check.type == "exists" and jsonpath.standard_query(path) and not has_placeholder(path):
            return Criterion(context=BODY, condition=path, type="jsonpath")
        if check.type == "regex" and place and not has_placeholder(str(expected)):
            return Criterion(context=place, condition=str(expected), type="regex")
        if check.type in _SIGNS and place and not isinstance(expected, dict | list):
            return self._comparison(place, _SIGNS[check.type], expected)
        return None

    def _of_status(self, codes: list[str], expected: Json) -> Criterion | None:
        if any(map(has_placeholder, codes)):
            return self._comparison(STATUS, "==", expected) if isinstance(expected, str) else None
        if all(code.isdigit() for code in codes):
            return (
                Criterion(condition=" || ".join(f"{STATUS} == {code}" for code in codes)) if codes else None
            )
        patterns = (_STATUS_PATTERNS.get(code) or code.replace("x", r"\d") for code in codes)
        return Criterion(context=STATUS, condition=f"^({'|'.join(patterns)})$", type="regex")

    def _comparison(self, subject: str, sign: str, expected: Json) -> Criterion | None:
        if not isinstance(expected, str):
            written = exact_json.dumps(expected)
        elif PLACEHOLDER.fullmatch(expected):
            written = self._expression(expected)
        elif has_placeholder(expected):
            return None
        else:
            written = "'" + expected.replace("'", "''") + "'"
        return Criterion(condition=f"{subject} {sign} {written}")

    def _expression(self, placeholder: str) -> str:
        name = name_in(placeholder)
        if name in self._set:
            return self._set[name]
        if name.startswith("$"):
            self.dynamic[placeholder] = None
        default = self._defaults.get(name)
        has_default = default is not None and not has_placeholder(default)
        self.inputs.setdefault(identifier(name), {"default": default} if has_default else {})
        return f"$inputs.{identifier(name)}"
