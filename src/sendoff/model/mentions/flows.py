"""The variables that a flow names without braces: in a condition, a check's path or a script's result."""

import re
from collections.abc import Iterator

from sendoff.model.flows.expressions import without_strings
from sendoff.model.mentions.mention import Form, Mention
from sendoff.model.mentions.templates import mentions_in_template

_NAME = r"[A-Za-z_$][\w$]*"
_IDENTIFIER = re.compile(rf"(?<![\w$])(?:(?P<owner>vars\??\.)|(?<!\.))(?P<name>{_NAME})(?![\w$])")
_INDEXED = re.compile(r"""(?<![\w$.])vars\[\s*(["'])(?P<name>[^"'\\]+)\1""")
_PARAMETERS = re.compile(rf"({_NAME}|\([^()]*\))\s*=>|[{{,]\s*({_NAME})\s*:")
_POINTER = re.compile(r"""\s*(?:\$\.(?P<property>[\w-]+)|\$\[["'](?P<string>[^"'\\]+)["']\])""")
_RETURNED_OBJECT = re.compile(r"\breturn\s*\(?\s*(?=\{)")
_MEMBER = re.compile(r"""[{,]\s*["']?([\w$-]+)["']?\s*(?=[:,}])""")

_OF_THE_RESPONSE = ("status", "body", "headers")
"""A variable of such a name would win over the response."""

_JAVASCRIPT = {
    *("true", "false", "null", "undefined", "NaN", "Infinity", "typeof", "instanceof", "in", "new", "void"),
    *("Math", "JSON", "Date", "Number", "String", "Boolean", "Array", "Object", "RegExp"),
    *("parseInt", "parseFloat", "isNaN", "isFinite", "vars", "response", "pm"),
}


def mentions_in_condition(text: str) -> Iterator[Mention]:
    yield from mentions_in_template(text)
    yield from (
        Mention(match["name"], "tests", match.span("name"), "string") for match in _INDEXED.finditer(text)
    )

    code = without_strings(text)
    local = {name for found in _PARAMETERS.findall(code) for name in re.findall(_NAME, " ".join(found))}
    for match in _IDENTIFIER.finditer(code):
        name, span = match["name"], match.span("name")
        if match["owner"]:
            yield Mention(name, "tests", span, "property")
        elif name not in _JAVASCRIPT and not name.startswith("$"):
            is_doubtful = name in _OF_THE_RESPONSE or name in local
            yield Mention(name, "reads", span, "uncertain" if is_doubtful else "identifier")


def mentions_in_pointer(path: str) -> Iterator[Mention]:
    """Of a JSONPath into all the variables."""
    yield from mentions_in_template(path)
    if match := _POINTER.match(path):
        form: Form = "property" if match["property"] else "string"
        yield Mention(match[form], "reads", match.span(form), form)


def mentions_in_returned(script: str) -> Iterator[Mention]:
    """Uncertain, since the members of an inner object look the same."""
    if returned := _RETURNED_OBJECT.search(script):
        for match in _MEMBER.finditer(script, returned.end()):
            yield Mention(match[1], "sets", match.span(1), "uncertain")
