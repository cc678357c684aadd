"""Running an evaluation, and holding the run to a baseline."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.running import wait_for_run
from sendoff.evaluations.comparing import compare
from sendoff.evaluations.matrix import baseline_for
from sendoff.evaluations.planning import Choices, plan_for
from sendoff.evaluations.report import EvaluationReport
from sendoff.evaluations.runner import EvaluationRunner
from sendoff.evaluations.scorecards import PREVIOUS, find_scorecard, scorecard_from, write_scorecard
from sendoff.model.errors import NotFoundError
from sendoff.model.evaluations.scorecard import Scorecard
from sendoff.model.results import Verdict
from sendoff.model.setups import MOST_LANES
from sendoff.operations.areas.evaluations import NamesEvaluation
from sendoff.operations.arguments import AllowProduction, Decoded, EnvironmentName, Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.evaluation_arguments import Gate
from sendoff.operations.run_arguments import TerminalConduct
from sendoff.operations.terminal_conduct import report_files, with_files

__all__ = ["EvaluationReport"]

Words = Annotated[tuple[Name, ...], Decoded]


class RunEvaluation(Sized, Gate, NamesEvaluation):
    limit: int | None = Field(default=None, ge=1, le=500, description="Only the first cases.")
    tags: Words = Field(default=(), description="Only the cases with one of these.")
    models: Words = Field(default=(), description="In the place of its own, each as provider/model.")
    concurrency: int | None = Field(default=None, ge=1, le=MOST_LANES, description="Answers at once.")
    environment: EnvironmentName = None
    allow_production: AllowProduction = False


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run an evaluation",
        when="a prompt, a model or an AI endpoint has changed, and you want its scores. It may cost money.",
        when_not="for a run that has been made; use eval_matrix or eval_compare.",
        keywords="eval llm score grade judge benchmark rag quality hallucination dataset cases",
        declares_output=True,
    ),
    example={"evaluation": "Support answers", "limit": 2},
)
async def run_evaluation(context: Context, arguments: RunEvaluation) -> EvaluationReport:
    """Puts each case to each prompt and model, and gives totals, mean scores and each result. A score's basis
    is deterministic, heuristic or model-judged. With a baseline, the verdict is the comparison's.
    """
    report, _ = await _run(context, arguments, arguments.baseline, SendOptions())
    return report


class RunEvaluationFromTerminal(RunEvaluation, TerminalConduct):
    baseline_file: Path | None = None
    save: Path | None = None
    """Where to write the run as a baseline."""


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"evaluation": "Support answers", "limit": 1})
async def run_evaluation_from_terminal(
    context: Context, arguments: RunEvaluationFromTerminal
) -> EvaluationReport:
    """As `run_evaluation`, with files that may be anywhere."""
    session, options = context.session, SendOptions(trust_scripts=arguments.trust_scripts)
    report, card = await _run(context, arguments, arguments.baseline_file or arguments.baseline, options)
    files = report_files(arguments, partial(report.for_files, session))
    if objection := _objection_to_saving(arguments, card, report.verdict):
        report = report.replace(warnings=[*report.warnings, objection])
    elif arguments.save:
        files.append((arguments.save, partial(write_scorecard, session, card)))
    return with_files(report, files)


def _objection_to_saving(
    arguments: RunEvaluationFromTerminal, card: Scorecard, verdict: Verdict
) -> str | None:
    if arguments.save is None:
        return None
    if flaw := card.flaw_as_baseline:
        return f"The run is not saved as a baseline: {flaw}."
    is_in_its_place = (
        arguments.baseline_file and arguments.baseline_file.resolve() == arguments.save.resolve()
    )
    if is_in_its_place and verdict is not Verdict.CLEAN:  # or else a second try would pass
        return (
            "A run that fails its baseline does not replace it. To accept the run, use `sendoff eval export`."
        )
    return None


async def _run(
    context: Context, arguments: RunEvaluation, baseline: str | Path, options: SendOptions
) -> tuple[EvaluationReport, Scorecard]:
    session, file = context.session, context.workspace.evaluations.find(arguments.evaluation)
    choices = Choices(
        arguments.environment, arguments.models, arguments.tags, arguments.limit, arguments.concurrency
    )
    plan = await plan_for(session, context.caller, file, choices)

    # Now, since a mistake in it would otherwise cost a whole run, and "last" would come to mean this one.
    given = find_scorecard(session, baseline) if baseline not in ("", PREVIOUS) else None
    names = [it.name for it in (given.variants if given else (it.variant for it in plan.contenders))]
    if arguments.baseline_variant not in ("", *names) and baseline != PREVIOUS:
        raise NotFoundError("variant", arguments.baseline_variant, names)

    options = replace(options, allow_production=arguments.allow_production)
    runner = EvaluationRunner(session, context.caller, options, plan)
    run = await wait_for_run(runner, context.caller, context.listener)
    card = scorecard_from(run, runner.keeper)
    report = EvaluationReport.of_runner(run, runner, card)
    if run.state != "finished" or not (baseline or arguments.baseline_variant):
        return report, card

    held_to = baseline_for(session, card, given or baseline, arguments.baseline_variant, arguments.threshold)
    comparison = compare(card, held_to, arguments.max_regressions)
    return report.held_to(comparison, has_own_bar=plan.evaluation.min_pass_rate is not None), card
