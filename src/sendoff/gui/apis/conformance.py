"""How the responses in history depart from an API's document."""

from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.look.tokens import status_tone
from sendoff.gui.widgets.controls import Button, Tick
from sendoff.gui.widgets.layouts import ticked
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.areas.conformance import CheckConformance, Departure, conformance

_NO_RESPONSE = "paper-plane-tilt", "No response yet", "Whatever is sent to this API is compared here."


class ConformanceSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        columns = {**ENDPOINT_COLUMNS, "Status": 68, "Departure": 0, "Responses": 132}
        super().__init__(backend, ref, "Departures", columns)
        self._departures: dict[str, Departure] = {}
        self._only_active = Tick("Only the active environment")
        show = Button("Show the response", tooltip="Enter")
        self.lay_out(ticked(self._only_active), show)

        show.clicked.connect(self._show_response)
        self.grid.opened.connect(self._show_response)
        self._only_active.toggled.connect(self.reload)
        backend.history_changed.connect(self.reload)
        backend.environment_switched.connect(self.reload)

    async def read(self) -> None:
        environment = (self.backend.environment_id or "") if self._only_active.isChecked() else None
        found = await self.backend.run(conformance, CheckConformance(spec=self.spec, environment=environment))
        self._departures = {_key_of(it): it for it in (*found.violations, *found.unverifiable)}

        if not found.responses:
            self.show_outcome(None, "")
            self.show_rows([], *_NO_RESPONSE)
            return

        extent = f"Compared {counted(found.responses, 'response')} of {counted(found.endpoints, 'endpoint')}."
        self.show_outcome(found.verdict, f"{found.reason or ''} {extent}".strip())
        rows = [
            *(_row(it, is_certain=True) for it in found.violations),
            *(_row(it, is_certain=False) for it in found.unverifiable),
        ]
        self.show_rows(rows, "check-circle", "Every response fits the document")

    def _show_response(self) -> None:
        for key in self.grid.selected_keys:
            self.backend.go_to(self._departures[key].ref)


def _key_of(departure: Departure) -> str:
    return f"{departure.endpoint} {departure.status} {departure.place} {departure.message}"


def _row(departure: Departure, *, is_certain: bool) -> GridRow:
    said = f"{departure.place} {departure.message}"
    if is_certain:
        what = Cell(said, "bad" if departure.is_in_latest else "warning", "x-circle")
    else:
        what = Cell(said, "muted", "eye-slash")
    times = f"{departure.responses:,}" + ("" if departure.is_in_latest else ", not the latest")
    status = Cell(str(departure.status), status_tone(departure.status), is_data=True)
    cells = [*endpoint_cells(departure.endpoint), status, what, Cell(times, "muted")]
    return GridRow(_key_of(departure), cells)
