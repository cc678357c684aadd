"""A run's report as a file, and the warnings that only the report has room for."""

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.model.runs import Run
from sendoff.operations.areas.past_runs import SaveReport, save_report

REPORT_TITLES = {".html": "HTML", ".xml": "JUnit", ".json": "JSON", ".md": "Markdown"}
_WARNINGS_SHOWN = 3


async def export_report(parent: QWidget, backend: Backend, run_id: str, suffix: str) -> None:
    path = await dialogs.choose_destination(parent, "Export the report", backend.root / f"run-report{suffix}")
    arguments = SaveReport(run_id=run_id, path=path, format=REPORT_TITLES[suffix].lower())
    saved = await backend.run(save_report, arguments)
    backend.remark(f"The report is in {saved.path}")


def warnings_of(run: Run) -> str:
    reason = None if run.state == "cancelled" else run.reason
    warnings = [*dict.fromkeys(filter(None, (reason, *run.warnings)))]
    more = len(warnings) - _WARNINGS_SHOWN
    rest = [f"The report has {more} more."] if more > 0 else []
    return "\n".join([*warnings[:_WARNINGS_SHOWN], *rest])
