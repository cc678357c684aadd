"""A tag's tests: for each endpoint a valid request, and requests that the document says are wrong."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sendoff.contracts.generating.bodies import LEFT_OUT, value_at, with_value
from sendoff.contracts.generating.scenarios import Scenario
from sendoff.contracts.generating.shapes import Field, Keys, Schema
from sendoff.contracts.generating.words import words_about
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.formats.openapi.security import NO_AUTH
from sendoff.formats.openapi.values import Given
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.openapi.model import Endpoint
from sendoff.openapi.samples import UUID
from sendoff.openapi.schemas import type_of
from sendoff.openapi.validation import Validators

INVALID = "invalid"

_ORDER = {"POST": 0, "GET": 1, "DELETE": 3}
_ENDS_THE_SESSION = re.compile(r" (log|sign) ?(out|off) ")
_BAD_REQUEST, _REFUSED = (400, 422), (401, 403)
_LONGEST_TEXT = 300
_UNLIKELY_NUMBER = 2_000_000_000


class _Wrong(NamedTuple):
    name: str
    given: Given


class Cases:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._source = scenario.source
        self._validators = Validators(scenario.source.definition)

    def flow(self, tag: str, endpoints: list[Endpoint]) -> Flow:
        for endpoint in sorted(endpoints, key=lambda it: _ORDER.get(it.method, 2)):
            self._add(endpoint)
        description = f'A valid request to each endpoint, and wrong ones, which have the tag "{INVALID}".'
        return self._scenario.flow(tag, description)

    def _add(self, endpoint: Endpoint) -> None:
        scenario = self._scenario
        given = scenario.given(endpoint)
        if _ENDS_THE_SESSION.search(words_about(endpoint)):
            scenario.add(scenario.step(endpoint, given).replace(skip="It would end the session."))
            return

        is_delete = endpoint.method == "DELETE"
        if not is_delete:
            scenario.call(endpoint)
        for step in () if scenario.obstacle_to(endpoint) else self._invalid(endpoint, given):
            scenario.add(step.replace(tags=(INVALID,)))
        if is_delete and not scenario.cleans_up_with(endpoint):
            scenario.call(endpoint)

    def _invalid(self, endpoint: Endpoint, given: Given) -> Iterator[HttpStep]:
        def step(wrong: _Wrong, statuses: tuple[int, ...]) -> HttpStep:
            declared = [code for code in statuses if any(it.status == str(code) for it in endpoint.responses)]
            made = self._scenario.step(endpoint, wrong.given, declared or list(statuses))
            return made.replace(name=f"{made.name}: {wrong.name}")

        login = self._source.login
        if login and endpoint is login.endpoint:  # only one, since failed attempts can lock an account
            for wrong in islice(self._incomplete(endpoint, Given(body=login.body or given.body)), 1):
                yield step(wrong, (*_BAD_REQUEST, 401)).replace(auth=login.step.auth or NO_AUTH)
            return

        for kind in (self._incomplete, self._mistyped, self._out_of_bounds, self._with_bad_query):
            yield from (step(wrong, _BAD_REQUEST) for wrong in islice(kind(endpoint, given), 1))
        yield from (step(wrong, (404,)) for wrong in self._unknown(endpoint, given))

        security = self._source.definition.security_of(endpoint)
        if security and all(security) and not (login and login.is_by_cookie):
            anonymous = step(_Wrong("without auth", given), _REFUSED)
            headers = tuple(it for it in anonymous.headers if it.name.lower() != "authorization")
            yield anonymous.replace(auth=NO_AUTH, headers=headers)

    def _fields(self, endpoint: Endpoint, given: Given) -> Iterator[Field]:
        content, shapes = preferred(endpoint.bodies), self._source.shapes
        if content and kind_of(content.media_type) in ("json", "form") and isinstance(given.body, dict):
            written = self._source.definition.references.follow(content.schema)
            is_a_choice = "oneOf" in written or "anyOf" in written
            members = () if is_a_choice else shapes.unwrapped(shapes.body(endpoint))
            # Those of an inner object that is not sent would come without their siblings.
            sent = (it for it in members if isinstance(value_at(given.body, it.keys[:-1]), dict))
            yield from (it for it in sent if not it.schema.get("readOnly"))

    def _incomplete(self, endpoint: Endpoint, given: Given) -> Iterator[_Wrong]:
        for keys, schema, is_required in self._fields(endpoint, given):
            if is_required and "default" not in schema and value_at(given.body, keys) is not None:
                yield _in_body(f"without {keys[-1]}", given, keys, LEFT_OUT)

    def _mistyped(self, endpoint: Endpoint, given: Given) -> Iterator[_Wrong]:
        """Only values that no server would convert, as many do a number to a text."""
        is_json = any(kind_of(it.media_type) == "json" for it in endpoint.bodies)
        for keys, schema, _ in self._fields(endpoint, given):
            is_text = type_of(schema) == "string"
            value = {"not": "text"} if is_text else f"not {type_of(schema)}"
            if (is_json or not is_text) and self._is_wrong(value, self._written(endpoint, keys)):
                yield _in_body(f"{keys[-1]} of the wrong type", given, keys, value)

    def _out_of_bounds(self, endpoint: Endpoint, given: Given) -> Iterator[_Wrong]:
        for keys, schema, _ in self._fields(endpoint, given):
            for fault, value in _beyond(schema):
                if self._is_wrong(value, self._written(endpoint, keys)):
                    yield _in_body(f"{keys[-1]} {fault}", given, keys, value)

    def _with_bad_query(self, endpoint: Endpoint, given: Given) -> Iterator[_Wrong]:
        sent = {it.name for it in self._source.request(endpoint).request.params}
        queries = (it for it in endpoint.parameters if it.place == "query" and it.name in sent)
        for parameter in sorted(queries, key=lambda it: not it.required):
            beyond = _beyond(self._source.shapes.flat(parameter.schema))
            wrong = [
                (f"{parameter.name} {fault}", it)
                for fault, it in beyond
                if self._is_wrong(it, parameter.schema)
            ]
            for name, value in [(f"without {parameter.name}", None)] if parameter.required else wrong:
                yield _Wrong(name, Given({**given.parameters, ("query", parameter.name): value}, given.body))

    def _unknown(self, endpoint: Endpoint, given: Given) -> Iterator[_Wrong]:
        """Only for reading, in case the id is that of something after all."""
        in_path = [it for it in self._scenario.needs.of(endpoint) if it.place == "path"]
        if in_path and endpoint.method == "GET" and any(it.status == "404" for it in endpoint.responses):
            need = in_path[-1]
            unlikely = (UUID, _UNLIKELY_NUMBER, str(_UNLIKELY_NUMBER))
            for value in [it for it in unlikely if not self._is_wrong(it, need.schema)][:1]:
                parameters = {**given.parameters, ("path", need.keys[0]): value}
                yield _Wrong(f"unknown {need.keys[0]}", Given(parameters, given.body))

    def _written(self, endpoint: Endpoint, keys: Keys) -> Json:
        """A field's schema with all its choices, of which the flat one has only the first."""
        schema = self._source.shapes.body(endpoint)
        for key in keys:
            schema = self._source.shapes.flat(schema)["properties"][key]
        return schema

    def _is_wrong(self, value: Json, schema: Json) -> bool:
        return bool(self._validators.deviations(value, schema, "request"))


def _in_body(name: str, given: Given, keys: Keys, value: Json) -> _Wrong:
    return _Wrong(name, Given(given.parameters, with_value(given.body, keys, value)))


def _beyond(schema: Schema) -> Iterator[tuple[str, Json]]:
    """Values just outside its rules."""
    for keyword, fault, step in (
        ("maximum", "too large", 1),
        ("exclusiveMaximum", "too large", 0),
        ("minimum", "too small", -1),
        ("exclusiveMinimum", "too small", 0),
    ):
        bound = schema.get(keyword)
        if isinstance(bound, int | float) and not isinstance(bound, bool) and abs(bound) < _UNLIKELY_NUMBER:
            yield fault, int(bound) + step
    if type_of(schema) != "string":
        return
    if "enum" in schema:
        yield "not among its choices", "none-of-these"
    if type(longest := schema.get("maxLength")) is int and longest < _LONGEST_TEXT:
        yield "too long", "x" * (longest + 1)
    if type(shortest := schema.get("minLength")) is int and 0 < shortest < _LONGEST_TEXT:
        yield "too short", "x" * (shortest - 1)
    if "pattern" in schema or schema.get("format") in ("date", "date-time", "uuid", "email"):
        yield "malformed", "?"
