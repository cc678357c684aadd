"""Write a request from a description."""

from pydantic import ConfigDict, ValidationError

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.prompts import CHECKS, Section
from sendoff.ai.proposals.edits import NewFile
from sendoff.ai.replies import PoorAnswerError, Prose, Reply, Statement
from sendoff.ai.subjects import insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.ai.verifying.candidates import Candidate
from sendoff.ai.verifying.lint import defined_names
from sendoff.model.assist import TaskInfo
from sendoff.model.documents import Request, new_id
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.model.validation import explain
from sendoff.workspace.naming import distinct, free_path
from sendoff.workspace.ordering import order_after

_MOST_NEIGHBOURS = 25


class _Written(Reply):
    model_config = ConfigDict(extra="allow")  # the verifiers name what may not be there

    name: Statement
    url: Statement


class _Reply(Reply):
    request: _Written
    assumptions: list[Prose] = []


class WriteRequest(Task[_Reply]):
    info = TaskInfo(
        id="write_request",
        title="Write a request",
        does="Writes a saved request from a description, in the style of its neighbours.",
        item="The collection or folder to put it in. The description is the question.",
        tier="small",
        output="A proposal with one request, and the model's assumptions.",
        context="The description, the neighbouring requests, and the names of the variables.",
        needs_model=True,
        proposes=True,
        verifiers=["lint", "variables", "safety", "strength", "mock"],
    )
    reply = _Reply
    instructions = (
        "Write the one request that the user describes. Begin its url as the existing requests do, and use "
        "only the listed variables. It inherits its auth. The keys are name, method, url, params, headers, "
        "json, extract and assertions.",
        CHECKS,
        'Answer like this: {"request":{"name":"Create book","method":"POST","url":"{{baseUrl}}/books",'
        '"json":{"title":"Emma"},"assertions":[{"type":"status","expected":201}]},"assumptions":[TEXT]}',
    )

    def study(self) -> Groundwork:
        ref = insist_on_kind(self.wish.item, "a collection or a folder", "collection", "folder", "request")
        if not self.wish.question.strip():
            raise UsageError(
                "invalid_arguments", "The request is not described.", "Give that as the question."
            )
        node = self.workspace.collections.at(ref)
        self._place = node.parent if node.kind == "request" and node.parent else node
        environment = self.workspace.environment(self.wish.environment)
        return Groundwork(f"A request for {self._place.title}", self._place.ref, environment)

    def sections(self, disclosure: Disclosure) -> list[Section]:
        collections, place = self.workspace.collections, self._place
        nearest_first = dict.fromkeys((*place.requests(), *place.lineage[0].requests()))
        nodes = [node for node in nearest_first if not node.summary.problem][:_MOST_NEIGHBOURS]
        neighbours = (f"{it.name}: {disclosure.request(collections.request(it), 200)}" for it in nodes)
        names = defined_names(self.session, Step(Request(url=""), collections.folders_around(place)))
        return [
            Section("Existing requests", "\n\n".join(neighbours)),
            Section("Variables", ", ".join(sorted(names))),
        ]

    def harvest(self, reply: _Reply) -> Harvest:
        try:
            request = Request.model_validate(reply.request.model_dump())
        except ValidationError as error:
            raise PoorAnswerError(explain(error, Request).message) from None

        store, siblings = self.workspace.store, self._place.children
        request = request.replace(
            id=new_id(),
            name=distinct(" ".join(request.name.split())[:80], (it.name for it in siblings)),
            order=order_after(it.summary.order for it in siblings if not it.summary.problem),
        )
        location = store.files.name_of(free_path(store.path(self._place.location), request.name, ".yaml"))
        edit = NewFile(location=location, content=store.files.render(request, location).decode())
        ref = Ref(kind="request", collection_id=self._place.lineage[0].id, request_id=request.id)
        candidate = Candidate(f'Add the request "{request.name}"', edit, ref, place=self._place)
        return Harvest(assumptions=reply.assumptions, candidates=[candidate])
