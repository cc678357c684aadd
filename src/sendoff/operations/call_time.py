"""A tool answers within 50 s, however long the call that it sends was saved to last."""

from dataclasses import replace
from functools import reduce

from sendoff.model.calls.connection import Connection
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step

LONGEST_CONNECTION_WAIT_MS = 30_000
_LONGEST_STREAM_WAIT_MS = 45_000
_LONGEST_CALL_MS = 48_000


def within_a_tools_time(step: Step) -> tuple[Step, list[str]]:
    """With a warning if it is to listen for less long than was asked."""
    call = step.request
    if isinstance(call, PromptCall):
        timeout = HttpSettings(timeout=_timeout_of(step, 0))
        return replace(step, request=call.replace(settings=call.settings.overlaid_with(timeout))), []
    if not isinstance(call, Connection | GraphqlCall | GrpcCall):
        return step, []

    longest_wait = LONGEST_CONNECTION_WAIT_MS if isinstance(call, Connection) else _LONGEST_STREAM_WAIT_MS
    wait = call.wait and min(call.wait, longest_wait)
    warnings = [f"It listened for at most {longest_wait:,} ms. run_collection waits as long as is saved."]
    timeout = HttpSettings(timeout=_timeout_of(step, wait or 0))
    shortened = call.replace(wait=wait, settings=call.settings.overlaid_with(timeout))
    return replace(step, request=shortened), warnings if wait != call.wait else []


def _timeout_of(step: Step, wait: int) -> int | None:
    """None leaves it as it is."""
    call = step.request
    given = reduce(HttpSettings.overlaid_with, (it.settings for it in step.lineage)).timeout
    if isinstance(call, Connection):
        longest = (_LONGEST_CALL_MS - wait) // 2  # for connecting, and again for sending
    elif isinstance(call, GraphqlCall) and call.as_body.operation_kind == "subscription":
        longest = _LONGEST_CALL_MS - wait
    elif given is None and not isinstance(call, PromptCall):
        return None
    else:
        longest = _LONGEST_CALL_MS
    return min(given or longest, longest)
