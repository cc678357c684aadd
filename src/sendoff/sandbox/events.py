"""The webhooks and callbacks that a document declares: what sets each off, and what it says."""

from collections.abc import Iterator, Sequence

from sendoff.contracts.generating.words import singular, words_of
from sendoff.formats.openapi.bodies import preferred
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.openapi.documents import Document
from sendoff.openapi.loose import mapping
from sendoff.openapi.model import Endpoint
from sendoff.openapi.reading import callbacks_of
from sendoff.sandbox.api.actions import Change
from sendoff.sandbox.api.fitting import Fitter, overlaid
from sendoff.sandbox.api.plans import Planner, folded

_WORDS_FOR = {
    "created": {"created", "create", "new", "added"},
    "updated": {"updated", "update", "changed", "modified"},
    "deleted": {"deleted", "delete", "removed"},
}
_WRAPPERS = ("data", "object", "payload", "resource")


class Events:
    def __init__(self, document: Document, fitter: Fitter, planner: Planner) -> None:
        """A webhook comes from the server, so like a response it has the fields that are `readOnly`."""
        definition = document.definition
        self._callbacks = {
            it.key: callbacks_of(it, definition) for it in definition.endpoints if it.callbacks
        }
        callbacks = (it for each in self._callbacks.values() for it in each)
        self.declared = {it.path: it for it in (*definition.webhooks, *callbacks)}
        self._webhooks = definition.webhooks
        self._fitter = fitter
        self._planner = planner

    def named(self, name: str) -> Endpoint:
        if name not in self.declared:
            raise NotFoundError(
                "declared event", name, self.declared, "Only webhooks and callbacks are sent."
            )
        return self.declared[name]

    def set_off_by(self, change: Change) -> Iterator[Endpoint]:
        """An endpoint's callbacks, and a webhook named for the record and its verb or its new state."""
        yield from self._callbacks.get(change.plan.endpoint.key, ())
        if not (change.verb and change.plan.kind):
            return
        noun = change.plan.kind.resource.noun[-1]
        causes = _WORDS_FOR[change.verb] | {folded(it) for it in change.new_states}
        for event in self._webhooks:
            words = words_of(event.path)
            if causes.intersection(words) and self._is_about(noun, words):
                yield event

    def _is_about(self, noun: str, words: Sequence[str]) -> bool:
        """`payment.refund.created` is about a refund, where refunds are kept, and not about a payment."""
        nouns = [singular((word,))[0] for word in words]
        if noun not in nouns:
            return False
        later = set(nouns[nouns.index(noun) :]) - {noun}
        resources = self._planner.resources.items()
        return not any(it.noun[-1] in later and self._planner.kind_at(route) for route, it in resources)

    def payload(self, event: Endpoint, number: int, change: Change | None = None, given: Json = None) -> Json:
        schema = content.schema if (content := preferred(event.bodies)) else None
        self._fitter.begin(event.path, number)
        made = self._fitter.made(schema) if schema else {}
        for name in {"type", "event", "eventType", "event_type"}.intersection(mapping(made)):
            if self._fitter.fits(event.path, self._fitter.properties(schema).get(name)):
                made[name] = event.path
        if change and change.record and isinstance(made, dict):
            noun = "".join(change.plan.kind.resource.noun) if change.plan.kind else ""
            made = self._fitter.fitted(_holding(made, change.record.fields, noun), schema)

        payload = overlaid(made, given) if given else made
        if given and (problems := self._fitter.problems(payload, schema)):
            raise UsageError("invalid_payload", f"The data does not fit {event.path}: {'; '.join(problems)}.")
        return payload


def _holding(
    envelope: dict[str, Json], fields: dict[str, Json], noun: str, depth: int = 0
) -> dict[str, Json]:
    """The record takes the place of the innermost wrapper. An `orderId` there is the order's `id`."""
    for name, inner in envelope.items():
        if isinstance(inner, dict) and folded(name) in (noun, *_WRAPPERS):
            return envelope | {name: _holding(inner, fields, noun, depth + 1)}
    own_id = {name: fields["id"] for name in envelope if folded(name) == f"{noun}id" and "id" in fields}
    return ({} if depth else envelope) | fields | own_id
