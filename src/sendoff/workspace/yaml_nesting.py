"""Move a document's own keys into the first item of a new list, as when a one-step file gets another."""

import re

from sendoff.model.exact_json import Json
from sendoff.workspace.yaml_keys import Reshaped
from sendoff.workspace.yaml_layout import Span, line_end

_STARTS_OF_LINES = re.compile(r"(?<=[\r\n])(?=[^\r\n])")


def with_keys_nested(
    text: str, root: Span, old: dict[str, Json], new: dict[str, Json], newline: str
) -> Reshaped | None:
    """`text` and `old`, changed in nothing but the depth of the keys that moved. None if none did."""
    gone = {key: value for key, value in old.items() if key not in new}
    holder = next((key for key in new if key not in old and _starts_with(new[key], gone)), None)
    if holder is None or not root.is_block:
        return None

    item = new[holder][0]
    ends = [line_end(text, member.value.end) for member in root.members]
    staying, moving, place = list[str](), list[str](), 0
    for member, start, end in zip(root.members, (root.start, *ends), ends, strict=False):
        if member.key in new and not (member.key in item and member.key in old):
            staying.append(text[start:end])
        elif moving:
            moving.append(text[start:end])
        else:
            staying.append(text[start : member.start])
            moving.append(text[member.start : end])
            place = len(staying)

    staying.insert(place, f"{holder}:{newline}  - " + _STARTS_OF_LINES.sub("    ", "".join(moving)))
    moved = {key: value for key, value in old.items() if key in gone or key in item}
    data = {key: value for key, value in old.items() if key not in moved} | {holder: [moved]}
    in_order = {key: data[key] for key in (*new, *data) if key in data}
    return Reshaped(text[: root.start] + "".join(staying) + text[ends[-1] :], in_order)


def _starts_with(value: Json, keys: dict[str, Json]) -> bool:
    first = value[0] if isinstance(value, list | tuple) and value else None
    return isinstance(first, dict) and any(first.get(key) == it for key, it in keys.items())
