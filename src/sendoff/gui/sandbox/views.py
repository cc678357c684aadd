"""The tables of the Sandbox page. Each reads its own rows, and has its own buttons."""

from collections.abc import Callable
from typing import NamedTuple

from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, time_cell
from sendoff.gui.look.tokens import Token, method_tone
from sendoff.gui.sandbox import forms
from sendoff.gui.tasks import Task
from sendoff.model import exact_json
from sendoff.model.sandbox import ArmedFault, Delivery, JournaledRequest, Status
from sendoff.model.wording import duration_text
from sendoff.operations.areas.sandbox_faults import GetRequests, NamesRoute, clear_faults, get_requests
from sendoff.operations.areas.sandbox_hosting import ReadsState, sandbox_state

_MOST_ROWS = 200
_OUTCOME_TONES: dict[str, Token] = {"pending": "muted", "dropped": "warning"}


class Line(NamedTuple):
    key: str
    cells: tuple[Cell, ...]
    detail: str = ""


class Deed(NamedTuple):
    title: str
    do: Callable[[Status, str], Task]
    """It is given the key of the selected row."""

    needs_a_row: bool = False


class View:
    title: str
    columns: dict[str, int]
    empty: tuple[str, str]
    is_for_mocks = False

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.notice = ""

    @property
    def deeds(self) -> list[Deed]:
        return []

    async def read(self, status: Status) -> list[Line]:
        raise NotImplementedError

    def forget(self) -> None:
        """What it has kept is out of date."""


class Faults(View):
    title = "Faults"
    columns = {"Fault": 168, "On": 0, "With": 0, "Struck": 108, "From": 84}
    empty = "No faults are armed", "Arm one to see how your code meets it."
    is_for_mocks = True

    @property
    def deeds(self) -> list[Deed]:
        return [Deed("Clear all", self._clear), Deed("Arm a fault…", self._arm)]

    async def read(self, status: Status) -> list[Line]:
        return [Line(str(number), _fault_cells(it)) for number, it in enumerate(status.faults)]

    async def _arm(self, status: Status, _: str) -> None:
        await forms.arm(self.backend, status)

    async def _clear(self, status: Status, _: str) -> None:
        await self.backend.run(clear_faults, NamesRoute(sandbox=status.name))


class Journal(View):
    title = "Journal"
    columns = {"#": 64, "At": 92, "Method": 80, "Path": 0, "Ending": 108, "Note": 0}
    empty = "No request has come", "Point your application at the address above."
    is_for_mocks = True

    async def read(self, status: Status) -> list[Line]:
        found = await self.backend.run(get_requests, GetRequests(sandbox=status.name, limit=_MOST_ROWS))
        self.notice = found.warning or ""
        return [_request_line(it) for it in reversed(found.requests)]


class State(View):
    title = "State"
    columns = {"List": 180, "Id": 120, "From": 92, "Record": 0}
    empty = "Nothing is stored", "Records appear here as they are created."

    async def read(self, status: Status) -> list[Line]:
        stored = await self.backend.run(sandbox_state, ReadsState(sandbox=status.name, limit=_MOST_ROWS))
        self.notice = f"These are the latest of {stored.total:,}." if stored.total > _MOST_ROWS else ""
        return [
            Line(
                f"{it.path}/{it.id}",
                (
                    Cell(it.path, is_data=True),
                    Cell(it.id, is_data=True),
                    Cell("Seed", "muted") if it.is_seeded else Cell("Request"),
                    Cell(it.content, "muted", is_data=True),
                ),
                exact_json.indent(it.content),
            )
            for it in stored.records
        ]


class Webhooks(View):
    title = "Webhooks"
    columns = {"Id": 124, "At": 92, "Event": 0, "Outcome": 148, "Note": 0}
    empty = "No webhook has gone out", "Emit one, or change a record that an event is named for."

    @property
    def deeds(self) -> list[Deed]:
        return [Deed("Emit a webhook…", self._emit)]

    async def read(self, status: Status) -> list[Line]:
        self.notice = "" if status.has_webhook_url else "Start the sandbox with a webhook URL to send them."
        self.notice = self.notice if status.events else "The document declares no webhook or callback."
        wanted = GetRequests(sandbox=status.name, limit=_MOST_ROWS)
        deliveries = (await self.backend.run(get_requests, wanted)).deliveries
        return [_delivery_line(number, it) for number, it in enumerate(deliveries)][::-1]

    async def _emit(self, status: Status, _: str) -> None:
        await forms.emit(self.backend, status)


def _fault_cells(armed: ArmedFault) -> tuple[Cell, ...]:
    fault = armed.fault
    facts = (
        fault.status and f"status {fault.status}",
        fault.delay and f"delay {duration_text(fault.delay)}",
        fault.retry_after and f"Retry-After {duration_text(fault.retry_after)}",
        fault.probability < 1 and f"probability {fault.probability:g}",
        fault.duration and f"for {duration_text(fault.duration)}",
        fault.applied and "carried out",
    )
    said = ", ".join(str(it) for it in facts if it)
    return (
        Cell(forms.FAULT_TITLES[fault.kind], "muted" if armed.is_spent else "text"),
        Cell(fault.target, is_data=True),
        Cell(said, "muted") if said else NOTHING,
        Cell(f"{armed.strikes} of {fault.count}" if fault.count else str(armed.strikes)),
        Cell("Mode" if armed.is_of_mode else "You", "muted"),
    )


def _request_line(request: JournaledRequest) -> Line:
    query = "&".join(f"{it.name}={it.value}" for it in request.query)
    target = f"{request.path}?{query}" if query else request.path
    note = f"Fault: {request.fault.replace('_', ' ')}" if request.fault else request.note or ""
    cells = (
        Cell(str(request.number), "muted", is_data=True),
        time_cell(request.at_ms),
        Cell(request.method, method_tone(request.method), is_data=True),
        Cell(target, is_data=True),
        Cell(request.ending, "good" if request.ending[0] in "23" else "bad", is_data=True),
        Cell("Replayed by its idempotency key" if request.is_replay else note, "muted"),
    )
    headers = "\n".join(f"{it.name}: {it.value}" for it in request.headers)
    return Line(str(request.number), cells, f"{request.method} {target}\n{headers}\n\n{request.body}".strip())


def _delivery_line(number: int, delivery: Delivery) -> Line:
    tone = "good" if delivery.is_acknowledged else _OUTCOME_TONES.get(delivery.outcome, "bad")
    cells = (
        Cell(delivery.id, is_data=True),
        time_cell(delivery.at_ms),
        Cell(delivery.event, is_data=True),
        Cell(f"{delivery.outcome.capitalize()} {delivery.status or ''}", tone),
        Cell(delivery.error or (delivery.fault or "").replace("_", " "), "muted"),
    )
    return Line(f"{delivery.id} {number}", cells, exact_json.indent(delivery.body))
