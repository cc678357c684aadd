"""What evaluations' runs came to: side by side, against a baseline, and over time."""

from pathlib import Path
from typing import Annotated, get_args

from pydantic import Field

from sendoff.evaluations.comparing import compare
from sendoff.evaluations.matrix import baseline_for, columns_of, in_order, passes_filter, rows_of
from sendoff.evaluations.reviewing import result_in
from sendoff.evaluations.scorecards import (
    LAST,
    PREVIOUS,
    find_scorecard,
    finished_runs,
    run_named,
    stored_scorecard,
    write_scorecard,
)
from sendoff.evaluations.trends import Point, Series, runs_up_to, trends_of
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.evaluations.matrix import EvalComparison, Filter, MatrixRow, Order, VariantFigures
from sendoff.model.evaluations.reviews import Review
from sendoff.model.folding import fold, words_of
from sendoff.model.runs import RequestResult, Run
from sendoff.operations.arguments import AnyText, Arguments, Decoded, Name, Paged, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.evaluation_arguments import AgainstBaseline, EvaluationRun, Gate
from sendoff.operations.paging import Page
from sendoff.workspace.evaluation_files import baseline_location, saved_baseline

__all__ = ["Point", "Series"]

_MOST_RUNS = 8


class EvalMatrix(Sized, Paged, AgainstBaseline):
    runs: Annotated[tuple[Name, ...], Decoded] = Field(
        default=(),
        max_length=_MOST_RUNS,
        description="runIds, or evaluations' names for their newest runs. By default the newest of any.",
    )
    filter: Filter = Field(default="all", description="Which rows. differing: the variants disagree.")
    tag: AnyText = Field(default="", description="Only the cases with this tag.")
    search: AnyText = Field(default="", description="Words that a case's title or tags must have.")
    sort: Order = Field(default="dataset", description="By score or change, the worst come first.")
    run: AnyText = Field(default="", description="With result: the runId of one cell.")
    result: AnyText = Field(default="", description="A cell's result, to get it in full in place of rows.")


class Matrix(Page[MatrixRow]):
    variants: list[VariantFigures] = []
    """One for each cell of a row, in the same order."""

    baseline_run_id: str | None = None
    counts: dict[str, int] = {}
    """How many rows each filter would give."""

    tags: list[str] = []
    result: RequestResult | None = None
    reviews: list[Review] | None = None
    warnings: list[str] = []


@operation(
    Effect.READS,
    usage=Usage(
        title="Cases by variants",
        when="to see which prompt or model does best on which case, or one answer in full.",
        when_not="for a pass or fail against a baseline; use eval_compare.",
        keywords="evaluation grid table side by side llm answers variants winner cell",
    ),
    example={"filter": "failing"},
)
async def eval_matrix(context: Context, arguments: EvalMatrix) -> Matrix:
    """Gives evaluation runs side by side: a row for each case, and in it a cell for each variant with its
    outcome, score and review. With a baseline each is regressed, improved, unchanged, new or missing.
    """
    session, log = context.session, context.workspace.evaluation_log
    names = arguments.runs or (arguments.run or LAST,)
    if arguments.result:
        run = run_named(context.workspace, arguments.run or names[0])
        reviews = [it for it in log.reviews(run.run_id) if it.result == arguments.result]
        return Matrix(items=[], result=result_in(context.workspace, run, arguments.result), reviews=reviews)

    cards = [find_scorecard(session, name) for name in names]
    baseline = baseline_for(
        session, cards[0], arguments.baseline, arguments.baseline_variant, arguments.threshold
    )
    columns = columns_of(cards, baseline)
    people_last = (review for card in cards for review in reversed(log.reviews(card.run_id)))
    every = rows_of(columns, {review.result: review for review in people_last})
    sought = [row for row in every if _is_sought(row, arguments.tag, arguments.search)]

    warnings = [f"{card.run_id} has not reached its end." for card in cards if not card.is_whole]
    if arguments.baseline and baseline is None:
        warnings.append("There is no earlier run to compare with.")
    return Matrix(
        items=in_order([row for row in sought if passes_filter(row, arguments.filter)], arguments.sort),
        variants=[column.figures() for column in columns],
        baseline_run_id=baseline.card.run_id if baseline else None,
        counts={name: sum(passes_filter(row, name) for row in sought) for name in get_args(Filter)},
        tags=sorted({tag for row in every for tag in row.tags}),
        warnings=warnings,
    )


def _is_sought(row: MatrixRow, tag: str, search: str) -> bool:
    text = fold(" ".join((row.title, *row.tags)))
    return (not tag or fold(tag) in map(fold, row.tags)) and all(word in text for word in words_of(search))


class EvalCompare(Sized, Gate):
    run: EvaluationRun = LAST


@operation(
    Effect.READS,
    usage=Usage(
        title="Compare an evaluation with a baseline",
        when="you changed a prompt or a model, and want to know whether answers got worse.",
        when_not="for the runs of collections and tests; use compare_runs.",
        keywords="eval regression gate llm score dropped worse better quality",
        declares_output=True,
    ),
    example={"run": "Support answers"},
)
async def eval_compare(context: Context, arguments: EvalCompare) -> EvalComparison:
    """Holds a run to a baseline, by default the previous run, case by case. A case regressed if it stopped
    passing or its score fell by more than threshold. A failure that the baseline lacks counts too. passed is
    true only if something could be compared.
    """
    return _compare(context, arguments, arguments.run, arguments.baseline)


class CompareFiles(EvalCompare):
    run_file: Path | None = None
    baseline_file: Path | None = None


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def eval_compare_files(context: Context, arguments: CompareFiles) -> EvalComparison:
    """As `eval_compare`, with files that may be anywhere."""
    baseline = arguments.baseline_file or arguments.baseline
    return _compare(context, arguments, arguments.run_file or arguments.run, baseline)


def _compare(context: Context, gate: Gate, run: str | Path, baseline: str | Path) -> EvalComparison:
    card, named = (
        find_scorecard(context.session, run),
        baseline or ("" if gate.baseline_variant else PREVIOUS),
    )
    held_to = baseline_for(context.session, card, named, gate.baseline_variant, gate.threshold)
    return compare(card, held_to, gate.max_regressions)


class ExportBaseline(Arguments):
    run: EvaluationRun = LAST
    path: Path | None = None
    """By default beside its evaluation."""


class ExportedBaseline(Model):
    run_id: str
    path: str


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"path": "baseline.json"})
async def export_eval_baseline(context: Context, arguments: ExportBaseline) -> ExportedBaseline:
    """Writes a finished run's outcomes and scores, for a machine that has no history to compare with."""
    session, workspace = context.session, context.workspace
    card = stored_scorecard(workspace, run := run_named(workspace, arguments.run))
    if flaw := card.flaw_as_baseline:
        raise UsageError("unfinished_run", f"{card.run_id} is no baseline: {flaw}.", "Choose another run.")
    beside = baseline_location(workspace.runs.origin(run).evaluation)
    write_scorecard(session, card, arguments.path or session.confine(beside))
    return ExportedBaseline(run_id=card.run_id, path=str(arguments.path or beside))


class ListEvaluationRuns(Paged):
    evaluation: Name


class EvaluationRuns(Page[Run]):
    baseline: str | None = None


@operation(Effect.READS | Effect.PERSON_ONLY, example={"evaluation": "Support answers"})
async def list_evaluation_runs(context: Context, arguments: ListEvaluationRuns) -> EvaluationRuns:
    """Lists one evaluation's runs, newest first."""
    workspace = context.workspace
    location = workspace.evaluations.find(arguments.evaluation).location
    runs = EvaluationRuns.of(workspace.evaluation_log.runs_of(location), arguments, workspace.runs.get)
    return runs.replace(baseline=saved_baseline(workspace, location))


class ScoreTrend(Sized):
    evaluation: AnyText = Field(default="", description="Its name or path. By default the one run last.")
    run_id: AnyText = Field(
        default="", description="Or a run of tests or a collection with model checks, and those before it."
    )
    runs: int = Field(default=20, ge=1, le=200, description="How many of the latest finished runs.")


class Trend(Model):
    name: str
    series: list[Series]


@operation(
    Effect.READS,
    usage=Usage(
        title="Scores over time",
        when="to see whether the quality of a model's answers is drifting from run to run.",
        when_not="for which cases changed; use eval_compare.",
        keywords="evaluation eval llm trend history chart mean groundedness weeks",
    ),
    example={"evaluation": "Support answers"},
)
async def score_trend(context: Context, arguments: ScoreTrend) -> Trend:
    """Gives each evaluator's mean score for each variant, run by run, oldest first, with its basis."""
    workspace = context.workspace
    if arguments.evaluation:
        file = workspace.evaluations.find(arguments.evaluation)
        name, runs = file.name, finished_runs(workspace, file.location)
    else:
        run = workspace.runs.get(arguments.run_id) if arguments.run_id else run_named(workspace, LAST)
        path = workspace.runs.origin(run).evaluation
        name, runs = run.name, finished_runs(workspace, path) if path else runs_up_to(workspace, run)
    return Trend(name=name, series=trends_of(workspace, runs, arguments.runs))
