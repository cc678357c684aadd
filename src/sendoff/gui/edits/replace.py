"""Find and replace in a collection or a folder, with a preview that follows the typing."""

from typing import Self, get_args

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.edits.live import LiveReport
from sendoff.gui.edits.placed import PlacedPage
from sendoff.gui.edits.rows import Row, by_item
from sendoff.gui.widgets.controls import Button, Tick, text_field
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, labelled, row, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.operations.areas.collection_edits import Match, Part, ReplaceInCollection, replace_in_collection

_PARTS = {"": "Everywhere", "name": "In names", "url": "In URLs", "body": "In bodies"}


def _row_of(_: int, match: Match) -> Row:
    return Row(
        match.id,
        label=match.field,
        excerpt=match.excerpt,
        replacement=match.replacement,
        tick=True,
        ref=match.ref,
    )


class ReplacePage(PlacedPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination)
        self._find = text_field("Find", "/v1/")
        self._replacement = text_field("Replace with", "/v2/")
        self._case, self._word, self._regex = map(Tick, ("Match case", "Whole words", "Regular expression"))
        self._case.setChecked(True)
        parts = (Alternative(part, _PARTS.get(part, f"In {part}")) for part in ("", *get_args(Part)))
        self._part = Choice("Where to look", parts, role="quiet")
        self._matches = LiveReport("Matches", backend, self._read)
        self._apply = Button("Replace", kind="primary", tooltip=f"The ticked ones ({Command.SEND.shortcut})")
        self._all = Button("Untick all", kind="quiet")
        self._shown: ReplaceInCollection | None = None
        self._lay_out()

        for field in (self._find, self._replacement):
            field.textChanged.connect(self._matches.follow_typing)
            field.returnPressed.connect(self._matches.report.setFocus)
        for tick in (self._case, self._word, self._regex):
            tick.toggled.connect(self._matches.follow_typing)
        self._part.chosen.connect(self._matches.follow_typing)
        self._matches.changed.connect(self._sum_up)
        self._matches.report.opened.connect(lambda match: backend.go_to(match.ref))
        self._all.clicked.connect(lambda: self._matches.report.tick_all(not self._matches.report.ticked))
        self._apply.clicked.connect(lambda: self._matches.attempt(self._replace()))
        self._sum_up()

    @classmethod
    def looking_for(cls, backend: Backend, destination: Destination, find: str, replacement: str) -> Self:
        page = cls(backend, destination)
        page._find.setText(find)
        page._replacement.setText(replacement)
        page._part.select("url")
        return page

    @property
    def caption(self) -> Caption:
        return Caption(f"Replace in {self.place_name}", icon="swap")

    def send(self) -> None:
        self._apply.click()

    def focus_address(self) -> None:
        self._find.setFocus()
        self._find.selectAll()

    def _lay_out(self) -> None:
        fields = row(labelled("Find", self._find), labelled("Replace with", self._replacement), spacing=12)
        ticks = map(ticked, (self._case, self._word, self._regex))
        options = row(*ticks, self._part, STRETCH, self._all, self._apply, spacing=12)
        parts = (self.heading("Find and replace"), fields, options, self._matches)
        self.setLayout(
            column(*parts, spacing=12, margins=(PADDING, 12, PADDING, PADDING), grows=self._matches)
        )

    def _asked(self) -> ReplaceInCollection:
        return ReplaceInCollection.model_validate(
            {
                "collection": self.ref.collection_id,
                "folder": self.ref.folder_id or "",
                "find": self._find.text(),
                "replace": self._replacement.text(),
                "regex": self._regex.isChecked(),
                "match_case": self._case.isChecked(),
                "whole_word": self._word.isChecked(),
                "parts": [self._part.key] if self._part.key else [],
            }
        )

    async def _read(self) -> None:
        matches = self._matches
        self.summary.setText(self.trail)
        if not self._find.text():
            detail = "Every match is shown here before anything changes. Unsaved edits are not searched."
            matches.placeholder.say("swap", "Type what to find", detail)
            matches.show_rows([])
            return

        asked, before = self._asked(), self._shown
        found = await self.backend.run(replace_in_collection, asked)
        rows = await self.backend.compute(lambda: list(by_item(found.matches, _row_of)))
        is_same_search = before is not None and before.model_copy(update={"replace": asked.replace}) == asked
        self._shown = asked
        self.summary.setText(f"{self.trail}  ·  {found.extent}")
        matches.placeholder.say("magnifying-glass", "Nothing matches")
        matches.show_rows(rows, *found.warnings, keeps_ticks=is_same_search)

    def _sum_up(self) -> None:
        count, has_rows = len(self._matches.report.ticked), bool(self._matches.report.rows)
        self._apply.setText(f"Replace {count:,}" if count else "Replace")
        self._apply.setEnabled(bool(count) and self._matches.is_current)
        self._all.setText("Untick all" if count or not has_rows else "Tick all")
        self._all.setEnabled(has_rows)

    async def _replace(self) -> None:
        chosen = {"only": self._matches.report.ticked, "apply": True, "confirm": True}
        done = await self.backend.run(replace_in_collection, self._asked().model_copy(update=chosen))
        self.backend.remark(f"Replaced {done.extent}.")
        self._find.clear()  # or a replacement that holds what it replaced would be offered again
        await self.backend.refresh()
