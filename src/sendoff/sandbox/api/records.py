"""Find, seed, create and change records, filling in what a real server would."""

import re
from datetime import UTC, datetime, timedelta

from sendoff.contracts.generating.resources import ANY, Route
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.schemas import type_of
from sendoff.openapi.styles import joined
from sendoff.sandbox.api.fitting import Fitter, overlaid
from sendoff.sandbox.api.plans import Kind, Plan, Planner, folded
from sendoff.sandbox.api.store import Address, Record, Shelf, Store

_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)
_CREATED = re.compile(r"(date)?(created|inserted)(at|on|time|date)?")
_UPDATED = re.compile(r"(date|last)?(updated|modified)(at|on|time|date)?")
_OF_LATER_EVENTS = re.compile(r".*(fail|error|declin|cancel|refund|disput).*|.*(ed|paid)(at|on)")
_ATTEMPTS = 20


class MissingError(Exception):
    """A path names a record that is not there."""


class Records:
    def __init__(self, planner: Planner, fitter: Fitter, store: Store, seeded: int) -> None:
        self._planner = planner
        self._fitter = fitter
        self._store = store
        self._seeded = seeded
        self._filled_in: dict[str, dict[str, Json]] = {}

    def shelf(self, route: Route, values: list[str]) -> Shelf:
        """`values` are those of the route's variables. Each record that they name must be there."""
        address: Address = ()
        remaining, is_seeded = iter(values), True
        for position, step in enumerate(route):
            value = "/".join(next(remaining, "") for _ in range(step.count(ANY))) if ANY in step else step
            if step == ANY and (above := self._planner.kind_at(route[:position])):
                parent = self.find(self._shelf_at(address, route[:position], is_seeded), above, value)
                is_seeded = above.is_open or (is_seeded and parent.number <= self._seeded)
            address += (value,)
        return self._shelf_at(address, route, is_seeded)

    def known_values(self, plan: Plan) -> dict[str, str]:
        """For each variable of its path, the id of a record that is there, or else a value that fits."""
        values: dict[str, str] = {}
        schemas = {it.name: it.schema for it in plan.endpoint.parameters if it.place == "path"}
        for name, route in plan.variables:
            ids = (
                list(self.shelf(route, list(values.values())).records) if self._planner.kind_at(route) else []
            )
            self._fitter.begin(name)
            made = (
                ""
                if ids
                else joined(name, self._fitter.made(schemas.get(name), name), "simple", explode=False)
            )
            values[name] = ids[0] if ids else made or "1"
        return values

    def find(self, shelf: Shelf, kind: Kind, record_id: str) -> Record:
        if record := shelf.records.get(record_id):
            return record
        if not kind.is_open or kind.resource.delete:
            raise MissingError(f"There is no {' '.join(kind.resource.noun)} with that {kind.resource.key}.")
        return self._seed(shelf, kind, record_id)

    def single(self, shelf: Shelf, plan: Plan) -> Record:
        if "" not in shelf.records:
            self._fitter.begin(shelf.address)
            self._store.put(shelf, "", mapping(self._fitter.made(plan.shown.record)), is_seeded=True)
        return shelf.records[""]

    def create(
        self, shelf: Shelf, kind: Kind, plan: Plan, given: dict[str, Json], record_id: str = ""
    ) -> Record:
        """What the client could have sent and did not is left out, unless an answer requires it."""
        self._fitter.begin(shelf.address, shelf.count)
        writable = self._fitter.properties(plan.given.record)
        fields = {name: value for name, value in given.items() if not self._is_read_only(writable.get(name))}
        fields |= self._owners_of(shelf, kind)
        for name, schema in self._filled_in_by(plan, kind).items():
            if name not in fields:
                fields[name] = self._first_value(name, schema)

        chosen = self._typed_id(kind, record_id) if record_id else fields.get(kind.id_field)
        fields = _with_id(fields, kind, self._new_id(shelf, kind) if text(chosen) == "" else chosen)
        return self._store.put(shelf, text(fields[kind.id_field]), fields)

    def update(self, shelf: Shelf, record: Record, plan: Plan, given: dict[str, Json]) -> Record:
        """PUT also removes the optional fields that it leaves out. The id stays."""
        writable, kind = self._fitter.properties(plan.given.record), plan.kind
        shown = kind.schemas[0] if kind and kind.schemas else plan.shown.record
        given = {name: value for name, value in given.items() if not self._is_read_only(writable.get(name))}
        if plan.endpoint.method == "PUT":
            required = sequence(self._fitter.flat(shown).get("required"))
            replaced = {it for it in writable if it not in required and not self._is_read_only(writable[it])}
            fields = {name: value for name, value in record.fields.items() if name not in replaced} | given
        else:
            fields = overlaid(record.fields, given)

        for name, own in self._fitter.properties(shown).items():
            if _UPDATED.fullmatch(folded(name)) and name not in given and (now := self._now(own)):
                fields[name] = now
        fields = _with_id(fields, kind, record.fields[kind.id_field]) if kind else fields
        return self._store.put(shelf, record.id, fields)

    def act_on(self, shelf: Shelf, record: Record, plan: Plan, given: dict[str, Json]) -> Record:
        """With a status of `captured` goes the time in `captured_at`, and a reason that was sent."""
        schemas = self._fitter.properties(plan.kind.schemas[0] if plan.kind else None)
        moments = {f"{folded(text(it))}{end}" for it in plan.effect.values() for end in ("at", "on")}
        fields = record.fields | {name: it for name, it in given.items() if folded(name).endswith("reason")}
        for name, own in schemas.items():
            if (folded(name) in moments or _UPDATED.fullmatch(folded(name))) and (now := self._now(own)):
                fields[name] = now
        return self._store.put(shelf, record.id, fields | plan.effect)

    def _owners_of(self, shelf: Shelf, kind: Kind) -> dict[str, Json]:
        """A record below `/payments/7` has that id in its `payment_id`."""
        route = kind.resource.route
        ids = {
            f"{''.join(above.resource.noun)}id": self._typed_id(above, shelf.address[position])
            for position, step in enumerate(route)
            if step == ANY and (above := self._planner.kind_at(route[:position]))
        }
        names = (name for it in kind.schemas for name in self._fitter.properties(it)) if ids else ()
        return {name: ids[folded(name)] for name in names if folded(name) in ids}

    def _filled_in_by(self, plan: Plan, kind: Kind) -> dict[str, Json]:
        """The schema of each field that a new record gets, if the client does not send it."""
        if plan.endpoint.key not in self._filled_in:
            writable = self._fitter.properties(plan.given.record)
            wanted = self._filled_in[plan.endpoint.key] = {}
            for schema in kind.schemas:
                required = sequence(self._fitter.flat(schema).get("required"))
                for name, own in self._fitter.properties(schema).items():
                    is_the_servers = name not in writable or self._is_read_only(writable[name])
                    is_the_servers = is_the_servers and not self._is_yet_to_come(name, own)
                    if name in required or is_the_servers or "default" in self._fitter.flat(own):
                        wanted.setdefault(name, own)
            wanted.pop(kind.id_field, None)
        return self._filled_in[plan.endpoint.key]

    def _shelf_at(self, address: Address, route: Route, is_seeded: bool) -> Shelf:
        if shelf := self._store.shelf_at(address):
            return shelf
        shelf, kind = (
            self._store.new_shelf(address, "/" + "/".join(filter(None, route))),
            self._planner.kind_at(route),
        )
        for _ in range(self._seeded if is_seeded else 0):
            if kind:
                self._seed(shelf, kind)
        return shelf

    def _seed(self, shelf: Shelf, kind: Kind, record_id: str = "") -> Record:
        self._fitter.begin(shelf.address, record_id or shelf.count)
        fields: dict[str, Json] = {}
        for schema in kind.schemas:
            if self._fitter.properties(schema).keys() - fields.keys():
                fields = mapping(self._fitter.made(schema)) | fields
        fields |= self._owners_of(shelf, kind)
        fields = _with_id(
            fields, kind, self._typed_id(kind, record_id) if record_id else self._new_id(shelf, kind)
        )
        return self._store.put(shelf, record_id or text(fields[kind.id_field]), fields, is_seeded=True)

    def _new_id(self, shelf: Shelf, kind: Kind) -> Json:
        if type_of(kind.id_schema) in ("integer", "number"):
            least = kind.id_schema.get("minimum")
            number = shelf.count + max(least if type(least) is int else 1, 1)
            while str(number) in shelf.records:
                number += 1
            return number
        for _ in range(_ATTEMPTS):
            made = text(self._fitter.made(kind.id_schema, kind.id_field))
            if made and made not in shelf.records:
                return made
        return f"{made}{shelf.count}"

    def _typed_id(self, kind: Kind, record_id: str) -> Json:
        is_number = type_of(kind.id_schema) in ("integer", "number") and exact_json.NUMBER.fullmatch(
            record_id
        )
        return exact_json.number(record_id) if is_number else record_id

    def _first_value(self, name: str, schema: Json) -> Json:
        """A new record is in its first state, and nothing is counted, listed, refunded or failed yet."""
        flat, word = self._fitter.flat(schema), folded(name)
        if _is_of_a_later_event(word) and "default" not in flat:
            for nothing in (None, 0):
                if self._fitter.fits(nothing, schema):
                    return nothing
        is_moment = _CREATED.fullmatch(word) or _UPDATED.fullmatch(word)
        blanks: dict[str, Json] = {"boolean": False, "array": []}
        candidates = (
            flat.get("default"),
            self._now(schema) if is_moment else None,
            next(iter(sequence(flat.get("enum"))), None),
            0 if word.endswith("count") else blanks.get(type_of(flat)),
        )
        for value in candidates:
            if value is not None and self._fitter.fits(value, schema):
                return value
        return self._fitter.made(schema, name, depth=1)

    def _now(self, schema: Json) -> Json:
        """The clock goes a second with each write, so that a run can be repeated to the byte."""
        moment = _EPOCH + timedelta(seconds=self._store.revision)
        spellings = (
            moment.strftime("%Y-%m-%dT%H:%M:%SZ"),
            moment.strftime("%Y-%m-%d"),
            int(moment.timestamp()),
        )
        return next((it for it in spellings if self._fitter.fits(it, schema)), None)

    def _is_yet_to_come(self, name: str, schema: Json) -> bool:
        """Such as a `failure_message` that cannot be null."""
        is_filled = type_of(self._fitter.flat(schema)) in ("string", "object")
        return is_filled and _is_of_a_later_event(folded(name)) and not self._fitter.fits(None, schema)

    def _is_read_only(self, schema: Json) -> bool:
        return bool(self._fitter.flat(schema).get("readOnly"))


def _is_of_a_later_event(word: str) -> bool:
    is_of_now = _CREATED.fullmatch(word) or _UPDATED.fullmatch(word) or word.endswith(("id", "url"))
    return not is_of_now and bool(_OF_LATER_EVENTS.fullmatch(word))


def _with_id(fields: dict[str, Json], kind: Kind, record_id: Json) -> dict[str, Json]:
    return {kind.id_field: None} | fields | {kind.id_field: record_id}
