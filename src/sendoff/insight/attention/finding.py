"""Ask every source of trouble, and put what they find in order."""

from collections.abc import Callable, Iterator
from typing import get_args

from sendoff.engine.session import Session
from sendoff.insight.attention import in_files, in_history
from sendoff.insight.attention.in_drift import drift_findings
from sendoff.insight.attention.scene import Scene
from sendoff.model.attention import Finding, Level


async def find_problems(session: Session, environment_id: str | None) -> list[Finding]:
    """Errors before warnings, and within each in the order of the sources."""
    scene = Scene(session, environment_id, session.workspace.collections.outline())
    findings = [finding for source in _SOURCES for finding in source(scene)]
    findings += await drift_findings(session)
    findings += await in_files.unreviewed_changes(scene)
    return sorted(findings, key=lambda finding: get_args(Level).index(finding.level))


_SOURCES: tuple[Callable[[Scene], Iterator[Finding]], ...] = (
    in_files.lost_state,
    in_history.failing_monitors,
    in_history.doubtful_certificates,
    in_history.failed_runs,
    in_history.flaky_tests,
    in_history.failing_requests,
    in_files.broken_files,
    in_files.faulty_mcp_servers,
    in_files.empty_secrets,
    in_files.damaged_state,
)
"""Most severe first. Another kind of trouble is one more function here."""
