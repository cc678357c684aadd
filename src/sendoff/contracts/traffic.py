"""The sends in history that went to an API, each with its endpoint."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from sendoff.contracts.apis import Api, providers_in
from sendoff.engine.base_urls import path_below
from sendoff.model.errors import SendoffError
from sendoff.model.results import HistoryEntry
from sendoff.openapi.matching import Router, path_of
from sendoff.openapi.model import Endpoint


class Call(NamedTuple):
    entry: HistoryEntry
    status: int
    path: str
    """What follows the base URL, without the query."""

    endpoint: Endpoint | None
    """None if the document has none for it."""


def calls_to(
    api: Api, *, environment: str | None = None, run_ids: Sequence[str] = (), after: int = 0
) -> Iterator[Call]:
    """Newest first: whatever was answered at one of its base URLs, or to a request of its collection.

    Providers may share an address, so what is plainly another's is left out.
    """
    history, router = api.session.workspace.history, api.document.router
    bases = bases_of(api)
    own_requests = {node.id for nodes in api.saved.values() for node in nodes}
    others = _Others(api, bases)

    for entry, request_id in history.answered(bases, list(own_requests), run_ids, after):
        if entry.kind != "http" or (environment is not None and (entry.environment or "") != environment):
            continue
        base = next((it for it in bases if path_below(it, entry.url)), "")
        path = path_below(base, entry.url) or path_of(entry.url)
        call = Call(entry, entry.status or 0, path, router.of_url(entry.method, entry.url, base))
        if request_id in own_requests or (base and not others.have(call, request_id, base)):
            yield call


def latest_run_of(api: Api, environment: str | None) -> str | None:
    """The newest that reached one of its endpoints. A trial does not count, since it tries them all."""
    runs, passed_over = api.session.workspace.runs, set[str]()
    for call in calls_to(api, environment=environment):
        if call.endpoint and (run_id := call.entry.run_id) and run_id not in passed_over:
            if not runs.is_trial(run_id):
                return run_id
            passed_over.add(run_id)
    return None


class _Others:
    """The providers of other documents."""

    def __init__(self, api: Api, own_bases: Sequence[str]) -> None:
        providers = [it for it in providers_in(api.session) if it.spec != api.spec]
        self._bases = {it: set(_base_urls_of(it)) for it in providers}
        self._foreign_bases = {base for bases in self._bases.values() for base in bases} - {*own_bases}
        self._requests = {node.id for it in providers if it.collection for node in it.collection.requests()}

    def have(self, call: Call, request_id: str | None, base: str) -> bool:
        """It is one's saved request, is nearer to its address, or is in its document and not in ours."""
        longer = (it for it in self._foreign_bases if len(it) > len(base))
        if request_id in self._requests or any(path_below(it, call.entry.url) for it in longer):
            return True
        if call.endpoint:
            return False
        sharing = (router for api, router in self._routers.items() if base in self._bases[api])
        return any(it.of_url(call.entry.method, call.entry.url, base) for it in sharing)

    @cached_property
    def _routers(self) -> dict[Api, Router]:
        routers = {}
        for api in self._bases:
            with suppress(SendoffError):
                routers[api] = api.document.router
        return routers


def bases_of(api: Api) -> list[str]:
    """Longest first."""
    declared = (server.url.rstrip("/") for server in api.definition.servers if "://" in server.url)
    return sorted({*_base_urls_of(api), *declared}, key=len, reverse=True)


def _base_urls_of(api: Api) -> Iterator[str]:
    environments = [None, *api.session.workspace.environments.usable()]
    return filter(None, map(api.base_url, environments))
