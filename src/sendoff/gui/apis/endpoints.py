"""An API's endpoints by tag, and the chosen one in full."""

from collections.abc import Iterator
from itertools import groupby

from sendoff.gui import tasks
from sendoff.gui.apis.outline import OutlineView
from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.widgets.layouts import side_by_side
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
        if wanted := self._wanted or (None if self._chosen else next(iter(self._keys), None)):
            self._wanted = ""
            self.grid.select(wanted)
        self._describe()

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
            outline = await self.backend.run(
                describe_endpoint, DescribeEndpoint(spec=self.spec, endpoint=key)
            )
            if key == self._chosen:
                self._outline.show_endpoint(outline)

        if key := self._chosen:
            tasks.start(self, read(key), self.banner.report)


def _rows(lines: list[EndpointLine]) -> Iterator[GridRow]:
    def tag_of(line: EndpointLine) -> str:
        return next(iter(line.tags), "Other")

    tags = list(dict.fromkeys(map(tag_of, lines)))
    for tag, group in groupby(sorted(lines, key=lambda it: tags.index(tag_of(it))), tag_of):
        if len(tags) > 1:
            yield GridRow(f"tag {tag}", [Cell(tag)])
        for line in group:
            summary = "Deprecated. " * bool(line.deprecated) + (line.summary or line.operation_id or "")
            yield GridRow(line.endpoint, [*endpoint_cells(line.endpoint), Cell(summary, "muted")])
