"""An API's endpoints by tag, and the chosen one in full."""

from collections import defaultdict
from collections.abc import Iterator

from sendoff.gui import tasks
from sendoff.gui.apis.outline import OutlineView
from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.widgets.layouts import side_by_side
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.operations.areas.apis import (
    DescribeEndpoint,
    EndpointLine,
    ListEndpoints,
    describe_endpoint,
    list_endpoints,
)


class EndpointsSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(backend, ref, "Endpoints", {**ENDPOINT_COLUMNS, "Summary": 0})
        self._keys: list[str] = []
        self._wanted = ""
        self._outline = OutlineView(backend)
        self.lay_out(body=side_by_side(self.listing, self._outline, (480, 440)))

        self.grid.selection_changed.connect(self._describe)
        self.grid.opened.connect(self.send)

    async def read(self) -> None:
        lines = (await self.backend.run(list_endpoints, ListEndpoints(spec=self.spec).unpaged())).items
        self._keys = [line.endpoint for line in lines]
        self.show_rows(list(_rows(lines)), "file-text", "The document has no endpoints")
        self._outline.setVisible(bool(lines))

        wanted, self._wanted = self._wanted, ""
        if wanted in self._keys:
            self.grid.select(wanted)
        elif lines and not self._chosen:
            self.grid.select(self._keys[0])
        self._describe()

    def report_unreadable(self, problem: Problem) -> None:
        self._wanted = self._chosen or self._wanted
        self._keys = []
        self._outline.hide()
        super().report_unreadable(problem)

    def select(self, key: str) -> None:
        self.filter.clear()
        if key in self._keys:
            self.grid.select(key)
        else:
            self._wanted = key

    def send(self) -> None:
        if key := self._chosen:
            self.backend.go_to(self.ref.replace(endpoint=key), "new request")

    @property
    def _chosen(self) -> str | None:
        return next((key for key in self.grid.selected_keys if key in self._keys), None)

    def _describe(self) -> None:
        async def read(key: str) -> None:
            wanted = DescribeEndpoint(spec=self.spec, endpoint=key)
            outline = await self.backend.run(describe_endpoint, wanted)
            if key == self._chosen:
                self._outline.show_endpoint(outline)

        if key := self._chosen:
            tasks.start(self, read(key), self.banner.report)


def _rows(lines: list[EndpointLine]) -> Iterator[GridRow]:
    by_tag = defaultdict[str, list[EndpointLine]](list)
    for line in lines:
        by_tag[line.tags[0] if line.tags else "Other"].append(line)

    for tag, group in by_tag.items():
        if len(by_tag) > 1:
            yield GridRow(f"tag {tag}", [Cell(tag)])
        for line in group:
            summary = "Deprecated. " * bool(line.deprecated) + (line.summary or line.operation_id or "")
            yield GridRow(line.endpoint, [*endpoint_cells(line.endpoint), Cell(summary, "muted")])
