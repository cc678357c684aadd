"""The canvas with its tools over it, and the commands that act on it."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.blocks import Block
from sendoff.gui.designer.canvas import Canvas
from sendoff.gui.designer.diagram import Port
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.editing import snapped
from sendoff.gui.designer.layout import Position
from sendoff.gui.designer.palette import Palette
from sendoff.gui.designer.playback import Playback
from sendoff.gui.widgets.controls import Button, IconButton
from sendoff.gui.widgets.layouts import STRETCH, column, frame, row
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_designing import DraftSteps, draft_steps

_ZOOM_STEP = 1.25
_TALLEST_PALETTE = 480
_NOTE_ABOVE = QPointF(0, 168)
_ON_STEPS = (Command.DUPLICATE, Command.TOGGLE_PARALLEL, Command.TOGGLE_FINALLY, Command.ADD_FRAME)
_RUNNING = (Command.RUN_STEP, Command.RUN_FROM_STEP, Command.RUN_TO_STEP, Command.TOGGLE_BREAKPOINT)
_ON_THE_GROUND = (Command.ADD_STEP, Command.ADD_NOTE, Command.SELECT_ALL, Command.ARRANGE, Command.FIT)


def command_button(actions: Actions, command: Command, icon: str) -> IconButton:
    """It is enabled whenever the command is."""
    action = actions[command]
    button = IconButton(icon, action.text())
    button.setToolTip(f"{action.text()} ({command.shortcut})" if command.keys else action.text())
    button.setEnabled(action.isEnabled())
    button.clicked.connect(action.trigger)
    action.enabledChanged.connect(button.setEnabled)
    return button


class Board(QWidget):
    def __init__(self, backend: Backend, draft: FlowDraft, playback: Playback, page_actions: Actions) -> None:
        """`page_actions` has the commands that run steps."""
        super().__init__()
        self.canvas = canvas = Canvas(draft, playback)
        self._backend = backend
        self._draft = draft
        self._page_actions = page_actions
        self.commands = Actions(self)
        self._palette = Palette(backend, canvas)
        self._wanted: tuple[Port | None, Position | None] = (None, None)
        self._pointer: QPoint | None = None
        """Where the context menu was opened, while it is."""

        self._zoom = Button("100%", kind="quiet", tooltip="Back to life size")
        self._zoom.setFixedWidth(56)
        self._vacancy = Placeholder()
        self._vacancy.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        advice = "Add a block or a saved request, or drag requests here from Collections."
        self._vacancy.say("flow-arrow", "No steps yet", advice, keys=Command.ADD_STEP.shortcut)

        self._bind_commands()
        self._lay_out()
        self._connect()
        self._follow()

    def _fit(self) -> None:
        self.canvas.camera.fit(self.canvas.diagram.bounds)
        self.canvas.camera.is_steered = True

    def _bind_commands(self) -> None:
        canvas, editing = self.canvas, self.canvas.editing
        self.commands[Command.UNDO_DELETE].setText("Undo")
        self.commands.bind(
            {
                Command.ADD_STEP: self._offer_steps_here,
                Command.ADD_NOTE: self._add_note,
                Command.ADD_FRAME: editing.add_frame,
                Command.DUPLICATE: editing.duplicate,
                Command.DELETE: editing.delete,
                Command.TOGGLE_PARALLEL: editing.toggle_parallel,
                Command.TOGGLE_FINALLY: editing.toggle_finally,
                Command.SELECT_ALL: lambda: canvas.selection.choose(canvas.diagram.boxes()),
                Command.RENAME: canvas.opened.emit,
                Command.UNDO_DELETE: self._draft.undo,
                Command.REDO: self._draft.redo,
                Command.ARRANGE: self._arrange,
                Command.FIT: self._fit,
                Command.ZOOM_IN: lambda: canvas.camera.zoom_by(_ZOOM_STEP),
                Command.ZOOM_OUT: lambda: canvas.camera.zoom_by(1 / _ZOOM_STEP),
            },
            within=canvas,
        )

    def _lay_out(self) -> None:
        def tools(*items: QWidget | tuple[Command, str]) -> QWidget:
            made = (it if isinstance(it, QWidget) else command_button(self.commands, *it) for it in items)
            return frame(row(*made, margins=2), "floating")

        add = Button("+ Add step", kind="quiet", tooltip=Command.ADD_STEP.tooltip)
        add.setAccessibleName(Command.ADD_STEP.title)
        add.clicked.connect(self._offer_steps_here)
        adding = tools(add, (Command.ADD_NOTE, "note"), (Command.ADD_FRAME, "frame-corners"))
        undoing = tools((Command.UNDO_DELETE, "arrow-u-up-left"), (Command.REDO, "arrow-u-up-right"))
        viewing = tools(
            (Command.ZOOM_OUT, "minus"),
            self._zoom,
            (Command.ZOOM_IN, "plus"),
            (Command.FIT, "corners-out"),
            (Command.ARRANGE, "magic-wand"),
        )
        self._palette.setMaximumHeight(_TALLEST_PALETTE)
        corner = column(self._palette, STRETCH)
        corner.setStretch(0, _TALLEST_PALETTE)  # so that it grows to that before the gap below it does

        over, side = QGridLayout(self.canvas), Qt.AlignmentFlag
        over.setContentsMargins(12, 12, 12, 12)
        over.addWidget(self._vacancy, 0, 0)
        over.addWidget(adding, 0, 0, side.AlignTop | side.AlignLeft)
        over.addWidget(undoing, 0, 0, side.AlignTop | side.AlignRight)
        over.addWidget(viewing, 0, 0, side.AlignBottom | side.AlignRight)
        over.addLayout(corner, 0, 0, side.AlignLeft)
        self._palette.raise_()
        self.setLayout(row(self.canvas))

    def _connect(self) -> None:
        canvas = self.canvas
        canvas.steps_wanted.connect(self._offer_steps)
        canvas.items_dropped.connect(self._take_drop)
        canvas.menu_wanted.connect(self._show_menu)
        canvas.selection.changed.connect(self._follow)
        canvas.camera.moved.connect(lambda: self._zoom.setText(f"{canvas.camera.zoom:.0%}"))
        self._zoom.clicked.connect(lambda: canvas.camera.zoom_by(1 / canvas.camera.zoom))
        self._palette.chosen.connect(self._add)
        self._draft.edited.connect(self._follow)

    def _follow(self) -> None:
        selection, actions = self.canvas.selection, self.commands
        for command in _ON_STEPS:
            actions[command].setEnabled(bool(selection.steps))
        actions[Command.DELETE].setEnabled(bool(selection.handles))
        actions[Command.UNDO_DELETE].setEnabled(self._draft.can_undo)
        actions[Command.REDO].setEnabled(self._draft.can_redo)
        self._vacancy.setHidden(bool(self.canvas.diagram.boxes()))

    def _show_menu(self, point: QPoint) -> None:
        selection, own = self.canvas.selection, self.commands
        menu = passing_menu(self)
        if selection.steps:
            menu.addActions([self._page_actions[command] for command in _RUNNING])
            menu.addSeparator()
            menu.addActions([own[command] for command in (Command.ADD_STEP, *_ON_STEPS)])
            menu.addSeparator()
        menu.addActions([own[it] for it in ((Command.DELETE,) if selection.handles else _ON_THE_GROUND)])

        self._pointer = None if selection.handles else point
        menu.destroyed.connect(self._forget_pointer)
        menu.popup(self.canvas.mapToGlobal(point))

    def _forget_pointer(self) -> None:
        self._pointer = None

    def _offer_steps_here(self) -> None:
        if self._pointer is not None:
            self._offer_steps(*self.canvas.landing_at(self._pointer))
        else:
            key = self.canvas.selection.step
            self._offer_steps(next(iter(self.canvas.diagram.ports_of(key))) if key else None, None)

    def _offer_steps(self, after: Port | None, at: Position | None) -> None:
        self._wanted = after, at
        self._palette.open()

    def _add(self, subject: Block | Ref, dropped_at: QPoint | None) -> None:
        landing = self._wanted if dropped_at is None else self.canvas.landing_at(dropped_at)
        if isinstance(subject, Block):
            self.canvas.editing.add([subject.new_step()], *landing)
        else:
            self._add_items([subject], *landing)

    def _take_drop(self, refs: list[Ref], point: QPoint) -> None:
        self.canvas.setFocus()
        self._add_items(refs, *self.canvas.landing_at(point))

    def _add_items(self, refs: list[Ref], after: Port | None, at: Position | None) -> None:
        async def add() -> None:
            drafted = await self._backend.run(draft_steps, DraftSteps(flow=self._draft.flow, refs=refs))
            self.canvas.editing.add(drafted.steps, after, at)

        tasks.start(self, add(), self.canvas.editing.refused.emit)

    def _add_note(self) -> None:
        canvas = self.canvas
        if self._pointer is not None:
            corner = canvas.camera.to_diagram(self._pointer)
        elif key := canvas.selection.step:
            corner = canvas.diagram.cards[key].topLeft() - _NOTE_ABOVE
        else:
            corner = canvas.diagram.bounds.topLeft() - _NOTE_ABOVE
        canvas.editing.add_note(snapped(corner))

    def _arrange(self) -> None:
        self.canvas.editing.arrange()
        self._fit()
