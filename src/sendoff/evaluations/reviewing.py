"""Reviews beside the results that they are of."""

import re

from sendoff.model.errors import UsageError
from sendoff.model.evaluations.reviews import Review
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.reports.report import title_of
from sendoff.workspace.workspace import Workspace


class ReviewedResult(Review):
    name: str
    outcome: Outcome
    disagreement: str | None
    """Present where the rating and the checks differ."""


def result_in(workspace: Workspace, run: Run, result_id: str) -> RequestResult:
    """By its id in history, or by its place among the run's results. A step that sent nothing has no id."""
    if re.fullmatch("[1-9][0-9]{0,8}", result_id):
        result = next(iter(workspace.runs.results(run.run_id, offset=int(result_id) - 1, limit=1)), None)
    else:
        result = workspace.evaluation_log.result(run.run_id, result_id)
    if result and result.history_id:
        return result
    hint = "Use a cell's result from eval_matrix, or a historyId from get_run."
    raise UsageError("not_found", f'{run.run_id} has no result "{result_id}".', hint)


def reviews_of(workspace: Workspace, run: Run) -> list[ReviewedResult]:
    reviews = workspace.evaluation_log.reviews(run.run_id)
    wanted = {review.result for review in reviews}
    every = workspace.runs.all_results(run.run_id) if reviews else ()
    results = {result.history_id: result for result in every if result.history_id in wanted}
    return [_beside(review, results[review.result]) for review in reviews]


def _beside(review: Review, result: RequestResult) -> ReviewedResult:
    disagreement = None
    if review.rating == "bad" and result.outcome not in BAD_OUTCOMES:
        disagreement = "The checks missed something."
    elif review.rating == "good" and result.outcome is Outcome.FAILED:
        disagreement = "A check may be too strict."
    return ReviewedResult(
        **dict(review), name=title_of(result), outcome=result.outcome, disagreement=disagreement
    )
