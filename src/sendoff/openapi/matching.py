"""Which endpoint a name, or a request that was sent, stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from sendoff.engine.base_urls import path_below
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.openapi.model import Definition, Endpoint, Response
from sendoff.openapi.reading import TEMPLATE_VARIABLE


class Router:
    def __init__(self, definition: Definition) -> None:
        self._endpoints = definition.endpoints
        self._by_key = {endpoint.key: endpoint for endpoint in definition.endpoints}
        servers = (*definition.servers, *(server for it in definition.endpoints for server in it.servers))
        self._bases = {path_of(server.url).rstrip("/") for server in servers} | {""}

        self._by_depth = defaultdict[tuple[str, int], list[Endpoint]](list)
        for endpoint in sorted(definition.endpoints, key=_vagueness):
            self._by_depth[endpoint.method, len(_steps(endpoint.path))].append(endpoint)

    def at(self, key: str) -> Endpoint | None:
        return self._by_key.get(key)

    def find(self, name: str) -> Endpoint:
        """By its operationId, its method and path, or its summary. The path may have values in it."""
        wanted = " ".join(name.split())
        named = self._called(wanted)
        if len(named) > 1:
            hint = f"Use one of: {', '.join(it.key for it in named)}."
            raise UsageError("ambiguous_name", f'More than one endpoint is called "{name}".', hint)
        if named:
            return named[0]

        method, _, path = wanted.partition(" ")
        if path.startswith("/") and (found := self.exactly(method.upper(), path)):
            return found
        known = (label for it in self._endpoints for label in (it.operation_id, it.key) if label)
        raise NotFoundError("endpoint", name, known)

    def exactly(self, method: str, path: str) -> Endpoint | None:
        """`path` is what follows the base URL. A concrete path wins over a template, as OpenAPI says."""
        steps = [unquote(step) for step in _steps(path)]
        candidates = self._by_depth.get((method, len(steps)), ())
        return next((it for it in candidates if all(map(_fits, _steps(it.path), steps))), None)

    def of_url(self, method: str, url: str, base_url: str = "") -> Endpoint | None:
        """Its path follows `base_url`, or one of the document's servers.

        Only where the base is not known is a prefix cut, since `/owners/3/pets` is not `/pets`.
        """
        path, below_base = path_of(url), path_below(base_url, url)
        rests = list(_without_bases(path, self._bases))
        for rest in rests if below_base is None else (below_base, *rests):
            if found := self.exactly(method, rest):
                return found
        return self._ending(method, _steps(path)) if below_base is None else None

    def _ending(self, method: str, steps: list[str]) -> Endpoint | None:
        found = (self.exactly(method, "/".join(steps[start:])) for start in range(1, len(steps)))
        return next((it for it in found if it and not it.path.startswith("/{")), None)

    def _called(self, name: str) -> list[Endpoint]:
        if not name:
            return []
        exactly = [it for it in self._endpoints if name in (it.operation_id, it.key)]
        return exactly or [it for it in self._endpoints if name.casefold() in _labels(it)]


def response_for(endpoint: Endpoint, status: int) -> Response | None:
    """The one for that code, or else for its range, or else the default."""
    declared = {response.status.upper(): response for response in endpoint.responses}
    return declared.get(str(status)) or declared.get(f"{status // 100}XX") or declared.get("DEFAULT")


def path_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).path
    return ""


def _without_bases(path: str, bases: Iterable[str]) -> Iterator[str]:
    for base in sorted(bases, key=len, reverse=True):
        if f"{path}/".startswith(f"{base}/"):
            yield path.removeprefix(base)


def _labels(endpoint: Endpoint) -> set[str]:
    return {it.casefold() for it in (endpoint.operation_id, endpoint.key, endpoint.summary, endpoint.path)}


def _steps(path: str) -> list[str]:
    """Some documents tell operations on one path apart by a query or a fragment."""
    return [step for step in re.split("[?#]", path, maxsplit=1)[0].split("/") if step]


def _vagueness(endpoint: Endpoint) -> list[tuple[bool, int]]:
    return [("{" in step, -len(TEMPLATE_VARIABLE.sub("", step))) for step in _steps(endpoint.path)]


def _fits(template: str, step: str) -> bool:
    """Without a regular expression, which a step with many variables would make slow."""
    if "{" not in template or len(fixed := TEMPLATE_VARIABLE.split(template)[::2]) == 1:
        return unquote(template) == step

    first, *between, last = fixed
    position = len(first)
    for part in between:
        if (found := step.find(part, position + 1)) < 0:
            return False
        position = found + len(part)
    return step.startswith(first) and step.endswith(last) and position < len(step) - len(last)


def path_values(template: str, path: str) -> dict[str, str]:
    """Of a path that is known to fit. It may begin with a server's base path."""
    values: dict[str, str] = {}
    wanted = [step for step in re.split("[?#]", template)[0].split("/") if step]
    for part, step in zip(reversed(wanted), reversed([it for it in path.split("/") if it]), strict=False):
        first, *rest = TEMPLATE_VARIABLE.split(part)
        remainder = unquote(step).removeprefix(first).removesuffix(rest[-1] if rest else "")
        for name, after in zip(rest[:-2:2], rest[1:-2:2], strict=True):
            values[name], _, remainder = remainder.partition(after or "/")
        if rest:
            values[rest[-2]] = remainder
    return values
