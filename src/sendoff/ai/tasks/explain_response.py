"""Explain a response."""

from dataclasses import replace

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.prompts import Section
from sendoff.ai.replies import PoorAnswerError, Prose, Reply, Statement
from sendoff.ai.stored import Stored, response_at
from sendoff.ai.subjects import has_short_secret, insist_on_kind
from sendoff.ai.tasks.task import Groundwork, Harvest, Task
from sendoff.model.assist import TaskInfo
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES

_LEAST_CHARACTERS = 12
_SCHEMA = {
    "type": "object",
    "properties": {
        "status": {"type": "integer", "description": "The response's HTTP status code"},
        "explanation": {"type": "string"},
        "nextSteps": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["status", "explanation", "nextSteps"],
    "additionalProperties": False,
}


class _Reply(Reply):
    status: int | None = None
    explanation: Statement
    next_steps: list[Prose] = []


class ExplainResponse(Task[_Reply]):
    info = TaskInfo(
        id="explain_response",
        title="Explain a response",
        does="Says what a response means and what to do next, or answers a question about it.",
        item="A send in history, or a saved request or step for its newest response. Or text, as context.",
        tier="small",
        output="A few sentences.",
        context="The request as it was sent, the response, and the checks that failed.",
        needs_model=True,
        proposes=False,
    )
    schema = _SCHEMA
    reply = _Reply
    instructions = (
        "Explain in a few plain sentences what this response means, and answer the user's question if there "
        "is one. Say only what the data shows.",
    )

    def study(self) -> Groundwork:
        self._response: Stored | None = None
        if self.wish.item is None and self.wish.context:
            return Groundwork("An explanation", None, None)

        ref = insist_on_kind(self.wish.item, "a send, a request or a step", "history", "request", "test")
        self._response, subject = response_at(self.session, ref)
        exchange = self._response.exchange
        self._saved = subject.step.request if subject else None
        name = subject.title if subject else "a request"
        return Groundwork(
            f"The response to {name}",
            Ref(kind="history", history_id=exchange.history_id) if exchange else ref,
            self.environment_called(exchange.environment if exchange else None),
        )

    def sections(self, disclosure: Disclosure) -> list[Section]:
        if (response := self._response) is None:
            return []
        exchange = response.exchange
        failed = [check for check in exchange.checks if check.status in BAD_OUTCOMES] if exchange else []
        return [
            Section("Request", self._request(response, disclosure)),
            Section("Response", disclosure.response(response, 6000, with_headers=True)),
            Section(
                "Failed checks", "\n".join(disclosure.value(it.message or "") or it.type for it in failed)
            ),
        ]

    def _request(self, response: Stored, disclosure: Disclosure) -> str:
        """What was sent has values in it, where the saved one has their names."""
        may_show_values = disclosure.has_values and not has_short_secret(self.session)
        if self._saved and not (response.exchange and may_show_values):
            return disclosure.request(self._saved)
        if disclosure.has_values and not may_show_values:
            disclosure = replace(disclosure, level="metadata")
        return disclosure.sent(response.exchange.request) if response.exchange else ""

    def harvest(self, reply: _Reply) -> Harvest:
        """Words cannot be verified, but the status shows whether the model read the response at all."""
        if self._response and reply.status != self._response.status:
            raise PoorAnswerError(f"It is not about this response, whose status is {self._response.status}.")
        if len(reply.explanation) < _LEAST_CHARACTERS:
            raise PoorAnswerError("It explains nothing.")
        steps = "\n".join(f"- {step}" for step in reply.next_steps if step)
        return Harvest(answer=f"{reply.explanation}\n\n{steps}".strip())
