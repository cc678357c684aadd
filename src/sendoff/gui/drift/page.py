"""What has changed or failed upstream, and the baselines that this is known by."""

from collections.abc import Callable
from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.drift import commands, rows
from sendoff.gui.drift.details import BaselineDetail, FindingDetail
from sendoff.gui.environments.grid import Grid, GridRow
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.look.tokens import VERDICT_TONES
from sendoff.gui.widgets.controls import Button, Label, MenuButton
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.drift import RISKS, DriftEvent, Standing
from sendoff.model.errors import Problem
from sendoff.model.results import Verdict
from sendoff.operations.areas.drift import DriftEvents, DriftReport, Replay, ReplayCi, drift_events, replay_ci
from sendoff.operations.areas.drift_deciding import NamesBaselines, show_baselines
from sendoff.operations.areas.drift_reproducing import Reproduce, reproduce

_VIEWS = (
    Alternative("findings", "Findings"),
    Alternative("accepted", "Accepted"),
    Alternative("baselines", "Baselines"),
    Alternative("replay", "Last replay"),
)
_TIERS = tuple(Alternative(risk, f"Fail on {risk}") for risk in RISKS)
_IF_EMPTY = {
    "findings": ("git-diff", "No findings", "Drift, incidents and divergence from a document show here."),
    "accepted": ("check-circle", "Nothing has been accepted", ""),
    "baselines": ("snowflake", "No baselines yet", "Send or capture some traffic, or learn from a HAR file."),
    "replay": ("play", "No findings from a replay", "Replay holds recordings against the frozen baselines."),
}
_LOOK_AGAIN_MS = 5000
"""A capture in another process gives no other sign."""


class DriftPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination, report: DriftReport) -> None:
        super().__init__(backend, destination, Grid("Drift"))
        self._report = report
        self._replay: Replay | None = None
        self._replayed_files: tuple[str, ...] = ()
        self._events: dict[str, DriftEvent] = {}
        self._standings: dict[str, Standing] = {}
        self._is_unreadable = False

        self._view, self._tier = Choice("Show", _VIEWS, "quiet"), Choice("Fail on", _TIERS, "quiet")
        self._verdict, self._reason = Label(role="pill"), Label(tone="muted", wraps=True, selectable=True)
        self._verdict.setFixedHeight(24)
        self._finding, self._baseline = FindingDetail(), BaselineDetail()
        self._freeze_all = Button("Freeze all…", kind="quiet")
        self._lay_out()
        self._connect_details()

        self._view.chosen.connect(self.show_rows)
        self._tier.chosen.connect(lambda: self.attempt(self._run_replay(self._replayed_files)))
        self.grid.selection_changed.connect(self._show_selected)
        self.grid.opened.connect(self._show_exchange)
        timer = QTimer(self, interval=_LOOK_AGAIN_MS)
        timer.timeout.connect(self.reload)
        timer.start()
        self.show_rows()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, Destination(screen="drift"), await backend.run(drift_events, DriftEvents()))

    @property
    def caption(self) -> Caption:
        return Caption("Drift", icon="git-diff")

    def reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self.read(), self._report_unreadable)

    async def read(self) -> None:
        self._report = await self.backend.run(drift_events, DriftEvents())
        if self._is_unreadable:
            self.banner.hide()
        self._is_unreadable = False
        if self._report.warnings:
            self.banner.warn("\n".join(self._report.warnings))
        self.show_rows()

    def show_rows(self) -> None:
        view, warmup = self._view.key, self._report.warmup
        self._events = {it.fingerprint: it for it in self._events_in(view)}
        self._standings = {rows.key_of(it): it for it in warmup.families if view == "baselines"}
        listed = [(it.upstream, rows.event_row(it)) for it in self._events.values()]
        listed += [(it.upstream, rows.baseline_row(it, warmup)) for it in self._standings.values()]
        matching = [
            it for it in listed if self.matches(it[0], it[1].key, *(cell.text for cell in it[1].cells))
        ]

        self._fill(rows.BASELINE_COLUMNS if view == "baselines" else rows.EVENT_COLUMNS, matching)
        self.placeholder.say(*(("magnifying-glass", "Nothing matches") if listed else _IF_EMPTY[view]))
        self.summary.setText(
            f"{warmup.warmed_up:,} frozen  ·  {warmup.warming:,} warming  ·  warm-up: {warmup.gate}"
        )
        self._tier.setVisible(view == "replay" and self._replay is not None)
        self._freeze_all.setVisible(any(it.file is None for it in self._standings.values()))
        judged = self._replay if view == "replay" else self._report
        self._show_verdict(judged.verdict if judged else None, judged.reason if judged else "")

    def _lay_out(self) -> None:
        warmup, learn = Button("Warm-up…", kind="quiet"), Button("Learn from HAR…", kind="quiet")
        replay = MenuButton.offering(
            "Replay", {"stored": "History and captured traffic", "file": "A HAR file…"}
        )
        verdict = frame(row(column(self._verdict, STRETCH), self._reason, spacing=12, grows=self._reason))
        self.lay_out([warmup, learn, replay], [self._view, self._tier, STRETCH, self._freeze_all], verdict)
        if layout := self.layout():
            layout.addWidget(self._finding)
            layout.addWidget(self._baseline)

        backend = self.backend
        warmup.clicked.connect(lambda: self._change(commands.set_warmup(self, backend, self._report.warmup)))
        learn.clicked.connect(lambda: self._change(commands.learn(self, backend)))
        replay.chosen.connect(lambda source: self.attempt(self._replay_of(source)))
        self._freeze_all.clicked.connect(
            lambda: self._change(commands.freeze_all(self, backend, self._report.warmup))
        )

    def _connect_details(self) -> None:
        def on_event(button: QAbstractButton, act: Callable[[DriftEvent], tasks.Task]) -> None:
            button.clicked.connect(lambda: self._change(act(self._events[self._selected])))

        def on_baseline(button: QAbstractButton, act: Callable[[Backend, Standing], tasks.Task]) -> None:
            button.clicked.connect(lambda: self._change(act(self.backend, self._standings[self._selected])))

        on_event(self._finding.accept, self._accept)
        on_event(self._finding.reproduce, self._reproduce)
        on_event(self._finding.dismiss, lambda it: commands.dismiss(self.backend, it))
        on_event(self._finding.take_back, lambda it: commands.take_back(self.backend, it))
        on_baseline(self._baseline.freeze, commands.freeze)
        on_baseline(self._baseline.reset, commands.reset)
        self._finding.exchange.clicked.connect(self._show_exchange)

    @property
    def _selected(self) -> str:
        return next(iter(self.grid.selected_keys), "")

    def _events_in(self, view: str) -> list[DriftEvent]:
        if view == "replay":
            gates = self._replay.upstreams.values() if self._replay else ()
            return [it for gate in gates for it in (*gate.findings, *gate.accepted)]
        return {"findings": self._report.events, "accepted": self._report.accepted}.get(view, [])

    def _fill(self, columns: dict[str, int], listed: list[tuple[str, GridRow]]) -> None:
        self.grid.show_table(columns, rows.under_headings(listed))
        self.set_empty(not listed)
        if listed and not any(it.key == self._selected for _, it in listed):
            self.grid.select(listed[0][1].key)
        self._show_selected()

    def _show_verdict(self, verdict: Verdict | None, reason: str) -> None:
        self._verdict.say(
            verdict.capitalize() if verdict else "", VERDICT_TONES[verdict] if verdict else None
        )
        self._reason.say(reason)

    def _report_unreadable(self, problem: Problem) -> None:
        """The verdict that was shown may no longer hold."""
        self._is_unreadable = True
        self._show_verdict(None, "")
        self.banner.report(problem)

    def _show_selected(self) -> None:
        event, standing = self._events.get(self._selected), self._standings.get(self._selected)
        self._finding.setVisible(event is not None)
        self._baseline.setVisible(standing is not None)
        if event:
            self._finding.show_event(event, is_replayed=self._view.key == "replay")
        if standing:
            self._baseline.show_standing(standing)
            tasks.start(self, self._read_expectations(standing), lambda _: self.reload())

    async def _read_expectations(self, standing: Standing) -> None:
        named = NamesBaselines(upstream=standing.upstream, endpoint=standing.name)
        shown = await self.backend.run(show_baselines, named)
        if self._selected == rows.key_of(standing):
            self._baseline.show_expectations(shown.baselines[0].body)

    def _show_exchange(self) -> None:
        if (event := self._events.get(self._selected)) and event.example.ref:
            self.backend.go_to(event.example.ref)

    def _change(self, task: tasks.Task) -> None:
        async def change() -> None:
            self.banner.hide()
            await task
            self.backend.variables_changed.emit()  # which this page and Problems both follow

        self.attempt(change())

    async def _accept(self, event: DriftEvent) -> None:
        is_replayed = self._view.key == "replay"
        await commands.accept(self, self.backend, event, self._replayed_files if is_replayed else ())
        if is_replayed:
            await self._run_replay(self._replayed_files)

    async def _reproduce(self, event: DriftEvent) -> None:
        result = await self.backend.run(reproduce, Reproduce(incident=event.fingerprint))
        if result.reproduced:
            advice = "Set it as a sandbox's mode, and run your own tests."
            self.banner.inform(f"{result.reason} The scenario is in {result.path}. {advice}")
        else:
            self.banner.warn(result.reason)

    async def _replay_of(self, source: str) -> None:
        await self._run_replay(
            (await commands.choose_archive(self, self.backend),) if source == "file" else ()
        )

    async def _run_replay(self, files: tuple[str, ...]) -> None:
        self.banner.hide()
        self._replay = await self.backend.run(replay_ci, ReplayCi(files=files, fail_on=self._tier.key))
        self._replayed_files = files
        self._view.select("replay")
        self.show_rows()
