"""What each type of step does. A new type is a performer, and a line in `PERFORMERS`."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from sendoff.model.calls import CALL_TYPES

if TYPE_CHECKING:
    from sendoff.flows.doing import Performer

PERFORMERS = {
    "http": "sendoff.flows.steps.http:send",
    "wait": "sendoff.flows.steps.http:send",
    **dict.fromkeys(CALL_TYPES, "sendoff.flows.steps.http:send"),
    "delay": "sendoff.flows.steps.blocks:pause",
    "log": "sendoff.flows.steps.blocks:log",
    "script": "sendoff.flows.steps.blocks:run_script",
    "set": "sendoff.flows.steps.blocks:assign",
    "assert": "sendoff.flows.steps.blocks:check",
    "condition": "sendoff.flows.steps.blocks:decide",
    "flow": "sendoff.flows.steps.subflow:run_subflow",
}


@cache
def performer_of(kind: str) -> "Performer[Any]":
    performer: Performer[Any] = resolve_name(PERFORMERS[kind])
    return performer
