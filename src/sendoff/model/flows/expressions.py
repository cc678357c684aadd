"""The JavaScript of an `if`, as far as it can be read without running it."""

import json
import re

from sendoff.model.templates import PLACEHOLDER, has_placeholder, name_in

_STRING = r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_STRING_OR_VARIABLE = re.compile(f"{_STRING}|{PLACEHOLDER.pattern}")
_BARE_NAME = re.compile(r"(?<![\w$.])[A-Za-z_$][\w$]*")


def as_javascript(expression: str) -> str:
    """Each `{{variable}}` becomes a look-up. Pasting in its value would let a response write the code."""

    def looked_up(match: re.Match[str]) -> str:
        if string := match["string"]:
            return f"pm.variables.replaceIn({string})" if has_placeholder(string) else string
        name = name_in(match[0])
        if "{{" in name or (name.startswith("$") and not name.startswith(("$item", "$index", "$row"))):
            return f"pm.variables.replaceIn({json.dumps(match[0])})"
        return f"$variable({json.dumps(name)})"

    return _STRING_OR_VARIABLE.sub(looked_up, expression.strip().removesuffix(";"))


def without_strings(expression: str) -> str:
    """With spaces in the place of its strings and its `{{variables}}`."""
    return _STRING_OR_VARIABLE.sub(lambda match: " " * len(match[0]), expression)


def bare_names_in(expression: str) -> set[str]:
    """The words that could be variables. Some are JavaScript's own."""
    return set(_BARE_NAME.findall(without_strings(expression)))
