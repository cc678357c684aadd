"""Path templates: which requests are to the same endpoint."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple, Self
from urllib.parse import unquote

from sendoff.drift.identifiers import DATE, is_identifier

WILDCARD = "{name}"
"""Stands for a word that is somebody's or something's name, and no endpoint."""

_ID, _DATE = "{id}", "{date}"
_VARIABLE = re.compile(r"\{[^{}/]*\}")
_STEP = re.compile(r"#?[^/#]+")
_NUMBERED = re.compile(r"[A-Za-z]+[-_]\d+|[A-Za-z]\d{3,}")
_EXTENSION = re.compile(r"\.(?:json|xml|csv|html|pdf|png|jpe?g|js|css)$|:[a-zA-Z]+$")
_BARE_VERSION = re.compile(r"\d(?:\.\d)?")
_GRAPHQL = re.compile(r"\s*(?:#.*\s*)*(?:\{|(?:query|mutation|fragment)\b\s*(\w*))")
_NAMING_FIELD = re.compile(r'"(?i:login|user_?name|screen_?name|handle|slug)"\s*:\s*"([^"]+)"')
_PROCEDURE = re.compile(r"[\w.]{1,60}")


class Route(NamedTuple):
    method: str
    steps: tuple[str, ...]
    """The last begins with # where one URL serves many operations."""

    @classmethod
    def named(cls, endpoint: str) -> Self:
        method, _, path = endpoint.partition(" ")
        return cls(method, steps_of(path))

    def __str__(self) -> str:
        return f"{self.method} /{'/'.join(self.steps)}".replace("/#", "#").replace(" #", " /#")

    @property
    def key(self) -> str:
        """Without the names of its variables, so that a baseline outlasts the arrival of a document."""
        return _VARIABLE.sub("{}", str(self))

    def covers(self, other: "Route") -> bool:
        """`{id}` does not cover a word: /orders/search is no order."""
        return (self.method, len(self.steps)) == (other.method, len(other.steps)) and all(
            own == step or (_is_any_step(own) and not step.startswith("#")) or _are_variables(own, step)
            for own, step in zip(self.steps, other.steps, strict=True)
        )

    def widenings(self) -> Iterator["Route"]:
        """With a wildcard in place of each word but the first."""
        for number, step in reversed(list(enumerate(self.steps))[1:]):
            if not step.startswith(("#", "{")):
                yield self._replace(steps=(*self.steps[:number], WILDCARD, *self.steps[number + 1 :]))


def steps_of(path: str) -> tuple[str, ...]:
    return tuple(_STEP.findall(path))


def inferred(steps: Iterable[str]) -> tuple[str, ...]:
    """With variables in place of ids and dates."""
    found: list[str] = []
    for step in steps:
        is_version = found in ([], ["api"]) and _BARE_VERSION.fullmatch(step)
        found.append(step if is_version else _inferred(step))
    return tuple(found)


def without_names(steps: tuple[str, ...], body: str) -> tuple[str, ...]:
    """With a wildcard for the `ada` of /users/ada, where the answer gives it as a login or a slug."""
    names = {name.lower() for name in _NAMING_FIELD.findall(body)}
    later = (
        WILDCARD if before.endswith(("s", "user", "profile")) and unquote(step).lower() in names else step
        for before, step in pairwise(steps)
    )
    return *steps[:1], *later


def operation_in(request_body: str) -> tuple[str, ...]:
    """A step for the GraphQL query or JSON-RPC method, since that and not the URL decides the answer."""
    if not request_body.startswith("{") or not ('"query"' in request_body or '"jsonrpc"' in request_body):
        return ()
    with suppress(ValueError, RecursionError):
        call = json.loads(request_body)
        query, method = call.get("query"), call.get("method")
        if "jsonrpc" in call and isinstance(method, str):
            return (f"#{name}",) if _PROCEDURE.fullmatch(name := method.replace("/", ".")) else ()
        if isinstance(query, str) and (start := _GRAPHQL.match(query)) and "{" in query:
            words = re.findall(r"\w+|[{}]", re.sub(r"\([^()]*\)", "", query))  # arguments select nothing
            return (f"#{start[1] or 'query'}.{sha256(json.dumps(words).encode()).hexdigest()[:6]}",)
    return ()


def _inferred(step: str) -> str:
    extension = found[0] if (found := _EXTENSION.search(step)) else ""
    stem = unquote(step.removesuffix(extension))
    if DATE.fullmatch(stem):
        return _DATE + extension
    is_data = is_identifier(stem) or _NUMBERED.fullmatch(stem) or re.search(r"[\s{}]", stem)
    return _ID + extension if is_data or not stem.isprintable() else step


def _is_any_step(step: str) -> bool:
    return step not in (_ID, _DATE) and bool(_VARIABLE.fullmatch(step))


def _are_variables(one: str, other: str) -> bool:
    return _VARIABLE.sub("{}", one) == _VARIABLE.sub("{}", other)
