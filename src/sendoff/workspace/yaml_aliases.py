"""Write out the aliases whose anchor an edit changes or removes, so that they keep their values."""

from collections.abc import Iterator
from contextlib import suppress

from sendoff.model.base import as_data
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.workspace.yaml_layout import Span
from sendoff.workspace.yaml_reader import read_yaml
from sendoff.workspace.yaml_writer import Writer


def without_stale_aliases(original: str, root: Span, edited: str, writer: Writer) -> str | None:
    """`original`, with the same data. None if `edited` has all of its anchors as they were."""
    if not any(leaf.kind == "alias" for leaf in root.leaves()):
        return None
    stale: dict[str, Json] = {}
    with suppress(SendoffError):
        anchored = _anchored(root, as_data(read_yaml(original, "", Limits())))
        stale = {it.anchor: value for it, value in anchored if original[it.start : it.end] not in edited}

    pieces, position = list[str](), 0
    for leaf in root.leaves():
        if leaf.kind == "alias" and leaf.anchor in stale:
            pieces += original[position : leaf.start], writer.inline(stale[leaf.anchor], in_flow=True)
            position = leaf.end
    return "".join((*pieces, original[position:])) if pieces else None


def _anchored(span: Span, value: Json) -> Iterator[tuple[Span, Json]]:
    if span.anchor and span.kind != "alias":
        yield span, value
    for index, member in enumerate(span.members):
        if member.key is None:
            yield from _anchored(member.value, value[index])
        elif member.key in value:  # which a merge key is not
            yield from _anchored(member.value, value[member.key])
