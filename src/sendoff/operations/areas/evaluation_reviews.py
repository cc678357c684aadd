"""Rating a run's results, whatever their checks said."""

from typing import Literal

from pydantic import Field

from sendoff.evaluations.reviewing import ReviewedResult, result_in, reviews_of
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.evaluations.reviews import Review
from sendoff.model.runs import Run
from sendoff.operations.arguments import AnyText, Arguments, Name, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.reports.report import title_of
from sendoff.workspace.history import timestamp

__all__ = ["ReviewedResult"]

_LONGEST_NOTE = 2000


class OfRun(Arguments):
    run_id: Name = Field(default="last", description="The runId. By default the newest run.")

    def run(self, context: Context) -> Run:
        return context.workspace.runs.get(self.run_id)


class RunReviews(Paged, OfRun):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="A run's reviews",
        when="to learn which answers a person rated good or bad, and where that disagrees with the checks.",
        when_not="for the checks' own outcomes; use get_run.",
        keywords="human feedback ratings thumbs labels notes evaluation",
    ),
    example={"run_id": "last"},
)
async def run_reviews(context: Context, arguments: RunReviews) -> Page[ReviewedResult]:
    """Lists the ratings of a run's results with their notes, people's first. isAgent marks an agent's."""
    return Page[ReviewedResult](items=reviews_of(context.workspace, arguments.run(context)))


class ReviewResult(OfRun):
    result: Name = Field(description='A cell\'s result, a historyId from get_run, or its place there: "1".')
    rating: Literal["good", "bad", "none"] | None = Field(
        default=None, description="none or null takes your rating away."
    )
    note: AnyText = Field(default="", max_length=_LONGEST_NOTE, description="Why.")


class Reviewed(Model):
    run_id: str
    result: str
    name: str
    reviews: list[Review]
    """A person's comes first, and is the one that counts."""


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="Rate a result",
        when="you have read an answer and find it good or bad, above all where its checks say otherwise.",
        when_not="to make a result pass; a rating changes no verdict.",
        keywords="review thumbs up down feedback label mark annotate evaluation answer wrong",
    ),
    example={"run_id": "last", "result": "1", "rating": "bad", "note": "It invents a fee."},
)
async def review_result(context: Context, arguments: ReviewResult) -> Reviewed:
    """Rates one result of a run that has ended. Yours is marked as an agent's, and stands beside a person's,
    which it can neither replace nor clear.
    """
    run, caller, log = arguments.run(context), context.caller, context.workspace.evaluation_log
    if run.state == "running":
        raise UsageError("still_running", "That run has not ended.", "Wait for it, or stop it.")
    rating = None if arguments.rating == "none" else arguments.rating
    if arguments.note and not rating:
        raise UsageError("invalid_arguments", "A note goes with a rating.", "Give good or bad too.")
    result = result_in(context.workspace, run, arguments.result)
    name, note = title_of(result), context.session.redactor.text(arguments.note.strip())

    action = f'rate "{name}" as {rating}' if rating else f'take back its rating of "{name}"'
    await caller.clear(Writing(action=action, facts={"Note": note} if note else {}))
    if rating:
        review = Review(
            result=result.history_id,
            rating=rating,
            note=note,
            by=caller.name,
            is_agent=caller.is_agent,
            time=timestamp(),
        )
        log.put_review(run.run_id, review)
    else:
        log.clear_review(run.run_id, result.history_id, is_agent=caller.is_agent)
    reviews = [review for review in log.reviews(run.run_id) if review.result == result.history_id]
    return Reviewed(run_id=run.run_id, result=result.history_id, name=name, reviews=reviews)
