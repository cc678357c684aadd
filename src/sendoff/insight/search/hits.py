"""Searching files, runs and history at once, and saying where each hit matched."""

import asyncio
from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple, get_args

from sendoff.engine.session import Session
from sendoff.insight.search.corpus import Corpus, Findable
from sendoff.insight.search.ranking import Ranking
from sendoff.insight.search.readable import Readable
from sendoff.model.folding import unfolded, words_of
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry
from sendoff.model.runs import Run
from sendoff.model.search import Hit, Part, Searchable
from sendoff.workspace.outline import Node

_IN_FILES = frozenset(get_args(Searchable)) - {"run", "history"}
_BEFORE, _AFTER = 30, 90


class Query(NamedTuple):
    text: str
    kinds: Collection[Searchable]
    collection: Node | None = None
    """With one, nothing outside it is searched."""


class Hits(NamedTuple):
    page: list[Hit]
    total: int


async def search(session: Session, query: Query, *, offset: int, limit: int) -> Hits:
    """What the files hold, best first. Then runs and then history, each newest first."""
    workspace, redactor, words = session.workspace, session.redactor, words_of(query.text)
    if not words:
        return Hits([], 0)

    ranking = Ranking(await _in_files(session, query), query.text)
    page, total = [_of_item(found, words) for found in ranking.best(offset + limit)[offset:]], len(ranking)
    if query.collection:
        return Hits(page, total)

    if "run" in query.kinds:
        runs, count = workspace.runs.search(query.text, limit - len(page), max(offset - total, 0), redactor)
        page += (_of_run(session, run, words) for run in runs)
        total += count
    if "history" in query.kinds:
        sends, count = workspace.history.find(words, limit - len(page), max(offset - total, 0), redactor)
        page += (_of_send(session, entry, words) for entry in sends)
        total += count
    return Hits(page, total)


async def _in_files(session: Session, query: Query) -> list[Findable]:
    wanted = _IN_FILES.intersection(query.kinds)
    if not wanted:
        return []
    # The first search reads every file, and other calls must not wait for that.
    corpus = await asyncio.to_thread(session.workspace.kept(Corpus).read, session.redactor, query.collection)
    if "endpoint" in wanted and not query.collection:
        corpus = corpus + await asyncio.to_thread(_endpoints_of, session)
    return corpus if wanted == _IN_FILES else [found for found in corpus if found.kind in wanted]


def _endpoints_of(session: Session) -> list[Findable]:
    from sendoff.insight.search.endpoints import Endpoints  # the app starts without OpenAPI

    return session.workspace.kept(Endpoints).read(session)


def _of_item(found: Findable, words: list[str]) -> Hit:
    unplaced = [word for word in words if word not in found.folded_place] or words
    if isinstance(found.owner, Ref):
        return _hit(found.kind, found.readable, unplaced, found.owner).replace(place=found.place or None)
    method = found.owner.summary.method if found.kind == "request" else ""
    hit = _hit(found.kind, found.readable, unplaced, found.owner.ref)
    return hit.replace(place=found.place or None, method=method or None)


def _of_run(session: Session, run: Run, words: list[str]) -> Hit:
    readable = Readable(run.name, {"setup": run.environment or "", "outcome": run.verdict}, session.redactor)
    return _hit("run", readable, words, run.ref).replace(time=run.started_at)


def _of_send(session: Session, entry: HistoryEntry, words: list[str]) -> Hit:
    parts: dict[Part, str] = {"url": f"{entry.method} {entry.url}", "outcome": str(entry.status or "")}
    readable = Readable(entry.name or entry.url, parts, session.redactor)
    return _hit("history", readable, words, entry.ref).replace(method=entry.method, time=entry.time)


def _hit(kind: Searchable, readable: Readable, words: list[str], ref: Ref) -> Hit:
    """The excerpt is of a word that the name lacks, since the name is shown anyway."""
    elsewhere = (word for word in words if word not in readable.name and word in readable.text)
    if (word := next(elsewhere, None)) is None:
        return Hit(kind=kind, name=readable.title, matched_in="name", excerpt=readable.title, ref=ref)

    position = readable.text.index(word)
    number = bisect_right(readable.ends, position)
    part, text = list(readable.parts.items())[number]
    start = position - (readable.ends[number - 1] if number else 0)
    excerpt = _around(text, *unfolded(text, start, start + len(word)))
    return Hit(kind=kind, name=readable.title, matched_in=part, excerpt=excerpt, ref=ref)


def _around(text: str, start: int, end: int) -> str:
    """Its line, or of a long line the part around it."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end)
    line_end = len(text) if line_end < 0 else line_end
    first, last = max(line_start, start - _BEFORE), min(line_end, end + _AFTER)
    return "…" * (first > line_start) + " ".join(text[first:last].split()) + "…" * (last < line_end)
