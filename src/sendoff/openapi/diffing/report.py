"""The verdict on a new version of a document."""

from collections.abc import Collection

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.results import Verdict
from sendoff.model.wording import counted
from sendoff.openapi.diffing.changes import Change, changes_between
from sendoff.openapi.model import Definition
from sendoff.openapi.severity import Severity, Tally, reaches


class Diff(Model):
    verdict: Verdict
    reason: str | None = None
    fail_on: Severity
    summary: Tally
    findings: list[Change]
    accepted: list[Change] = []
    """Those whose fingerprints were to be ignored."""

    added: list[str] = []
    removed: list[str] = []
    modified: list[str] = []
    """Endpoints."""

    notes: list[str] = []

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


def diff_of(
    old: Definition, new: Definition, fail_on: Severity = "warning", ignore: Collection[str] = ()
) -> Diff:
    changes = changes_between(old, new)
    findings = [it for it in changes if it.fingerprint not in ignore]
    gaps = _gaps(old, new)

    verdict, reason = (Verdict.UNVERIFIABLE, gaps[0]) if gaps else (Verdict.CLEAN, None)
    if breaking := sum(reaches(it.severity, fail_on) for it in findings):
        what = "found" if fail_on == "info" else "can break a client"
        verdict, reason = Verdict.FINDINGS, f"{counted(breaking, 'change')} {what}."

    notes = [it for it in gaps if it != reason]
    if stale := sorted(set(ignore) - {it.fingerprint for it in changes}):
        notes.append(f"No change has these fingerprints: {', '.join(stale)}.")

    added, removed = (
        [it.endpoint for it in changes if it.rule.endswith(rule) and it.place in ("", "webhook")]
        for rule in ("endpoint-added", "endpoint-removed")
    )
    whole = {"", *added, *removed}
    return Diff(
        verdict=verdict,
        reason=reason,
        fail_on=fail_on,
        summary=Tally.of(it.severity for it in findings),
        findings=findings,
        accepted=[it for it in changes if it.fingerprint in ignore],
        added=added,
        removed=removed,
        modified=list(dict.fromkeys(it.endpoint for it in changes if it.endpoint not in whole)),
        notes=notes,
    )


def _gaps(old: Definition, new: Definition) -> list[str]:
    """What could not be compared."""
    if not (old.endpoints or old.webhooks or new.endpoints or new.webhooks or old.references.dangling):
        return ["Neither document has an endpoint."]
    dangling = {"base": list(old.references.dangling), "revision": list(new.references.dangling)}
    return [
        f'In the {side}, "{found[0]}" leads nowhere{f", like {len(found) - 1} more" if found[1:] else ""}.'
        for side, found in dangling.items()
        if found
    ]
