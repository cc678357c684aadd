"""Scenarios: which of them bind, checking them on a copy, and judging the user's code by one."""

import asyncio
from typing import Annotated

from pydantic import Field

from sendoff.insight.judging import Judged
from sendoff.model.errors import SendoffError
from sendoff.model.results import Verdict
from sendoff.model.sandbox import Offer, ScenarioRun, Status, Verification
from sendoff.model.scenarios import Scenario
from sendoff.operations.areas.sandbox_faults import CHANGES_A_SANDBOX
from sendoff.operations.arguments import AnyText, Decoded, Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.sandbox_arguments import NamesOriginal, NamesSandbox, scenario_called
from sendoff.sandbox.control.orders import Plain, SetMode

_WORST_FIRST = (Verdict.ERROR, Verdict.FINDINGS, Verdict.UNVERIFIABLE, Verdict.CLEAN)


class Scenarios(Judged):
    scenarios: list[Offer]
    endpoints: int


@operation(
    Effect.READS,
    usage=Usage(
        title="List failure scenarios",
        when="before scenario_check or set_mode.",
        when_not="for test files; use list_tests.",
        keywords="sandbox archetypes resilience which failures simulate available",
    ),
    example={"spec": "specs/shop.yaml"},
)
async def scenario_list(context: Context, arguments: NamesOriginal) -> Scenarios:
    """Gives the built-in scenarios and those in scenarios/, each with what it binds to in a sandbox's
    document, or why it does not.
    """
    from sendoff.sandbox.scenarios.offers import offers_for

    original = await arguments.original(context)
    offers = offers_for(original, context.workspace, arguments.endpoint)
    binds = any(it.binds for it in offers)
    return Scenarios(
        verdict=Verdict.CLEAN if binds else Verdict.UNVERIFIABLE,
        reason=None if binds else "No scenario binds to this document.",
        scenarios=offers,
        endpoints=len(original.document.definition.endpoints),
    )


class ScenarioCheck(NamesOriginal, Sized):
    scenarios: Annotated[list[Name], Decoded] = Field(
        default=[], description="Names or paths. By default every built-in one that binds, and every file."
    )


class ScenarioRuns(Judged):
    runs: list[ScenarioRun]


@operation(
    Effect.READS,
    usage=Usage(
        title="Check scenarios",
        when="to see that a scenario works, such as one just written.",
        when_not="to judge the user's code; use set_mode and mode_verify.",
        keywords="sandbox run play try rehearse throwaway",
    ),
    example={"spec": "specs/shop.yaml", "scenarios": ["happy_path"]},
)
async def scenario_check(context: Context, arguments: ScenarioCheck) -> ScenarioRuns:
    """Plays scenarios with Sendoff's own client, each against a throwaway copy of a sandbox. The running one
    is not touched.
    """
    from sendoff.sandbox.scenarios.binding import Binding
    from sendoff.sandbox.scenarios.built_in import bound
    from sendoff.sandbox.scenarios.offers import offers_for
    from sendoff.sandbox.scenarios.running import run_scenario

    original = await arguments.original(context)
    binding = Binding(original.copy(), arguments.endpoint)
    named = [scenario_called(context, name) for name in arguments.scenarios]

    async def run(name: str, found: Scenario | str | None = None) -> ScenarioRun:
        try:
            found = found or scenario_called(context, name)
            return await run_scenario(bound(found, binding) if isinstance(found, str) else found, original)
        except SendoffError as error:
            verdict = Verdict.UNVERIFIABLE if error.problem.code == "does_not_bind" else Verdict.ERROR
            return ScenarioRun(scenario=name, verdict=verdict, reason=str(error))

    if named:
        runs = await asyncio.gather(*map(run, arguments.scenarios, named))
    else:
        offers = offers_for(original, context.workspace, arguments.endpoint)
        runs = await asyncio.gather(*(run(it.path or it.name) for it in offers if it.binds or it.path))
    if not runs:
        return ScenarioRuns(
            verdict=Verdict.UNVERIFIABLE, reason="No scenario binds to this document.", runs=[]
        )
    worst = min(runs, key=lambda it: _WORST_FIRST.index(it.verdict))
    return ScenarioRuns(
        verdict=worst.verdict, reason=worst.reason and f"{worst.scenario}: {worst.reason}", runs=runs
    )


class SetsMode(NamesSandbox):
    scenario: Name = Field(description="A built-in one's name, or a file's name or path.")
    endpoint: AnyText = Field(default="", description='Bind a built-in one to this, such as "POST /orders".')


@operation(
    CHANGES_A_SANDBOX,
    usage=Usage(
        title="Put a sandbox in a mode",
        when="before running the user's own tests against a sandbox. Call mode_verify after them.",
        when_not="for one fault with nothing to verify; use arm_fault.",
        keywords="scenario failure state outage rate limit retry backoff",
    ),
    example={"scenario": "rate_limit_backoff"},
)
async def set_mode(context: Context, arguments: SetsMode) -> Status:
    """Arms a scenario's faults in a running sandbox until clear_mode, and gives what it expects of a client.
    Setting it again starts afresh.
    """
    order = SetMode(
        do="set mode", scenario=scenario_called(context, arguments.scenario), endpoint=arguments.endpoint
    )
    return await arguments.ask(context, order, Status, f"set the mode {arguments.scenario}")


@operation(
    CHANGES_A_SANDBOX,
    usage=Usage(
        title="End a sandbox's mode",
        when="after mode_verify.",
        when_not="for faults from arm_fault; use clear_faults.",
        keywords="leave scenario back to normal",
    ),
    example={},
)
async def clear_mode(context: Context, arguments: NamesSandbox) -> Status:
    """Ends a running sandbox's mode, and clears the faults that it armed."""
    return await arguments.ask(context, Plain(do="clear mode"), Status, "clear the mode")


@operation(
    Effect.READS,
    usage=Usage(
        title="Verify a client against the mode",
        when="after set_mode, once the user's own tests have run against the sandbox.",
        when_not="to check the scenario itself; use scenario_check.",
        keywords="prove my code retries backs off copes idempotent journal",
    ),
    example={},
)
async def mode_verify(context: Context, arguments: NamesSandbox) -> Verification:
    """Judges what the user's code sent since the mode was set: order, spacing, webhook counts and stored
    state. On a miss, closest gives the nearest request and what differed.
    """
    return await arguments.ask(context, Plain(do="verify"), Verification)
