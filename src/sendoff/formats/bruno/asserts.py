"""Bruno's `assert` rows and post-response variables: as checks and `extract`, or else as JavaScript."""

import json
import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from sendoff.formats.bruno import schema
from sendoff.model import exact_json
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER, has_placeholder

_CHAI = {
    "eq": "equal({})",
    "neq": "not.equal({})",
    "gt": "be.above({})",
    "gte": "be.at.least({})",
    "lt": "be.below({})",
    "lte": "be.at.most({})",
    "in": "be.oneOf([{}])",
    "notIn": "not.be.oneOf([{}])",
    "contains": "include({})",
    "notContains": "not.include({})",
    "length": "have.lengthOf({})",
    "matches": "match(new RegExp({}))",
    "notMatches": "not.match(new RegExp({}))",
    "startsWith": "startWith({})",
    "endsWith": "endWith({})",
    "between": "be.within({})",
    "isEmpty": "be.empty",
    "isNotEmpty": "not.be.empty",
    "isNull": "be.null",
    "isUndefined": "be.undefined",
    "isDefined": "not.be.undefined",
    "isTruthy": "be.true",
    "isFalsy": "be.false",
    "isJson": "be.json",
    "isNumber": 'be.a("number")',
    "isString": 'be.a("string")',
    "isBoolean": 'be.a("boolean")',
    "isArray": 'be.an("array")',
}

UNARY_CHECKS: dict[str, dict[str, Json]] = {
    "isDefined": {"type": "exists"},
    "isUndefined": {"type": "not-exists"},
    "isNull": {"type": "equals", "expected": None},
    "isTruthy": {"type": "equals", "expected": True},
    "isFalsy": {"type": "equals", "expected": False},
    **{
        f"is{kind}": {"type": "type", "expected": kind.lower()}
        for kind in ("Number", "String", "Boolean", "Array")
    },
}

_NUMERIC_CHECKS = {"gt": "greater-than", "lt": "less-than", "length": "length"}
_TYPED = (
    "const typed = (template) => {\n"
    "  const text = bru.interpolate(template);\n"
    "  try { return JSON.parse(text); } catch { return text; }\n"
    "};"
)
_KEY = r"""\[(?:"[\w -]+"|'[\w -]+')\]"""
_IN_BODY = re.compile(
    rf"res\.(?:body|getBody\(\))(?P<path>(?:\??\.(?!length\b)[A-Za-z_]\w*|(?:\?\.)?(?:\[\d+\]|{_KEY}))+)",
    re.ASCII,
)
_HEADER = re.compile(
    r"""res\.headers\.(?P<plain>[a-z]+)|res\.headers\[["'](?P<indexed>[a-z\d-]+)["']\]"""
    r"""|res\.getHeader\(["'](?P<asked>[\w-]+)["']\)"""
)
_STATUS = ("res.status", "res.getStatus()")
_JS_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_FREE_NAME = re.compile(r"""(?:"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?)|(?<![.\w$])(?P<name>[A-Za-z_]\w*)""")
_INTERPOLATION = re.compile(r"\$\{((?:(?!\$\{)[^}])*+)\}")
_LARGEST_EXACT = 2**53 - 1


class _Assert(NamedTuple):
    subject: str
    operator: str
    operand: str

    @classmethod
    def of(cls, row: schema.Row) -> "_Assert":
        """Without a known operator, the whole value is what to equal."""
        operator, _, operand = row.value.strip().partition(" ")
        return (
            cls(row.name, operator, operand.strip()) if operator in _CHAI else cls(row.name, "eq", row.value)
        )

    @property
    def operands(self) -> list[str]:
        if self.operator not in ("in", "notIn", "between"):
            return [self.operand]
        return [item.strip() for item in self.operand.removeprefix("[").removesuffix("]").split(",")]


def source_for(expression: str) -> str | None:
    """The `extract` source that gives the same value, if there is one."""
    if expression in _STATUS:
        return "status"
    if header := _HEADER.fullmatch(expression):
        name = header[header.lastgroup or 0]
        return None if name.lower() == "set-cookie" else f"header:{name}"
    path = _IN_BODY.fullmatch(expression)
    return path and "$" + path["path"].replace("?.[", "[").replace("?.", ".")


def check_for(row: schema.Row) -> Check | None:
    """The check that means the same, if there is one."""
    written = _Assert.of(row)
    if "${" in written.operand or "\\" in written.operand:  # Bruno reads it as a template literal
        return None
    options = _options(written)
    if options is None:
        return None
    return Check.model_validate(options | {"name": row.description, "enabled": row.enabled})


def tests_for(rows: Iterable[schema.Row], variables: Container[str]) -> str:
    lines = []
    for row in rows:
        written = _Assert.of(row)
        assertion = _CHAI[written.operator].format(_arguments(written, variables))
        name = _string(row.description or f"{row.name}: {row.value}")
        test = f"test({name}, () => expect({_expression(written.subject, variables)}).to.{assertion});"
        lines.append(_unless_off(row, test))
    return _with_helper(lines)


def assignments_for(rows: Iterable[schema.Row], variables: Container[str]) -> str:
    """Bruno goes on after an expression that fails, as one does on a path into a missing object."""
    lines = [
        _unless_off(
            row, f"try {{ bru.setVar({_string(row.name)}, {_expression(row.value, variables)}); }} catch {{}}"
        )
        for row in rows
    ]
    return _with_helper(lines)


def _options(written: _Assert) -> dict[str, Json] | None:
    operator, values = written.operator, list(map(_value, written.operands))
    expected, source = values[0], source_for(written.subject)
    is_number = exact_json.decimal_of(expected) is not None
    if written.operand == "undefined" and operator in ("eq", "neq"):
        operator = "isUndefined" if operator == "eq" else "isDefined"

    if source == "status":
        are_codes = all(type(value) is int and 100 <= value <= 999 for value in values)
        is_same = operator in ("eq", "in") and are_codes
        return {"type": "status", "expected": values if operator == "in" else expected} if is_same else None
    if source and source.startswith("header:"):
        return _header_options(source.removeprefix("header:"), operator, expected)
    if source and operator in UNARY_CHECKS:
        return {"type": "", "path": source} | UNARY_CHECKS[operator]
    if source and operator == "eq":
        return {"type": "equals", "path": source, "expected": expected}
    if (
        source
        and operator in _NUMERIC_CHECKS
        and is_number
        and (operator != "length" or str(expected).isdecimal())
    ):
        return {"type": _NUMERIC_CHECKS[operator], "path": source, "expected": expected}
    if source and operator == "contains" and isinstance(expected, str) and expected:
        return {"type": "contains", "path": source, "expected": expected}
    if written.subject == "res.responseTime" and operator in ("lt", "lte") and str(expected).isdecimal():
        return {"type": "latency", "max": int(expected)}
    return None


def _header_options(name: str, operator: str, expected: Json) -> dict[str, Json] | None:
    if operator == "isDefined":
        return {"type": "header", "path": name}
    key = {"eq": "expected", "contains": "contains"}.get(operator)
    return (
        {"type": "header", "path": name, key: expected}
        if key and isinstance(expected, str) and expected
        else None
    )


def _value(operand: str) -> Json:
    """As Bruno reads it: a number or a keyword if it can be, and otherwise text, with or without quotes."""
    if operand in ("true", "false", "null"):
        return json.loads(operand)
    if _JS_NUMBER.fullmatch(operand) and abs(number := float(operand)) <= _LARGEST_EXACT:
        return int(number) if number.is_integer() else exact_json.number(repr(number))
    is_quoted = len(operand) > 1 and operand[0] == operand[-1] and operand[0] in "\"'"
    return operand[1:-1] if is_quoted else operand


def _arguments(written: _Assert, variables: Container[str]) -> str:
    if written.operator in ("matches", "notMatches"):
        pattern = written.operand
        return _filled_in(pattern[1:-1] if pattern.startswith("/") and pattern.endswith("/") else pattern)
    return ", ".join(_argument(operand, variables) for operand in written.operands)


def _argument(operand: str, variables: Container[str]) -> str:
    value = _value(operand)
    if operand == "undefined" or not isinstance(value, str):
        return operand if operand == "undefined" else exact_json.dumps(value)
    if "${" in value or "\\" in value:
        filled = _INTERPOLATION.sub(lambda it: f"${{{_expression(it[1], variables)}}}", value)
        return f"bru.interpolate(`{filled}`)" if has_placeholder(value) else f"`{filled}`"
    return f"typed({_string(value)})" if PLACEHOLDER.fullmatch(operand) else _filled_in(value)


def _filled_in(text: str) -> str:
    return f"bru.interpolate({_string(text)})" if has_placeholder(text) else _string(text)


def _expression(code: str, variables: Container[str]) -> str:
    """In these expressions, Bruno offers every variable under its own name."""

    def spelt_out(match: re.Match[str]) -> str:
        name = match["name"]
        is_variable = name and name in variables and name not in ("bru", "req", "res")
        return f'typed("{{{{{name}}}}}")' if is_variable else match[0]

    return _FREE_NAME.sub(spelt_out, code) or "undefined"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _unless_off(row: schema.Row, code: str) -> str:
    return code if row.enabled else "\n".join(f"// {line}" for line in code.splitlines())


def _with_helper(lines: list[str]) -> str:
    return "\n".join([_TYPED, *lines] if any("typed(" in line for line in lines) else lines)
