"""Arguments to show with a tool: those of a send that succeeded, or else some that fit its schemas."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from urllib.parse import parse_qs

from sendoff.contracts.apis import Api
from sendoff.contracts.publishing.arguments import BODY, Argument
from sendoff.contracts.publishing.offers import Offer
from sendoff.contracts.traffic import Call, calls_to
from sendoff.formats.openapi.bodies import kind_of
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.results import SentRequest
from sendoff.openapi.dialect import Schema
from sendoff.openapi.matching import path_values
from sendoff.safety.redaction import MASK, Redactor

Example = dict[str, Json]
ChosenSends = dict[str, str]
"""By endpoint, the id in history of the send that its example was last taken from."""

_LONGEST_BODY = 20_000
_STAND_INS: dict[str, Json] = {"string": "…", "boolean": True, "array": []}
_OF_AN_ACCOUNT = re.compile(r"user.?(name|id)?|e?mail|login|account|client.?id", re.IGNORECASE)


class RealExamples:
    """What history shows of each offer: a send that got a 2xx outside production.

    The send in `chosen` is preferred to a newer one, so that a tool does not change with each call or edit.
    """

    def __init__(self, api: Api, offers: Mapping[str, Offer], chosen: ChosenSends) -> None:
        self.found: dict[str, Example] = {}
        self._api = api
        self._offers = offers
        self._chosen = chosen
        self._history_read = 0
        self._grounds: object = None

    def forget(self) -> None:
        """They are taken from history again when it next catches up."""
        self.found, self._history_read = {}, 0

    def catch_up(self) -> None:
        """`found` is replaced, and never changed in place."""
        workspace = self._api.session.workspace
        production = {it.name for it in workspace.environments.guarded() if it.production}
        if (grounds := (production, workspace.history.oldest_id())) != self._grounds:
            self._grounds = grounds
            self.forget()

        if (newest := workspace.history.newest_position()) > self._history_read:
            calls = self._calls_for_the_rest(production)
            self.found = self.found | {key: self._example_in(call, key) for key, call in calls.items()}
            self._chosen.update({key: call.entry.history_id for key, call in calls.items()})
            self._history_read = newest

    def _calls_for_the_rest(self, production: Collection[str]) -> dict[str, Call]:
        lacking = self._offers.keys() - self.found.keys()
        best: dict[str, Call] = {}
        for call in calls_to(self._api, after=self._history_read) if lacking else ():
            key = call.endpoint.key if call.endpoint else ""
            is_fit = key in lacking and call.status // 100 == 2 and call.entry.environment not in production
            if is_fit and (key not in best or call.entry.history_id == self._chosen.get(key)):
                best[key] = call
        return best

    def _example_in(self, call: Call, key: str) -> Example:
        session = self._api.session
        request = session.workspace.history.exchange(call.entry.history_id).request
        return dict(_arguments_in(request, call.path, self._offers[key], session.redactor))


def scrubbed(value: Json, redactor: Redactor) -> Json:
    """With a stand-in wherever a mask is or belongs, since a model would send the mask as the value."""
    masked = exact_json.loads(redactor.body(exact_json.dumps(value)))
    return exact_json.map_strings(masked, lambda text: _STAND_INS["string"] if MASK in text else text)


def skeleton(schema: Schema) -> Json:
    """Only what is required, with nothing that could pass for real data."""
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: skeleton(schema["properties"][name]) for name in schema.get("required", ())}
    return _STAND_INS.get(schema["type"], schema.get("minimum", 1))


def _arguments_in(
    request: SentRequest, path: str, offer: Offer, redactor: Redactor
) -> Iterator[tuple[str, Json]]:
    """Headers and cookies are never taken, since they tend to say who sent it."""
    sent = {
        "path": {name: [it] for name, it in path_values(offer.endpoint.path, path).items()},
        "query": parse_qs(request.url.partition("?")[2]),
    }
    for argument in offer.arguments:
        parameter = argument.parameter
        if parameter is None:
            value = _without_account(_body_of(request, argument, redactor))
        else:
            value = _typed(sent.get(parameter.place, {}).get(parameter.name, []), argument.schema)
        if value is not None:
            yield argument.name, value
        elif argument.required or (argument.name == BODY and request.body):
            yield argument.name, skeleton(argument.schema)


def _body_of(request: SentRequest, argument: Argument, redactor: Redactor) -> Json:
    media_type = next((it.value for it in request.headers if it.name.lower() == "content-type"), "")
    if not request.body or len(request.body) > _LONGEST_BODY:
        return None

    body = redactor.body(request.body)  # here, where the workspace's paths to mask still lead somewhere
    if kind_of(media_type) in ("form", "multipart"):
        fields = argument.schema.get("properties", {})
        typed = {
            name: _typed(texts, fields[name]) for name, texts in parse_qs(body).items() if name in fields
        }
        return {name: value for name, value in typed.items() if value is not None}
    with suppress(ValueError):
        return exact_json.loads(body)
    return body if argument.schema["type"] == "string" else None


def _without_account(value: Json) -> Json:
    """A name beside a password says who logged in, which is likely whom the other tools are sent as."""
    if not isinstance(value, dict):
        return value
    has_credential = any(isinstance(it, str) and MASK in it for it in value.values())
    return {
        name: MASK if has_credential and _OF_AN_ACCOUNT.fullmatch(name) else _without_account(own)
        for name, own in value.items()
    }


def _typed(texts: list[str], schema: Schema) -> Json:
    if not texts:
        return None
    if schema["type"] == "array":
        return [_typed([text], schema["items"]) for text in texts]
    with suppress(ValueError):
        return texts[0] if schema["type"] == "string" else exact_json.loads(texts[0])
    return None
