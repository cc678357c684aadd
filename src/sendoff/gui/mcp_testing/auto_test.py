"""A server's auto test: what it found, the smallest call for each finding, and how each tool fared."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.apis.trials.section import TrialSection
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.engine_thread import Job
from sendoff.gui.environments.grid import NOTHING, Cell, GridRow
from sendoff.gui.look import theme
from sendoff.gui.mcp.inspection import Inspection
from sendoff.gui.mcp.section import Section
from sendoff.gui.mcp_testing.options import edit_options
from sendoff.gui.mcp_testing.trust import settle_trust
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import (
    PADDING,
    STRETCH,
    Slot,
    column,
    form,
    frame,
    labelled,
    row,
    side_by_side,
)
from sendoff.gui.widgets.popups import Alternative
from sendoff.model import exact_json
from sendoff.model.refs import Ref
from sendoff.model.results import Outcome
from sendoff.model.wording import counted, shortened
from sendoff.operations.areas import mcp_auto_testing as testing
from sendoff.operations.areas.mcp_auto_testing import KINDS, AutoTestReport, Finding, ToolTested

_LONGEST_TEXT = 600
_ALL = Alternative("", "All tools")
_ADVICE = "It calls the tools with values made from their schemas. Use throwaway data."


class AutoTestSection(Section):
    """In the inspector. The test has a connection of its own."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._view = AutoTestView(
            self.backend, self.server, partial(settle_trust, self, self.backend, self.server)
        )
        self.setLayout(column(self._view))

    def send(self) -> None:
        self._view.send()

    def cancel(self) -> None:
        self._view.cancel()


class AutoTestView(TrialSection):
    def __init__(
        self, backend: Backend, server: str, prepare: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """`prepare` comes before each run."""
        columns = {"Tool": 170, "Result": 0, "Calls": 64}
        super().__init__(backend, Ref(kind="mcp", path=server), "Findings", columns, "Start testing")
        self._prepare = prepare
        self._choices = testing.McpAutoTest(server=server, enable_resiliency_tests=True)
        self._report = AutoTestReport(server=server)
        self._detail = Slot()
        self._detail.setMinimumWidth(260)
        self.scope.setAccessibleName("Tools to test")
        self.scope.renew([_ALL])
        options, self._export = Button("Options…"), Button("Export…", kind="quiet")
        self._snapshot = Button("Save snapshot", kind="quiet", tooltip="Later tests report drift from it")
        body = side_by_side(self.listing, self._detail, (620, 300))
        self.lay_out(self._snapshot, self._export, self.scope, options, self.starter, body=body)
        for part in (self._detail, self._snapshot, self._export):
            part.hide()

        options.clicked.connect(lambda: self.attempt(self._edit_options()))
        self._snapshot.clicked.connect(lambda: self.attempt(self._save_snapshot()))
        self._export.clicked.connect(lambda: self.attempt(self._write_reports()))
        self.grid.selection_changed.connect(self._show_finding)

    def begin(self, endpoints: tuple[str, ...]) -> Job[Any]:
        here = {"filter_tools": endpoints, "environment": self.backend.environment_id}
        return self.backend.run(testing.mcp_auto_test, self._choices.model_copy(update=here), self.hear)

    async def read(self) -> None:
        wanted = testing.GetMcpTestReport(server=self.spec)
        report = await self.backend.run(testing.get_mcp_test_report, wanted)
        former, self._report = self._report, report
        self.scope.renew([_ALL, *(Alternative(it.tool, it.tool) for it in report.tools if it.tool)])
        if report.run_id:
            extent = f"Sent {counted(report.calls, 'call')}, with the seed {report.seed}."
            self.show_verdict(report.verdict, (report.reason, extent))
        for button in (self._snapshot, self._export):
            button.setVisible(bool(report.run_id) and report.state != "running")
        self.show_rows(list(_rows(report)), "bug", "Not tested yet", _ADVICE)
        # The report may have been read once already, while its run had found nothing yet.
        if report.findings and (report.run_id != former.run_id or not former.findings):
            self.grid.select(report.findings[0].id)
        self._show_finding()

    async def _run(self) -> None:
        if self._prepare:
            await self._prepare()
        await super()._run()

    async def _edit_options(self) -> None:
        self._choices = await edit_options(self, self._choices)

    def _show_finding(self) -> None:
        finding = next((it for it in self._report.findings if it.id in self.grid.selected_keys), None)
        self._detail.setVisible(finding is not None)
        if finding:
            save = Button("Save as a test")
            save.clicked.connect(lambda: self.attempt(self._save_test(finding)))
            heading = Label(KINDS[finding.kind], role="strong", wraps=True)
            example = [frame(row(save, STRETCH)), *_example(finding)] if finding.arguments else []
            parts = heading, Label(finding.message, wraps=True), *example
            self._detail.put(form(*parts, margins=(PADDING, 0, 8, 0)))

    async def _save_test(self, finding: Finding) -> None:
        wanted = testing.SaveMcpFinding(server=self.spec, finding=finding.id)
        saved = await self.backend.run(testing.save_mcp_finding, wanted)
        await self.backend.refresh()
        self.backend.go_to(saved.tests[0])

    async def _save_snapshot(self) -> None:
        if breaking := sum(it.kind == "breaking_change" for it in self._report.findings):
            title = f"Accept {counted(breaking, 'breaking change')}?"
            message = "The tools as this test saw them take the place of the snapshot."
            await Dialog(self, title, message, [CANCEL, Option("Accept", "danger")]).choice()
        saved = await self.backend.run(testing.accept_mcp_snapshot, testing.NamesSnapshot(server=self.spec))
        self.backend.remark(f"Saved {saved.files[0]}. Commit it, and later tests report drift from it.")

    async def _write_reports(self) -> None:
        folder = await dialogs.choose_folder(self, "Choose a folder for the reports")
        wanted = testing.WriteMcpReports(server=self.spec, folder=folder)
        written = await self.backend.run(testing.write_mcp_reports, wanted)
        self.backend.remark(f"Wrote {counted(len(written.files), 'file')} to {folder}.")


def _rows(report: AutoTestReport) -> Iterator[GridRow]:
    for kind, title in KINDS.items():
        if found := [it for it in report.findings if it.kind == kind]:
            yield GridRow(kind, [Cell(title)])
        for it in found:
            yield GridRow(it.id, [_name(it.tool), Cell(it.message, "bad", "x-circle"), _count(it.calls)])

    if report.tools:
        yield GridRow("Tools", [Cell("Tools")])
    for tool in report.tools:
        yield GridRow(f"tool {tool.tool}", [_name(tool.tool), _standing(tool), _count(tool.calls)])

    tools_by_message = defaultdict[str, list[str]](list)
    for note in report.notes:
        tools_by_message[note.message] += [note.tool] if note.tool else []
    if tools_by_message or report.warnings:
        yield GridRow("Notes", [Cell("Notes")])
    for warning in report.warnings:
        yield GridRow(warning, [NOTHING, Cell(warning, "warning", "warning"), NOTHING])
    for message, tools in tools_by_message.items():
        subject = Cell(counted(len(tools), "tool"), "muted") if len(tools) > 2 else _name(", ".join(tools))
        yield GridRow(message, [subject, Cell(message, "muted", "info"), NOTHING])


def _name(tool: str) -> Cell:
    return Cell(tool, is_data=True) if tool else NOTHING


def _count(calls: int) -> Cell:
    return Cell(f"{calls:,}", is_data=True) if calls else NOTHING


def _standing(tool: ToolTested) -> Cell:
    if tool.outcome is Outcome.SKIPPED:
        return Cell(f"Skipped. {tool.reason}", "muted", "minus-circle")
    if tool.outcome is Outcome.UNVERIFIED:
        return Cell(tool.reason or "", "warning", "question")
    if tool.findings:
        return Cell(f"{counted(tool.findings, 'finding')}. {tool.reason or ''}".strip(), "bad", "x-circle")
    refused = f", and refused {tool.invalid_refused} of {tool.invalid_calls} invalid" * bool(
        tool.invalid_calls
    )
    return Cell(
        f"Accepted {tool.valid_accepted} of {tool.valid_calls} valid calls{refused}", "good", "check-circle"
    )


def _example(finding: Finding) -> Iterator[QWidget]:
    texts = {"Smallest call": exact_json.indent(finding.arguments or ""), "Answer": finding.answer}
    for caption, text in texts.items():
        label = Label(shortened(text or "Nothing", _LONGEST_TEXT), wraps=True, selectable=True)
        label.setFont(theme.data_font())
        label.setMinimumWidth(1)  # or one long word would widen the pane
        yield labelled(caption, label)
