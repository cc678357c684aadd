"""Find a text in a collection, and replace it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from time import monotonic
from typing import NamedTuple

import regex

from sendoff.engine.patterns import compile_pattern
from sendoff.engine.session import Session
from sendoff.insight.documents import Source, read_documents
from sendoff.insight.edited_scripts import EditedScripts
from sendoff.insight.excerpts import (
    Masking,
    Place,
    Span,
    changed_since_preview,
    identity_of,
    place_of,
)
from sendoff.insight.texts import Part, Text, texts_of, with_texts
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.errors import LimitError, RefusedError, UsageError
from sendoff.model.exact_json import Location
from sendoff.safety.redaction import MASK
from sendoff.workspace.flow_mentions import repoint_steps
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.mentions import Logins, lost_jump, may_jump_to
from sendoff.workspace.outline import Node
from sendoff.workspace.run_mentions import repoint_saved_runs
from sendoff.workspace.transaction import Rewrite, Transaction, transaction

_NAME: Location = ("name",)
_NOT_FOR_AGENTS: tuple[Part, ...] = ("variables", "settings")
"""Agents are not told variables' values, and do not choose proxies or certificates."""


@dataclass(frozen=True)
class Query:
    find: str
    replacement: str
    is_regex: bool = False
    matches_case: bool = True
    is_whole_word: bool = False
    parts: Collection[Part] = ()
    """None at all means every one."""

    def pattern(self) -> "regex.Pattern[str]":
        written = compile_pattern(self.find).pattern if self.is_regex else regex.escape(self.find)
        bounded = rf"(?<!\w)(?:{written})(?!\w)" if self.is_whole_word else written
        return compile_pattern(bounded if self.matches_case else f"(?i){bounded}")

    def rules_out(self, text: str) -> bool:
        """A quick test, which spares most texts their masking."""
        return not self.is_regex and self.matches_case and self.find not in text

    def replacement_for(self, match: "regex.Match[str]") -> str:
        if not self.is_regex:
            return self.replacement
        try:
            return match.expand(self.replacement)
        except (regex.error, IndexError) as error:
            hint = r"Write \1 or \g<name> for a group, and \\ for a backslash."
            raise UsageError("invalid_regex", f"The replacement is not valid: {error}.", hint) from None


class Match(Place):
    id: str
    replacement: str


class _Hit(NamedTuple):
    source: Source
    path: Location
    span: Span
    replacement: str
    match: Match


class Replacing:
    """Making one changes nothing. To apply it, hold the lock from before it is made."""

    def __init__(self, session: Session, caller: Caller, place: Node, query: Query) -> None:
        self._session, self._caller, self._query = session, caller, query
        self.place = place
        self._masking = Masking(session.redactor)
        self._pattern = query.pattern()
        self._seconds_left = session.limits.regex_seconds
        self._scripts = EditedScripts(session, caller)
        self.documents = read_documents(session.workspace, only=place)

        self._hits: list[_Hit] = []
        for source in self.documents.of_kind("collection", "folder", "request"):
            for text in self._searched_in(source):
                self._search(source, text)

    @property
    def matches(self) -> list[Match]:
        return [hit.match for hit in self._hits]

    @property
    def warnings(self) -> list[str]:
        unread = [f"Not searched: {problem.message}" for problem in self.documents.problems]
        if self._caller.is_agent and not unread:
            try:
                self.refuse_if_impossible()  # which also finds the scripts that would lose their trust
            except UsageError as error:
                return [f"It cannot be applied. {error} {error.problem.hint}"]
        return unread + self._scripts.warnings + list(dict.fromkeys(self._lost_jumps()))

    def keep_only(self, ids: Collection[str]) -> None:
        wanted = set(ids)
        self._hits = [hit for hit in self._hits if hit.match.id in wanted]
        if len(self._hits) < len(wanted):
            raise changed_since_preview()

    def refuse_if_impossible(self) -> None:
        _ = self._rewrites

    @cached_property
    def _rewrites(self) -> list[Rewrite]:
        """Of everything but names."""
        self.documents.refuse_if_incomplete()
        self._new_names()
        rewrites = []
        for source, hits in self._by_source().items():
            before = source.content.document
            after = with_texts(before, partial(self._replaced, hits), hits)
            if self._caller.is_agent and self._hidden_in(before, hits) != self._hidden_in(after, hits):
                raise RefusedError(
                    "secret_refused",
                    f"That would add, alter or unmask a credential in {source.title}.",
                    "Narrow it with only or parts, use a {{variable}}, or ask the user to make the change.",
                )
            if after is not before:
                rewrites.append(source.becoming(after))
        return rewrites

    def apply(self) -> None:
        rewrites = self._rewrites
        self._scripts.carry_trust_over()
        with transaction(self._session.workspace.store, "the collection") as change:
            change.rewrite(rewrites)
            if names := self._new_names():
                self._rename(change, names)

    def _searched_in(self, source: Source) -> Iterator[Text]:
        parts, barred = self._query.parts, _NOT_FOR_AGENTS if self._caller.is_agent else ()
        texts = [_name_of(source), *source.texts] if source.kind == "request" else source.texts
        return (text for text in texts if (not parts or text.part in parts) and text.part not in barred)

    def _search(self, source: Source, text: Text) -> None:
        """An agent searches the masked text, so that no pattern can tell it anything about the rest."""
        if self._query.rules_out(text.value):
            return
        found = self._matches_in(self._masking.of(text).text if self._caller.is_agent else text.value)
        if not found:
            return

        masked = self._masking.of(text)
        field = identity_of(source.location, text.path, masked.text)
        for number, match in enumerate(found):
            span = masked.in_real_text(match.span()) if self._caller.is_agent else match.span()
            replacement = self._query.replacement_for(match)
            if span is None or replacement == match[0]:
                continue
            is_telling = self._query.is_regex and masked.hides(span)
            shown = Match(
                **vars(place_of(source, text.field, masked.excerpt(span))),
                id=f"{field}-{number}",
                replacement=MASK if is_telling else replacement,
            )
            self._hits.append(_Hit(source, text.path, span, replacement, shown))

    def _matches_in(self, text: str) -> list["regex.Match[str]"]:
        """The time limit is for the whole search."""
        limits, began = self._session.limits, monotonic()
        timeout = max(self._seconds_left, 0) if self._query.is_regex else None
        try:
            found = list(islice(self._pattern.finditer(text, timeout=timeout), limits.matches + 1))
        except TimeoutError:
            raise LimitError("The regular expression's time", "regexSeconds", limits.regex_seconds) from None
        self._seconds_left -= monotonic() - began
        if len(self._hits) + len(found) > limits.matches:
            raise LimitError("The number of matches", "matches", limits.matches)
        return found

    def _by_source(self) -> dict[Source, dict[Location, list[_Hit]]]:
        grouped = defaultdict[Source, dict[Location, list[_Hit]]](dict)
        for hit in self._hits:
            grouped[hit.source].setdefault(hit.path, []).append(hit)
        return grouped

    def _replaced(self, hits: dict[Location, list[_Hit]], text: Text) -> str:
        pieces, position = list[str](), 0
        for hit in hits.get(text.path, ()):
            pieces += text.value[position : hit.span[0]], hit.replacement
            position = hit.span[1]
        value = "".join(pieces) + text.value[position:]
        if text.role == "script" and pieces:
            self._scripts.note(text.value, value)
        return value

    def _hidden_in(self, document: Model, paths: Collection[Location]) -> list[str]:
        texts = texts_of(document, paths)
        return [value for text in texts for value in self._masking.of(text).hidden.values()]

    def _new_names(self) -> dict[str, str]:
        """By the request's file."""
        names = {}
        for source, hits in self._by_source().items():
            if _NAME in hits:
                names[source.location] = self._replaced(hits, _name_of(source)).strip()
                if not names[source.location]:
                    raise UsageError(
                        "invalid_name", f"{source.title} would have no name.", "Leave its name out."
                    )
        return names

    def _lost_jumps(self) -> Iterator[str]:
        """Of the scripts that go on calling a request by its old name, also outside the place."""
        hits = self._by_source()
        renamed = [source.node for source in hits if source.node and _NAME in hits[source]]
        if not renamed:
            return
        collection = read_documents(self._session.workspace, only=self.place.lineage[0])
        sources = {source.location: source for source in (*collection.sources, *self.documents.sources)}
        for source in sources.values():
            for text in source.texts:
                if source.node and text.role == "script" and "setNextRequest" in text.value:
                    script = self._replaced(hits.get(source, {}), text)
                    yield from (lost_jump(source.node, it) for it in renamed if may_jump_to(script, it))

    def _rename(self, change: Transaction, names: dict[str, str]) -> None:
        """The logins, steps and saved runs that go by a request's name follow it."""
        workspace = self._session.workspace
        before = Lookup(workspace.collections.outline())
        logins = Logins(workspace, before)
        sources = (source for source in read_documents(workspace).sources if source.location in names)
        change.rewrite([it.becoming(it.content.document.replace(name=names[it.location])) for it in sources])

        after = Lookup(workspace.collections.outline())
        logins.repoint(change, after, {})
        repoint_steps(workspace, change, before, after, {})
        repoint_saved_runs(workspace, change, before, after, {})


def _name_of(source: Source) -> Text:
    """The walk passes over it, since its file's name may supply it."""
    return Text(source.node.name if source.node else "", _NAME, "prose", "name", "name")
