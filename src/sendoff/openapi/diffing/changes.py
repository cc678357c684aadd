"""Every change between two documents, judged by who sends what changed."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from sendoff.model.base import Model
from sendoff.model.wording import cut_after
from sendoff.openapi.diffing.composition import Shapes
from sendoff.openapi.diffing.messages import Messages, Placed
from sendoff.openapi.diffing.promises import is_unsettled, of_promises, of_retirement, of_stability
from sendoff.openapi.diffing.rules import RULES, Difference
from sendoff.openapi.diffing.security import Security, of_security
from sendoff.openapi.model import Definition, Endpoint, Server
from sendoff.openapi.reading import TEMPLATE_VARIABLE, callbacks_of
from sendoff.openapi.severity import SEVERITIES, Severity

_FINGERPRINT_LENGTH = 12
_LONGEST_MESSAGE = 300


class Change(Model):
    severity: Severity
    rule: str
    endpoint: str
    """As the older document has it. Empty for a change to the whole document."""

    place: str
    """Such as `query limit` or `response 200 body $.items[*].id`."""

    message: str
    media_type: str | None = None
    """The first that has it."""

    fingerprint: str

    @property
    def sentence(self) -> str:
        return f"{self.place or 'The endpoint'} {self.message}"


def changes_between(old: Definition, new: Definition) -> list[Change]:
    """The gravest first, and otherwise in the documents' order."""
    found: dict[str, Change] = {}
    for change in _Comparison(old, new).changes():
        found.setdefault(change.fingerprint, change)
    return sorted(found.values(), key=lambda it: SEVERITIES.index(it.severity))


class _Comparison:
    def __init__(self, old: Definition, new: Definition) -> None:
        self._old, self._new = old, new
        shapes = Shapes(old.references), Shapes(new.references)
        self._requests = {it: Messages(*shapes, "request", is_sent=it) for it in (True, False)}
        self._responses = {it: Messages(*shapes, "response", is_sent=it) for it in (True, False)}

    def changes(self) -> Iterator[Change]:
        yield from _judged("", "", _of_servers(self._old.servers, self._new.servers), is_sent=True)
        for key, old, new in _paired(self._old.endpoints, self._new.endpoints):
            yield from self._endpoint(key, "", old, new, is_called=True)
            if old and new:
                callbacks = callbacks_of(old, self._old), callbacks_of(new, self._new)
                for name, *both in _paired(*callbacks):
                    yield from self._endpoint(key, f"callback {name}", *both, is_called=False)
        for key, old, new in _paired(self._old.webhooks, self._new.webhooks):
            yield from self._endpoint(key, "webhook", old, new, is_called=False)

    def _endpoint(
        self, key: str, prefix: str, old: Endpoint | None, new: Endpoint | None, *, is_called: bool
    ) -> Iterator[Change]:
        """A webhook or a callback is not called by the client but calls it, so the directions swap."""
        if old and new:
            asked = [*self._own(old, new), *self._requests[is_called].requests(old, new)]
            answered = list(self._responses[not is_called].responses(old, new))
        else:
            asked, answered = [Placed("", _of_existence(old))], []

        for found, is_sent in ((asked, is_called), (answered, not is_called)):
            for change in _judged(key, prefix, found, is_sent=is_sent):
                yield _excused(change, old.stability) if old and is_unsettled(old) else change

    def _own(self, old: Endpoint, new: Endpoint) -> Iterator[Placed]:
        yield from (Placed("", it) for it in (*of_promises(old, new), *of_stability(old, new)))
        if old.operation_id and old.operation_id != new.operation_id:
            message = f"changed from {old.operation_id} to {new.operation_id or 'none'}"
            yield Placed("operationId", Difference("operation-id-changed", message, new.operation_id))
        if old.servers or new.servers:
            yield from _of_servers(old.servers or self._old.servers, new.servers or self._new.servers)
        differences = of_security(Security(self._old, old), Security(self._new, new))
        yield from (Placed("security", it) for it in differences)


def _of_existence(old: Endpoint | None) -> Difference:
    if old is None:
        return Difference("endpoint-added", "was added")
    return of_retirement(old) if old.deprecated else Difference("endpoint-removed", "was removed")


def _excused(change: Change, stability: str) -> Change:
    if change.severity == "info":
        return change
    return change.replace(severity="info", message=f"{change.message} (it was marked {stability})")


def _paired(
    old: Sequence[Endpoint], new: Sequence[Endpoint]
) -> Iterator[tuple[str, Endpoint | None, Endpoint | None]]:
    """An endpoint whose path variables were renamed is the same endpoint."""
    before, after = ({it.key: it for it in side} for side in (old, new))
    renamed = {_anonymous(key): key for key in after if key not in before}
    for key, endpoint in before.items():
        yield key, endpoint, after.pop(key if key in after else renamed.get(_anonymous(key), key), None)
    yield from ((key, None, endpoint) for key, endpoint in after.items())


def _anonymous(key: str) -> str:
    return TEMPLATE_VARIABLE.sub("{}", key)


def _of_servers(old: Sequence[Server], new: Sequence[Server]) -> Iterator[Placed]:
    def listed(servers: Sequence[Server]) -> str:
        return ", ".join(sorted({it.url.rstrip("/") for it in servers} - {""})) or "none"

    was, now = listed(old), listed(new)
    if was != now:
        yield Placed("servers", Difference("servers-changed", f"changed from {was} to {now}", now))


def _judged(endpoint: str, prefix: str, found: Iterable[Placed], *, is_sent: bool) -> Iterator[Change]:
    for place, (rule, message, detail, step), media_type in found:
        whole_place = f"{prefix} {place}{step}".strip()
        identity = ascii((rule, _anonymous(endpoint), whole_place, detail))
        yield Change(
            severity=RULES[rule].sent if is_sent else RULES[rule].received,
            rule=rule,
            endpoint=endpoint,
            place=whole_place,
            message=cut_after(message, _LONGEST_MESSAGE),
            media_type=media_type or None,
            fingerprint=sha256(identity.encode()).hexdigest()[:_FINGERPRINT_LENGTH],
        )
