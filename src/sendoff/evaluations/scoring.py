"""From what became of one send to a case's result: its answer, its scores and what it cost."""

from statistics import fmean

from sendoff.engine.checks.answers.reading import answer_in, is_answer_to_prompt
from sendoff.engine.response import STRANGE_VALUE_ERRORS, MaskedView
from sendoff.engine.runner import result_of
from sendoff.engine.sent import Sent
from sendoff.evaluations.cases import Case
from sendoff.evaluations.variants import Contender
from sendoff.model import exact_json
from sendoff.model.refs import Ref
from sendoff.model.results import CheckResult
from sendoff.model.runs import CaseRecord, RequestResult
from sendoff.model.scores import SCORE_DIGITS, least_sure
from sendoff.model.wording import shortened

_LONGEST_INPUT = 2_000
_LONGEST_ANSWER = 20_000
_COST_DIGITS = 8


def result_for(sent: Sent, case: Case, contender: Contender, column: int, ref: Ref) -> RequestResult:
    mask, variant = sent.redactor, contender.variant
    checks = [_with_score(check, counts=check.name in contender.evaluators) for check in sent.exchange.checks]
    scored = [(check.score, check.basis) for check in checks if check.score is not None and check.basis]
    is_whole = len(scored) == len(contender.evaluators)
    tokens, cost = _spent_on(sent)
    record = CaseRecord(
        key=case.key,
        number=case.number,
        column=column,
        prompt=mask.values(variant.prompt),
        model=mask.values(variant.model),
        tags=case.tags,
        inputs={name: shortened(mask.field(name, cell), _LONGEST_INPUT) for name, cell in case.row.items()},
        answer=shortened(_answer_of(sent, contender.answer_path), _LONGEST_ANSWER),
        score=round(fmean(score for score, _ in scored), SCORE_DIGITS) if is_whole else None,
        basis=least_sure(basis for _, basis in scored) if is_whole else None,
        tokens=tokens,
        cost=cost,
    )
    result = result_of(sent.exchange, mask.values(variant.name), iteration=1)
    return result.replace(name=case.title, checks=checks, case=record, ref=ref)


def _with_score(check: CheckResult, *, counts: bool) -> CheckResult:
    """Any check can be an evaluator. One that could not be made has no score, which is not a score of 0."""
    if not counts:
        return check.replace(score=None, basis=None)
    if check.score is None and check.status in ("passed", "failed"):
        return check.replace(score=float(check.passed), basis="deterministic")
    return check


def _answer_of(sent: Sent, path: str) -> str:
    if sent.view is None:
        return ""
    masked = MaskedView(sent.view, sent.redactor)
    try:
        calls = masked.json["toolCalls"] if is_answer_to_prompt(masked) else []
        lines = (answer_in(masked, path), *map(exact_json.dumps, calls))
    except STRANGE_VALUE_ERRORS:
        return ""
    return "\n".join(filter(None, lines)).encode(errors="backslashreplace").decode()


def _spent_on(sent: Sent) -> tuple[int | None, float | None]:
    """The answer's tokens, and its cost with that of its judges. An API does not tell its own."""
    tokens, costs = None, [ruling.cost for ruling in sent.rulings.values()]
    if sent.view and sent.step.request.protocol == "llm":
        tokens = sent.view.json["usage"]["total"]
        costs.append(sent.view.json.get("cost"))
    known = [float(cost) for cost in costs if cost is not None]
    return tokens, round(sum(known), _COST_DIGITS) if known and len(known) == len(costs) else None
