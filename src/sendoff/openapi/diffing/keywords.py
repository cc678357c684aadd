"""How two shapes differ in what they say of a value itself, and not of the values inside it."""

from collections.abc import Iterator

from sendoff.openapi.diffing.rules import Difference, of_deprecation
from sendoff.openapi.diffing.shapes import LENIENT, LOWER_BOUNDS, UPPER_BOUNDS, Shape, shown_types

_WRITTEN_AS_TEXT = frozenset({"integer", "number", "boolean"})
_WIDER_FORMATS = {
    ("int32", "int64"), ("float", "double"), ("int32", "double"), ("uri", "uri-reference"), ("uri", "iri"),
    ("email", "idn-email"), ("hostname", "idn-hostname"),
}  # fmt: skip
_ONLY_HINTS = ("password",)


def of_type(old: Shape, new: Shape, *, is_text: bool) -> Difference | None:
    """Where every value `is_text`, as in a URL, a string can hold any scalar."""
    if old.types == new.types:
        return None

    def covers(wide: frozenset[str] | None, narrow: frozenset[str] | None) -> bool:
        if wide is None or narrow is None:
            return wide is None or (is_text and "string" in wide)
        return narrow <= (wide | _WRITTEN_AS_TEXT if is_text and "string" in wide else wide)

    if covers(new.types, old.types):
        rule = "type-widened"
    elif covers(old.types, new.types):
        rule = "type-narrowed"
    else:
        rule = "type-changed"
    return _from_to(rule, "type", type_text(old), type_text(new))


def type_text(shape: Shape) -> str:
    return "any" if shape.types is None else " or ".join(shown_types(shape.types)) or "null"


def of_null(old: Shape, new: Shape) -> Iterator[Difference]:
    is_typed = all(it.types is not None or it.choices for it in (old, new))
    if is_typed and new.is_nullable and not old.is_nullable:
        yield Difference("became-nullable", "may now be null")
    if is_typed and old.is_nullable and not new.is_nullable:
        yield Difference("became-not-nullable", "may no longer be null")


def of_keywords(old: Shape, new: Shape) -> Iterator[Difference]:
    for compare in (_format, _values, _patterns, _bounds, _multiples, _default, _switches, _parts):
        yield from compare(old, new)


def _from_to(rule: str, what: str, old: object, new: object) -> Difference:
    if not old:
        message = f"now has the {what} {new}"
    elif not new:
        message = f"no longer has the {what} {old}"
    else:
        message = f"changed its {what} from {old} to {new}"
    return Difference(rule, message, f"{what} {old or ''} {new or ''}")


def _format(old: Shape, new: Shape) -> Iterator[Difference]:
    before, after = ("" if it.format in _ONLY_HINTS else it.format for it in (old, new))
    if (before, after) in _WIDER_FORMATS:
        rule = "format-widened"
    elif (after, before) in _WIDER_FORMATS:
        rule = "format-narrowed"
    elif before == after or old.types != new.types:  # another type has other formats
        return
    elif before and after:
        rule = "format-changed"
    else:
        rule = "format-widened" if before else "format-narrowed"
    yield _from_to(rule, "format", before, after)


def _values(old: Shape, new: Shape) -> Iterator[Difference]:
    if old.values is not None and new.values is not None:
        for value in (it for it in old.values if it not in new.values):
            yield Difference("enum-value-removed", f"may no longer be {value}", value)
        for value in (it for it in new.values if it not in old.values):
            yield Difference("enum-value-added", f"may now be {value}", value)
    elif new.values is not None:
        yield Difference(
            "enum-added", f"may now only be {', '.join(new.values)}", ",".join(sorted(new.values))
        )
    elif old.values is not None:
        yield Difference("enum-removed", "is no longer limited to a list of values")

    if new.known_values:
        for value in sorted(old.known_values - new.known_values):
            yield Difference("enum-value-removed", f"may no longer be {value}", value)


def _patterns(old: Shape, new: Shape) -> Iterator[Difference]:
    gone, come = (
        " and ".join(sorted(it)) for it in (old.patterns - new.patterns, new.patterns - old.patterns)
    )
    if gone or come:
        rule = "pattern-changed" if gone and come else "pattern-added" if come else "pattern-removed"
        yield _from_to(rule, "pattern", gone, come)


def _bounds(old: Shape, new: Shape) -> Iterator[Difference]:
    for keyword in (*LOWER_BOUNDS, *UPPER_BOUNDS) if old.bounds != new.bounds else ():
        before, after = old.bounds.get(keyword), new.bounds.get(keyword)
        if before != after:
            is_tighter = after and (not before or after.strictness(keyword) > before.strictness(keyword))
            yield _from_to("bound-tightened" if is_tighter else "bound-loosened", keyword, before, after)


def _multiples(old: Shape, new: Shape) -> Iterator[Difference]:
    before, after = old.multiple_of, new.multiple_of
    if before == after:
        return
    rule = "bound-tightened" if after else "bound-loosened"
    if before and after and LENIENT.remainder(after, before) != 0:
        rule = "bound-loosened" if LENIENT.remainder(before, after) == 0 else "bound-changed"
    yield _from_to(rule, "multipleOf", before, after)


def _default(old: Shape, new: Shape) -> Iterator[Difference]:
    if old.default != new.default:
        yield _from_to(
            "default-changed" if old.default else "default-added", "default", old.default, new.default
        )


def _switches(old: Shape, new: Shape) -> Iterator[Difference]:
    yield from of_deprecation("deprecated" in old.flags, "deprecated" in new.flags)
    if "uniqueItems" in new.flags - old.flags:
        yield Difference("bound-tightened", "may no longer repeat an item", "uniqueItems")
    if "uniqueItems" in old.flags - new.flags:
        yield Difference("bound-loosened", "may now repeat an item", "uniqueItems")
    if new.is_closed and not old.is_closed:
        yield Difference("closed", "may no longer have other properties")
    if old.is_closed and not new.is_closed:
        yield Difference("opened", "may now have other properties")


def _parts(old: Shape, new: Shape) -> Iterator[Difference]:
    """What the parts say is compared as one. But a generated client also has a type for each."""
    if not (old.part_names and new.part_names) or len(old.part_names) == len(new.part_names):
        return
    fewer, more = sorted((old.part_names, new.part_names), key=len)
    names = ", ".join(sorted(set(more) - {*fewer, ""}))
    rule, verb = ("part-added", "gained") if more is new.part_names else ("part-removed", "lost")
    yield Difference(rule, f"{verb} a part of its allOf{f': {names}' if names else ''}", names)


def of_discriminator(old: Shape, new: Shape) -> Iterator[Difference]:
    if old.discriminator and old.discriminator != new.discriminator:
        yield _from_to("discriminator-changed", "discriminator", old.discriminator, new.discriminator)
    for value, reference in old.subtypes.items() if old.choices else ():
        if reference in new.subtypes.values() and new.subtypes.get(value) != reference:
            message = f'no longer tells {reference.rpartition("/")[2]} by "{value}"'
            yield Difference("discriminator-changed", message, value)
