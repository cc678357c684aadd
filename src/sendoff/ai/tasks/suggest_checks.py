"""Suggest checks for a saved request or a step, from its response."""

from pydantic import Field

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.fixes import described_test
from sendoff.ai.prompts import CHECKS, Section
from sendoff.ai.proposals.edits import Revision
from sendoff.ai.replies import PoorAnswerError, Reply
from sendoff.ai.stored import response_at, responses_of
from sendoff.ai.subjects import insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.ai.verifying.candidates import Candidate, Record
from sendoff.engine.checks.examiner import claim_of
from sendoff.model import exact_json
from sendoff.model.assist import TaskInfo
from sendoff.model.documents import Check
from sendoff.model.errors import UsageError

_MOST_CHECKS = 12


class _Reply(Reply):
    checks: list[Check] = Field(min_length=1)


class SuggestChecks(Task[_Reply]):
    info = TaskInfo(
        id="suggest_checks",
        title="Suggest checks",
        does="Suggests checks for a saved request or a step, from its response.",
        item="A saved request, a step, or one of their sends in history.",
        tier="small",
        output="A proposal with an item for each check.",
        context="The request, its present checks, and the response.",
        needs_model=True,
        proposes=True,
        verifiers=["lint", "variables", "safety", "strength", "replay"],
    )
    reply = _Reply
    instructions = (
        "Suggest up to 8 new checks that this response passes and a broken one would fail. Compare no value "
        "that changes with each call, such as an id or a time: check its type.",
        CHECKS,
        'Answer like this: {"checks":[CHECK,CHECK]}',
    )

    def study(self) -> Groundwork:
        ref = insist_on_kind(self.wish.item, "a request, a step or a send", "request", "test", "history")
        self._response, subject = response_at(self.session, ref)
        if subject is None:
            raise UsageError("not_saved", "That send is of no saved request.", "Save it, and send it again.")
        self._subject, exchange = subject, self._response.exchange
        environment = self.environment_called(exchange.environment if exchange else None)
        return Groundwork(f"Checks for {subject.title}", subject.ref, environment)

    def sections(self, disclosure: Disclosure) -> list[Section]:
        return [
            Section("Request", described_test(self._subject, (), disclosure)),
            Section("Response", disclosure.response(self._response, 5000, with_headers=True)),
        ]

    def harvest(self, reply: _Reply) -> Harvest:
        subject, response = self._subject, self._response
        others = (it for it in responses_of(self.session, subject) if it.exchange != response.exchange)
        good = [it for it in others if not it.has_failed and it.is_error == response.is_error]
        record = Record(wanted=[response], good=good)

        known, candidates = set(map(claim_of, subject.checks)), []
        for check in reply.checks[:_MOST_CHECKS]:
            if (claim := claim_of(check)) not in known:
                known.add(claim)
                written = exact_json.dumps(check.as_written())
                edit = Revision(location=subject.location, step=subject.ref.step, new_check=written)
                candidates.append(
                    Candidate(f"Check that {claim}", edit, subject.ref, subject=subject, record=record)
                )
        if not candidates:
            raise PoorAnswerError("It only repeats the checks that are there.")
        return Harvest(candidates=candidates)
