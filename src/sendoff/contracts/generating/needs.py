"""The ids that an endpoint needs, and the call that gives each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sendoff.contracts.generating.bodies import value_at
from sendoff.contracts.generating.effects import only_reads
from sendoff.contracts.generating.links import Link, links_in
from sendoff.contracts.generating.new_values import NewValues
from sendoff.contracts.generating.resources import ANY, Resource, Route, resources_of, route_of, variables_in
from sendoff.contracts.generating.shapes import Field, Keys, Schema, successes
from sendoff.contracts.generating.sources import Source
from sendoff.contracts.generating.words import ID_WORDS, Words, camel_case, singular, subject_of_id, words_of
from sendoff.model.locations import path_to
from sendoff.openapi.model import Endpoint, Place
from sendoff.openapi.schemas import type_of
from sendoff.workspace.naming import distinct

How = Literal["answered", "located", "chosen"]
"""An id is in the answer, or ends its Location header, or is the caller's to choose."""


@dataclass(frozen=True, eq=False)
class Supply:
    endpoint: Endpoint
    how: How
    source: str
    """An extract's source, or the template of what is chosen."""

    variable: str
    reason: str

    @property
    def is_fresh(self) -> bool:
        """Whether it is of something that the flow made, and so may change and delete."""
        return not only_reads(self.endpoint)


@dataclass(frozen=True)
class Need:
    place: Place | Literal["body"]
    keys: Keys
    schema: Schema
    subject: Words
    """What to call a variable for it."""

    supply: Supply | None = None
    is_own_id: bool = False
    """In a body, that of the very thing which is made or changed."""

    is_a_name: bool = False
    """Not an id that leads to something, but a field which is new in each run."""

    def __str__(self) -> str:
        return f"{'.'.join(self.keys)} in the {self.place}"


class Needs:
    def __init__(self, source: Source) -> None:
        self.resources = resources_of(source.definition.endpoints)
        self._source = source
        self._shapes = source.shapes
        self._new = NewValues(source.definition)
        self._links = links_in(source.definition)
        self._keys = {_subject(it.noun, it.key): it.noun for it in self.resources.values() if it.of_one}
        self._of: dict[str, list[Need]] = {}
        self._variables: dict[tuple[str, str], str] = {}

    def of(self, endpoint: Endpoint) -> list[Need]:
        if endpoint.key not in self._of:
            ids = [*self._in_parameters(endpoint), *self._in_body(endpoint)]
            taken = {it.keys for it in ids if it.place == "body"}
            self._of[endpoint.key] = [*ids, *(it for it in self._names_in(endpoint) if it.keys not in taken)]
        return self._of[endpoint.key]

    def made_by(self, endpoint: Endpoint) -> Resource | None:
        resource = self._written_by(endpoint)
        return resource if resource and resource.create is endpoint else None

    def is_linked_from(self, endpoint: Endpoint) -> bool:
        return any(it.origin is endpoint for it in self._links.values())

    def id_of(self, resource: Resource) -> Supply | None:
        """That of a new one if that can be had, and else that of the first in the list."""
        if resource.create and not self._source.obstacle_to(resource.create):
            links = (self._links.get((it.key, variables_in(it)[-1][0])) for it in resource.of_one)
            if link := next((it for it in links if it and it.origin is resource.create), None):
                return self._linked(link, _subject(resource.noun, resource.key))
            if supply := self._of_new(resource, resource.create):
                return supply
        return self._of_first(resource, resource.listing) if resource.listing else None

    def _in_parameters(self, endpoint: Endpoint) -> Iterator[Need]:
        schemas = {it.name: self._shapes.flat(it.schema) for it in endpoint.parameters if it.place == "path"}
        for name, route in variables_in(endpoint):
            resource = self.resources.get(route)
            subject = _subject(resource.noun if resource else (), name)
            need = self._need(endpoint, Need("path", (name,), schemas.get(name, {}), subject), resource)
            if not need.schema.keys() & {"enum", "const"}:
                yield need

        for parameter in endpoint.parameters:
            name = parameter.name
            is_id = parameter.place == "query" and parameter.required and subject_of_id(name)
            if is_id or (parameter.place != "path" and (endpoint.key, name) in self._links):
                need = Need(parameter.place, (name,), self._shapes.flat(parameter.schema), words_of(name))
                need = self._need(endpoint, need, self._called(subject_of_id(name), route_of(endpoint)))
                if need.supply or not (parameter.examples or has_example(need.schema)):
                    yield need

    def _in_body(self, endpoint: Endpoint) -> Iterator[Need]:
        own = list(self._repeating_its_id(endpoint))
        yield from own

        in_path = {words_of(name) for name, _ in variables_in(endpoint)}
        for field in self._shapes.fields(self._shapes.body(endpoint)):
            name = "_".join(field.keys[-2:]) if field.name == "id" else field.name
            is_sent = (
                field.is_required and not field.schema.get("readOnly") and "properties" not in field.schema
            )
            subject = subject_of_id(name) or self._subject_of_key(name, endpoint)
            if is_sent and subject and all(it.keys != field.keys for it in own):
                need = Need("body", field.keys, field.schema, words_of(name))
                need = self._need(endpoint, need, self._called(subject, route_of(endpoint)))
                if need.supply or need.subject in in_path or not has_example(field.schema):
                    yield need

    def _subject_of_key(self, name: str, endpoint: Endpoint) -> Words:
        """`("room",)` for `room_code`, if there is a `/rooms/{code}` and this is not that room's own body."""
        noun = self._keys.get(words_of(name), ())
        own = self._written_by(endpoint)
        return () if own and own.noun == noun else noun

    def _written_by(self, endpoint: Endpoint) -> Resource | None:
        route = route_of(endpoint)
        candidates = (self.resources.get(route), self.resources.get(route[:-1]))
        return next((it for it in candidates if it and endpoint in (it.create, *it.updates)), None)

    def _repeating_its_id(self, endpoint: Endpoint) -> Iterator[Need]:
        """A create under an id of the caller's has it in its body, and so may an update."""
        if (resource := self._written_by(endpoint)) is None:
            return
        field, supply = self._own_id_in(endpoint, resource), self.id_of(resource)
        if field and supply and (supply.how == "chosen" or endpoint is not resource.create):
            is_the_only_id = route_of(endpoint)[-1] != ANY
            if field.is_required or supply.how == "chosen" or is_the_only_id:
                subject = _subject(resource.noun, field.name)
                yield Need("body", field.keys, field.schema, subject, supply, is_own_id=True)

    def _names_in(self, endpoint: Endpoint) -> Iterator[Need]:
        """An update repeats the names that its create chose."""
        resource = self._written_by(endpoint)
        create = resource.create if resource else None
        if not (resource and create and resource.of_one and self._source.has_made_up_bodies):
            return
        key = self._own_id_in(create, resource)
        chosen = {
            it.name: self._new.for_key(it.schema) if it == key else self._new.for_name(it, resource.noun)
            for it in self._sent_by(create, resource)
        }
        for field in self._sent_by(endpoint, resource):
            if template := chosen.get(field.name):
                subject = ("new", *_subject(resource.noun, field.name))
                supply = self._supply(create, "chosen", template, subject, "this chooses it")
                yield Need("body", field.keys, field.schema, subject, supply, is_a_name=True)

    def _sent_by(self, endpoint: Endpoint, resource: Resource) -> list[Field]:
        body = self._source.body(endpoint)
        fields = self._shapes.unwrapped(self._shapes.body(endpoint), "".join(resource.noun))
        return [it for it in fields if value_at(body, it.keys) is not None]

    def _need(self, endpoint: Endpoint, need: Need, resource: Resource | None) -> Need:
        link = self._links.get((endpoint.key, need.keys[-1])) if need.place != "body" else None
        if link and (link.origin.method == "POST" or not (resource and resource.create)):
            return replace(need, supply=self._linked(link, need.subject))
        supply = self.id_of(resource) if resource else None
        is_its_own = supply and supply.endpoint is endpoint and supply.how != "chosen"
        return need if is_its_own else replace(need, supply=supply)

    def _called(self, noun: Words, near: Route) -> Resource | None:
        """`billing_address_id` may be that of an address. Of namesakes, the nearest to the path is meant."""

        def remoteness(resource: Resource) -> tuple[int, bool, int]:
            is_beside = near[: len(resource.route) - 1] == resource.route[:-1]
            return -len(resource.noun), not is_beside, len(resource.route)

        named = (it for it in self.resources.values() if noun[-len(it.noun) :] == it.noun)
        return min((it for it in named if it.create or it.listing), key=remoteness, default=None)

    def _linked(self, link: Link, subject: Words) -> Supply:
        reason = f'the document\'s link "{link.name}" takes it from {link.source}'
        return self._supply(link.origin, "answered", link.source, subject, reason)

    def _of_new(self, resource: Resource, create: Endpoint) -> Supply | None:
        shapes, noun = self._shapes, "".join(resource.noun)
        answered = shapes.unwrapped(shapes.answer(create), noun)
        headers = (header.name.lower() for it in successes(create) for header in it.headers)

        def supply(how: How, source: str, reason: str) -> Supply:
            return self._supply(create, how, source, _subject(resource.noun, resource.key), reason)

        def chosen(schema: Schema) -> Supply | None:
            template = self._new.for_id(schema)
            return supply("chosen", template, "this makes one under a new id") if template else None

        if create.method == "PUT":
            return chosen(next((it.schema for it in create.parameters if it.name == resource.key), {}))
        if source := self._source.extracted_id(create):
            return supply("answered", source, f"the saved request extracts it from {source}")
        sent = self._own_id_in(create, resource)
        if sent and sent.is_required and words_of(sent.name)[-1] in ID_WORDS:
            return chosen(sent.schema)
        if field := id_among(answered, resource):
            source = path_to(field.keys)
            return supply("answered", source, f"this makes one, and answers with {source}")
        if "location" in headers:
            return supply("located", "Location", "this makes one, and its Location header ends in the id")
        if sent:
            return chosen(sent.schema)
        if not answered and resource.of_one:
            reason = "this makes one; its answer is not described, so $.id is a guess"
            return supply("answered", "$.id", reason)
        return None

    def _own_id_in(self, endpoint: Endpoint, resource: Resource) -> Field | None:
        """The field of its body that has the name of the resource's id."""
        fields = self._shapes.unwrapped(self._shapes.body(endpoint), "".join(resource.noun))
        key = words_of(resource.key)
        named = (it for it in fields if key in (words_of(it.name), (*resource.noun, *words_of(it.name))))
        return next((it for it in named if key and not it.schema.get("readOnly")), None)

    def _of_first(self, resource: Resource, listing: Endpoint) -> Supply | None:
        keys, fields = self._shapes.listed(self._shapes.answer(listing)) or ((), [])
        if (field := id_among(fields, resource)) is None:
            return None
        source, subject = path_to((*keys, 0, field.name)), _subject(resource.noun, resource.key)
        return self._supply(listing, "answered", source, subject, f"nothing makes one, so {source} is taken")

    def _supply(self, endpoint: Endpoint, how: How, source: str, subject: Words, reason: str) -> Supply:
        # One template serves many fields, but one place in an answer has one value.
        key = endpoint.key, camel_case(subject) if how == "chosen" else source
        if key not in self._variables:
            self._variables[key] = distinct(camel_case(subject) or "value", self._variables.values(), "")
        return Supply(endpoint, how, source, self._variables[key], reason)


def id_among(fields: list[Field], resource: Resource) -> Field | None:
    key, noun = words_of(resource.key), resource.noun
    names = [key, key[len(noun) :] if key[: len(noun)] == noun else key]
    if not key or key[-1] in ID_WORDS or singular(key) == noun:
        names += [key[-1:], *((it,) for it in ID_WORDS), (*noun, "id"), ("slug",), ("key",)]
    plain = {words_of(it.name): it for it in fields if type_of(it.schema) not in ("object", "array")}
    return next((plain[name] for name in names if name and name in plain), None)


def has_example(schema: Schema) -> bool:
    return bool(schema.keys() & {"example", "examples", "default", "const", "enum"})


def _subject(noun: Words, name: str) -> Words:
    words = words_of(name)
    if words == noun:
        return (*noun, "id")
    return (*noun, *words) if len(words) < 2 else words
