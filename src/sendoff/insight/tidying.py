"""What clutters a collection: duplicates, typed hosts, empty folders and unused variables."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Literal

from sendoff.engine.session import Session
from sendoff.insight.documents import Source
from sendoff.insight.duplicates import duplicates_in
from sendoff.insight.excerpts import changed_since_preview, identity_of
from sendoff.insight.variables.survey import Survey
from sendoff.insight.variables.unused import unused_definitions
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment, Folder, Manifest
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.monitors import Monitor
from sendoff.model.refs import Ref
from sendoff.model.setups import Preset
from sendoff.model.wording import counted
from sendoff.workspace import deleting
from sendoff.workspace.flow_mentions import requests_of_evaluations, requests_of_steps
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.mentions import logged_in_with, may_jump_to
from sendoff.workspace.outline import FOLDER_FILE, Node, find_node
from sendoff.workspace.run_mentions import saved_runs
from sendoff.workspace.transaction import transaction

Kind = Literal["duplicate", "empty_folder", "unused_variable", "typed_host"]

_TYPED_HOST = re.compile(r"\s*(?P<scheme>\w+://)?(?P<user>[^/?#]*@)?(?P<host>[^/?#{}@\s]+)(?:[/?#]|$)")
_PLACING = {"id", "name", "order"}


class Clutter(Model):
    id: str
    kind: Kind
    name: str
    """The path of the request or the folder, the variable's name, or the host as it is typed."""

    detail: str
    removal: Literal["safe", "loses_something", "impossible"]
    """What loses something is removed only when it is asked for by its id."""

    ref: Ref
    method: str | None = None
    variable: str | None = None
    """One that has a typed host as its value. An agent is not told."""


class Tidying:
    """Making one changes nothing. To remove anything, hold the lock from before it is made."""

    def __init__(self, session: Session, caller: Caller, collection: str) -> None:
        self._workspace, self._caller = session.workspace, caller
        self.survey = Survey(session)
        self._lookup = Lookup(session.workspace.collections.outline())
        self.collection = find_node(collection, self._lookup.collections, "collection")
        self._sources = {it.location: it for it in self.survey.documents.inside(self.collection)}
        self._nodes: dict[str, Node] = {}
        self.clutter = [
            *self._duplicates(),
            *self._empty_folders(),
            *self._unused_variables(),
            *self._typed_hosts(),
        ]

    def chosen(self, kinds: Collection[Kind], ids: Collection[str]) -> list[Clutter]:
        named = set(ids)
        if named - {found.id for found in self.clutter}:
            raise changed_since_preview()
        for found in self.clutter:
            if found.id in named and found.removal == "impossible":
                raise UsageError(
                    "cannot_remove", f"{found.name} cannot be removed. {found.detail}", "Leave it out."
                )
        wanted = named | {it.id for it in self.clutter if it.kind in kinds and it.removal == "safe"}
        if wanted:
            self.survey.documents.refuse_if_incomplete()
        return [found for found in self.clutter if found.id in wanted]

    def remove(self, chosen: list[Clutter]) -> list[str]:
        """All go to the trash, or none. Returns their ids there."""
        workspace, names = self._workspace, defaultdict[Node, list[str]](list)
        for found in chosen:
            if found.kind == "unused_variable":
                names[self._nodes[found.id]].append(found.name)

        records, rewrites = [], []
        with transaction(workspace.store, "the collection") as change:
            for holder, unused in names.items():
                folder = _folder_in(source := self._sources[holder.file])
                for name in unused:
                    entries = tuple(entry for entry in folder.variables if entry.name == name)
                    records.append(deleting.keep_variable(workspace, change, holder, entries))
                kept = tuple(entry for entry in folder.variables if entry.name not in unused)
                rewrites.append(source.becoming(folder.replace(variables=kept)))
            change.rewrite(rewrites)

            for found in chosen:
                if found.kind != "unused_variable":
                    records.append(deleting.record_of(self._nodes[found.id]))
                    workspace.trash.put(change, records[-1])
        return [record.trash_id for record in records]

    def _duplicates(self) -> Iterator[Clutter]:
        for node, original, differences in duplicates_in(self.survey.documents, self.collection):
            detail = f'It repeats "{original.path}"'
            detail += f", but differs in {', '.join(differences)}." if differences else "."
            yield self._of_node("duplicate", node, detail, loses=bool(differences))

    def _empty_folders(self) -> Iterator[Clutter]:
        pending = self.collection.children[::-1]
        while pending:
            node = pending.pop()
            if node.kind != "folder" or node.summary.problem:
                continue
            if node.requests():
                pending += node.children[::-1]
                continue
            held = list(dict.fromkeys(self._held_in(node)))
            detail = f"It has no requests, but it has {', '.join(held)}." if held else "It has no requests."
            yield self._of_node("empty_folder", node, detail, loses=bool(held))

    def _held_in(self, folder: Node) -> Iterator[str]:
        for node in folder.with_descendants():
            if source := self._sources.get(node.file):
                keys = (key for key in source.content.document.as_written() if key not in _PLACING)
                yield from ("scripts" if key.endswith("Script") else key for key in keys)
        paths = self._workspace.store.path(folder.location).rglob("[!.]*")
        if any(path.name != FOLDER_FILE and not path.is_dir() for path in paths):
            yield "other files"

    def _unused_variables(self) -> Iterator[Clutter]:
        holders = (source for source in self._sources.values() if source.kind in ("collection", "folder"))
        unused = unused_definitions(self.survey, holders)
        doubts = {(found.site.source, found.site.mention.name): found.doubt for found in unused}
        for (source, name), doubt in doubts.items():
            # An empty folder takes its variables along.
            if source.node and (source.kind == "collection" or source.node.requests()):
                detail = f'It is defined in "{source.node.name}", and nothing reads it'
                detail += f", unless {doubt} does." if doubt else "."
                yield self._of_node("unused_variable", source.node, detail, loses=bool(doubt), variable=name)

    def _typed_hosts(self) -> Iterator[Clutter]:
        users = defaultdict[str, list[Node]](list)
        for node in self.collection.requests():
            if typed := _TYPED_HOST.match(node.summary.url):
                users[("" if typed["user"] else typed["scheme"] or "") + typed["host"]].append(node)

        holders = {} if self._caller.is_agent else self._names_by_value()
        for host, nodes in users.items():
            yield Clutter(
                id=identity_of("typed_host", nodes[0].location),
                kind="typed_host",
                name=host,
                detail=f"It is typed into {counted(len(nodes), 'request')}. No environment can change it.",
                removal="impossible",
                ref=nodes[0].ref,
                variable=holders.get(host),
            )

    def _names_by_value(self) -> dict[str, str]:
        shared = self.survey.documents.of_kind("workspace", "environment")
        own = (source for source in self._sources.values() if source.kind == "collection")
        documents = (source.content.document for source in (*shared, *own))
        holders = (
            document for document in documents if isinstance(document, Manifest | Environment | Folder)
        )
        return {value: name for holder in holders for name, value in values_of(holder.variables).items()}

    def _of_node(self, kind: Kind, node: Node, detail: str, *, loses: bool, variable: str = "") -> Clutter:
        need = None if variable else self._need_for(node)
        found = Clutter(
            id=identity_of(kind, node.location, variable, detail),
            kind=kind,
            name=variable or node.path,
            detail=f"{detail} {need}" if need else detail,
            removal="impossible" if need else "loses_something" if loses else "safe",
            ref=node.ref,
            method=node.summary.method or None,
        )
        self._nodes[found.id] = node
        return found

    def _need_for(self, node: Node) -> str | None:
        if node.kind == "request" and any(may_jump_to(script, node) for script in self._jumping_scripts):
            return "A script may jump to it."
        return self._needs.get(node.location)

    @cached_property
    def _jumping_scripts(self) -> set[str]:
        texts = (text for source in self._sources.values() for text in source.texts if text.role == "script")
        return {text.value for text in texts if "setNextRequest" in text.value}

    @cached_property
    def _needs(self) -> dict[str, str]:
        needs = dict.fromkeys(logged_in_with(self._workspace, self._lookup), "An auth logs in with it.")
        for saved in saved_runs(self._workspace):
            needs |= {
                node.location: f"The {saved.title} names it." for node in self._named_by(saved.document)
            }
        for file, request in requests_of_steps(self._workspace, self._lookup):
            needs[request] = f'The test file "{file}" sends it.'
        for file, request in requests_of_evaluations(self._workspace, self._lookup):
            needs[request] = f'The evaluation "{file}" sends it.'
        return needs

    def _named_by(self, saved: Preset | Monitor) -> Iterator[Node]:
        with suppress(SendoffError):  # one that is broken already needs nothing more
            if find_node(saved.collection, self._lookup.collections, "collection") is self.collection:
                place = self.collection.find(saved.folder, "folder") if saved.folder else self.collection
                by_id = {node.id: node for node in place.requests()}
                yield from place.lineage
                yield from (by_id.get(name) or place.find(name, "request") for name in saved.requests)


def _folder_in(source: Source) -> Folder:
    document = source.content.document
    return document if isinstance(document, Folder) else Folder()
