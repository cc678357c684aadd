"""Publishing an API's endpoints as tools: the switch, the scope, and the catalogue that they give."""

from collections.abc import Iterator

from PySide6.QtCore import QSignalBlocker
from shiboken6 import isValid

from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, GridRow
from sendoff.gui.widgets.controls import Label, Tick, text_field
from sendoff.gui.widgets.layouts import STRETCH, captioned, column, frame, row, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.refs import Ref
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.areas.api_publishing import (
    Catalogue,
    Choose,
    open_publication,
    preview_publication,
    publish_api,
    unpublish_api,
)

_READ_ONLY = "read-only"
_FIELD_WIDTH = 180
_TAG_SEPARATOR = "\n"


class ToolsSection(GridSection):
    """While the switch is on, a change of the scope holds at once. While it is off, it is a preview."""

    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(backend, ref, "Tools", {**ENDPOINT_COLUMNS, "Tool": 0, "Sent as": 160})
        self._catalogue: Catalogue | None = None
        self._waiting: list[tuple[Choose, bool]] = []
        """Choices that are not stored yet, each with the switch's position."""

        self._choices_stored = 0
        self._switch = Tick("Publish to my agents")
        self._tag, self._sender = Choice("Tag"), Choice("Sender")
        methods = [Alternative("", "All methods"), Alternative(_READ_ONLY, "Read-only methods")]
        self._methods = Choice("Methods", methods)
        self._prefix = text_field("Names start with", "Nothing")
        self._told = Label(tone="muted", wraps=True, selectable=True)

        fields = (self._tag, self._methods, self._sender, self._prefix)
        for field in fields:
            field.setFixedWidth(_FIELD_WIDTH)
        self._scope = frame(row(*map(captioned, fields), STRETCH, spacing=12))
        body = frame(column(self._scope, self.listing, self._told, spacing=12, grows=self.listing))
        self.lay_out(ticked(self._switch), body=body)
        self._enable(False)

        self._switch.toggled.connect(self._choose)
        for choice in (self._tag, self._methods, self._sender):
            choice.chosen.connect(self._choose)
        self._prefix.editingFinished.connect(self._rename)
        self.grid.selection_changed.connect(self._show_description)
        self.grid.opened.connect(self._open)

    async def read(self) -> None:
        if self.ref.collection_id is None:
            advice = "Bind it to a collection, which gives its tools an address and auth."
            self.show_rows([], "robot", "Only a provider can be published", advice)
            return

        stored_before = self._choices_stored
        catalogue = await self.backend.run(open_publication, NamesApi(spec=self.spec))
        if self._catalogue and not catalogue.is_published:
            catalogue = await self.backend.run(preview_publication, self._chosen(catalogue))
        if not self._waiting and self._choices_stored == stored_before:  # or else it is out of date
            self._show(catalogue)

    def _chosen(self, known: Catalogue | None = None) -> Choose:
        """With `known`, a tag or a sender that is no longer there is dropped."""
        tags, sender = filter(None, self._tag.key.split(_TAG_SEPARATOR)), self._sender.key
        return Choose(
            spec=self.spec,
            tags=tuple(tag for tag in tags if known is None or tag in known.tags),
            read_only=self._methods.key == _READ_ONLY,
            sender=sender if known is None or sender in known.senders else "",
            prefix=self._prefix.text().strip(),
        )

    def _rename(self) -> None:
        if self._catalogue and self._prefix.text().strip() != self._catalogue.prefix:
            self._choose()

    def _choose(self) -> None:
        self._waiting.append((self._chosen(), self._switch.isChecked()))
        if len(self._waiting) == 1:
            self.attempt(self._store_in_order())

    async def _store_in_order(self) -> None:
        try:
            while self._waiting:
                await self._store(*self._waiting[0])
                del self._waiting[0]
                self._choices_stored += 1
        finally:
            self._waiting.clear()
            if self._catalogue and isValid(self):  # after a refusal, the controls go back to what holds
                self._show(self._catalogue)

    async def _store(self, chosen: Choose, is_on: bool) -> None:
        if not is_on and self._catalogue and self._catalogue.is_published:
            await self.backend.run(unpublish_api, NamesApi(spec=self.spec))
            self._catalogue = self._catalogue.replace(is_published=False, problem=None)
        self._catalogue = await self.backend.run(publish_api if is_on else preview_publication, chosen)

    def _enable(self, is_enabled: bool) -> None:
        self._switch.setEnabled(is_enabled)
        self._scope.setEnabled(is_enabled)

    def _show(self, catalogue: Catalogue) -> None:
        self._catalogue, scope = catalogue, catalogue.scope
        with QSignalBlocker(self._switch):
            self._switch.setChecked(catalogue.is_published)
        _offer(self._tag, "Every tag", catalogue.tags, _TAG_SEPARATOR.join(scope.tags))
        _offer(self._sender, "The collection's auth", catalogue.senders, scope.sender)
        self._methods.select(_READ_ONLY if scope.read_only else "")
        if not self._prefix.hasFocus():
            self._prefix.setText(catalogue.prefix)
        self._enable(True)

        if catalogue.problem:
            self.banner.report(catalogue.problem)
        self.show_outcome(None, catalogue.summary)
        self.show_rows(list(_rows(catalogue)), "robot", "No endpoint to offer")
        self._show_description()

    def _show_description(self) -> None:
        entries = self._catalogue.entries if self._catalogue else ()
        selected = next((it for it in entries if it.endpoint in self.grid.selected_keys), None)
        self._told.setText((selected.description or selected.reason or "") if selected else "")

    def _open(self) -> None:
        for entry in self._catalogue.entries if self._catalogue else ():
            if entry.endpoint in self.grid.selected_keys:
                self.backend.go_to(entry.ref)


def _offer(choice: Choice, if_none: str, keys: list[str], chosen: str) -> None:
    """What is chosen is offered too: it may be several tags, or something that has gone since."""
    others = (
        Alternative(key, key.replace(_TAG_SEPARATOR, ", ")) for key in dict.fromkeys((*keys, chosen)) if key
    )
    choice.offer([Alternative("", if_none), *others])
    choice.select(chosen)


def _rows(catalogue: Catalogue) -> Iterator[GridRow]:
    for it in catalogue.entries:
        if it.tool:
            tool = Cell(it.tool, "text" if catalogue.is_published else "muted", is_data=True)
            yield GridRow(it.endpoint, [*endpoint_cells(it.endpoint), tool, Cell(it.identity or "", "muted")])

    if catalogue.tools < len(catalogue.entries):
        yield GridRow("Left out", [Cell("Left out")])
    for it in catalogue.entries:
        if it.reason:
            yield GridRow(it.endpoint, [*endpoint_cells(it.endpoint), Cell(it.reason, "muted"), NOTHING])
