"""A published provider's endpoints as tools: what an agent is told of each."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from sendoff.contracts.apis import Api
from sendoff.contracts.publishing.examples import ChosenSends, RealExamples, scrubbed, skeleton
from sendoff.contracts.publishing.offers import Offer, offers_of
from sendoff.model import exact_json
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.publishing import ApiLeave
from sendoff.model.tool_names import LONGEST_DESCRIPTION
from sendoff.model.wording import shortened
from sendoff.operations.arguments import AllowProduction, EnvironmentName, Sized
from sendoff.operations.catalogue import Tool
from sendoff.operations.definition import Operation
from sendoff.operations.publishing import Publication
from sendoff.operations.schemas import input_schema

_LONGEST_TITLE = 100
_LONGEST_EXAMPLE = 500
_IDEMPOTENT_METHODS = ("PUT", "DELETE")  # besides the safe ones; RFC 9110, section 9.2.2


class CallEndpoint(Sized):
    """What every endpoint's tool takes besides its own arguments."""

    environment: EnvironmentName = None
    allow_production: AllowProduction = False


class Offering:
    """A provider's tools, for as long as its document, its collection and the choice stay the same."""

    def __init__(self, api: Api, leave: ApiLeave, taken: Collection[str], chosen: ChosenSends) -> None:
        self.api = api
        self.leave = leave
        self.offers = offers_of(api, leave, taken)
        self._offered = {offer.endpoint.key: offer for offer in self.offers if offer.reason is None}
        self._common = input_schema(CallEndpoint)["properties"]
        self._examples = RealExamples(api, self._offered, chosen)
        self._knowledge = api.session.redactor.knowledge
        self.published = {key: self._publication(offer) for key, offer in self._offered.items()}
        """By endpoint. Making them reads no history, and so can be done on any thread."""

    def catch_up(self) -> None:
        """With history, the environments and the secrets."""
        before, newly_secret = self._examples.found, self._newly_secret()
        if newly_secret:
            self._examples.forget()
        with suppress(SendoffError):  # without history, a tool is still of use
            self._examples.catch_up()

        now = self._examples.found
        changed = (key for key in {*before, *now} if before.get(key) is not now.get(key))
        for key in {*newly_secret, *changed}:
            self.published[key] = self._publication(self._offered[key])

    def _publication(self, offer: Offer) -> Publication:
        return Publication(self._tool(offer), self.api.spec, partial(_operation, self.api, offer))

    def _newly_secret(self) -> list[str]:
        redactor = self.api.session.redactor
        before, self._knowledge = self._knowledge, redactor.knowledge
        if before == self._knowledge:
            return []
        if redactor.rules not in before:
            return list(self.published)
        return [
            key for key, it in self.published.items() if redactor.would_mask(repr(it.tool), beyond=before)
        ]

    def _tool(self, offer: Offer) -> Tool:
        endpoint, mask = offer.endpoint, self._shown
        title = shortened(
            mask(" ".join((endpoint.summary or endpoint.operation_id or endpoint.key).split())),
            _LONGEST_TITLE,
        )
        when = shortened(mask(f"to call {endpoint.key} of {self.api.name}"), 2 * _LONGEST_TITLE)
        usage = (
            f"\nWhen to use: {when}. Sendoff adds the address and the auth."
            f"\nWhen not: to use {{{{variables}}}}; arguments are sent as they are."
            f"\nExample: {offer.name} {mask(self._example(offer))}"
        )
        sentences = dict.fromkeys(
            " ".join(it.split()).rstrip(".") for it in (endpoint.summary, endpoint.description)
        )
        about = ". ".join(filter(None, sentences)) or title
        summary = shortened(mask(f"{about}."), LONGEST_DESCRIPTION - len(usage))
        return Tool(
            name=offer.name,
            module=__name__,
            title=title,
            summary=summary,
            when=when,
            description=summary + usage,
            keywords=mask(" ".join((*endpoint.tags, *(it.name for it in offer.arguments)))),
            input_schema=exact_json.map_strings(self._schema(offer), mask, keys=True),
            output_schema=None,
            is_minimal=False,
            is_read_only=False,  # even a GET is a send, which a read-only server never makes
            is_destructive=not offer.is_safe,
            reaches_out=True,
            is_idempotent=offer.is_safe or endpoint.method in _IDEMPOTENT_METHODS,
        )

    def _shown(self, text: str) -> str:
        """JSON can hold half a surrogate pair, with which the whole list of tools could not be sent."""
        return self.api.session.redactor.values(text).encode(errors="replace").decode()

    def _schema(self, offer: Offer) -> dict[str, Json]:
        common = {
            name: it for name, it in self._common.items() if name != "allow_production" or not offer.is_safe
        }
        properties = {argument.name: argument.schema for argument in offer.arguments} | common
        required = [argument.name for argument in offer.arguments if argument.required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def _example(self, offer: Offer) -> str:
        """The first that is short enough to be shown whole."""
        schema = self._schema(offer)
        candidates: list[tuple[Json, str]] = [
            (skeleton(schema), " (only the shape)"),
            ({}, " (with the required arguments)"),
        ]
        if (real := self._examples.found.get(offer.endpoint.key)) is not None:
            note = " (from a call that succeeded)"
            candidates = [(real, note), (_only_required(real, schema), note), *candidates]
        redactor = self.api.session.redactor
        texts = (exact_json.dumps(scrubbed(example, redactor)) + note for example, note in candidates)
        return next(text for text in texts if len(text) <= _LONGEST_EXAMPLE)


def _only_required(value: Json, schema: dict[str, Json]) -> Json:
    if not (isinstance(value, dict) and "properties" in schema):
        return value[:1] if isinstance(value, list) else value
    kept = [name for name in value if name in schema.get("required", ()) or name == "body"]
    return {name: _only_required(value[name], schema["properties"].get(name, {})) for name in kept}


def _operation(api: Api, offer: Offer) -> Operation[Any, Any]:
    from sendoff.operations.api_calls import operation_for

    return operation_for(api, offer)
