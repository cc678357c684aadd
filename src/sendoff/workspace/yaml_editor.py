"""Save by replacing only the text of what changed, so that every other byte of a file stays as it was."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import yaml

from sendoff.model.entries import as_rows
from sendoff.model.exact_json import Json, identical
from sendoff.workspace.yaml_aliases import without_stale_aliases
from sendoff.workspace.yaml_keys import with_keys_renamed
from sendoff.workspace.yaml_layout import LINE_BREAK, Member, Span, comments_in, layout_of, line_end
from sendoff.workspace.yaml_nesting import with_keys_nested
from sendoff.workspace.yaml_pairing import sources_of
from sendoff.workspace.yaml_writer import JsonWriter, Writer

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_UNKNOWN = "\0unknown"
"""What a key stands for when the old data leaves it out, as it does a default that the file spells out."""


def renditions(
    original: str, old: dict[str, Json], new: dict[str, Json], *, as_json: bool = False
) -> Iterator[str]:
    """Texts for `new`, from the one closest to `original` down to the plainest.

    `old` is the data that `original` stands for. The caller takes the first text that reads back
    as `new`, so an odd corner of YAML can cost some formatting but never a value.
    """
    writers = (JsonWriter(),) if as_json else (Writer(), Writer(literal_blocks=False))
    line_break = LINE_BREAK.search(original)
    newline = line_break[0] if line_break else "\n"

    root = None
    with suppress(yaml.YAMLError):  # JSON has escapes that the YAML parser refuses
        root = layout_of(original)
    if root and (
        reshaped := with_keys_nested(original, root, old, new, newline)
        or with_keys_renamed(original, root, old, new, writers[0])
    ):
        with suppress(yaml.YAMLError):
            if layout := layout_of(reshaped.text):
                yield _Editor(reshaped.text, newline, writers[0], False).document(layout, reshaped.data, new)
    if root:
        for writer in writers:
            yield (edited := _Editor(original, newline, writer, False).document(root, old, new))
            plain = without_stale_aliases(original, root, edited, writer)
            if plain and (layout := layout_of(plain)):
                yield _Editor(plain, newline, writer, False).document(layout, old, new)
        for writer in writers:
            yield _Editor(original, newline, writer, True).document(root, old, new)

    leaves = root.leaves() if root else iter(())
    comments = [] if as_json else comments_in(original, 0, len(original), leaves)
    for writer in writers:
        yield ("".join(f"{comment}\n" for comment in comments) + writer.document(new)).replace("\n", newline)


class _Slot(NamedTuple):
    """A place in the new mapping or list, and the member of the file, if any, that goes there."""

    member: Member | None
    key: str | None
    old: Json
    new: Json


@dataclass(frozen=True)
class _Editor:
    text: str
    newline: str
    writer: Writer
    is_coarse: bool
    """Write a top-level key anew if it changed or has an alias, whose anchor may have changed."""

    def document(self, root: Span, old: dict[str, Json], new: dict[str, Json]) -> str:
        slots = _mapping_slots(root, old, new)
        if not root.members:
            edited = self._fresh(self.writer.inline(new))
        else:
            edited = self._block(root, slots) if root.is_block else self._flow(root, slots)
        end = line_end(self.text, root.end) if root.is_block else root.end
        return self.text[: root.start] + edited + self.text[end:]

    def _block(self, span: Span, slots: list[_Slot]) -> str:
        """Through to the end of its last line. The comments above a member move with it, or outlive it."""
        margin = self._margin(span.members[0].start)
        gaps = {span.members[0].start: self.newline + margin}
        for before, member in zip(span.members, span.members[1:], strict=False):
            gaps[member.start] = self.text[line_end(self.text, before.value.end) : member.start]

        kept = {slot.member.start for slot in slots if slot.member}
        removed = deque(start for start in gaps if start not in kept)
        is_spaced = span.kind == "list" and _BLANK_LINE.search(gaps[span.members[-1].start])
        opening = f"\n\n{margin}" if is_spaced else f"\n{margin}"
        pieces = []
        for slot in slots:
            if slot.member is None:
                pieces.append(self._fresh(opening + self.writer.member(slot.key, slot.new, margin)))
                continue
            while removed and removed[0] < slot.member.start:
                pieces.append(gaps[removed.popleft()].rstrip())
            pieces.append(gaps[slot.member.start] + self._block_member(slot.member, slot, margin))
        pieces += (gaps[start].rstrip() for start in removed)
        return self.text[span.start : span.members[0].start] + "".join(pieces).lstrip(" \r\n")

    def _block_member(self, member: Member, slot: _Slot, margin: str) -> str:
        value, end = member.value, line_end(self.text, member.value.end)
        if self._is_unchanged(member, slot):
            return self.text[member.start : end]

        before, after = self.text[member.start : value.start], self.text[value.end : end]
        if inner := self._slots_inside(value, slot):
            return before + (
                self._block(value, inner) if value.is_block else self._flow(value, inner) + after
            )
        if self._fits_in_place(value, slot):
            return before + self._inline(value, slot.new, margin, in_flow=False) + after

        comments = comments_in(self.text, member.start, end, member.leaves())
        return self._fresh(f"\n{margin}".join((*comments, self.writer.member(slot.key, slot.new, margin))))

    def _flow(self, span: Span, slots: list[_Slot]) -> str:
        first, last = span.members[0], span.members[-1]
        opening = self.text[span.start : first.start]
        margin = self._margin(first.start) if LINE_BREAK.search(opening) else ""
        separator = f",{self.newline}{margin}" if LINE_BREAK.search(opening) else ", "
        gaps = {
            member.start: self.text[before.value.end : member.start]
            for before, member in zip(span.members, span.members[1:], strict=False)
        }

        pieces: list[str] = []
        for slot in slots:
            if slot.member is None:
                pieces += separator, self._fresh(self.writer.flow_member(slot.key, slot.new, margin))
            else:
                pieces += gaps.get(slot.member.start, separator), self._flow_member(slot.member, slot, margin)
        return opening + "".join(pieces[1:]) + self.text[last.value.end : span.end]

    def _flow_member(self, member: Member, slot: _Slot, margin: str) -> str:
        value = member.value
        if self._is_unchanged(member, slot):
            return self.text[member.start : value.end]
        if value.start == value.end:
            return self._fresh(self.writer.flow_member(slot.key, slot.new, margin))

        inner = self._slots_inside(value, slot)
        edited = self._flow(value, inner) if inner else self._inline(value, slot.new, margin, in_flow=True)
        return self.text[member.start : value.start] + edited

    def _is_unchanged(self, member: Member, slot: _Slot) -> bool:
        if self.is_coarse and slot.new is not _UNKNOWN:
            has_alias = any(leaf.kind == "alias" for leaf in member.leaves())
            return not has_alias and identical(slot.old, slot.new)
        return identical(slot.old, slot.new)

    def _slots_inside(self, span: Span, slot: _Slot) -> list[_Slot]:
        """How to edit a mapping or a list member by member. Nothing, if it has to be replaced."""
        old, new = slot.old, slot.new
        if self.is_coarse or not span.members or not new:
            return []
        if span.kind == "mapping":
            return _mapping_slots(span, old, new) if isinstance(old, dict) and isinstance(new, dict) else []

        if isinstance(old, str) or _is_among(new, old):  # one name alone stands for a list of it
            old, new = ([it] if isinstance(it, str) else it for it in (old, new))
        if isinstance(new, dict) or isinstance(old, dict):
            old, new = as_rows(old), as_rows(new)  # entries that are written as a list stay one
        if isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) == len(span.members):
            return _list_slots(span, list(old), list(new))
        return []

    def _fits_in_place(self, span: Span, slot: _Slot) -> bool:
        if span.is_block or span.start == span.end:
            return False
        in_brackets = _is_among(slot.old, slot.new) or (bool(span.members) and not isinstance(slot.new, str))
        has_comments = comments_in(self.text, span.start, span.end, span.leaves())
        return not has_comments and (in_brackets or not self.writer.takes_lines(slot.new))

    def _inline(self, span: Span, value: Json, margin: str, *, in_flow: bool) -> str:
        quote = span.style if span.kind == "scalar" else ""
        return self._fresh(self.writer.inline(value, margin, in_flow=in_flow, quote=quote))

    def _fresh(self, text: str) -> str:
        return text.replace("\n", self.newline)

    def _margin(self, position: int) -> str:
        """White space as wide as what comes before `position` on its line."""
        line_start = max(self.text.rfind(character, 0, position) for character in "\r\n") + 1
        return re.sub(r"\S", " ", self.text[line_start:position])


def _is_among(one: Json, several: Json) -> bool:
    return isinstance(one, str) and isinstance(several, list | tuple) and one in several


def _mapping_slots(span: Span, old: dict[str, Json], new: dict[str, Json]) -> list[_Slot]:
    members = {member.key or "": member for member in span.members}
    keys = [key for key in members if key in new or key not in old]

    # A file keeps an order of its own, unless the order is what was edited.
    if [key for key in old if key in new] != [key for key in new if key in old]:
        wanted = (key for key in new if key in members)
        keys = [next(wanted) if key in new else key for key in keys]

    previous = None
    for key, value in new.items():
        is_implied = key in old and identical(old[key], value)  # by a merge key, or by being left out
        if key not in members and is_implied:
            continue
        if key not in members:
            keys.insert(0 if previous is None else keys.index(previous) + 1, key)
        previous = key
    return [_Slot(members.get(key), key, old.get(key, _UNKNOWN), new.get(key, _UNKNOWN)) for key in keys]


def _list_slots(span: Span, old: list[Json], new: list[Json]) -> list[_Slot]:
    sources = sources_of(old, new)
    return [
        _Slot(span.members[sources[index]], None, old[sources[index]], item)
        if index in sources
        else _Slot(None, None, _UNKNOWN, item)
        for index, item in enumerate(new)
    ]
