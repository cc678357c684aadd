"""The pane beside the canvas, which edits the one step, note or frame that is selected."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.board import command_button
from sendoff.gui.designer.canvas import Canvas
from sendoff.gui.designer.diagram import Handle
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.fields import choice_field, code_field, explained, line_field
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.step_draft import StepDraft
from sendoff.gui.designer.step_panel import RESULT, STEP, StepPanel
from sendoff.gui.widgets.controls import IconButton, Label
from sendoff.gui.widgets.editors import Editor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, column, frame, row
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.annotations import update_frame, update_note
from sendoff.model.flows.files import Colour, Flow
from sendoff.model.revisions import is_same

_COLOURS = {colour: colour.capitalize() for colour in get_args(Colour)}
_NARROWEST = 380
_NOTE_HEIGHT = 240


class Inspector(Slot):
    """It takes no room while it has nothing to show. A change from elsewhere builds its form anew."""

    def __init__(
        self, backend: Backend, draft: FlowDraft, playback: Playback, canvas: Canvas, actions: Actions
    ) -> None:
        super().__init__()
        self._backend = backend
        self._draft = draft
        self._playback = playback
        self._canvas = canvas
        self._actions = actions
        self._panel: StepPanel | None = None
        self._tab = STEP
        self._shown: tuple[Handle, Model] | None = None
        self._is_annotating = False
        self.setMinimumWidth(_NARROWEST)
        self.hide()

        canvas.settled.connect(self._follow)
        canvas.opened.connect(self.take_focus)
        canvas.editing.added.connect(lambda: self._turn_to(STEP))
        draft.edited.connect(self._follow)

    @property
    def problem(self) -> Problem | None:
        """Why what is typed here is not in the draft."""
        return self._panel.draft.problem if self._panel else None

    def take_focus(self) -> None:
        if self._panel:
            self._panel.name.setFocus()
            self._panel.name.selectAll()
        elif self._content and (editor := self._content.findChild(Editor)):
            editor.setFocus()
            editor.selectAll()

    def show_result(self) -> None:
        self._turn_to(RESULT)

    def _turn_to(self, tab: str) -> None:
        if self._panel:
            self._panel.tabs.bring_forward(tab)

    def _subject(self) -> tuple[Handle, Model] | None:
        handle, diagram = self._canvas.selection.only, self._canvas.diagram
        if handle is None or handle.kind == "link" or handle not in diagram:
            return None
        if handle.kind == "step":
            return handle, diagram.graph.nodes[handle.key].step
        return handle, diagram.notes[handle.key] if handle.kind == "note" else diagram.frames[handle.key]

    def _follow(self) -> None:
        if self._canvas.is_held or (self._panel and self._panel.draft.is_editing):
            return
        shown, self._shown = self._shown, (subject := self._subject())
        if self._is_annotating or (shown and subject and self._shows(shown, subject)):
            return

        if self.isAncestorOf(self.window().focusWidget()):
            self._canvas.setFocus()
        self._drop_panel()
        self.put(self._form_for(subject[0]) if subject else QWidget())
        self.setVisible(subject is not None)

    def _drop_panel(self) -> None:
        panel, self._panel = self._panel, None
        if panel is None:
            return
        self._tab = panel.tabs.current
        if problem := panel.draft.problem:
            self._backend.remark(f'An edit of "{panel.draft.node.name}" was not kept. {problem.message}')

    def _shows(self, shown: tuple[Handle, Model], subject: tuple[Handle, Model]) -> bool:
        if shown[0] != subject[0] or not is_same(shown[1], subject[1]):
            return False
        before = self._panel.draft.node if self._panel else None
        now = self._draft.graph.nodes[before.key] if before else None
        return not (before and now) or (before.position, before.waits_for) == (now.position, now.waits_for)

    def _form_for(self, handle: Handle) -> QWidget:
        close = IconButton("x", "Close the inspector", icon_size=14)
        close.clicked.connect(lambda: self._canvas.selection.choose(()))
        if handle.kind != "step":
            head = row(Label(handle.kind.capitalize(), role="title"), STRETCH, close)
            fields = self._note_fields(handle) if handle.kind == "note" else self._frame_fields(handle)
            margins = (PADDING, 8, PADDING, PADDING)
            return frame(column(head, *fields, STRETCH, spacing=PADDING, margins=margins))

        run = command_button(self._actions, Command.RUN_STEP, "play")
        pause = command_button(self._actions, Command.TOGGLE_BREAKPOINT, "record")
        self._panel = StepPanel(
            StepDraft(self._backend, self._draft, handle.key), self._playback, self._tab, run, pause, close
        )
        self._panel.run_wanted.connect(self._actions[Command.RUN_STEP].trigger)
        self._panel.draft.edited.connect(self._follow_own_edit)
        return self._panel

    def _follow_own_edit(self) -> None:
        """The selection and any breakpoint go along when the step gets another key."""
        if self._panel and self._shown:
            node, former = self._panel.draft.node, self._shown[0].key
            self._shown = Handle("step", node.key), node.step
            if former != node.key and former in self._playback.breakpoints:
                self._playback.toggle_breakpoints([former, node.key])
            self._canvas.selection.choose_steps([node.key])

    def _note_fields(self, handle: Handle) -> list[QWidget]:
        note, take = self._canvas.diagram.notes[handle.key], partial(self._annotate, update_note, handle)
        text = code_field("Text", Variables(self), note.text, partial(take, "text"), "markdown")
        text.setFixedHeight(_NOTE_HEIGHT)
        return [
            explained(text, "It is Markdown. Drag the note's corner to resize it."),
            choice_field("Colour", _COLOURS, note.color, partial(take, "color")),
        ]

    def _frame_fields(self, handle: Handle) -> list[QWidget]:
        around, take = self._canvas.diagram.frames[handle.key], partial(self._annotate, update_frame, handle)
        title = line_field("Title", Variables(self), around.title, partial(take, "title"), "Set-up")
        return [
            explained(title, "Drag a frame by its title to move its steps. A run ignores it."),
            choice_field("Colour", _COLOURS, around.color, partial(take, "color")),
        ]

    def _annotate(self, update: Callable[..., Flow], handle: Handle, key: str, value: str) -> None:
        self._is_annotating = True
        self._draft.change(lambda flow: update(flow, handle.key, **{key: value}), (handle, key))
        self._is_annotating = False
