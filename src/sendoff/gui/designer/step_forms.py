"""The form for what each type of step does."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.designer.fields import (
    choice_field,
    code_field,
    explained,
    line_field,
    values_field,
)
from sendoff.gui.designer.request_form import RequestForm
from sendoff.gui.designer.step_draft import StepDraft
from sendoff.gui.request.checks import ChecksSection
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, form, frame, labelled, row
from sendoff.model.calls import CALL_TYPES
from sendoff.model.refs import Ref
from sendoff.model.wording import duration_to_type
from sendoff.operations.areas.flow_running import ListTests, list_tests

_SCOPES = {
    "run": "This run only",
    "environment": "The environment's current values",
    "globals": "The globals",
}
_SUBJECTS = {
    "response": "The response of the step that it waits for",
    "variables": "The flow's variables, as one object",
}
_MOST_FILES = 500


def _line(draft: StepDraft, key: str, caption: str, example: str) -> QWidget:
    return line_field(
        caption, draft.variables, draft.written(key), lambda text: draft.edit({key: text}), example
    )


def _choice(draft: StepDraft, key: str, caption: str, titles: dict[str, str]) -> QWidget:
    chosen = draft.written(key) or next(iter(titles))
    return choice_field(caption, titles, chosen, lambda choice: draft.edit({key: choice}))


def _values(draft: StepDraft, key: str, noun: str) -> QWidget:
    return values_field(
        noun, draft.variables, draft.written(key) or {}, lambda values: draft.edit({key: values})
    )


def _condition(draft: StepDraft) -> QWidget:
    explanation = (
        "One JavaScript expression. It sees each variable by its name, and the status, body and headers of "
        "the response before it. Drag from the card's true and false ports to the steps of each branch."
    )
    return form(explained(_line(draft, "if", "Condition", "body.total > 0"), explanation))


def _delay(draft: StepDraft) -> QWidget:
    shown = duration_to_type(draft.written("ms"))
    field = line_field("Pause for", draft.variables, shown, lambda text: draft.edit({"ms": text}), "2s")
    return form(explained(field, "Such as 500ms, 2s or 1m."))


def _log(draft: StepDraft) -> QWidget:
    field = _line(draft, "message", "Message", "Created {{orderId}}")
    return form(explained(field, "It becomes a line of the results. Secrets in it are masked."))


def _script(draft: StepDraft) -> QWidget:
    source = draft.written("script")
    field = code_field(
        "Script", draft.variables, source, lambda text: draft.edit({"script": text}), "javascript"
    )
    explanation = "Each member of an object that it returns becomes a variable. What you type is trusted."
    return frame(column(explained(field, explanation), margins=PADDING))


def _set(draft: StepDraft) -> QWidget:
    values = explained(_values(draft, "set", "variable"), '200 is a number and "200" is text.')
    return form(values, _choice(draft, "scope", "Keep them in", _SCOPES))


def _assert(draft: StepDraft) -> QWidget:
    subject = row(_choice(draft, "subject", "Check", _SUBJECTS), margins=(PADDING, PADDING, PADDING, 0))
    checks = ChecksSection(draft.request, draft.backend)
    return frame(column(subject, checks, grows=checks))


def _subflow(draft: StepDraft) -> QWidget:
    backend, paths = draft.backend, list[str]()

    async def read_paths() -> None:
        files = (await backend.run(list_tests, ListTests(limit=_MOST_FILES))).items
        others = (it.path for it in files if it.kind == "flow" and it.path != draft.flow_draft.path)
        paths.extend(path.removeprefix("tests/") for path in others)

    def open_file() -> None:
        name = draft.written("file")
        backend.go_to(Ref(kind="test", path=draft.flow_draft.review.called.get(name, name)))

    tasks.start(draft, read_paths(), lambda _: None)  # they are only for completing
    file = line_field(
        "File",
        draft.variables,
        draft.written("file"),
        lambda text: draft.edit({"file": text}),
        "sign-in.yaml",
        lambda: paths,
    )
    link = Button("Open that file", kind="link")
    link.clicked.connect(open_file)
    inputs = labelled("Inputs", _values(draft, "inputs", "input"))
    explanation = (
        "It gets these and the run's inputs, and no other variable. Its output becomes variables here."
    )
    return form(frame(column(file, row(link, STRETCH), spacing=4)), explained(inputs, explanation))


FORMS: dict[str, Callable[[StepDraft], QWidget]] = {
    "http": RequestForm,
    "wait": RequestForm,
    **dict.fromkeys(CALL_TYPES, RequestForm),
    "condition": _condition,
    "delay": _delay,
    "log": _log,
    "script": _script,
    "set": _set,
    "assert": _assert,
    "flow": _subflow,
}
