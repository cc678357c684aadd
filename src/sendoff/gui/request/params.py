"""The Params section, which is another view of the address."""

from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.entries import BulkEditableTable, Wording, entry_table
from sendoff.gui.request.sections import Section
from sendoff.gui.widgets.layouts import column, form, labelled
from sendoff.model.address import Query, path_variables_in, rows_of, with_rows
from sendoff.model.documents import Request
from sendoff.model.entries import Entry, entries_of


class ParamsSection(Section[Request]):
    draft: RequestDraft

    def __init__(self, draft: RequestDraft) -> None:
        super().__init__(draft)
        self._shown: Query | None = None
        self._query = BulkEditableTable(draft.variables, Wording("parameter"), "Query")
        self._path = entry_table(draft.variables, Wording("path variable"), can_add=False)
        self._path_field = labelled("Path variables", self._path)
        self.setLayout(column(form(self._query, self._path_field)))

        self._query.edited.connect(self._edit_query)
        self._path.edited.connect(self._edit_path)
        draft.edited.connect(self._follow_address)

    def show_draft(self) -> None:
        self._shown = self.draft.query
        self._query.show_values(rows_of(self._shown))
        self._show_path()

    def _follow_address(self) -> None:
        if self.draft.query != self._shown:
            self.show_draft()

    def _show_path(self) -> None:
        """Each `:name` in the address gets a row, which joins the request once it has a value."""
        request = self.draft.value
        present = {entry.name for entry in request.path_params}
        offered = entries_of({name: "" for name in path_variables_in(request.url) if name not in present})
        self._path.show_values(request.path_params + offered)
        self._path_field.setHidden(not self._path.values)

    def _edit_query(self, rows: tuple[Entry, ...]) -> None:
        self._shown = with_rows(self.draft.query, rows)
        self.draft.edit_query(self._shown)

    def _edit_path(self, entries: tuple[Entry, ...]) -> None:
        present = {entry.name for entry in self.draft.value.path_params}
        self.draft.edit(path_params=tuple(entry for entry in entries if entry.value or entry.name in present))
