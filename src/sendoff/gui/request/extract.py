"""The Extract section: values to keep from the response."""

from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.entries import Wording, entry_table
from sendoff.gui.request.sections import Section, note
from sendoff.gui.widgets.layouts import column, form
from sendoff.model.documents import Request
from sendoff.model.entries import Entry, entries_of, values_of


class ExtractSection(Section[Request]):
    def __init__(self, draft: RequestDraft) -> None:
        super().__init__(draft)
        wording = Wording("extract", "variable", "$.path", titles=("Variable", "From"))
        self._table = entry_table(draft.variables, wording, has_tick=False)
        explanation = note(
            "Keeps a value from the response for later requests. "
            "Take it from a JSONPath, status, header:NAME, cookie:NAME, link:next or regex:PATTERN."
        )
        self.setLayout(column(form(self._table, explanation)))
        self._table.edited.connect(self._edit)

    def show_draft(self) -> None:
        self._table.show_values(entries_of(self.draft.value.extract))

    def _edit(self, entries: tuple[Entry, ...]) -> None:
        self.draft.edit(extract=values_of(entry for entry in entries if entry.name))
