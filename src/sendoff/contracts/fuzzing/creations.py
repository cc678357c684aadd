"""The ids of what a run has itself created. A made-up id gets only a 404, and so tests little."""

import re
from contextlib import suppress

from sendoff.contracts.fuzzing.inputs import BODY, Case
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.results import Exchange
from sendoff.openapi.loose import mapping
from sendoff.openapi.model import Endpoint
from sendoff.safety.redaction import MASK

_AFTER_ITS_KIND = re.compile(r"([^/{}]+)/\{([^{}]+)\}")
_NAMES_AN_ID = re.compile(r"(.+?)[_-]?id", re.IGNORECASE)


class Creations:
    def __init__(self) -> None:
        self._ids: dict[str, int | str] = {}

    def learn(self, endpoint: Endpoint, exchange: Exchange) -> None:
        """From the masked response, so that no secret is sent on."""
        kind = _singular(endpoint.path.rstrip("/").rpartition("/")[2])
        if endpoint.method != "POST" or (exchange.status or 0) // 100 != 2 or kind in self._ids:
            return
        with suppress(ValueError):
            made = mapping(exact_json.loads(exchange.body))
            for name, value in (mapping(made.get("data")) | made).items():
                is_its_own = name.lower() in ("id", "_id", "uuid") or _kind_in(name) == kind
                if is_its_own and type(value) in (int, str) and MASK not in str(value):
                    self._ids.setdefault(kind, value)

    def put_into(self, case: Case, endpoint: Endpoint) -> Case:
        """`/authors/{id}` and `author_id` both get the author's."""
        in_path = {f"path.{name}": _singular(kind) for kind, name in _AFTER_ITS_KIND.findall(endpoint.path)}
        real = {
            key: self._instead_of(value, in_path.get(key) or _kind_in(key.partition(".")[2]))
            for key, value in case.items()
        }
        if isinstance(body := case.get(BODY), dict):
            real[BODY] = {name: self._instead_of(value, _kind_in(name)) for name, value in body.items()}
        return real

    def _instead_of(self, value: Json, kind: str) -> Json:
        """A value of another type is there to be wrong."""
        return self._ids[kind] if kind in self._ids and type(value) is type(self._ids[kind]) else value


def in_order(endpoints: list[Endpoint]) -> list[Endpoint]:
    """What creates goes first, and what deletes last, the innermost first."""

    def turn(endpoint: Endpoint) -> tuple[int, int]:
        depth = endpoint.path.count("{")
        return {"POST": (0, depth), "DELETE": (2, -depth)}.get(endpoint.method, (1, 0))

    return sorted(endpoints, key=turn)


def _kind_in(name: str) -> str:
    return _singular(match[1]) if (match := _NAMES_AN_ID.fullmatch(name)) else ""


def _singular(word: str) -> str:
    """Only so far that `categories` and `category` come out the same."""
    return re.sub(r"(ies|y|s?es|s|e)$", "", re.sub(r"[\W_]", "", word).lower()).rstrip("s")
