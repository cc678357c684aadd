"""A resource's flow: create one, read it back, update it, find it in the list, delete it, and see it gone."""

import re
from collections.abc import Iterator

from sendoff.contracts.generating.bodies import BARE, value_at, with_value
from sendoff.contracts.generating.needs import Supply, id_among
from sendoff.contracts.generating.resources import Resource
from sendoff.contracts.generating.scenarios import Scenario
from sendoff.contracts.generating.shapes import Field
from sendoff.contracts.generating.words import subject_of_id, words_about, words_of
from sendoff.formats.openapi.values import Given
from sendoff.model.documents import Check
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.locations import path_to
from sendoff.model.templates import has_placeholder, placeholder_for
from sendoff.openapi.loose import sequence
from sendoff.openapi.model import Endpoint
from sendoff.openapi.validation import Validators

_PAGING = {"page", "limit", "offset", "cursor", "size", "skip", "after", "top", "max", "count", "next"}
_ENDED = re.compile(r"(cancel|delet|archiv|deactivat|disabl|revok|clos|void)l?ed", re.IGNORECASE)
_KEEPS_IT = re.compile(r" (cancel|archive|deactivate|disable|revoke|close|void) ")
_RESPELT = ("date-time", "time", "uri", "url", "binary", "password")
"""Formats that a server may give back in another spelling, or not at all."""

_ROOM_FOR_A_NAME = 40


class RoundTrip:
    def __init__(self, scenario: Scenario, resource: Resource, supply: Supply) -> None:
        self.notes: list[str] = []
        self._scenario = scenario
        self._resource = resource
        self._supply = supply
        self._shapes = scenario.source.shapes
        self._noun = " ".join(resource.noun)
        self._shown = self._shapes.unwrapped(self._shapes.answer(resource.read), "".join(resource.noun))

    def flow(self) -> Flow:
        scenario, resource, create = self._scenario, self._resource, self._supply.endpoint
        scenario.call(create)
        self._read("Read it back", create, scenario.given(create).body)
        for update in resource.updates:
            if self._reaches_it(update) and not scenario.source.obstacle_to(update):
                self._update(update)
        if resource.listing:
            self._list(resource.listing)

        gone = self._gone(resource.read, resource.delete) if resource.read and resource.delete else None
        after = {resource.delete.key: gone} if resource.delete and gone else {}
        description = (
            f"Follows one {self._noun} from {create.key} on. The finally steps remove what was made."
        )
        return scenario.flow(f"{self._noun.capitalize()} round trip", description, after)

    def _reaches_it(self, update: Endpoint) -> bool:
        return update in self._resource.of_one or any(it.is_own_id for it in self._scenario.needs.of(update))

    def _read(self, name: str, writer: Endpoint, sent: Json) -> None:
        if read := self._resource.read:
            step = self._scenario.step(read, self._scenario.given(read))
            checks = (*step.assertions, *self._as_sent(writer, sent))
            self._scenario.add(step.replace(name=name, assertions=checks))

    def _as_sent(self, writer: Endpoint, sent: Json) -> Iterator[Check]:
        shown = {it.name: it for it in self._shown if not it.schema.get("writeOnly")}
        for field, value in self._plain_values(writer, sent):
            is_kept = field.name in shown and shown[field.name].schema.get("format") not in _RESPELT
            if is_kept and "{{$" not in str(value):
                expected = value.removeprefix(BARE) if isinstance(value, str) else value
                yield _equals(path_to(shown[field.name].keys), expected)

    def _plain_values(self, writer: Endpoint, body: Json) -> Iterator[tuple[Field, Json]]:
        for field in self._shapes.unwrapped(self._shapes.body(writer), "".join(self._resource.noun)):
            if isinstance(value := value_at(body, field.keys), str | int | float):
                yield field, value

    def _update(self, update: Endpoint) -> None:
        scenario, given = self._scenario, self._scenario.given(update)
        body = next(self._changed(update, given.body), given.body)
        scenario.add(scenario.step(update, Given(given.parameters, body)))
        self._read("See the change", update, body)

    def _changed(self, update: Endpoint, body: Json) -> Iterator[Json]:
        """With another valid value in one field, so that an update which does nothing is noticed."""
        validators, shown = Validators(self._scenario.source.definition), {it.name for it in self._shown}
        values = self._plain_values(update, body)
        for field, value in sorted(values, key=lambda it: (it[0].name not in shown, "enum" in it[0].schema)):
            is_id = subject_of_id(field.name) or id_among([field], self._resource)
            for other in () if is_id or has_placeholder(str(value)) else _others(value, field):
                if other != value and not validators.deviations(other, field.schema, "request"):
                    yield with_value(body, field.keys, other)

        names = (it for it in self._scenario.needs.of(update) if it.is_a_name)
        for field in (Field(it.keys, it.schema, is_required=True) for it in names):
            if _takes_a_longer_text(field) and not id_among([field], self._resource):
                yield with_value(body, field.keys, f"changed{value_at(body, field.keys)}")

    def _list(self, listing: Endpoint) -> None:
        step = self._scenario.step(listing, self._scenario.given(listing))
        keys, fields = self._shapes.listed(self._shapes.answer(listing)) or ((), [])
        queries = (it.name for it in listing.parameters if it.place == "query")
        if any(_PAGING.intersection(words_of(name)) for name in queries):
            step = step.replace(
                description=f"The list has pages, so the new {self._noun} may not be on this one."
            )
        elif field := id_among(fields, self._resource):
            path = f"{path_to(keys)}[*]{path_to(field.keys).removeprefix('$')}"
            found = _equals(path, placeholder_for(self._supply.variable), match="any")
            step = step.replace(assertions=(*step.assertions, found))
        self._scenario.add(step)

    def _gone(self, read: Endpoint, delete: Endpoint) -> HttpStep | None:
        """Some APIs keep what is deleted, and mark it."""
        scenario, about = self._scenario, f"{words_about(delete)} {delete.description.lower()}"
        for field in self._shown if self._shapes.answer(delete) else ():
            for state in sequence(field.schema.get("enum")):
                if (ended := _ENDED.fullmatch(str(state))) and ended[1].lower() in about:
                    step = scenario.step(read, scenario.given(read))
                    checks = (*step.assertions, _equals(path_to(field.keys), state))
                    return step.replace(name=f"See it {state.lower()}", assertions=checks)

        if _KEEPS_IT.search(words_about(delete)):
            self.notes.append(
                f"{delete.key} seems to keep the {self._noun}, so nothing checks that it is gone."
            )
        elif not scenario.source.can_expect_failure(read):
            self.notes.append(
                f'Give "{read.summary}" a status check, and a step can see the {self._noun} gone.'
            )
        else:
            declared = [int(it.status) for it in read.responses if it.status in ("404", "410")]
            step = scenario.step(read, scenario.given(read), declared or [404, 410])
            return step.replace(name="See it gone")
        return None


def _takes_a_longer_text(field: Field) -> bool:
    longest = field.schema.get("maxLength")
    has_room = not isinstance(longest, int) or longest >= _ROOM_FOR_A_NAME
    return has_room and not field.schema.keys() & {"pattern", "format"}


def _others(value: Json, field: Field) -> list[Json]:
    if choices := sequence(field.schema.get("enum")):
        return [it for it in choices if it is not None and not has_placeholder(str(it))]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, str):
        return [] if "format" in field.schema else [f"changed{value}" if "@" in value else "changed", "x"]
    return [int(value) + 1, int(value) - 1]


def _equals(path: str, expected: Json, **more: str) -> Check:
    return Check.model_validate({"type": "equals", "path": path, "expected": expected, **more})
