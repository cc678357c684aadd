"""The small steps that send nothing."""

import asyncio
from typing import Literal

from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Store
from sendoff.flows.doing import Doing
from sendoff.flows.values import as_reply
from sendoff.model.flows.steps import AssertStep, ConditionStep, DelayStep, LogStep, ScriptStep, SetStep
from sendoff.model.results import LogLine

_LONGEST_MESSAGE = 10_000
_STORES: dict[Literal["run", "environment", "globals"], Store] = {
    "run": "extracted",
    "environment": "environment",
    "globals": "globals",
}


async def pause(doing: Doing[DelayStep]) -> Sent:
    return await doing.act(lambda _: asyncio.sleep(doing.step.ms / 1000))


async def log(doing: Doing[LogStep]) -> Sent:
    async def write(sent: Sent) -> None:
        text = doing.evaluator.masked_text(doing.step.message)
        sent.scripted.logs.append(LogLine(level="log", text=text[:_LONGEST_MESSAGE]))

    return await doing.act(write)


async def run_script(doing: Doing[ScriptStep]) -> Sent:
    return await doing.act(lambda sent: doing.pipeline.scripting.run_step(sent, doing.step.script))


async def assign(doing: Doing[SetStep]) -> Sent:
    async def one_by_one(_: Sent) -> None:  # so that a later value can use an earlier one
        for name, written in doing.step.values.items():
            value = doing.evaluator.value(name, written)
            doing.pipeline.surroundings.assign(_STORES[doing.step.scope], doing.request, name, value)

    return await doing.act(one_by_one)


async def check(doing: Doing[AssertStep]) -> Sent:
    async def choose_subject(sent: Sent) -> None:
        if doing.step.subject == "variables":
            sent.borrowed = as_reply(doing.within.variables(doing.request, doing.turn), doing.redactor)

    return await doing.act(choose_subject)


async def decide(doing: Doing[ConditionStep]) -> Sent:
    async def evaluate(_: Sent) -> None:
        doing.branch = await doing.holds(doing.step.condition, doing.reply)

    return await doing.act(evaluate)
