"""Tell a key that was renamed from one that was removed, so that its place and its comments stay."""

from typing import NamedTuple

from sendoff.model.exact_json import Json, dumps
from sendoff.workspace.yaml_layout import Span
from sendoff.workspace.yaml_writer import Writer

_Label = tuple[Span, str, bool]
"""Where a key is, its new name, and whether it is inside brackets."""


class Reshaped(NamedTuple):
    text: str
    data: dict[str, Json]


def with_keys_renamed(
    text: str, root: Span, old: dict[str, Json], new: dict[str, Json], writer: Writer
) -> Reshaped | None:
    """`text` and `old`, changed in nothing but the keys that `new` has another name for. None if none."""
    labels: list[_Label] = []
    spans = {member.key: member.value for member in root.members}
    data = {key: _follow(spans.get(key), value, new.get(key), labels) for key, value in old.items()}
    for span, name, in_flow in sorted(labels, key=lambda label: -label[0].start):
        text = text[: span.start] + writer.inline(name, in_flow=in_flow, quote=span.style) + text[span.end :]
    return Reshaped(text, data) if labels else None


def _follow(span: Span | None, old: Json, new: Json, labels: list[_Label]) -> Json:
    if span is None or not isinstance(old, dict | list | tuple) or old == new:
        return old
    if isinstance(old, dict):
        is_alike = span.kind == "mapping" and isinstance(new, dict)
        return _follow_mapping(span, old, new, labels) if is_alike else old
    if span.kind == "list" and isinstance(new, list | tuple) and len(span.members) == len(old) == len(new):
        items = zip(span.members, old, new, strict=True)
        return [_follow(member.value, before, after, labels) for member, before, after in items]
    return old


def _follow_mapping(span: Span, old: dict[str, Json], new: dict[str, Json], labels: list[_Label]) -> Json:
    members = {member.key: member for member in span.members}
    successors = dict(zip(old, new, strict=True)) if len(old) == len(new) else {}

    followed = {}
    for key, value in old.items():
        member, name = members.get(key), successors.get(key, key)
        is_renamed = key not in new and name not in old and _is_same_but_for(key, name, value, new[name])
        if member and member.label and is_renamed:
            labels.append((member.label, name, not span.is_block))
        else:
            name = key
        followed[name] = _follow(member.value if member else None, value, new.get(name), labels)
    return followed


def _is_same_but_for(key: str, name: str, old: Json, new: Json) -> bool:
    """A value may have the old name in it too, as in `id: "{{id}}"`."""
    before = dumps(old)
    return dumps(new) in (before, before.replace(key, name))
