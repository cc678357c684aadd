"""Generate a flow from the saved requests of a collection or a folder."""

from pydantic import Field, ValidationError

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.drafting import drafted_flows
from sendoff.ai.prompts import CHECKS, Section
from sendoff.ai.proposals.edits import NewFile
from sendoff.ai.replies import PoorAnswerError, Prose, Reply
from sendoff.ai.stored import responses_of
from sendoff.ai.subjects import Subject, given_names, insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.ai.verifying.candidates import Candidate
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.model import exact_json
from sendoff.model.assist import TaskInfo
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import add_steps
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.model.validation import explain
from sendoff.model.wording import counted, shortened
from sendoff.workspace.flow_mentions import name_for_request
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.naming import distinct, slug
from sendoff.workspace.outline import Node

_MOST_REQUESTS = 25
_MOST_STEPS = 40


class _Reply(Reply):
    name: Prose = ""
    steps: list[dict[str, Json]] = Field(min_length=1, max_length=_MOST_STEPS)
    assumptions: list[Prose] = []


class GenerateFlow(Task[_Reply]):
    info = TaskInfo(
        id="generate_flow",
        title="Generate a flow",
        does="Chains saved requests into a flow that creates, reads, updates and deletes, with error cases.",
        item="A collection or a folder.",
        tier="large",
        output="A proposal with a test file, and the model's assumptions. With no model, a draft by rule.",
        context=f"Up to {_MOST_REQUESTS} requests with a response of each, and the names of variables.",
        needs_model=False,
        proposes=True,
        verifiers=["lint", "saved requests", "variables", "safety", "strength", "mock"],
    )
    reply = _Reply
    instructions = (
        "Write an integration test from the saved requests: log in if needed, create, read, update, delete, "
        "and one or two error cases. Each step names a listed id as its request, and keeps that request's "
        "extracts and checks. A step may add name, url, pathParams, params, json, extract and assertions, "
        'and "finally":true for clean-up. Extract every {{variable}} before it is used, unless it is listed.',
        CHECKS,
        'Answer like this: {"name":"Books","steps":[{"request":ID,"name":"Create a book","extract":'
        '{"bookId":"$.id"},"assertions":[{"type":"status","expected":201}]}],"assumptions":[TEXT]}',
    )

    def study(self) -> Groundwork:
        ref = insist_on_kind(self.wish.item, "a collection or a folder", "collection", "folder")
        self._place = place = self.workspace.collections.at(ref)
        if not place.requests():
            raise UsageError("empty_run", f'"{place.name}" has no requests.', "Save some in it first.")
        tests = self.workspace.tests
        if self.wish.path and tests.exists(location := tests.location_for(self.wish.path)):
            raise UsageError("already_exists", f"{location} is there already.", "Choose another path.")
        environment = self.workspace.environment(self.wish.environment)
        return Groundwork(f"A flow for {place.title}", place.ref, environment)

    def sections(self, disclosure: Disclosure) -> list[Section]:
        workspace, place = self.workspace, self._place
        readable = (it for it in place.lineage[0].requests() if not it.summary.problem)
        order = {node: position for position, node in enumerate(readable)}
        # A login is often outside the folder, and is known by its extract.
        suppliers = [it for it in order if workspace.collections.request(it).extract][: _MOST_REQUESTS // 5]
        nodes = list(dict.fromkeys((*suppliers, *(it for it in place.requests() if it in order))))
        if len(nodes) > _MOST_REQUESTS:
            self.groundwork.notes.append(
                f"The model is shown {_MOST_REQUESTS} requests. Choose a folder for others."
            )

        names = given_names(self.session, Step(Request(url=""), workspace.collections.folders_around(place)))
        shown = sorted(nodes[:_MOST_REQUESTS], key=order.__getitem__)
        return [
            Section("Variables", ", ".join(sorted(names))),
            *(Section("Saved request", self._described(node, disclosure)) for node in shown),
        ]

    def harvest(self, reply: _Reply) -> Harvest:
        lookup, steps, dropped = Lookup(self.workspace.collections.outline()), [], []
        for written in reply.steps:
            named = exact_json.text_of(written.get("request", ""))
            try:
                node = self._place.lineage[0].find(named, "request")
                steps.append(
                    HttpStep.model_validate(
                        {"name": node.name, **written, "request": name_for_request(node, lookup)}
                    )
                )
            except UsageError:
                dropped.append(f'"{shortened(named, 60)}"' if named else "for a step that names none")
            except ValidationError as error:
                raise PoorAnswerError(explain(error, HttpStep).message) from None
        if not steps:
            raise PoorAnswerError(f"No step names a saved request. There is none {', '.join(dropped[:5])}.")

        name = shortened(" ".join(reply.name.split()), 80) or self._place.name
        flow = add_steps(Flow(name=name), steps, chain=False)
        return Harvest(
            assumptions=reply.assumptions, candidates=[self._candidate(flow, [], dropped, is_ai=True)]
        )

    def drafts(self) -> Harvest:
        flows, notes = drafted_flows(self.workspace, self._place)
        candidates: list[Candidate] = []
        for drafted in flows:
            flow = without_credentials(drafted, placeholders_for(self.session, drafted))
            candidates.append(self._candidate(flow, [it.edit.location for it in candidates], [], is_ai=False))
        return Harvest(candidates=candidates, notes=notes)

    def _described(self, node: Node, disclosure: Disclosure) -> str:
        subject = Subject(node.ref, node.title, node.location, self.workspace.collections.step(node))
        good = (it for it in responses_of(self.session, subject) if not (it.is_error or it.has_failed))
        statuses = (disclosure.check(check) for check in subject.checks if check.type == "status")
        lines = [
            f"id: {node.id}",
            f"name: {node.path}",
            disclosure.request(subject.step.request, 250),
            *statuses,
        ]
        if response := next(good, None):
            lines.append(f"response {disclosure.response(response, 300)}")
        return "\n".join(lines)

    def _candidate(self, flow: Flow, taken: list[str], dropped: list[str], *, is_ai: bool) -> Candidate:
        tests = self.workspace.tests
        if self.wish.path and not taken:
            location = tests.location_for(self.wish.path)
        else:
            stem = distinct(f"tests/{slug(flow.name)}", (it.removesuffix(".yaml") for it in taken), "-")
            location = tests.free_location(f"{stem}.yaml")
        edit = NewFile(location=location, content=self.workspace.store.files.render(flow, location).decode())
        title = f'Add the flow "{flow.name}", with {counted(len(flow.tests), "step")}'
        return Candidate(
            title, edit, Ref(kind="test", path=location), is_ai, place=self._place, dropped=dropped
        )
