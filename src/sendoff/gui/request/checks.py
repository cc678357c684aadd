"""The Checks section: a row for each check, with the fields that its type takes."""

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.sections import Section, note
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import Slot, column, form, frame, top_aligned_row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import ROW_HEIGHT, Row, Table, keyed_cell, table_head
from sendoff.model import exact_json
from sendoff.model.documents import Check, Request
from sendoff.model.exact_json import Json
from sendoff.operations.areas.editing import CheckOption, CheckType

_TYPE_SHARE, _OPTIONS_SHARE = 1, 2
_KEY_WIDTH = 64
_SHOWN_ONLY_WHEN_SET = ("match",)


def value_typed_as(text: str) -> Json:
    """`200` is a number and `"200"` is text. What is not JSON is text as it stands."""
    try:
        return exact_json.loads(text)
    except ValueError:
        return text


def text_to_type(value: Json) -> str:
    """The inverse of `value_typed_as`."""
    needs_no_quotes = isinstance(value, str) and value and value_typed_as(value) == value
    return value if needs_no_quotes else exact_json.dumps(value)


class _TypeChoice(Choice):
    """In a filled row it is given its alternatives only when they are wanted, since they are slow to add."""

    def __init__(self, chosen: str, types: list[CheckType]) -> None:
        super().__init__("Check type", role="quiet", prompt="Add a check")
        self._types = types
        self.setFixedHeight(ROW_HEIGHT)
        self.select(chosen)
        if not chosen:
            self._fill()

    def showPopup(self) -> None:
        self._fill()
        super().showPopup()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._fill()
        super().focusInEvent(event)

    def _fill(self) -> None:
        if self.count() < len(self._types):
            self.renew(Alternative(known.name, known.name, tooltip=known.summary) for known in self._types)


class _CheckRow(Row[Check]):
    def __init__(self, check: Check, variables: Variables, types: list[CheckType]) -> None:
        super().__init__(check, "check")
        self._variables = variables
        self._options_of = {known.name: known.options for known in types}
        self._fields = Slot()

        kind = _TypeChoice(check.type, types)
        self.lay_out(top_aligned_row((kind, _TYPE_SHARE), (self._fields, _OPTIONS_SHARE)))
        self.tick.setChecked(check.enabled)
        self._show_options()

        self.tick.toggled.connect(lambda is_on: self.change(self.value.replace(enabled=is_on)))
        kind.chosen.connect(self._switch)

    def _show_options(self) -> None:
        present = self.value.options
        options = {option.name: option for option in self._options_of.get(self.value.type, ())}
        options |= {
            key: CheckOption(name=key, example="", is_text=False) for key in present if key not in options
        }
        shown = (
            option for key, option in options.items() if key in present or key not in _SHOWN_ONLY_WHEN_SET
        )
        self._fields.put(frame(column(*map(self._field, shown))))

    def _field(self, option: CheckOption) -> QWidget:
        editor = LineEditor(f"Check {option.name}", self._variables, option.example, "cell")
        if option.name in self.value.options:
            value = self.value.options[option.name]
            editor.show_text(exact_json.text_of(value) if option.is_text else text_to_type(value))
        editor.edited.connect(lambda text: self._set(option, text))
        width = max(_KEY_WIDTH, self.fontMetrics().horizontalAdvance(option.name))
        return keyed_cell(option.name, width, editor)

    def _set(self, option: CheckOption, text: str) -> None:
        written = self.value.as_written() | {option.name: text if option.is_text else value_typed_as(text)}
        if not text:
            del written[option.name]
        self.change(Check.model_validate(written))

    def _switch(self, kind: str) -> None:
        """Options that the new type also takes are kept."""
        check = self.value
        taken = {option.name for option in self._options_of.get(kind, ())}
        kept = {key: value for key, value in check.options.items() if key in taken}
        self.change(Check(type=kind, name=check.name, enabled=check.enabled, **kept))
        self._show_options()


def check_table(variables: Variables, types: list[CheckType]) -> Table[Check]:
    head = table_head(("Check", _TYPE_SHARE), ("Options", _OPTIONS_SHARE))
    return Table(head, lambda check: _CheckRow(check, variables, types), Check(type=""))


class ChecksSection(Section[Request]):
    def __init__(self, draft: RequestDraft, backend: Backend) -> None:
        super().__init__(draft)
        self._table: Table[Check] | None = None
        self._slot = Slot()
        explanation = note('Checks run on every send. 200 is a number and "200" is text.')
        self.setLayout(column(form(self._slot, explanation)))
        dialogs.attempt(self, self._build(draft, backend))

    def show_draft(self) -> None:
        if self._table:
            self._table.show_values(self.draft.value.assertions)

    async def _build(self, draft: RequestDraft, backend: Backend) -> None:
        types = await backend.check_types()
        self._table = check_table(draft.variables, types)
        self._table.edited.connect(lambda checks: draft.edit(assertions=checks))
        self.show_draft()
        self._slot.put(self._table)
