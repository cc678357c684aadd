"""The `{{variable}}` syntax."""

import re
from collections.abc import Callable, Iterable, Iterator

OPEN_BRACES = "{{$openBraces}}"
VAULT_PREFIX = "vault:"

_NAME_CHARACTER = r'[^{}"\r\n]'


def _placeholder_pattern(depth: int) -> str:
    inner = f"|{_placeholder_pattern(depth - 1)}" if depth else ""
    return rf"\{{\{{(?:{_NAME_CHARACTER}{inner})++\}}\}}"


PLACEHOLDER = re.compile(_placeholder_pattern(depth=3))
"""One variable. Its name may itself be built from variables, as in `{{url_{{region}}}}`."""

_UP_TO_THE_PATH = re.compile(rf"(?:{PLACEHOLDER.pattern}|://|[^/?#])*")


def name_in(placeholder: str) -> str:
    return placeholder[2:-2].strip()


def placeholder_for(name: str) -> str:
    return "{{" + name + "}}"


def as_placeholder(typed: str) -> str:
    """People write a variable with its braces or without."""
    return typed if has_placeholder(typed) else placeholder_for(typed)


def names_in(text: str) -> Iterator[str]:
    """The variables that `text` reads directly."""
    for placeholder in PLACEHOLDER.findall(text):
        name = name_in(placeholder)
        if "{{" in name:
            yield from names_in(name)
        else:
            yield name


def has_placeholder(text: str) -> bool:
    return "{{" in text and PLACEHOLDER.search(text) is not None


def literal(text: str) -> str:
    """A template that gives this very text, for braces that were never meant as a variable."""
    return text.replace("{{", OPEN_BRACES) if has_placeholder(text) else text


def spelt_by(template: str) -> str:
    """The text that `literal` made it from."""
    return template.replace(OPEN_BRACES, "{{")


def is_variable_name(name: str) -> bool:
    """Whether a person may define it. Names that start with `$` are Sendoff's own."""
    return bool(re.fullmatch(rf"(?!\$){_NAME_CHARACTER}+", name)) and name == name.strip()


def origin_as_written(url: str) -> str:
    """The start of an address, which decides where it leads, with its variables still in it."""
    match = _UP_TO_THE_PATH.match(url)
    return match[0] if match else ""


def with_nested(names: Iterable[str], template_of: Callable[[str], str | None]) -> set[str]:
    """`names`, and every variable that their values read in turn."""
    found = set(names)
    pending = list(found)
    while pending:
        nested = set(names_in(template_of(pending.pop()) or "")) - found
        found |= nested
        pending += nested
    return found
