"""The drift and the incidents that need a hand."""

from sendoff.engine.session import Session
from sendoff.model.attention import Finding
from sendoff.model.drift import BASELINES_FOLDER, LEDGER_FILE, DriftEvent
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.workspace.store import LOCAL_FOLDER

_WORKSPACE = Ref(kind="workspace")
_MOST_LISTED = 20


async def drift_findings(session: Session) -> list[Finding]:
    """A workspace that has no baselines pays two looks at the disk for this."""
    root = session.workspace.root
    if not ((root / LOCAL_FOLDER / LEDGER_FILE).exists() or (root / BASELINES_FOLDER).exists()):
        return []
    from sendoff.drift.reporting import pressing_events

    try:
        events = await pressing_events(session)
    except SendoffError as error:
        message, hint = error.problem.message, error.problem.hint
        return [
            Finding(level="error", kind="drift", place="Drift", message=message, hint=hint, ref=_WORKSPACE)
        ]

    findings = list(map(_finding_of, events[:_MOST_LISTED]))
    if more := len(events) - len(findings):
        message, hint = f"It has {counted(more, 'more finding')} of high risk.", "List the drift events."
        findings.append(
            Finding(level="warning", kind="drift", place="Drift", message=message, hint=hint, ref=_WORKSPACE)
        )
    return findings


def _finding_of(event: DriftEvent) -> Finding:
    if event.category == "incident":
        hint = f"Reproduce {event.fingerprint} to see if your code copes. A person can then dismiss it."
    else:
        hint = f"See if your code copes. A person can then accept {event.fingerprint}."
    return Finding(
        level="warning",
        kind="drift",
        place=event.upstream,
        message=f"{event.endpoint}: {event.message}",
        hint=hint,
        ref=_WORKSPACE,
        time=event.last_seen,
    )
