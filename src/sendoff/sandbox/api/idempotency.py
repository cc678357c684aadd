"""The answers to requests that had an idempotency key, so that a retry is not carried out again."""

from collections import OrderedDict
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from sendoff.model.settings import Limits
from sendoff.openapi.model import Endpoint
from sendoff.sandbox.messages import Answer, Call

USUAL_HEADER = "Idempotency-Key"


class KeyReusedError(Exception):
    """The key came before, with another request."""


class _Kept(NamedTuple):
    request: bytes
    answer: Answer


def header_of(endpoint: Endpoint) -> str:
    """The one that it declares, or else the usual one."""
    declared = (
        it.name for it in endpoint.parameters if it.place == "header" and "idempot" in it.name.lower()
    )
    return next(declared, USUAL_HEADER)


class Replays:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._kept = OrderedDict[bytes, _Kept]()
        self._size = 0

    def find(self, key: str, call: Call) -> Answer | None:
        if (kept := self._kept.get(_digest(key))) is None:
            return None
        if kept.request != _digest_of(call):
            raise KeyReusedError("That idempotency key was used for a different request.")
        return replace(
            kept.answer, headers=[*kept.answer.headers, ("Idempotent-Replayed", "true")], is_replay=True
        )

    def keep(self, key: str, call: Call, answer: Answer) -> None:
        self._kept[_digest(key)] = _Kept(_digest_of(call), answer)
        self._size += len(answer.body)
        while len(self._kept) > self._limits.sandbox_records or self._size > self._limits.sandbox_bytes:
            self._size -= len(self._kept.popitem(last=False)[1].answer.body)


def _digest_of(call: Call) -> bytes:
    return _digest(call.method, call.path, call.query, call.body)


def _digest(*parts: object) -> bytes:
    return sha256(ascii(parts).encode()).digest()
