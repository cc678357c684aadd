"""A three-way merge of documents, key by key."""

from sendoff.model.exact_json import Json, identical

_ABSENT = "\0absent"


def merge(
    base: dict[str, Json], mine: dict[str, Json], theirs: dict[str, Json]
) -> tuple[dict[str, Json], list[str]]:
    """Both sides' changes to `base`, and the keys that they changed in different ways."""
    merged: dict[str, Json] = {}
    conflicts: list[str] = []
    for key in mine | theirs:
        before, ours, other = (side.get(key, _ABSENT) for side in (base, mine, theirs))
        if identical(ours, before):
            value = other
        elif identical(other, before) or identical(other, ours):
            value = ours
        elif _are_alike(ours, other):
            value, inner = merge(before if isinstance(before, dict) else {}, ours, other)
            conflicts += [f"{key}.{name}" for name in inner]
        else:
            value = ours
            conflicts.append(key)

        if value is not _ABSENT:
            merged[key] = value
    return merged, conflicts


def _are_alike(ours: Json, other: Json) -> bool:
    """Two kinds of auth or body have different keys, and a blend of them would be neither."""
    return isinstance(ours, dict) and isinstance(other, dict) and ours.get("type") == other.get("type")
