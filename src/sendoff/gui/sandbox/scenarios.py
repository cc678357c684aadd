"""The tables of scenarios, and of what the standing mode expects."""

from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell
from sendoff.gui.sandbox.views import Deed, Line, View
from sendoff.model.results import Verdict
from sendoff.model.sandbox import Checked, Mode, Offer, ScenarioRun, Status, Verification
from sendoff.operations.areas.scenarios import (
    ScenarioCheck,
    SetsMode,
    clear_mode,
    mode_verify,
    scenario_check,
    scenario_list,
    set_mode,
)
from sendoff.operations.sandbox_arguments import NamesOriginal, NamesSandbox

_PASSED, _FAILED = Cell("Passed", "good", "check-circle"), Cell("Failed", "bad", "x-circle")
_UNVERIFIED = Cell("Unverified", "warning", "question")
_BY_STATUS = {"passed": _PASSED, "failed": _FAILED, "error": _FAILED}
_BY_VERDICT = {Verdict.CLEAN: _PASSED, Verdict.UNVERIFIABLE: _UNVERIFIED}


class Scenarios(View):
    title = "Scenarios"
    columns = {"Scenario": 200, "Binds": 84, "To what, or why not": 0, "On a copy": 124}
    empty = "No scenarios", ""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._offers: list[Offer] = []
        self._runs: dict[str, ScenarioRun] = {}

    @property
    def deeds(self) -> list[Deed]:
        return [
            Deed("Check on a copy", self._check, needs_a_row=True),
            Deed("Set as mode", self._set, needs_a_row=True),
        ]

    async def read(self, status: Status) -> list[Line]:
        if not self._offers:  # binding a large document takes too long to do every second
            self._offers = (
                await self.backend.run(scenario_list, NamesOriginal(sandbox=status.name))
            ).scenarios
        return [self._line(it, status) for it in self._offers]

    def forget(self) -> None:
        self._offers, self._runs = [], {}

    def _line(self, offer: Offer, status: Status) -> Line:
        key = offer.path or offer.name
        run, is_standing = self._runs.get(key), status.mode is not None and status.mode.name == offer.name
        cells = (
            Cell(offer.name, "accent", "play") if is_standing else Cell(offer.name),
            Cell("Yes") if offer.binds else Cell("No", "muted"),
            Cell(offer.reason or ", ".join(offer.bound_to), "muted"),
            _BY_VERDICT.get(run.verdict, _FAILED) if run else NOTHING,
        )
        told = [offer.description, offer.reason, *(f"Expects: {it}" for it in offer.expects)]
        if run:
            told += [run.reason, *map(_told, (*run.steps, *run.checks))]
        return Line(key, cells, "\n".join(filter(None, told)))

    async def _check(self, status: Status, key: str) -> None:
        checked = await self.backend.run(scenario_check, ScenarioCheck(sandbox=status.name, scenarios=[key]))
        self._runs[key] = checked.runs[0]

    async def _set(self, status: Status, key: str) -> None:
        await self.backend.run(set_mode, SetsMode(sandbox=status.name, scenario=key))
        self.backend.remark("The mode is set. Run your tests, and then verify it under Mode.")


class StandingMode(View):
    title = "Mode"
    columns = {"Result": 124, "Expects": 0, "Found": 0}
    empty = "No mode is set", "Set a scenario as the mode, run your own tests, and verify what they sent."

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._verification: Verification | None = None
        self._verified: Mode | None = None

    @property
    def deeds(self) -> list[Deed]:
        return [Deed("Clear the mode", self._clear), Deed("Verify", self._verify)]

    async def read(self, status: Status) -> list[Line]:
        mode, found = status.mode, self._verification
        if not (mode and found and mode == self._verified):  # it may have been set afresh
            self.notice, found = mode.description if mode else "", None
        if found and found.checks:
            return [_check_line(str(number), it) for number, it in enumerate(found.checks)]
        expects = enumerate(mode.expects if mode else ())
        return [Line(str(number), (NOTHING, Cell(it), NOTHING), it) for number, it in expects]

    def forget(self) -> None:
        self._verification = None

    async def _verify(self, status: Status, _: str) -> None:
        found = self._verification = await self.backend.run(mode_verify, NamesSandbox(sandbox=status.name))
        self._verified = status.mode
        self.notice = found.reason or f"The client copes with {found.mode}."
        if near := found.closest:
            self.notice += f" The closest was #{near.number} {near.method} {near.path},"
            self.notice += f" which differs in {', '.join(near.differs)}."

    async def _clear(self, status: Status, _: str) -> None:
        await self.backend.run(clear_mode, NamesSandbox(sandbox=status.name))


def _check_line(key: str, check: Checked) -> Line:
    cells = _BY_STATUS.get(check.status, _UNVERIFIED), Cell(check.name), Cell(check.message, "muted")
    return Line(key, cells, f"{check.name}\n{check.message}")


def _told(check: Checked) -> str:
    return f"{check.status.capitalize()}: {check.name}. {check.message}"
