"""From figures to a verdict. What was not measured fails its rule, and a test of nothing is no pass."""

from sendoff.load.histogram import Distribution
from sendoff.load.ledger import Ledger
from sendoff.model.load.results import LoadFigures, ThresholdResult, rate_text, share_text
from sendoff.model.load.thresholds import WHOLE_ITERATIONS, Threshold
from sendoff.model.results import Verdict
from sendoff.model.runs import Totals
from sendoff.model.wording import counted, duration_text

_TOLERABLE_DROPS = 0.01
_STALL_MS, _STALL_SHARE, _STALL_FACTOR = 1000, 0.1, 10


def judge_rule(rule: Threshold, ledger: Ledger, *, has_arrivals: bool) -> ThresholdResult:
    if rule.metric == "dropped":
        actual = float(ledger.counts["dropped"]) if has_arrivals else None
    else:
        actual = _measure(rule, ledger)
    found = "not measured" if actual is None else _with_unit(rule, actual)
    return ThresholdResult(
        rule=rule.text, passed=rule.is_met_by(actual), actual=actual and round(actual, 6), found=found
    )


def verdict_of(figures: LoadFigures, totals: Totals, *, requires_checks: bool) -> tuple[Verdict, str | None]:
    """Of a test that ran to its end."""
    cause = f" {figures.errors[0].example}" if figures.errors else ""
    if not figures.requests:
        return Verdict.ERROR, f"No request was measured.{cause}"
    if missed := [f"{it.rule} ({it.found})" for it in figures.thresholds if not it.passed]:
        return Verdict.FINDINGS, f"Not met: {', '.join(missed)}."
    if totals.requests_failed == figures.requests:
        return Verdict.ERROR, f"No request got an answer.{cause}"
    if failures := _failures_without_a_rule(figures):
        return Verdict.FINDINGS, failures

    if doubt := _doubt(figures, totals):
        return Verdict.UNVERIFIABLE, doubt
    if not (figures.thresholds or totals.checks):
        verdict = Verdict.ERROR if requires_checks else Verdict.UNVERIFIABLE
        return verdict, "Nothing was checked: there is no threshold, and no request has a check."
    return Verdict.CLEAN, None


def cautions_about(figures: LoadFigures) -> list[str]:
    """What makes its figures say less about the server than they seem to."""
    cautions, generator, arrivals = [], figures.generator, figures.arrivals
    if generator.is_bottleneck and figures.latency:
        cautions.append(
            f"Sendoff itself was the bottleneck: a worker was {generator.busy_percent:.0f}% busy, and lagged "
            f"by {duration_text(generator.lag_ms)}. The server may be faster than these figures say. "
            "Use more cores, or several machines with `sendoff load export --locust`."
        )
    if arrivals and arrivals.dropped:
        cautions.append(
            f"The rate was not kept up with {counted(figures.shape.users, 'user')}, so "
            f"{counted(arrivals.dropped, 'arrival')} never started. Allow more users, or lower the rate."
        )
    if stall_ms := _hidden_stall(figures):
        cautions.append(
            f"A request waited {duration_text(stall_ms)}, and its user sent nothing meanwhile, so the "
            "percentiles and the share of errors hardly show it. At a fixed rate they would."
        )
    return cautions


def _hidden_stall(figures: LoadFigures) -> float | None:
    """A wait that took up much of the test, and that few of its requests stand for."""
    if figures.shape.rate or not (latency := figures.latency):
        return None
    least = max(_STALL_MS, _STALL_SHARE * figures.seconds * 1000, _STALL_FACTOR * latency.p99)
    return latency.max if latency.max >= least else None


def _measure(rule: Threshold, ledger: Ledger) -> float | None:
    measured = _scope(rule, ledger)
    if measured is None or not measured.count:
        return None
    if rule.percentile is not None:
        return measured.percentile(rule.percentile)
    if rule.is_about_time:
        latency = measured.latency()
        return float(getattr(latency, rule.metric)) if latency else None
    return {
        "errors": 100 * measured.failed / measured.count,
        "rps": ledger.rate_of(measured),
        "requests": measured.count,
        "failed": measured.failed,
    }[rule.metric]


def _scope(rule: Threshold, ledger: Ledger) -> Distribution | None:
    named = {label.casefold(): step for label, step in ledger.steps.items()}
    return (named | {"": ledger.all, WHOLE_ITERATIONS: ledger.iterations}).get(rule.scope.casefold())


def _with_unit(rule: Threshold, actual: float) -> str:
    if rule.is_about_time:
        return duration_text(actual)
    if rule.metric == "errors":
        return share_text(actual)
    return rate_text(actual) if rule.metric == "rps" else f"{actual:,.0f}"


def _failures_without_a_rule(figures: LoadFigures) -> str | None:
    """Or a server that answers every request with a quick error would pass `p95<500`."""
    scopes = {rule.scope.casefold() for rule in figures.shape.rules if rule.is_about_failures}
    if WHOLE_ITERATIONS in scopes:
        return None
    failed = sum(step.failed for step in figures.steps if scopes.isdisjoint(("", step.name.casefold())))
    if failed:
        return f"{failed:,} of {counted(figures.requests, 'request')} failed. To allow some: errors<1%."
    if (unsent := sum(error.count for error in figures.errors) - figures.failed) > 0:
        return f"{counted(unsent, 'step')} failed without a request. To allow some: iteration:errors<1%."
    return None


def _doubt(figures: LoadFigures, totals: Totals) -> str | None:
    if totals.unverified:
        return f"{counted(totals.unverified, 'check')} could not be verified."
    arrivals, is_ruled = figures.arrivals, any(rule.metric == "dropped" for rule in figures.shape.rules)
    is_judged = figures.thresholds or totals.checks
    if arrivals and is_judged and not is_ruled and arrivals.dropped > _TOLERABLE_DROPS * arrivals.started:
        return "Over 1% of the arrivals were dropped, and those would have been the slowest."
    return None
