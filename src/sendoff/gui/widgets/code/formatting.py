"""Lay code out over lines. Only white space changes, so numbers and `{{variables}}` stay as typed."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.model.templates import PLACEHOLDER

INDENT = "  "

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_STRING_OR_VARIABLE = re.compile(rf"{_STRING}|(?P<variable>[\w.+-]*+(?:{PLACEHOLDER.pattern}[\w.+-]*+)+)|\w+")
_STAND_IN = '"\0"'  # valid JSON cannot hold it
_XML_TOKEN = re.compile(
    r"(?P<aside><!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)"
    r"|(?P<text><!\[CDATA\[.*?\]\]>|[^<]+)"
    r"|</(?P<closes>[^\s>]+)\s*>"
    r"""|<(?P<opens>[^\s/>]+)(?:"[^"]*"|'[^']*'|[^"'>])*+>"""
    r"|(?P<stray><)",
    re.DOTALL,
)
_GRAPHQL_TOKEN = re.compile(
    rf'"""(?:\\"""|.)*?"""|{_STRING}|#[^\n]*|(?:[\w$@.+-]|{PLACEHOLDER.pattern})+|\S', re.DOTALL
)


class Fault(NamedTuple):
    position: int
    message: str


class MalformedError(Exception):
    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(position, message)


def json_fault(text: str) -> Fault | None:
    """What makes `text` invalid, taking each variable outside a string for a whole value."""
    if not text.strip():
        return None
    try:
        exact_json.loads(_without_variables(text, lambda variable: '"' + "x" * (len(variable) - 2) + '"'))
    except json.JSONDecodeError as error:
        return Fault(error.pos, f"Invalid JSON on line {error.lineno}: {error.msg.removesuffix(' at')}")
    except ValueError as error:
        return Fault(0, f"Invalid JSON: {error}")
    return None


def _without_variables(text: str, stand_in: Callable[[str], str]) -> str:
    if "{{" not in text:
        return text
    return _STRING_OR_VARIABLE.sub(lambda match: stand_in(match[0]) if match["variable"] else match[0], text)


def format_json(text: str) -> str:
    if fault := json_fault(text):
        raise MalformedError(*fault)
    variables = (match[0] for match in _STRING_OR_VARIABLE.finditer(text) if match["variable"])
    indented = exact_json.indent(_without_variables(text, lambda _: _STAND_IN))
    return re.sub(_STAND_IN, lambda _: next(variables), indented)


@dataclass
class _Element:
    name: str
    opening: re.Match[str]
    lines: list[str] = field(default_factory=list)
    has_text: bool = False

    def closed_by(self, closing: re.Match[str], indentation: str) -> list[str]:
        """White space beside text is content, so such an element stays as it is."""
        if self.has_text or not self.lines or "xml:space" in self.opening[0]:
            return [indentation + closing.string[self.opening.start() : closing.end()]]
        return [indentation + self.opening[0], *self.lines, indentation + closing[0]]


def format_xml(text: str) -> str:
    top_lines: list[str] = []
    around: list[_Element] = []
    for token in _XML_TOKEN.finditer(text):
        lines = [INDENT * len(around) + token[0].strip()] if token[0].strip() else []
        if token["stray"] or (token["closes"] and (not around or around[-1].name != token["closes"])):
            raise MalformedError(token.start(), f"Invalid XML: {token[0][:40]} is out of place")
        if token["opens"] and not token[0].endswith("/>"):
            around.append(_Element(token["opens"], token))
            continue

        if token["closes"]:
            lines = around.pop().closed_by(token, INDENT * len(around))
        elif token["text"] and lines and around:
            around[-1].has_text = True
        (around[-1].lines if around else top_lines).extend(lines)

    if around:
        raise MalformedError(around[-1].opening.start(), f"Invalid XML: <{around[-1].name}> is never closed")
    return "\n".join(top_lines)


def format_graphql(text: str) -> str:
    """A line for each field. Arguments stay on their field's line."""
    return "".join(_graphql_pieces(text)).strip()


def _graphql_pieces(text: str) -> Iterator[str]:
    depth = parentheses = 0
    previous = before_previous = ""
    for match in _GRAPHQL_TOKEN.finditer(text):
        token = match[0]
        if token == "," and not parentheses:
            continue  # to GraphQL it is white space
        depth -= token == "}" and not parentheses
        if depth < 0 or (token == ")" and not parentheses) or token == '"':
            raise MalformedError(match.start(), f"Invalid GraphQL: {token} is out of place")

        is_named_type = previous == "...on" or (before_previous, previous) == ("...", "on")
        goes_on = token in ("{", "(", ":") or token[0] == "@" or previous in (":", "...") or is_named_type
        if previous.startswith("#") or (not parentheses and (token == "}" or (depth and not goes_on))):
            yield "\n" + INDENT * depth
        elif previous == "}" and not depth and not parentheses:
            yield "\n\n"
        elif token not in "():,!]" and previous not in "([":
            yield " "
        yield token

        depth += token == "{" and not parentheses
        parentheses += (token == "(") - (token == ")")
        before_previous, previous = previous, token
    if depth or parentheses:
        raise MalformedError(len(text), "Invalid GraphQL: a bracket is never closed")


FORMATTERS: dict[str, Callable[[str], str]] = {
    "json": format_json,
    "xml": format_xml,
    "graphql": format_graphql,
}
