"""What every section is, and the simple ones that requests and folders share."""

from pathlib import Path
from typing import Generic, Self

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.request.entries import BulkEditableTable, Wording, filled
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.connection import ConnectionForm
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, column, form, labelled


class Section(QWidget, Generic[Inheriting]):
    """Shows part of a draft, and edits that part."""

    def __init__(self, draft: InheritingDraft[Inheriting]) -> None:
        super().__init__()
        self.draft = draft
        draft.replaced.connect(self.show_draft)

    def show_draft(self) -> None:
        raise NotImplementedError

    def shown(self) -> Self:
        self.show_draft()
        return self

    def table_for(self, key: str, wording: Wording, caption: str) -> BulkEditableTable:
        table = BulkEditableTable(self.draft.variables, wording, caption)
        table.edited.connect(lambda entries: self.draft.edit(**{key: filled(entries)}))
        return table

    def code_for(self, key: str, name: str, example: str, language: str) -> CodeEditor:
        editor = CodeEditor(name, self.draft.variables, example, language)
        editor.edited.connect(lambda text: self.draft.edit(**{key: text}))
        return editor


def note(text: str) -> Label:
    return Label(text, tone="muted", role="note", wraps=True)


class VariablesSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting], key: str, caption: str, explanation: str) -> None:
        super().__init__(draft)
        self._key = key
        self._table = self.table_for(key, Wording("variable"), caption)
        self.setLayout(column(form(self._table, note(explanation))))

    def show_draft(self) -> None:
        self._table.show_values(getattr(self.draft.value, self._key))


class ScriptsSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting]) -> None:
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
        layout.addWidget(note("A collection's scripts run first, then a folder's. What you type is trusted."))
        self.setLayout(layout)

    def show_draft(self) -> None:
        self._before.show_text(self.draft.value.pre_request_script)
        self._after.show_text(self.draft.value.test_script)


class SettingsSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting], root: Path) -> None:
        super().__init__(draft)
        self._form = ConnectionForm(draft.variables, root)
        self.setLayout(column(form(self._form)))
        self._form.edited.connect(lambda settings: draft.edit(settings=settings))
        draft.inheritance_changed.connect(self.show_draft)

    def show_draft(self) -> None:
        self._form.show_inherited(self.draft.inherited.settings)
        self._form.show_settings(self.draft.value.settings)
