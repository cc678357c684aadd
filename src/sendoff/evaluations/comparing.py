"""Hold a run to a baseline. It passes only if something was compared, and every answer was checked."""

from collections import defaultdict

from sendoff.evaluations.matrix import Baseline, columns_of, rows_of
from sendoff.model.evaluations.matrix import Change, ChangedCase, EvalComparison
from sendoff.model.evaluations.scorecard import Scorecard
from sendoff.model.results import Verdict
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

    compared = len(changes["regressed"]) + len(changes["improved"]) + len(changes["unchanged"])
    paired = {column.counterpart.name for column in columns if column.counterpart}
    verdict, reason = _judge(card, baseline.card, compared, len(changes["regressed"]), most_regressions)
    return EvalComparison(
        run_id=card.run_id,
        baseline_run_id=baseline.card.run_id,
        verdict=verdict,
        passed=verdict is Verdict.CLEAN,
        reason=reason,
        compared=compared,
        regressions=changes["regressed"],
        improvements=changes["improved"],
        new=changes["new"],
        missing=changes["missing"] + _of_dropped_variants(card, baseline, paired),
        variants=[column.figures() for column in columns],
    )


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


def _judge(
    card: Scorecard, base: Scorecard, compared: int, regressed: int, allowed: int
) -> tuple[Verdict, str]:
    tally = f"{counted(regressed, 'regression')} in {counted(compared, 'result')}"
    if regressed > allowed:
        return Verdict.FINDINGS, f"{tally}." if not allowed else f"{tally}, and {allowed} are allowed."
    if unfinished := next((it for it in (card, base) if not it.is_whole), None):
        return Verdict.UNVERIFIABLE, f"{unfinished.run_id} did not reach its end."
    if not compared:
        is_same = card.run_id == base.run_id
        return Verdict.UNVERIFIABLE, "The two runs are the same one." if is_same else _NOTHING_IN_COMMON
    return (Verdict.ERROR, card.doubt) if card.doubt else (Verdict.CLEAN, f"{tally}.")
