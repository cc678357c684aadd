"""Carry out a request that has been let in, and show the records that it is about."""

from typing import Literal, NamedTuple
from urllib.parse import quote

from sendoff.contracts.generating.resources import route_of
from sendoff.formats.openapi.bodies import kind_of
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.matching import response_for
from sendoff.sandbox.api.answers import Answers, success_of
from sendoff.sandbox.api.fitting import Fitter, Keys, unwrapped, wrapped
from sendoff.sandbox.api.inputs import Inputs
from sendoff.sandbox.api.paging import Pager
from sendoff.sandbox.api.plans import Kind, Plan, is_a_state
from sendoff.sandbox.api.records import Records
from sendoff.sandbox.api.store import Record, Shelf, Store
from sendoff.sandbox.messages import Answer, Call

Verb = Literal["created", "updated", "deleted", ""]


class ConflictError(Exception):
    """A record with that id is there already."""


class Change(NamedTuple):
    plan: Plan
    verb: Verb = ""
    record: Record | None = None
    before: Record | None = None

    @property
    def new_states(self) -> list[str]:
        """The values that an update gave to fields such as `status`."""
        if not (self.record and self.before):
            return []
        changed = (it for it in self.record.fields.items() if it[1] != self.before.fields.get(it[0]))
        return [text(value) for name, value in changed if is_a_state(name)]


class Actions:
    def __init__(self, records: Records, store: Store, fitter: Fitter, answers: Answers) -> None:
        self._records = records
        self._store = store
        self._fitter = fitter
        self._answers = answers
        self._pagers: dict[str, Pager] = {}
        self._made_up = 0

    def carry_out(self, plan: Plan, inputs: Inputs, call: Call) -> tuple[Answer, Change]:
        values = [inputs.path.get(name, "") for name, _ in plan.variables]
        given = _fields_in(unwrapped(inputs.body, plan.given.keys))
        if plan.kind is None:
            change = self._without_an_id(plan, values, given)
            return self._showing(change, given), change

        shelf = self._records.shelf(plan.kind.resource.route, values)
        if plan.role == "list":
            return self._listing(plan, shelf, inputs, call), Change(plan)

        own_route = plan.kind.resource.route
        in_path = next((inputs.path[name] for name, route in plan.variables if route == own_route), "")
        change = self._change(plan, plan.kind, shelf, in_path, given)
        answer = self._showing(change, given)
        if change.record and change.verb == "created" and plan.kind.resource.read:
            location = (
                call.path
                if in_path
                else f"{call.path.rstrip('/')}/{quote(change.record.id, '', errors='replace')}"
            )
            answer.headers = [
                *(it for it in answer.headers if it[0].lower() != "location"),
                ("Location", location),
            ]
        return answer, change

    def _without_an_id(self, plan: Plan, values: list[str], given: dict[str, Json]) -> Change:
        if plan.role == "other" or not self._fitter.properties(plan.shown.record or plan.given.record):
            return Change(plan)
        shelf = self._records.shelf((*route_of(plan.endpoint), ""), values)
        record = self._records.single(shelf, plan)
        if plan.endpoint.method == "GET":
            return Change(plan, "", record)
        return Change(plan, "updated", self._records.update(shelf, record, plan, given))

    def _change(self, plan: Plan, kind: Kind, shelf: Shelf, in_path: str, given: dict[str, Json]) -> Change:
        record_id = in_path or text(given.get(kind.id_field))
        is_there = record_id in shelf.records
        if plan.role == "create" and is_there and response_for(plan.endpoint, 409):
            raise ConflictError(f"That {kind.id_field} is taken.")
        if plan.role == "create" or (plan.endpoint is kind.resource.create and not is_there):
            return Change(plan, "created", self._records.create(shelf, kind, plan, given, in_path))

        record = self._records.find(shelf, kind, record_id)
        if plan.role == "update":
            return Change(plan, "updated", self._records.update(shelf, record, plan, given), record)
        if plan.role == "delete":
            self._store.delete(shelf, record)
            return Change(plan, "deleted", record)
        if plan.effect:
            return Change(plan, "updated", self._records.act_on(shelf, record, plan, given), record)
        return Change(plan, "", record)

    def _showing(self, change: Change, given: dict[str, Json]) -> Answer:
        plan, record = change.plan, change.record
        status = success_of(plan.endpoint, is_creation=change.verb == "created")
        content = self._answers.content_of(plan.endpoint, status)
        if content is None:
            return self._answers.of_text(plan.endpoint, status, "")

        is_json, has_fields = kind_of(content.media_type) == "json", self._fitter.properties(content.schema)
        if record and is_json and (has_fields or self._fitter.fits(record.fields, content.schema)):
            return self._answers.of_text(
                plan.endpoint, status, self._view(record, content.schema, plan.shown.keys)
            )

        self._made_up += plan.endpoint.method != "GET"  # so that each login is given another token
        self._fitter.begin(plan.endpoint.key, plan.endpoint.method != "GET" and self._made_up)
        if not (is_json and given and has_fields):
            return self._answers.made_up(plan.endpoint, status)
        echo = wrapped(mapping(self._fitter.made(plan.shown.record)) | given, plan.shown.keys)
        return self._answers.of_text(
            plan.endpoint, status, exact_json.dumps(self._fitter.fitted(echo, content.schema))
        )

    def _listing(self, plan: Plan, shelf: Shelf, inputs: Inputs, call: Call) -> Answer:
        """The envelope is fitted around one item. The others were fitted before, and are kept as text."""
        if plan.endpoint.key not in self._pagers:
            self._pagers[plan.endpoint.key] = Pager(plan, self._fitter)
        pager, shown = self._pagers[plan.endpoint.key], plan.shown
        page = pager.page(shelf, inputs, call)
        items = [self._view(record, shown.record) for record in page.records]

        envelope = pager.envelope(page, [exact_json.loads(it) for it in items[:1]])
        if not self._fitter.fits(envelope, shown.whole):
            self._fitter.begin(shelf.address)
            envelope = self._fitter.fitted(envelope, shown.whole)
        is_padded = len(sequence(unwrapped(envelope, shown.keys))) > len(items)  # to the schema's minItems
        body = exact_json.dumps(envelope) if is_padded else _spliced(envelope, shown.keys, items)

        answer = self._answers.of_text(plan.endpoint, success_of(plan.endpoint), body)
        answer.headers = [it for it in answer.headers if it[0].lower() != "x-total-count"]
        answer.headers.append(("X-Total-Count", str(page.total)))
        if page.next_url:
            answer.headers.append(("Link", f'<{page.next_url}>; rel="next"'))
        return answer

    def _view(self, record: Record, schema: Json, keys: Keys = ()) -> str:
        if id(schema) not in record.views:
            self._fitter.begin(record.id)
            record.views[id(schema)] = exact_json.dumps(
                self._fitter.fitted(wrapped(record.fields, keys), schema)
            )
        return record.views[id(schema)]


def _fields_in(body: Json) -> dict[str, Json]:
    """Of a JSON Patch, what it does to the fields at the top is understood."""
    operations = [mapping(it) for it in sequence(body)]
    return mapping(body) or {
        text(it["path"])[1:]: it.get("value")
        for it in operations
        if it.get("op") in ("add", "replace", "remove") and text(it.get("path")).count("/") == 1
    }


def _spliced(envelope: Json, keys: Keys, items: list[str]) -> str:
    if not keys:
        return f"[{','.join(items)}]"
    members = {name: exact_json.dumps(value) for name, value in mapping(envelope).items()}
    members[keys[0]] = _spliced(mapping(envelope).get(keys[0]), keys[1:], items)
    return "{" + ",".join(f"{exact_json.dumps(name)}:{text}" for name, text in members.items()) + "}"
