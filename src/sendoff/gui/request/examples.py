"""The Examples section: the responses that are saved with a request."""

from contextlib import suppress

from shiboken6 import isValid

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.look.tokens import status_tone
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.widgets.code.formatting import MalformedError, format_json
from sendoff.gui.widgets.controls import Button, IconButton, Label, text_field
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, frame, labelled, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.bodies import text_body
from sendoff.model.calls.converting import with_what_is_sent
from sendoff.model.documents import Example
from sendoff.model.errors import Problem
from sendoff.model.refs import Ref
from sendoff.operations.areas.examples import NamesRequest, ReplaceExample, list_examples, replace_example

_RENAME = Option("Rename", "primary")
_LONGEST_LAID_OUT = 200_000
_HOW_TO_ADD = "Send the request, then choose the bookmark above its response."


class ExamplesSection(Switch):
    def __init__(self, draft: RequestDraft, backend: Backend) -> None:
        self._placeholder = Placeholder()
        super().__init__(self._placeholder)
        self._draft = draft
        self._backend = backend
        self._examples: tuple[Example, ...] | None = None

        self._choice = Choice("Example")
        self._status = Label(role="pill")
        self._part = Choice("Part of the example", map(_plain, ("Body", "Headers")), "quiet")
        self._viewer = TextViewer("Example response")
        self._viewer.setProperty("role", "code")
        self._use = Button("Use its request", kind="quiet", tooltip="Put what was sent for it in the editor")
        rename = IconButton("pencil-simple", "Rename the example")
        delete = IconButton("trash", "Delete the example")

        choosing = row(self._choice, rename, delete, spacing=4, grows=self._choice)
        facts = row(self._status, self._part, STRETCH, self._use, spacing=4)
        self._content = frame(column(choosing, facts, self._viewer, spacing=8, margins=PADDING))
        self.add(self._content)

        self._choice.chosen.connect(self._show_chosen)
        self._part.chosen.connect(self._show_chosen)
        self._use.clicked.connect(self._use_request)
        rename.clicked.connect(lambda: dialogs.attempt(self, self._rename()))
        delete.clicked.connect(lambda: dialogs.attempt(self, self._delete()))
        draft.examples_changed.connect(self._read)
        self._read()

    @property
    def _chosen(self) -> tuple[int, Example]:
        position = int(self._choice.key)
        return position, (self._examples or ())[position]

    def _read(self) -> None:
        async def read(ref: Ref) -> None:
            self._show((await self._backend.run(list_examples, NamesRequest(ref=ref))).examples)

        if ref := self._draft.saved_ref:
            tasks.start(self, read(ref), self._report)
        else:
            self._show(())

    def _report(self, problem: Problem) -> None:
        self._examples = None
        self._placeholder.report(problem)
        self.show_only(self._placeholder)

    def _show(self, examples: tuple[Example, ...]) -> None:
        previous, self._examples = self._examples, examples
        if not examples:
            self._placeholder.say("bookmark-simple", "No saved examples", _HOW_TO_ADD)
            self.show_only(self._placeholder)
        elif examples != previous:
            added = (place for place, example in enumerate(examples) if previous and example not in previous)
            position = next(added, min(int(self._choice.key or 0), len(examples) - 1))
            self._choice.offer(
                Alternative(str(place), example.name or "Unnamed", note=str(example.status or ""))
                for place, example in enumerate(examples)
            )
            self._choice.select(str(position))
            self._show_chosen()
            self.show_only(self._content)

    def _show_chosen(self) -> None:
        _, example = self._chosen
        self._status.say(f"{example.status or ''} {example.status_text}".strip(), status_tone(example.status))
        self._use.setVisible(example.request is not None)
        if self._part.key == "Body":
            self._viewer.show_text(_laid_out(example.body), text_body(example.body).type)
        else:
            self._viewer.show_text("\n".join(f"{header.name}: {header.value}" for header in example.headers))

    def _use_request(self) -> None:
        draft, (_, example) = self._draft, self._chosen
        before = draft.value
        draft.replace(with_what_is_sent(before, example.request or before))

        def undo() -> None:
            if isValid(draft):
                draft.replace(with_what_is_sent(draft.value, before))

        self._backend.remark(f'The editor now has the request of "{example.name}".', "Undo", undo)

    async def _rename(self) -> None:
        position, example = self._chosen
        name = text_field("Example name", "Out of stock", example.name)
        dialog = Dialog(self, "Rename the example", "", [CANCEL, _RENAME], [labelled("Name", name)])
        dialog.require(name)
        await dialog.choice()
        if ref := self._draft.saved_ref:
            renamed = example.replace(name=name.text().strip())
            await _change(self._backend, ReplaceExample(ref=ref, position=position, old=example, new=renamed))

    async def _delete(self) -> None:
        backend, (position, example) = self._backend, self._chosen
        if ref := self._draft.saved_ref:
            await _change(backend, ReplaceExample(ref=ref, position=position, old=example))
            restoring = ReplaceExample(ref=ref, position=position, new=example)
            backend.remark(
                f'Deleted the example "{example.name}".',
                "Undo",
                lambda: dialogs.attempt(backend.window, _change(backend, restoring)),
            )


async def _change(backend: Backend, change: ReplaceExample) -> None:
    await backend.run(replace_example, change)
    await backend.refresh()


def _laid_out(body: str) -> str:
    with suppress(MalformedError):
        return format_json(body) if len(body) <= _LONGEST_LAID_OUT else body
    return body


def _plain(title: str) -> Alternative:
    return Alternative(title, title)
