"""Which of an API's endpoints and statuses have been exercised."""

from collections.abc import Iterator

from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, GridRow
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.refs import Ref
from sendoff.operations.areas.conformance import ApiCoverage, Coverage, api_coverage

_HISTORY = "history"


class CoverageSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        columns = {**ENDPOINT_COLUMNS, "Calls": 68, "Seen": 140, "Not seen": 180, "Undeclared": 112}
        super().__init__(backend, ref, "Coverage", columns)
        self._refs: dict[str, Ref] = {}
        sources = [Alternative("run", "Its latest run"), Alternative(_HISTORY, "All of history")]
        self._source = Choice("What to count", sources)
        self.lay_out(self._source)

        self.grid.opened.connect(self._open)
        self._source.chosen.connect(self.reload)
        backend.history_changed.connect(self.reload)

    async def read(self) -> None:
        wanted = ApiCoverage(spec=self.spec, history=self._source.key == _HISTORY)
        coverage = await self.backend.run(api_coverage, wanted)
        self._refs = {it.endpoint: it.ref for it in (*coverage.called, *coverage.never_called)}
        self._refs |= {it.request: it.ref for it in coverage.unknown_paths}
        self.show_outcome(
            None, coverage.reason or f"Endpoints: {coverage.endpoints}  ·  Statuses: {coverage.statuses}"
        )
        self.show_rows(list(_rows(coverage)), "file-text", "The document has no endpoints")

    def _open(self) -> None:
        for key in self._refs.keys() & self.grid.selected_keys:
            self.backend.go_to(self._refs[key])


def _rows(coverage: Coverage) -> Iterator[GridRow]:
    for title, endpoints in (("Never called", coverage.never_called), ("Called", coverage.called)):
        if endpoints:
            yield GridRow(title, [Cell(title)])
        for it in endpoints:
            statuses = _listed(it.seen, "good"), _listed(it.unseen, "muted"), _listed(it.undeclared, "bad")
            yield GridRow(it.endpoint, [*endpoint_cells(it.endpoint), _count(it.calls), *statuses])

    if coverage.unknown_paths:
        yield GridRow("Unknown", [Cell("Not in the document")])
    for stray in coverage.unknown_paths:
        yield GridRow(stray.request, [*endpoint_cells(stray.request), _count(stray.calls), *[NOTHING] * 3])


def _count(calls: int) -> Cell:
    return Cell(f"{calls:,}", is_data=True) if calls else NOTHING


def _listed(statuses: list[str] | list[int], tone: Token) -> Cell:
    return Cell(" ".join(map(str, statuses)), tone, is_data=True) if statuses else NOTHING
