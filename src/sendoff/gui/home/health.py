"""How each request of a collection or folder has been doing, and where the time went."""

from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow, time_cell
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.history.environment_filter import EnvironmentFilter
from sendoff.gui.home.cards import section
from sendoff.gui.look.tokens import VERDICT_TONES, Token, method_tone, status_tone
from sendoff.gui.response.timeline import Waterfall
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import STRETCH, frame, row, top_aligned_row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.figures import (
    RECENT_SENDS,
    CollectionHealth,
    CollectionTiming,
    HealthState,
    RequestHealth,
    RequestTiming,
)
from sendoff.model.refs import Ref
from sendoff.model.results import Timing
from sendoff.model.wording import counted, moment
from sendoff.operations.areas.figures import InCollection, collection_health, collection_timing

_MARKS: dict[HealthState, tuple[str, Token]] = {
    "failing": ("x-circle", "bad"),
    "broken": ("warning-circle", "bad"),
    "passing": ("check-circle", "good"),
    "unchecked": ("minus-circle", "muted"),
    "unsent": ("circle-dashed", "muted"),
}
_TILES: tuple[HealthState, ...] = ("failing", "passing", "unchecked", "unsent")
_VIEWS = (Alternative("health", "Health"), Alternative("timing", "Time by phase"))
_HEALTH_COLUMNS = {
    "State": 116,
    "Method": 76,
    "Request": 0,
    "Checks": 72,
    "Failed": 92,
    "Status": 72,
    "Median": 84,
    "Last sent": 144,
}
_TIMING_COLUMNS = (
    {"Request": 0, "Responses": 92} | dict.fromkeys([*Timing().phases(), "Total"], 88) | {"DNS lookup": 100}
)
"""With their widths. Zero takes the rest."""

_MOST_ROWS = 500


class HealthPage(OverviewPage):
    def __init__(
        self, backend: Backend, ref: Ref, health: CollectionHealth, timing: CollectionTiming
    ) -> None:
        super().__init__(backend, Destination(screen="health", ref=ref), Grid("Requests"))
        self._ref, self._health, self._timing = ref, health, timing
        self._environment = EnvironmentFilter(backend)
        self._view = Choice("Columns", _VIEWS, "quiet")
        self._verdict = Label(role="pill")
        self._reason = ElidedLabel()
        self._figures = [Figure() for _ in _TILES]
        self._why = Label(tone="muted", wraps=True, selectable=True)
        self._waterfall = Waterfall()
        self._connections = Label(tone="muted", role="note")
        self._last_response = Button("Open the last response", kind="quiet")

        run = Button("Run…", kind="quiet")
        self.lay_out([self._environment, run], [self._view, STRETCH, self._last_response], self._overview())

        run.clicked.connect(lambda: backend.go_to(self._ref, "runner"))
        self._last_response.clicked.connect(self._open_last_response)
        self._environment.chosen.connect(self.reload)
        self._view.chosen.connect(self.show_rows)
        self.grid.opened.connect(self._open_request)
        self.grid.selection_changed.connect(self._follow_selection)
        backend.moved.connect(self._follow_move)
        self._show()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "it is opened only for a collection or a folder"
        return cls(backend, destination.ref, *await _figures_of(backend, destination.ref, ""))

    @property
    def destination(self) -> Destination:
        return Destination(screen="health", ref=self._ref)

    @property
    def caption(self) -> Caption:
        return Caption(f"Health of {self._health.name}", icon="heartbeat")

    async def read(self) -> None:
        self._health, self._timing = await _figures_of(self.backend, self._ref, self._environment.key)
        self.banner.hide()
        self._show()

    def show_rows(self) -> None:
        if self._view.key == "health":
            columns, rows = _HEALTH_COLUMNS, list(map(_health_row, self._health.requests))
        else:
            columns, rows = _TIMING_COLUMNS, list(map(_timing_row, self._timing.requests))
        shown = (
            [it for it in rows if self.matches(*(cell.text for cell in it.cells))]
            if self.filter.text()
            else rows
        )
        self.grid.show_table(columns, shown)
        self._follow_selection()

        self.set_empty(not shown)
        if rows:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        elif self._health.requests:
            self.placeholder.say("timer", "No responses yet", "Send a request, or run them all.")
        else:
            self.placeholder.say("heartbeat", "There are no requests here")

    def _overview(self) -> QWidget:
        verdict = row(self._verdict, self._reason, spacing=8)
        states = section("Newest sends", verdict, row(*self._figures, spacing=8), self._why)
        time = section("Where the time went", self._waterfall, tools=[self._connections])
        layout = top_aligned_row((states, 1), (time, 1))
        layout.setSpacing(32)
        return frame(layout)

    def _show(self) -> None:
        health, timing = self._health, self._timing
        self.title.setText(self.caption.title)
        facts = [counted(health.total, "request"), f"up to {RECENT_SENDS} sends of each"]
        if health.next_cursor:
            facts.append(f"the worst {_MOST_ROWS} are listed")
        self.summary.setText("  ·  ".join(facts))
        self._verdict.say(health.verdict.capitalize(), VERDICT_TONES[health.verdict])
        self._reason.setText(health.reason)
        for figure, state in zip(self._figures, _TILES, strict=True):
            count = health.states[state]
            figure.say(state.capitalize(), f"{count:,}", "bad" if count and state == "failing" else "text")

        self._waterfall.show_timing(timing.mean)
        self._waterfall.setToolTip(timing.summary)
        connections = (
            f"{counted(timing.new_connections, 'new connection')}, {timing.reused_connections:,} reused"
        )
        self._connections.setText(f"On average  ·  {connections}" if timing.responses else "")
        self.show_rows()
        self.changed.emit()

    @property
    def _selected(self) -> RequestHealth | None:
        keys = self.grid.selected_keys
        return next((request for request in self._health.requests if request.ref.request_id in keys), None)

    def _follow_selection(self) -> None:
        request = self._selected
        self._last_response.setEnabled(bool(request and request.last_history_id))
        self._why.setText(f"{request.name}: {request.reason}" if request and request.reason else "")

    def _open_request(self) -> None:
        if request := self._selected:
            self.backend.go_to(request.ref)

    def _open_last_response(self) -> None:
        if request := self._selected:
            self.backend.go_to(Ref(kind="history", history_id=request.last_history_id))

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if old == self._ref:
            self._ref = new
            self.changed.emit()


async def _figures_of(
    backend: Backend, ref: Ref, environment: str
) -> tuple[CollectionHealth, CollectionTiming]:
    wanted = InCollection(
        collection=ref.collection_id or "",
        folder=ref.folder_id or "",
        environment=environment,
        limit=_MOST_ROWS,
    )
    return await backend.run(collection_health, wanted), await backend.run(collection_timing, wanted)


def _health_row(request: RequestHealth) -> GridRow:
    icon, tone = _MARKS[request.state]
    status = Cell(str(request.last_status or "none"), status_tone(request.last_status), is_data=True)
    failures = Cell(f"{request.failures} of {request.sends}", "bad" if request.failures else "muted")
    cells = (
        Cell(request.state.capitalize(), tone, icon),
        Cell(request.method, method_tone(request.method), is_data=True),
        Cell(request.path),
        Cell("Yes", "muted") if request.has_checks else Cell("None", "warning"),
        failures if request.sends else NOTHING,
        status if request.sends else NOTHING,
        time_cell(request.median_ms),
        Cell(moment(request.last_sent_at), "muted") if request.last_sent_at else NOTHING,
    )
    return GridRow(request.ref.request_id or "", cells)


def _timing_row(request: RequestTiming) -> GridRow:
    times = map(time_cell, (*request.mean.phases().values(), request.mean.total_ms))
    cells = (Cell(request.path), Cell(str(request.responses), "muted"), *times)
    return GridRow(request.ref.request_id or "", cells)
