"""The rows of an evaluation's form: a case, and a prompt."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QWidget

from sendoff.gui.evaluations.typing_in import with_typed
from sendoff.gui.request.checks import text_to_type, value_typed_as
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, frame, top_aligned_row
from sendoff.gui.widgets.tables import Row, Table, keyed_cell, table_head
from sendoff.model.evaluations.document import NamedPrompt
from sendoff.model.exact_json import Json, text_of
from sendoff.model.wording import shortened

Case = dict[str, Json]

_MOST_SIDE_BY_SIDE = 4
_KEY_WIDTH = 96
_LONGEST_KEY = 14
_MOST_PROMPT_LINES = 16
_SETTINGS = {
    "temperature": ("temperature", "The model's own"),
    "max_tokens": ("max tokens", "No limit"),
    "response_format": ("format", "text, json or a schema"),
}


def case_table(columns: Sequence[str], variables: Variables) -> Table[Case]:
    """With many columns, a case's cells stand one below another."""
    heads = [(name, 1) for name in columns] if len(columns) <= _MOST_SIDE_BY_SIDE else [("Case", 1)]
    return Table(table_head(*heads, has_tick=False), lambda case: _CaseRow(case, columns, variables), {})


def prompt_table(variables: Variables) -> Table[NamedPrompt]:
    head = table_head(("Name", 1), ("Prompt", 4), has_tick=False)
    return Table(head, lambda prompt: _PromptRow(prompt, variables), NamedPrompt())


class _CaseRow(Row[Case]):
    def __init__(self, case: Case, columns: Sequence[str], variables: Variables) -> None:
        super().__init__(case, "case")
        editors = {name: self._editor(name, variables) for name in columns}
        if len(columns) <= _MOST_SIDE_BY_SIDE:
            self.lay_out(top_aligned_row(*((editor, 1) for editor in editors.values())), has_tick=False)
        else:
            lines = (
                keyed_cell(shortened(name, _LONGEST_KEY), _KEY_WIDTH, it) for name, it in editors.items()
            )
            self.lay_out(column(*lines), has_tick=False)

    def _editor(self, name: str, variables: Variables) -> LineEditor:
        editor = LineEditor(f"Case {name}", variables, "" if self.value else name, "cell")
        editor.show_text("" if self.value.get(name) is None else text_of(self.value[name]))
        editor.edited.connect(lambda text: self._set(name, text))
        return editor

    def _set(self, name: str, text: str) -> None:
        changed = self.value | {name: text}
        self.change({key: value for key, value in changed.items() if text or key != name})


class _Paragraphs(LineEditor):
    """It wraps, grows with its text, and takes Enter for a new line."""

    def __init__(self, name: str, variables: Variables, example: str, role: str) -> None:
        super().__init__(name, variables, example, role)
        self.setLineWrapMode(self.LineWrapMode.WidgetWidth)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        more_lines = min(self.document().lineCount(), _MOST_PROMPT_LINES) - 1
        return QSize(80, self._HEIGHT + more_lines * self._line_height)

    def press_enter(self) -> None:
        self.insertPlainText("\n")


class _PromptRow(Row[NamedPrompt]):
    """A faint last row has only its prompt, so that it takes little room."""

    def __init__(self, prompt: NamedPrompt, variables: Variables) -> None:
        super().__init__(prompt, "prompt")
        self._variables = variables
        name = self._bound("name", LineEditor("Prompt name", variables, "terse", "cell"))
        text = self._bound("prompt", _Paragraphs("Prompt", variables, "Answer this: {{question}}", "cell"))
        system = self._bound("system", _Paragraphs("System prompt", variables, "None", "cell"))
        settings = top_aligned_row(*((self._setting(key), 1) for key in _SETTINGS))
        self._more = frame(column(keyed_cell("system", _KEY_WIDTH // 2, system), settings))
        lines = frame(column(keyed_cell("user", _KEY_WIDTH // 2, text), self._more))
        self.lay_out(top_aligned_row((name, 1), (lines, 4)), has_tick=False)

    def set_faint(self, is_faint: bool) -> None:
        super().set_faint(is_faint)
        self._more.setHidden(is_faint)

    def _bound(self, key: str, editor: LineEditor) -> LineEditor:
        editor.show_text(getattr(self.value, key))
        editor.edited.connect(lambda text: self.change(self.value.replace(**{key: text})))
        return editor

    def _setting(self, key: str) -> QWidget:
        (title, example), default = _SETTINGS[key], NamedPrompt.model_fields[key].default
        editor, value = (
            LineEditor(f"Prompt {title}", self._variables, example, "cell"),
            getattr(self.value, key),
        )
        editor.show_text("" if value == default else text_to_type(value))
        editor.edited.connect(
            lambda text: self.change(
                with_typed(self.value, key, value_typed_as(text) if text else None, editor)
            )
        )
        return keyed_cell(title, self.fontMetrics().horizontalAdvance(title), editor)
