"""A credential that was taken out of its field may be repeated elsewhere: in docs, a script or an example."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from sendoff.engine.checks.credential_shapes import shape_spans
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal, placeholder_for
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.placeholders import Placeholder

M = TypeVar("M", bound=Model)
ItemT = TypeVar("ItemT", Folder, Request)

# Sample credentials such as `password`, `<string>` and `12345678` also occur as ordinary text,
# and so does a path that a cookie remembers.
_DISTINCTIVE = re.compile(r"(?!(?:/[a-z0-9._-]+)+/?$)(?=.*\d)(?=.*[^\W\d_]).{8,}", re.DOTALL)
_WHOLE_KEY = re.compile(r"-----BEGIN.*[A-Za-z0-9+/]{40}.*-----END", re.DOTALL)


def is_distinctive(value: str) -> bool:
    return bool(_DISTINCTIVE.match(value))


def shaped_in(data: Json) -> list[str]:
    """The texts in it that have the form of a key or a token. A mere mention of PEM's first line is none."""
    texts = exact_json.strings_in(data)
    found = (text[start:end] for text in texts for start, end in shape_spans(text))
    return [it for it in found if is_distinctive(it) and (not it.startswith("-") or _WHOLE_KEY.match(it))]


class Repeats:
    def __init__(self, placeholders: Iterable[Placeholder]) -> None:
        self.in_scripts: list[str] = []
        """The items whose scripts now hold a placeholder, which a script does not fill in by itself."""

        self._names = {literal(it.value): it.name for it in placeholders if is_distinctive(it.value)}
        self._pattern = re.compile("|".join(map(re.escape, sorted(self._names, key=len, reverse=True))))

    def removed_from(self, branch: Branch) -> Branch:
        children = tuple(
            self.removed_from(child)
            if isinstance(child, Branch)
            else Leaf(self._item(child.request), tuple(map(self.document, child.examples)))
            for child in branch.children
        )
        return replace(branch, folder=self._item(branch.folder), children=children)

    def document(self, document: M) -> M:
        if not self._names:
            return document
        return document.model_validate(exact_json.map_strings(document.as_written(), self._text))

    def _item(self, item: ItemT) -> ItemT:
        cleaned = self.document(item)
        if (cleaned.pre_request_script, cleaned.test_script) != (item.pre_request_script, item.test_script):
            self.in_scripts.append(cleaned.name)
        return cleaned

    def _text(self, text: str) -> str:
        return self._pattern.sub(lambda match: placeholder_for(self._names[match[0]]), text)
