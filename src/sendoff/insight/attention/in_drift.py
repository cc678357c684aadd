"""The drift and the incidents that need a hand."""

from sendoff.engine.session import Session
from sendoff.insight.attention.scene import WORKSPACE
from sendoff.model.attention import Finding, Level
from sendoff.model.drift import BASELINES_FOLDER, LEDGER_FILE, DriftEvent
from sendoff.model.errors import SendoffError
from sendoff.model.wording import counted
from sendoff.workspace.store import LOCAL_FOLDER

_MOST_LISTED = 20
_LOOK = "List the drift events to see it all."


async def drift_findings(session: Session) -> list[Finding]:
    """A workspace that has no baselines pays two looks at the disk for this."""
    root = session.workspace.root
    if not ((root / LOCAL_FOLDER / LEDGER_FILE).exists() or (root / BASELINES_FOLDER).exists()):
        return []
    from sendoff.drift.reporting import glance, pressing_events

    try:
        is_complete = await glance(session)
        events = pressing_events(session.workspace)
    except SendoffError as error:
        return [_in_general("error", error.problem.message, error.problem.hint)]

    findings = list(map(_finding_of, events[:_MOST_LISTED]))
    if more := len(events) - len(findings):
        findings.append(
            _in_general("warning", f"It has {counted(more, 'more finding')} of high risk.", _LOOK)
        )
    if not is_complete:
        findings.append(
            _in_general("warning", "Some traffic has not been held against its baselines yet.", _LOOK)
        )
    return findings


def _in_general(level: Level, message: str, hint: str) -> Finding:
    return Finding(level=level, kind="drift", place="Drift", message=message, hint=hint, ref=WORKSPACE)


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
        ref=WORKSPACE,
        time=event.last_seen,
    )
