"""The keys that every step takes: when it runs, how often, and what it is called."""

from collections.abc import Callable
from functools import partial
from itertools import permutations

from PySide6.QtWidgets import QMenu, QWidget

from sendoff.gui.designer.draft import Change
from sendoff.gui.designer.fields import (
    explained,
    line_field,
    tick_field,
)
from sendoff.gui.designer.step_draft import StepDraft
from sendoff.gui.look import theme
from sendoff.gui.request.checks import text_to_type, value_typed_as
from sendoff.gui.widgets.controls import ElidedLabel, IconButton, Label, MenuButton, without_mnemonic
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import STRETCH, Slot, abreast, column, form, frame, labelled, row
from sendoff.gui.widgets.tables import ROW_HEIGHT
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import connect, disconnect
from sendoff.model.flows.steps import ConditionStep, WaitStep
from sendoff.model.wording import comma_separated, duration_to_type

_EXAMPLE_ITEMS = '{{ids}}, ["a", "b"] or a dataset'


def control_form(draft: StepDraft) -> QWidget:
    step = draft.step

    def line(
        key: str, caption: str, example: str, shown: Json = None, read: Callable[[str], Json] = str
    ) -> QWidget:
        def take(text: str) -> None:
            draft.edit({key: read(text) if text.strip() else None})

        return line_field(caption, draft.variables, shown or draft.written(key), take, example)

    def tick(key: str, caption: str, value_when_on: Json) -> QWidget:
        return tick_field(
            caption, bool(draft.written(key)), lambda is_on: draft.edit({key: is_on and value_when_on})
        )

    items = draft.written("forEach")
    for_each = line("forEach", "For each", _EXAMPLE_ITEMS, items and text_to_type(items), value_typed_as)
    repeat = line("repeat", "Repeat", "1")
    _exclude_each_other(for_each, repeat)
    fields = [
        labelled("Waits for", _Dependencies(draft)),
        *([] if isinstance(step, ConditionStep) else [line("if", "Only if", "status == 200")]),
        explained(for_each, "Each turn has {{$item}} and {{$index}}."),
        abreast(
            repeat,
            line("retries", "Retries", "0"),
            line("timeout", "Timeout", "30s", duration_to_type(step.timeout)),
        ),
        frame(
            column(
                tick("finally", "Finally: run last, also after a failure", True),
                tick("skip", "Skip", step.skip or True),
            )
        ),
    ]
    if step.sends and not isinstance(step, WaitStep):
        fields.append(polling := Fold("Repeat until", *until_fields(draft)))
        if step.until:
            polling.unfold()

    tags = line(
        "tags", "Tags", "smoke, orders", ", ".join(step.tags), lambda text: list(comma_separated(text))
    )
    naming = abreast(line("id", "Id", draft.node.key), line("parallel", "Parallel group", "reads"))
    return form(*fields, naming, tags, line("description", "Description", "What it proves"))


def until_fields(draft: StepDraft) -> list[QWidget]:
    until = draft.step.until
    typed: dict[str, str] = {
        "if": until.condition if until else "",
        "every": duration_to_type(until.every) if until else "",
        "timeout": duration_to_type(until.timeout) if until else "",
        "backoff": f"{until.backoff:g}" if until else "",
    }

    def take(key: str, text: str) -> None:
        typed[key] = text
        is_wanted = typed["if"] or isinstance(draft.step, WaitStep)
        filled = {key: text for key, text in typed.items() if text or key == "if"}
        draft.edit({"until": filled if is_wanted else None})

    def line(key: str, caption: str, example: str) -> QWidget:
        return line_field(caption, draft.variables, typed[key], partial(take, key), example)

    pacing = abreast(
        line("every", "Every", "1s"), line("timeout", "For at most", "30s"), line("backoff", "Backoff", "1")
    )
    return [line("if", "Until", 'body.status == "shipped"'), pacing]


def _exclude_each_other(*fields: QWidget) -> None:
    """A step has one kind of loop, so what is typed for one takes the other out of the file."""
    editors = [editor for field in fields for editor in field.findChildren(LineEditor)]

    def clear(editor: LineEditor, text: str) -> None:
        if text.strip():
            editor.show_text("")

    for typed_in, other in permutations(editors, 2):
        typed_in.edited.connect(partial(clear, other))


class _Dependencies(QWidget):
    """The links that lead to the step, for those who would rather not drag."""

    def __init__(self, draft: StepDraft) -> None:
        super().__init__()
        self._draft = draft
        self._rows = Slot()
        self._add = MenuButton("Add a step to wait for")
        self._add.setFont(theme.text_font())
        self._add.show_title("Add a step")
        self._menu = QMenu(self._add)
        self._add.setMenu(self._menu)
        self.setLayout(column(frame(column(self._rows, row(self._add, STRETCH, margins=2)), "table")))

        self._menu.aboutToShow.connect(self._offer)
        self._show()

    def _show(self) -> None:
        self._rows.put(frame(column(*map(self._row, self._draft.node.waits_for))))

    def _offer(self) -> None:
        node = self._draft.node
        self._menu.clear()
        for key, other in self._draft.flow_draft.graph.nodes.items():
            for when in (True, False) if isinstance(other.step, ConditionStep) else (None,):
                if key != node.key and (key not in node.requires or when not in (None, node.step.when)):
                    title = other.name if when is None else f"{other.name}: {str(when).lower()}"
                    change = partial(connect, source=key, target=node.key, when=when)
                    self._menu.addAction(without_mnemonic(title), partial(self._apply, change))

    def _row(self, key: str) -> QWidget:
        node, name = self._draft.node, self._draft.flow_draft.graph.nodes[key].name
        remark = "" if key in node.requires else "as the step above"
        if key == node.branch_of:
            remark = f"when {node.step.when}".lower()
        remove = IconButton("x", f"Do not wait for {name}", size=24, icon_size=12)
        remove.setToolTip("Remove this link")
        remove.clicked.connect(lambda: self._apply(lambda flow: disconnect(flow, key, self._draft.node.key)))
        cells = row(
            ElidedLabel(name),
            Label(remark, tone="muted", role="note"),
            remove,
            spacing=8,
            margins=(12, 0, 4, 0),
        )
        return frame(cells, "strip", ROW_HEIGHT)

    def _apply(self, change: Change) -> None:
        if problem := self._draft.apply(change):
            self._draft.backend.remark(problem.message)
        self._add.setFocus()
        self._show()
        self._draft.edited.emit()
