"""The simpler sections of the editor."""

import re
from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui.look import theme
from sendoff.gui.request.draft import Draft
from sendoff.gui.request.entries import BulkEditableTable, Wording, entry_table, filled
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import Label, text_field
from sendoff.gui.widgets.layouts import PADDING, column, form, labelled
from sendoff.model import exact_json
from sendoff.model.entries import Entry, entries_of, values_of

_PATH_VARIABLE = re.compile(r"(?<=/):([A-Za-z_][\w-]*)")


class Section(QWidget):
    """Shows part of a draft, and edits that part."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        draft.replaced.connect(self.show_draft)

    def show_draft(self) -> None:
        raise NotImplementedError

    def shown(self) -> Self:
        self.show_draft()
        return self

    def table_for(self, key: str, wording: Wording) -> BulkEditableTable:
        table = BulkEditableTable(self.draft.variables, wording)
        table.edited.connect(lambda entries: self.draft.edit(**{key: filled(entries)}))
        return table

    def code_for(self, key: str, name: str, example: str = "", language: str = "") -> CodeEditor:
        editor = CodeEditor(name, self.draft.variables, example, language)
        editor.edited.connect(lambda text: self.draft.edit(**{key: text}))
        return editor


def note(text: str) -> Label:
    return Label(text, tone="muted", role="note", wraps=True)


class ParamsSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._url: str | None = None
        self._query = self.table_for("params", Wording("parameter"))
        self._path = entry_table(draft.variables, Wording("path variable"), can_add=False)
        self._path_field = labelled("Path variables", self._path)
        self.setLayout(column(form(labelled("Query", self._query), self._path_field)))

        self._path.edited.connect(self._edit_path)
        draft.edited.connect(self._follow_address)

    def show_draft(self) -> None:
        self._query.show_values(self.draft.request.params)
        self._show_path()

    def _follow_address(self) -> None:
        if self.draft.request.url != self._url:
            self._show_path()

    def _show_path(self) -> None:
        """Each `:name` in the address gets a row, which joins the request once it has a value."""
        request = self.draft.request
        self._url = request.url
        present = {entry.name for entry in request.path_params}
        wanted = _PATH_VARIABLE.findall(request.url.partition("?")[0])
        offered = entries_of({name: "" for name in wanted if name not in present})
        self._path.show_values(request.path_params + offered)
        self._path_field.setHidden(not self._path.values)

    def _edit_path(self, entries: tuple[Entry, ...]) -> None:
        present = {entry.name for entry in self.draft.request.path_params}
        self.draft.edit(path_params=tuple(entry for entry in entries if entry.value or entry.name in present))


class HeadersSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._headers = self.table_for("headers", Wording("header"))
        self._cookies = self.table_for("cookies", Wording("cookie"))
        self.setLayout(column(form(labelled("Headers", self._headers), labelled("Cookies", self._cookies))))

    def show_draft(self) -> None:
        self._headers.show_values(self.draft.request.headers)
        self._cookies.show_values(self.draft.request.cookies)


class ExtractSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        wording = Wording("extract", "variable", "$.path", titles=("Variable", "From"))
        self._table = entry_table(draft.variables, wording, has_tick=False)
        explanation = note(
            "Keeps a value from the response for later requests. "
            "Take it from a JSONPath, status, header:NAME, cookie:NAME or regex:PATTERN."
        )
        self.setLayout(column(form(self._table, explanation)))
        self._table.edited.connect(self._edit)

    def show_draft(self) -> None:
        self._table.show_values(entries_of(self.draft.request.extract))

    def _edit(self, entries: tuple[Entry, ...]) -> None:
        self.draft.edit(extract=values_of(entry for entry in entries if entry.name))


class DocsSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._name = text_field("Request name", "Create order")
        self._text = self.code_for("description", "Description", "What this request is for, in Markdown")
        self._text.setFont(theme.text_font())
        description = labelled("Description", self._text)
        self.setLayout(
            column(
                labelled("Name", self._name), description, spacing=PADDING, margins=PADDING, grows=description
            )
        )
        self._name.textEdited.connect(lambda name: draft.edit(name=name.strip() or draft.base.name))

    def show_draft(self) -> None:
        self._name.setText(self.draft.request.name)
        self._text.show_text(self.draft.request.description)


class ScriptsSection(Section):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._before = self.code_for(
            "pre_request_script", "Pre-request script", 'pm.variables.set("now", Date.now());', "javascript"
        )
        self._after = self.code_for(
            "test_script", "Test script", 'pm.test("is OK", () => pm.response.to.be.ok);', "javascript"
        )
        layout = column(spacing=PADDING, margins=PADDING)
        layout.addWidget(labelled("Pre-request script", self._before), 2)
        layout.addWidget(labelled("Test script", self._after), 3)
        layout.addWidget(
            note("The collection's and the folders' scripts run first. What you type is trusted.")
        )
        self.setLayout(layout)

    def show_draft(self) -> None:
        self._before.show_text(self.draft.request.pre_request_script)
        self._after.show_text(self.draft.request.test_script)


class MoreSection(Section):
    """What few requests have: their own variables and connection settings."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._variables = self.table_for("vars", Wording("variable"))
        self._settings = Label(wraps=True, selectable=True)

        fields = form(
            labelled("Variables of this request", self._variables),
            labelled("Connection settings, which are edited in the request's file", self._settings),
        )
        self.setLayout(column(fields))

    def show_draft(self) -> None:
        request = self.draft.request
        self._variables.show_values(request.vars)
        lines = (
            f"{key}: {exact_json.text_of(value)}" for key, value in request.settings.as_written().items()
        )
        self._settings.setText("\n".join(lines) or "All are inherited.")
