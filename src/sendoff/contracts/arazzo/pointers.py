"""Places in a response: as Arazzo's runtime expressions, and as Sendoff's extracts and JSONPaths."""

import re

from sendoff.model.exact_json import Location
from sendoff.model.locations import path_to
from sendoff.openapi.pointers import keys_of_pointer, pointer_to

STATUS, BODY, HEADER = "$statusCode", "$response.body", "$response.header."

_OUTPUTS = "$outputs"
_STEP_OF_A_PATH = re.compile(r"""\.([\w-]+)|\[(\d+)\]|\[(["'])([^"'\\]*)\3\]""")


def keys_of_path(path: str) -> Location | None:
    """Of a JSONPath that names one place. None for one with a wildcard, a filter or the like."""
    rest = path.removeprefix("$") if path.startswith("$") or not path else f".{path}"
    steps = list(_STEP_OF_A_PATH.finditer(rest))
    if "".join(step[0] for step in steps) != rest:
        return None
    return tuple(int(step[2]) if step[2] else step[1] or step[4] for step in steps)


def keys_in_body(expression: str) -> Location | None:
    """What a called workflow returns is, to a flow, the body of that step's response."""
    for start in (BODY, _OUTPUTS):
        if expression.startswith(start):
            dotted, _, pointer = expression.removeprefix(start).partition("#")
            keys = keys_of_path(f"${dotted}")
            return None if keys is None else (*keys, *keys_of_pointer(pointer))
    return None


def as_returned(place: str) -> str | None:
    """The other way round: a place in the body of a flow step, as an output of the called workflow."""
    if not place.startswith(f"{BODY}#/"):
        return None
    name, _, inside = place.removeprefix(f"{BODY}#/").partition("/")
    return f"{_OUTPUTS}.{name}#/{inside}" if inside else f"{_OUTPUTS}.{name}"


def as_extract(expression: str) -> str | None:
    if expression == STATUS:
        return "status"
    if expression.startswith(HEADER):
        return f"header:{expression.removeprefix(HEADER)}"
    return None if (keys := keys_in_body(expression)) is None else path_to(keys)


def of_extract(source: str) -> str | None:
    if source == "status":
        return STATUS
    if source.startswith("header:"):
        return HEADER + source.removeprefix("header:").strip()
    if (keys := keys_of_path(source)) is None:
        return None
    return f"{BODY}#{pointer_to(keys)}" if keys else BODY
