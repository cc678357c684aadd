"""The latest requests, in memory only. They are masked as they are read, so serving does not pay for it."""

from collections import deque
from dataclasses import dataclass, replace
from time import monotonic
from urllib.parse import unquote

from sendoff.model.results import Header
from sendoff.model.sandbox import JournaledRequest
from sendoff.model.settings import Limits
from sendoff.safety.redaction import Redactor
from sendoff.sandbox.messages import Call, path_fits

PENDING, ABANDONED, BROKEN = "pending", "abandoned", "broken"

_SHOWN_BYTES = 4096
_KEPT_BYTES = 2 * _SHOWN_BYTES  # masking goes past the cut, so that no secret is cut in two first


@dataclass(slots=True)
class Entry:
    number: int
    call: Call
    template: str
    body_digest: int
    size: int
    arrived: float
    answered: float | None = None
    """Taken before anything is written, so a client that waits can never seem to be early."""

    ending: str = PENDING
    retry_after: float | None = None
    fault: str = ""
    note: str = ""
    is_carried_out: bool = False
    is_replay: bool = False

    @property
    def has_failed(self) -> bool:
        """In a way that is worth a retry."""
        return self.ending in ("408", "429", ABANDONED, BROKEN) or self.ending.startswith("5")

    @property
    def target(self) -> tuple[str, str]:
        return self.call.method, self.call.path


class Journal:
    def __init__(self, limits: Limits, redactor: Redactor) -> None:
        self.redactor = redactor
        self.total = 0
        self.evicted = 0
        """Entries are numbered from 1, so this is also the number of the last that is gone."""

        self._limits = limits
        self._entries = deque[Entry]()
        self._size = 0
        self._started = monotonic()

    def add(self, call: Call, template: str) -> Entry:
        self.total += 1
        kept = call if len(call.body) <= _KEPT_BYTES else replace(call, body=call.body[:_KEPT_BYTES])
        size = (
            len(kept.body)
            + len(call.path)
            + sum(len(a) + len(b) for a, b in (*call.headers.items(), *call.query))
        )
        entry = Entry(self.total, kept, template, _digest_of(call), size, monotonic())

        self._entries.append(entry)
        self._size += size
        while len(self._entries) > self._limits.sandbox_journal or self._size > self._limits.sandbox_bytes:
            self._size -= self._entries.popleft().size
            self.evicted += 1
        return entry

    def after(self, number: int) -> list[Entry]:
        return [entry for entry in self._entries if entry.number > number]

    def is_at(self, wanted: str, entry: Entry) -> bool:
        """With its base path or without. It is compared as masked, so a pattern cannot probe a secret."""
        if path_fits(wanted, entry.template):
            return True
        steps = [it for it in self.redactor.values(entry.call.path).split("/") if it]
        base = steps[: max(len(steps) - entry.template.rstrip("/").count("/"), 0)] if entry.template else []
        spellings = (steps, steps[len(base) :], [*base, entry.template.lstrip("/")])
        return path_fits(wanted, *(f"/{'/'.join(it)}" for it in spellings))

    def clear(self) -> None:
        self._entries.clear()
        self.total = self.evicted = self._size = 0

    def milliseconds_at(self, moment: float) -> float:
        return round((moment - self._started) * 1000, 1)

    def shown(self, entry: Entry) -> JournaledRequest:
        call, redactor = entry.call, self.redactor
        body = redactor.body(call.body.decode(errors="replace"))
        is_cut = len(body) > _SHOWN_BYTES or len(call.body) == _KEPT_BYTES
        return JournaledRequest(
            number=entry.number,
            at_ms=self.milliseconds_at(entry.arrived),
            method=call.method,
            path=redactor.values(_printable(unquote(call.path))),
            template=entry.template,
            query=[self._masked(name, value) for name, value in call.query],
            headers=[self._masked(name, value) for name, value in call.headers.items()],
            body=f"{body[: min(_SHOWN_BYTES, len(body) // 2 + 1)]}…" if is_cut else body,
            ending=entry.ending,
            fault=entry.fault or None,
            note=redactor.values(_printable(entry.note)) or None,
            is_replay=entry.is_replay,
        )

    def _masked(self, name: str, value: str) -> Header:
        return Header(name=_printable(name), value=self.redactor.header(name, _printable(value)))


def _digest_of(call: Call) -> int:
    """A client draws another multipart boundary for each try."""
    boundary = call.headers.get("content-type", "").partition("boundary=")[2].partition(";")[0].strip('" ')
    return hash(call.body.replace(boundary.encode(), b"") if boundary else call.body)


def _printable(text: str) -> str:
    """The server reads bytes that are not UTF-8 as lone surrogates."""
    return text.encode(errors="replace").decode()
