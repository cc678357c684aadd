"""Each server's latest auto test, kept on this machine, and the files that are made from it."""

import json
from pathlib import Path

from sendoff.engine.session import Session
from sendoff.mcp_testing.auto.findings import AutoTestReport, CallMade
from sendoff.mcp_testing.auto.reproducing import Reproduction
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.reports.reporters import REPORTERS, stored_report, write_report
from sendoff.reports.saving import save
from sendoff.workspace.naming import slug

_SHELF = "mcp auto tests"


class Record(Model):
    """Until the run has ended, it has only the report."""

    report: AutoTestReport
    calls: list[CallMade] = []
    snapshot: str = ""
    tests: list[Reproduction] = []


def keep(session: Session, record: Record) -> None:
    """Masking by name would spoil the snapshot and the tests, which are without secrets already."""
    masked = session.redactor.data(record.model_dump(mode="json", include={"report", "calls"}))
    data = record.model_dump(mode="json", include={"snapshot", "tests"}) | masked
    session.workspace.shelf(_SHELF).write({"record": json.dumps(data)}, slug(record.report.server))


def latest(session: Session, server: str) -> Record | None:
    stored = session.workspace.shelf(_SHELF).read(slug(server)).get("record")
    record = Record.model_validate(json.loads(stored)) if stored else None
    if record and record.report.state == "running":  # its process may have died since
        run = session.workspace.runs.get(record.report.run_id)
        report = record.report.replace(state=run.state, verdict=run.verdict, reason=run.reason)
        return record.replace(report=report)
    return record


def ended(session: Session, server: str) -> Record:
    record = latest(session, server)
    if record is None or not record.snapshot:
        raise UsageError("no_auto_test", f"No auto test of {server} has ended here.", "Run one first.")
    return record


def save_tests(session: Session, server: str, finding: str = "") -> list[str]:
    """Under `tests/mcp/`. A file that is there already may have been edited, and is left alone."""
    record, tests = latest(session, server), session.workspace.tests
    known = record.tests if record else []
    chosen = [it for it in known if finding in ("", it.finding)]
    if finding and not chosen:
        advice = "Only a finding of the latest auto test that has a call can be saved."
        raise NotFoundError("finding", finding, (it.finding for it in known), advice)

    locations = [tests.location_for(f"mcp/{slug(server)}/{it.file_name}") for it in chosen]
    with session.workspace.store.lock():
        for location, test in zip(locations, chosen, strict=True):
            if not tests.exists(location):
                tests.write(location, test.content.encode())
    return locations


def write_reports(session: Session, record: Record, folder: Path) -> list[Path]:
    whole = record.report.model_dump(mode="json", exclude_none=True)
    whole["callsMade"] = [it.model_dump(mode="json", exclude_none=True) for it in record.calls]
    texts = {
        folder / "schemas.json": record.snapshot,
        folder / "report.json": json.dumps(whole, indent=2, ensure_ascii=False) + "\n",
        **{folder / "tests" / it.file_name: it.content for it in record.tests},
    }
    for path, content in texts.items():
        save(path, [content])

    run = session.workspace.runs.get(record.report.run_id)
    write_report(REPORTERS["junit"], stored_report(session, run), folder / "junit.xml")
    return [folder / "junit.xml", *texts]
