"""Recorded exchanges as saved requests, each with its response as an example."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import methodcaller
from typing import Literal

from sendoff.capture.linking import Linker
from sendoff.capture.templating import Templater, Variables
from sendoff.engine.session import Session
from sendoff.model.capture import Captured
from sendoff.model.documents import Folder, Request
from sendoff.model.entries import entries_of, values_of, with_values
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.redaction import MASK
from sendoff.workspace.examples import edit_examples
from sendoff.workspace.outline import Node

Grouping = Literal["host", "path", "none"]

_SAYS_NOTHING = re.compile(r"(?i)api|rest|v\d+(?:\.\d+)?|")


@dataclass(frozen=True)
class Gathered:
    folders: dict[str, list[Leaf]]
    """By name. An empty one is the collection itself."""

    origins: dict[str, str]
    secrets: list[str]
    notes: list[str]


def gather(
    session: Session, exchanges: Sequence[Captured], grouping: Grouping, into: Node | None
) -> Gathered:
    """The exchanges are marked, and free of noise."""
    own = values_of(session.workspace.collections.folder(into).variables) if into else {}
    variables = Variables(session)
    templater = Templater(session, exchanges, variables, own)

    folders = defaultdict[str, list[Leaf]](list)
    requests = _extracting_tokens(exchanges, templater.requests, variables)
    for position, (exchange, request) in enumerate(zip(exchanges, requests, strict=True)):
        folders[_folder_for(exchange, grouping)].append(Leaf(request, templater.examples(position)))
    origins = {name: origin for name, origin in templater.origins.items() if name not in own}
    return Gathered(dict(folders), origins, variables.secrets, templater.notes())


def create(session: Session, name: str, gathered: Gathered) -> Node:
    folders = [Branch(Folder(name=it), tuple(leaves)) for it, leaves in gathered.folders.items() if it]
    root = Folder(name=name, variables=entries_of(gathered.origins))
    return session.workspace.collections.add(Branch(root, (*folders, *gathered.folders.get("", ()))))


def extend(session: Session, collection: Node, gathered: Gathered) -> Node:
    """The caller holds the lock."""
    workspace, collections = session.workspace, session.workspace.collections
    workspace.store.edit(
        collection.file, Folder, lambda it: it.replace(variables=with_values(it.variables, gathered.origins))
    )
    for folder, leaves in gathered.folders.items():
        for leaf in leaves:
            node = collections.add_request(collection, folder, leaf.request)
            edit_examples(workspace.store, node, methodcaller("extend", leaf.examples))
    return collections.find(collection.id)


def _extracting_tokens(
    exchanges: Sequence[Captured], requests: Sequence[Request], variables: Variables
) -> list[Request]:
    """So that sending the login makes the rest work. Ids stay, since each request stands alone."""
    linker = Linker()
    linker.linked(exchanges)
    extracts: list[dict[str, str]] = [{} for _ in requests]
    for link in linker.links:
        if name := variables.claim(link.issued.value):
            extracts[link.position][name] = link.issued.source
    return [request.replace(extract=extract) for request, extract in zip(requests, extracts, strict=True)]


def _folder_for(exchange: Captured, grouping: Grouping) -> str:
    segments = exchange.url.partition("?")[0].split("/")[3:]
    subject = next((segment for segment in segments if not _SAYS_NOTHING.fullmatch(segment)), "")
    name = {"host": exchange.host, "path": subject, "none": ""}[grouping]
    return "" if MASK in name else name
