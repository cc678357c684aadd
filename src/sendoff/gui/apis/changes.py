"""An API's changes since its last review, or against another document, and what each one hits."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.apis.section import ENDPOINT_COLUMNS, GridSection, endpoint_cells
from sendoff.gui.apis.severities import severity_cell
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow
from sendoff.gui.widgets.controls import Button, IconButton, Label, text_field
from sendoff.gui.widgets.layouts import column, frame, labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.refs import Ref
from sendoff.model.wording import local_time
from sendoff.operations.areas.api_changes import (
    ChangeWithHits,
    CompareApi,
    GetSpecChanges,
    MarkReviewed,
    SpecChanges,
    compare_api,
    get_spec_changes,
    mark_reviewed,
)

_ABOUT = "A file, a URL, another API's name, or a file in git, such as main:specs/api.yaml."
_HITS_HEIGHT = 132


class ChangesSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        columns = {"Severity": 104, **ENDPOINT_COLUMNS, "Path": 200, "Change": 0, "Hits": 56}
        super().__init__(backend, ref, "Differences", columns)
        self._changes: dict[str, ChangeWithHits] = {}
        self._digest = ""
        self._is_comparing = False
        self._detail = _Detail(backend)
        self._back, compare = Button("Back to unreviewed", kind="quiet"), Button("Compare with…")
        self._mark = Button("Mark as reviewed", kind="primary")
        body = frame(column(self.listing, self._detail, spacing=12, grows=self.listing))
        self.lay_out(self._back, compare, self._mark, body=body)
        for widget in (self._back, self._detail):
            widget.hide()
        self._mark.setEnabled(False)

        self._back.clicked.connect(self._stop_comparing)
        compare.clicked.connect(lambda: self.attempt(self._compare()))
        self._mark.clicked.connect(lambda: self.attempt(self._mark_reviewed()))
        self.grid.selection_changed.connect(self._show_detail)

    async def read(self) -> None:
        """A comparison is not made again by itself, since it may have to download."""
        if self._is_comparing:
            return
        found = await self.backend.run(get_spec_changes, GetSpecChanges(spec=self.spec))
        if not self._is_comparing:
            start = "your review" if found.is_reviewed else "it was first seen"
            time = local_time(found.since or "")
            self._show(found, f"since {start}, {time:%Y-%m-%d %H:%M}")

    def _show(self, found: SpecChanges, against: str) -> None:
        self._changes, self._digest = {it.fingerprint: it for it in found.findings}, found.digest or ""
        self._back.setVisible(self._is_comparing)
        self._mark.setVisible(not self._is_comparing)
        self._mark.setEnabled(bool(found.findings))

        tally = f"{found.summary} {against}." if found.findings else ""
        remarks = (found.reason if found.verdict == "UNVERIFIABLE" else "", tally, *found.notes)
        summary = " ".join(filter(None, remarks))
        self.show_outcome(found.verdict if summary else None, summary)
        rows = [GridRow(key, _cells(it)) for key, it in self._changes.items()]
        self.show_rows(rows, "check-circle", "No changes", f"Nothing that a client would notice {against}.")
        self._show_detail()

    def _show_detail(self) -> None:
        change = next(filter(None, map(self._changes.get, self.grid.selected_keys)), None)
        self._detail.setVisible(change is not None)
        if change:
            self._detail.show_change(change)

    async def _mark_reviewed(self) -> None:
        await self.backend.run(mark_reviewed, MarkReviewed(spec=self.spec, digest=self._digest))
        await self.backend.refresh()  # what needs attention changes too

    async def _compare(self) -> None:
        other, browse = (
            text_field("Other document", "https://example.com/openapi.json"),
            IconButton("folder-open", "Choose a file"),
        )
        order = Choice(
            "It is",
            [Alternative("newer", "Newer than this one"), Alternative("older", "Older than this one")],
        )
        fields = [labelled("Other document", frame(row(other, browse, spacing=4))), labelled("It is", order)]
        dialog = Dialog(
            self, "Compare with another document", _ABOUT, [CANCEL, Option("Compare", "primary")], fields
        )

        async def choose() -> None:
            other.setText(str(await dialogs.choose_file(dialog, "Choose a document")))

        browse.clicked.connect(lambda: dialogs.attempt(dialog, choose()))
        dialog.require(other)
        await dialog.choice()

        name, is_newer = other.text().strip(), order.key == "newer"
        found = await self.backend.run(
            compare_api, CompareApi(spec=self.spec, other=name, is_other_newer=is_newer)
        )
        self._is_comparing = True
        self._show(found, f"in {name}" if is_newer else f"since {name}")

    def _stop_comparing(self) -> None:
        self._is_comparing = False
        self.reload()


class _Detail(QWidget):
    """One change in full, and what it hits."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._refs: list[Ref] = []
        self._sentence, self._facts = Label(), Label(tone="muted", role="note")
        self._sentence.setWordWrap(True)
        self._facts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._hits = Grid("What it hits")
        self._hits.setFixedHeight(_HITS_HEIGHT)
        self.setLayout(column(self._sentence, self._facts, self._hits, spacing=6))
        self._hits.opened.connect(self._open)

    def show_change(self, change: ChangeWithHits) -> None:
        self._refs = [hit.ref for hit in change.hits]
        self._sentence.setText(change.sentence)
        self._facts.setText("  ·  ".join(filter(None, (change.rule, change.media_type, change.fingerprint))))
        rows = [
            GridRow(
                str(index), [Cell(hit.name), Cell("Step of a flow" if hit.ref.step else "Request", "muted")]
            )
            for index, hit in enumerate(change.hits)
        ]
        self._hits.show_rows([Cell("What it hits"), Cell("Kind")], rows)
        self._hits.size_columns((0, 160))
        self._hits.setVisible(bool(rows))

    def _open(self) -> None:
        for key in self._hits.selected_keys:
            self._backend.go_to(self._refs[int(key)])


def _cells(change: ChangeWithHits) -> list[Cell]:
    hits = Cell(f"{len(change.hits):,}", is_data=True) if change.hits else NOTHING
    return [severity_cell(change.severity), *endpoint_cells(change.endpoint), Cell(change.sentence), hits]
