"""Putting versions of items into words, with no more of them than the reader may see."""

from posixpath import splitext
from typing import Protocol

from sendoff.model.base import Model
from sendoff.model.documents import Request
from sendoff.model.exact_json import Json
from sendoff.model.keyed import keyed
from sendoff.model.merge import ABSENT, defaults_of
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.versions import FieldChange, Subject
from sendoff.model.wording import counted, size_text
from sendoff.safety.redaction import MASK
from sendoff.versioning.fields import (
    NAMED_BY_MEMBER,
    Difference,
    FieldPath,
    differences,
    is_unset,
    label_of,
    text_of,
    value_at,
    within_step,
)
from sendoff.versioning.layouts import ROOT, Entry, Layout
from sendoff.versioning.snapshots import Blob, Reader

_LONGEST_FILE = 1024 * 1024


class Discretion(Protocol):
    """What one reader may see."""

    @property
    def shows_raw_files(self) -> bool:
        """Nothing says where the values are in a file that is no document."""

    def document(self, document: Model) -> Model: ...

    def text(self, text: str) -> str: ...


def printable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


class Teller:
    def __init__(self, reader: Reader, discretion: Discretion) -> None:
        self.reader = reader
        self._discretion = discretion

    def say(self, text: str) -> str:
        return self._discretion.text(printable(text))

    def subject(self, entry: Entry, layout: Layout) -> Subject:
        document = self.reader.document(entry.file, entry.blob)
        return Subject(
            kind=entry.kind,
            name=self.name_of(entry),
            folder=self.folder_of(entry, layout),
            method=document.label if isinstance(document, Request) else None,
            file=self.say(entry.file),
            ref=self._ref(entry, layout),
        )

    def name_of(self, entry: Entry) -> str:
        if entry.kind in ("file", "examples"):
            return self.say(entry.path)
        name = getattr(self.reader.document(entry.file, entry.blob), "name", "")
        return self.say(name or (entry.name if entry.is_directory else splitext(entry.name)[0]))

    def folder_of(self, entry: Entry, layout: Layout) -> str:
        folders = _folders_above(entry, layout) if entry.kind in ("request", "folder") else []
        return PATH_SEPARATOR.join(map(self.name_of, folders))

    def changed_fields(self, path: str, before: Blob | None, after: Blob | None) -> list[FieldChange]:
        """Of two versions of a file, either of which may be absent."""
        if before == after:
            return []
        old, new = (self.reader.document(path, blob) for blob in (before, after))
        either = old or new
        if either is None or (before and not old) or (after and not new):
            old_text, new_text = (self.raw(blob) if blob else None for blob in (before, after))
            return [FieldChange(field="content", change="changed", before=old_text, after=new_text)]

        real = [keyed(document) if document else defaults_of(either) for document in (old, new)]
        shown = [self._shown(document) for document in (old, new)]
        return [self._told(difference, *shown) for difference in differences(real[0], real[1])]

    def field(self, path: str, blob: Blob | None, field: FieldPath) -> str | None:
        document = self.reader.document(path, blob)
        return self._value(value_at(keyed(document), field), self._shown(document), field)

    def whole(self, path: str, blob: Blob) -> str:
        if self.reader.document(path, blob) is None:
            return self.raw(blob)
        fields = (it for it in self.changed_fields(path, None, blob) if it.field not in ("id", "order"))
        return "\n".join(f"{it.field}: {it.after or it.change}" for it in fields)

    def raw(self, blob: Blob) -> str:
        if not blob.is_file:
            return "(a link or a submodule)"
        text = blob.text()
        if text is None or len(text) > _LONGEST_FILE:
            return f"({size_text(len(blob.read()))})"
        if self._discretion.shows_raw_files:
            return self._discretion.text(text)
        return f"({counted(len(text.splitlines()), 'line')})"

    def _shown(self, document: Model | None) -> Json:
        return keyed(self._discretion.document(document)) if document else {}

    def _told(self, difference: Difference, shown_before: Json, shown_after: Json) -> FieldChange:
        path, old, new, is_of_order = difference
        if is_of_order:
            plural = "s" if len(path) == 1 and path[0] in NAMED_BY_MEMBER else ""
            return FieldChange(field=self.say(label_of(path)) + plural, change="reordered")
        if path[-1] == "enabled" and isinstance(new, bool) and within_step(path)[:2] != ("body", "json"):
            return FieldChange(
                field=self.say(label_of(path[:-1])), change="turned on" if new else "turned off"
            )

        before, after = self._value(old, shown_before, path), self._value(new, shown_after, path)
        change = FieldChange(field=self.say(label_of(path)), change="changed", before=before, after=after)
        if is_unset(old, path) or is_unset(new, path):
            return change.replace(change="added" if is_unset(old, path) else "removed")
        return change

    def _value(self, real: Json, shown: Json, path: FieldPath) -> str | None:
        if is_unset(real, path):
            return None
        value = value_at(shown, path)
        return MASK if value is ABSENT else self._discretion.text(text_of(value))

    def _ref(self, entry: Entry, layout: Layout) -> Ref | None:
        def id_of(item: Entry) -> str:
            return self.say(self.reader.id_in(item.file, item.blob) or item.path)

        match entry.kind:
            case "collection" | "folder" | "request":
                return Ref(
                    kind=entry.kind,
                    collection_id=id_of([*_folders_above(entry, layout), entry][0]),
                    folder_id=id_of(entry) if entry.kind == "folder" else None,
                    request_id=id_of(entry) if entry.kind == "request" else None,
                )
            case "environment":
                return Ref(kind="environment", environment_id=id_of(entry))
            case "preset" | "test" | "monitor" | "evaluation":
                return Ref(kind=entry.kind, path=self.say(entry.path))
        return Ref(kind="workspace") if entry.kind == "workspace" else None


def _folders_above(entry: Entry, layout: Layout) -> list[Entry]:
    """From the collection down."""
    folders: list[Entry] = []
    while entry.parent != ROOT:
        folders.insert(0, entry := layout[entry.parent])
    return folders[1:]
