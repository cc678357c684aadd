"""An auto test in the terms that every run has: a verdict, and a result with checks for each tool."""

from collections import Counter
from collections.abc import Sequence

from sendoff.mcp_testing.auto.cases import Family
from sendoff.mcp_testing.auto.findings import KINDS, CallMade, Finding, ToolTested
from sendoff.model.results import CheckResult, CheckStatus, Outcome, Verdict
from sendoff.model.runs import RequestResult
from sendoff.model.wording import counted

_CHECKS: dict[Family, str] = {
    "valid": "Valid calls",
    "permutation": "Permutations",
    "boundary": "Boundaries",
    "invalid": "Invalid calls",
}


def verdict_of(
    findings: Sequence[Finding], tools: Sequence[ToolTested], *, is_gone: bool
) -> tuple[Verdict, str | None]:
    """A server that only ever refuses has shown nothing, since a broken one would do the same."""
    outcomes = Counter(it.outcome for it in tools)
    if findings:
        faulty = counted(len({it.tool for it in findings}), "tool")
        return Verdict.FINDINGS, f"{counted(len(findings), 'finding')} in {faulty}."
    if is_gone:
        return Verdict.UNVERIFIABLE, "The server stopped answering before the end."
    if not tools:
        return Verdict.UNVERIFIABLE, "The server has no tools, so nothing was checked."
    if outcomes[Outcome.SKIPPED] == len(tools):
        return Verdict.UNVERIFIABLE, "Every tool was skipped, so nothing was checked."
    if not outcomes[Outcome.PASSED]:
        return Verdict.UNVERIFIABLE, "No tool could be verified. Each has its reason."

    rest = {"could not be verified": outcomes[Outcome.UNVERIFIED], "skipped": outcomes[Outcome.SKIPPED]}
    others = "".join(f", {count} {words}" for words, count in rest.items() if count)
    return Verdict.CLEAN, f"{counted(outcomes[Outcome.PASSED], 'tool')} passed{others}."


def result_of(
    tested: ToolTested, findings: Sequence[Finding], calls: Sequence[CallMade], seconds: float
) -> RequestResult:
    checks = [
        _check(f"{KINDS[it.kind]} {it.id}", "failed", it.message).replace(actual=_example(it))
        for it in findings
    ]
    faulty = {call.group for call in calls if call.finding}
    families = dict.fromkeys(call.group for call in calls if call.group not in faulty)
    if tested.outcome is Outcome.UNVERIFIED:
        checks.append(_check("Calls", "skipped", tested.reason))
    elif tested.valid_accepted:
        checks += (_check(_CHECKS[family], "passed") for family in families)
    return RequestResult(
        name=tested.tool,
        folder="",
        iteration=1,
        method="MCP",
        url=tested.tool,
        outcome=Outcome.FAILED if findings else tested.outcome,
        reason=tested.reason,
        duration_ms=round(seconds * 1000, 1),
        checks=checks,
        history_id="",
    )


def _check(name: str, status: CheckStatus, message: str | None = None) -> CheckResult:
    return CheckResult(type="mcp", name=name, status=status, passed=status == "passed", message=message)


def _example(finding: Finding) -> str | None:
    return finding.arguments and f"{finding.arguments} → {finding.answer}"
