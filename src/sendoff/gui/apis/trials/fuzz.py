"""Fuzzing a local API: what it found, and the smallest case for each finding."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtWidgets import QWidget

from sendoff.gui.apis.section import ENDPOINT_COLUMNS, endpoint_cells
from sendoff.gui.apis.trials.fuzz_options import edit_options
from sendoff.gui.apis.trials.section import TrialSection
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, form, frame, labelled, row, side_by_side
from sendoff.model import exact_json
from sendoff.model.refs import Ref
from sendoff.model.wording import counted, shortened
from sendoff.operations.areas.fuzzing import (
    KINDS,
    ApiFuzz,
    Finding,
    FuzzReport,
    GetFuzzReport,
    SaveFuzzFinding,
    api_fuzz,
    get_fuzz_report,
    save_fuzz_finding,
)

_LONGEST_TEXT = 600
_ADVICE = "It sends boundary, invalid and random input to an API on this machine. Use a throwaway database."


class FuzzSection(TrialSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(
            backend, ref, "Findings", {**ENDPOINT_COLUMNS, "Result": 0, "Cases": 68}, "Start fuzzing"
        )
        self._choices = ApiFuzz(spec=self.spec)
        self._findings: dict[str, Finding] = {}
        self._detail = Slot()
        self._detail.setMinimumWidth(260)
        options = Button("Options…")
        self.lay_out(
            self.scope, options, self.starter, body=side_by_side(self.listing, self._detail, (620, 300))
        )
        self._detail.hide()

        options.clicked.connect(lambda: self.attempt(self._edit_options()))
        self.grid.selection_changed.connect(self._show_finding)

    def begin(self, endpoints: tuple[str, ...]) -> Job[Any]:
        here = {"endpoints": endpoints, "environment": self.backend.environment_id}
        return self.backend.run(api_fuzz, self._choices.model_copy(update=here), self.hear)

    async def read(self) -> None:
        await self.offer_scopes()
        report = await self.backend.run(get_fuzz_report, GetFuzzReport(spec=self.spec))
        is_new = self._findings.keys() != {it.id for it in report.findings}
        self._findings = {it.id: it for it in report.findings}
        if report.run_id:
            extent = f"Sent {counted(report.cases, 'case')}, with the seed {report.seed}."
            self.show_verdict(report.verdict, (report.reason, extent, *report.warnings))
        self.show_rows(list(_rows(report)), "bug", "Not fuzzed yet", _ADVICE)
        if is_new and report.findings:
            self.grid.select(report.findings[0].id)
        self._show_finding()

    async def _edit_options(self) -> None:
        self._choices = await edit_options(self, self._choices)

    def _show_finding(self) -> None:
        finding = next(
            (self._findings[key] for key in self.grid.selected_keys if key in self._findings), None
        )
        self._detail.setVisible(finding is not None)
        if finding:
            save = Button("Save as a request")
            save.clicked.connect(lambda: self.attempt(self._save(finding)))
            heading = Label(KINDS[finding.kind], role="strong", wraps=True)
            parts = heading, Label(finding.message, wraps=True), frame(row(save, STRETCH)), *_example(finding)
            self._detail.put(form(*parts, margins=(PADDING, 0, 8, 0)))

    async def _save(self, finding: Finding) -> None:
        saved = await self.backend.run(save_fuzz_finding, SaveFuzzFinding(spec=self.spec, finding=finding.id))
        await self.backend.refresh()
        self.backend.go_to(saved.requests[0])


def _rows(report: FuzzReport) -> Iterator[GridRow]:
    for kind, title in KINDS.items():
        if found := [it for it in report.findings if it.kind == kind]:
            yield GridRow(kind, [Cell(title)])
        for it in found:
            result = Cell(it.message, "bad" if kind == "server_error" else "warning", "x-circle")
            yield GridRow(it.id, [*endpoint_cells(it.endpoint), result, Cell(f"{it.cases:,}", is_data=True)])

    if report.endpoints:
        yield GridRow("Sent", [Cell("What was sent")])
    for sent in report.endpoints:
        statuses = Cell(
            ", ".join(f"{status} ({count:,})" for status, count in sent.statuses.items()), "muted"
        )
        result = Cell(sent.unverifiable, "warning", "question") if sent.unverifiable else statuses
        yield GridRow(
            sent.endpoint, [*endpoint_cells(sent.endpoint), result, Cell(f"{sent.cases:,}", is_data=True)]
        )


def _readable(body: str) -> str:
    return exact_json.indent(body) if body.startswith(("{", "[")) else body


def _example(finding: Finding) -> Iterator[QWidget]:
    texts = {
        "Smallest case": f"{finding.request.method} {finding.request.url}",
        "Its body": _readable(finding.request.body),
        "Why it is invalid": finding.flaw if finding.flaw != finding.message else "",
        f"Response, {finding.status}": _readable(finding.response),
    }
    for caption, text in texts.items():
        if text:
            label = Label(shortened(text, _LONGEST_TEXT), wraps=True, selectable=True)
            label.setFont(theme.data_font())
            label.setMinimumWidth(1)  # or one long word would widen the pane
            yield labelled(caption, label)
