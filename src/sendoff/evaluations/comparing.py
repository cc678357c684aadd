"""Hold a run to a baseline. It passes only if something was compared, and every answer was checked."""

from collections import defaultdict
from collections.abc import Iterator

from sendoff.evaluations.matrix import Baseline, columns_of, rows_of
from sendoff.model.evaluations.matrix import Change, ChangedCase, EvalComparison
from sendoff.model.evaluations.scorecard import Scorecard
from sendoff.model.results import Outcome, Verdict
from sendoff.model.wording import counted

_NOTHING_IN_COMMON = "The runs have no case and variant in common."


def compare(card: Scorecard, baseline: Baseline | None, most_regressions: int) -> EvalComparison:
    if baseline is None:
        reason = "There is no earlier run to compare with. Name one, or a baseline's file."
        return EvalComparison(run_id=card.run_id, verdict=Verdict.UNVERIFIABLE, reason=reason)

    columns = columns_of([card], baseline)
    if baseline.card.run_id == card.run_id:  # nothing can be learnt from holding a variant to itself
        columns = [column for column in columns if column.counterpart != column.variant]
    changes = defaultdict[Change | None, list[ChangedCase]](list)
    for row in rows_of(columns, {}):
        for cell in row.cells:
            changes[cell.change].append(ChangedCase(**dict(cell), case=row.case, title=row.title))

    paired = {column.counterpart.name for column in columns if column.counterpart}
    others = [*changes["new"], *changes["unchanged"], *changes["improved"]]
    found = EvalComparison(
        run_id=card.run_id,
        baseline_run_id=baseline.card.run_id,
        verdict=Verdict.UNVERIFIABLE,
        compared=len(changes["regressed"]) + len(changes["improved"]) + len(changes["unchanged"]),
        regressions=changes["regressed"],
        new_failures=list(filter(_is_new_failure, others)),
        improvements=changes["improved"],
        new=changes["new"],
        missing=changes["missing"] + _of_dropped_variants(card, baseline, paired),
        variants=[column.figures() for column in columns],
    )
    verdict, reason = _judge(found, card, baseline.card, most_regressions)
    return found.replace(verdict=verdict, passed=verdict is Verdict.CLEAN, reason=reason)


def _is_new_failure(cell: ChangedCase) -> bool:
    """Only a failure in the baseline excuses one. Otherwise rewording a case would."""
    return cell.outcome is Outcome.FAILED and cell.baseline_outcome is not Outcome.FAILED


def _of_dropped_variants(card: Scorecard, baseline: Baseline, paired: set[str]) -> list[ChangedCase]:
    is_wanted = not baseline.variant and baseline.card.run_id != card.run_id
    return [
        ChangedCase(
            case=cell.case,
            title=cell.title,
            variant=cell.variant,
            run_id=card.run_id,
            change="missing",
            baseline_outcome=cell.outcome,
        )
        for cell in baseline.card.cells
        if is_wanted and cell.variant not in paired
    ]


def _judge(found: EvalComparison, card: Scorecard, base: Scorecard, allowed: int) -> tuple[Verdict, str]:
    tally = " ".join(_tally(found, card, base))
    if found.compared and len(found.regressions) + len(found.new_failures) > allowed:
        return Verdict.FINDINGS, f"{tally} At most {allowed} may be worse." if allowed else tally
    if unfinished := next((it for it in (card, base) if not it.is_whole), None):
        return Verdict.UNVERIFIABLE, f"{unfinished.run_id} did not reach its end."
    if not found.compared:
        is_same = card.run_id == base.run_id
        return Verdict.UNVERIFIABLE, "The two runs are the same one." if is_same else _NOTHING_IN_COMMON
    if card.doubt:
        return Verdict.ERROR, card.doubt
    if card.evaluators.isdisjoint(base.evaluators):
        return Verdict.UNVERIFIABLE, "No evaluator scored both runs. Save a new baseline."
    return Verdict.CLEAN, tally


def _tally(found: EvalComparison, card: Scorecard, base: Scorecard) -> Iterator[str]:
    """What was left out is said beside the verdict, which may be all that anyone reads."""
    yield f"{counted(len(found.regressions), 'regression')} in {counted(found.compared, 'result')}."
    if found.new_failures:
        yield f"The baseline does not account for {counted(len(found.new_failures), 'failure')}."
    if found.missing:
        yield f"This run lacks {counted(len(found.missing), 'result')} of the baseline."
    if gone := sorted(base.evaluators - card.evaluators):
        yield f"Only the baseline was scored by {', '.join(gone)}."
    if card.name != base.name:
        yield f'The baseline is a run of "{base.name}".'
