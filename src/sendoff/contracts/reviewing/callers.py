"""The saved requests and the steps of flows that call each endpoint."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sendoff.contracts.apis import Api
from sendoff.model.base import Model
from sendoff.model.documents import Request
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.openapi.matching import Router
from sendoff.openapi.model import Definition
from sendoff.workspace.flow_requests import FlowRequests

_LEADING_VARIABLE = re.compile(r"\{\{[^{}]+\}\}")


class Hit(Model):
    name: str
    ref: Ref


def callers_of(api: Api, versions: Sequence[Definition]) -> dict[str, list[Hit]]:
    """By the endpoint's key in the first of the `versions` that has it."""
    routers = [Router(it) for it in versions]
    servers = tuple(it.url.rstrip("/") + "/" for each in versions for it in each.servers if "://" in it.url)

    def key_of(request: Request, *, is_its_own: bool) -> str:
        variable = _LEADING_VARIABLE.match(request.url)
        for router in routers:
            found = router.at(request.operation)
            if variable and not found:
                found = router.exactly(request.method, request.url[variable.end() :])
            if not found and (is_its_own or request.url.startswith(servers)):
                found = router.of_url(request.method, request.url[variable.end() if variable else 0 :])
            if found:
                return found.key
        return ""

    callers: dict[str, list[Hit]] = {}
    for hit, request, is_its_own in (*_saved(api), *_steps(api)):
        if key := key_of(request, is_its_own=is_its_own):
            callers.setdefault(key, []).append(hit)
    return callers


def _saved(api: Api) -> Iterator[tuple[Hit, Request, bool]]:
    for node in api.collection.requests() if api.collection else ():
        with suppress(SendoffError):  # a broken one calls nothing
            yield Hit(name=node.title, ref=node.ref), api.session.workspace.collections.request(node), True


def _steps(api: Api) -> Iterator[tuple[Hit, Request, bool]]:
    """A step that names another collection's request is for another API."""
    workspace = api.session.workspace
    requests = FlowRequests(workspace.collections)
    for file in (it for it in workspace.tests.files() if isinstance(it.document, Flow)):
        for key, step in requests.of(file).items():
            written = file.graph.nodes[key].step
            if not isinstance(written, HttpStep) or step.problem:
                continue
            is_its_own = bool(
                written.request
                and api.collection
                and step.ref
                and step.ref.collection_id == api.collection.id
            )
            if is_its_own or not written.request:
                request = (
                    step.request.replace(operation="") if written.url or written.method else step.request
                )
                ref = Ref(kind="test", path=file.location, step=key)
                yield (
                    Hit(name=f"{file.name}{PATH_SEPARATOR}{written.name or key}", ref=ref),
                    request,
                    is_its_own,
                )
