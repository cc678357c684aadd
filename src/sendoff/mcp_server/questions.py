"""Put a question to the user through their client, in the way that its protocol era has.

With the `initialize` handshake, the server sends a request of its own and waits. From 2026-07-28 it
returns the question instead, and the client repeats the call with the answer.
"""

import asyncio
import secrets
from typing import Any

from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types import (
    CallToolRequestParams,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequiredResult,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from sendoff.mcp_server.call import Call
from sendoff.model.caller import Question
from sendoff.model.errors import UsageError

Context = ServerRequestContext[Any, Any]

_KEY = "question"
_NO_FIELDS = {"type": "object", "properties": {}}  # accepting is the whole answer
_KEPT_SECONDS = 15 * 60


def can_ask(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    # An empty capability means forms, which were once the only mode.
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


def answers_by_calling_again(context: Context) -> bool:
    return context.protocol_version in MODERN_PROTOCOL_VERSIONS


async def ask_now(context: Context, question: Question) -> bool:
    try:
        return _is_yes(await context.session.elicit_form(question.text, _NO_FIELDS, context.request_id))
    except MCPError:
        hint = "Ask the user to do this in the Sendoff app or the terminal."
        raise UsageError("question_failed", "The client could not show the user a question.", hint) from None


class WaitingCalls:
    """Calls that are paused at a question. They resume where they were, so nothing is sent twice."""

    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    def pause(self, call: Call, question: Question) -> InputRequiredResult:
        state = secrets.token_urlsafe()
        self._calls[state] = call
        asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._give_up, state)

        form = ElicitRequestFormParams(message=question.text, requested_schema=_NO_FIELDS)
        return InputRequiredResult(input_requests={_KEY: ElicitRequest(params=form)}, request_state=state)

    def resume(self, params: CallToolRequestParams) -> Call:
        """An answer counts once, and only for the very call that raised its question."""
        state = params.request_state or ""
        call = self._calls.get(state)
        if call is None or (call.name, call.arguments) != (params.name, params.arguments or {}):
            message = "That answer is not for a question that this call is waiting on."
            raise UsageError("stale_answer", message, "Make the call again.")

        del self._calls[state]
        call.answer(_is_yes((params.input_responses or {}).get(_KEY)))
        return call

    def _give_up(self, state: str) -> None:
        if call := self._calls.pop(state, None):
            call.end()


def _is_yes(answer: object) -> bool:
    return isinstance(answer, ElicitResult) and answer.action == "accept"
