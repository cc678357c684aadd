"""The commands that run the flow or a part of it, and steer that run."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.board import command_button
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.fields import explained
from sendoff.gui.designer.playback import Playback
from sendoff.gui.designer.selection import Selection
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Button, text_field
from sendoff.gui.widgets.layouts import labelled, row
from sendoff.model.flows.files import FlowInput
from sendoff.operations.areas.flow_running import RunTestsFromApp

_RUN = Option("Run", "primary")
_ON_ONE_STEP = (Command.RUN_STEP, Command.RUN_FROM_STEP, Command.RUN_TO_STEP)


class RunControls(QWidget):
    failed = Signal(object)
    """Carries the `Problem` that kept a run from starting."""

    def __init__(
        self,
        backend: Backend,
        draft: FlowDraft,
        playback: Playback,
        selection: Selection,
        actions: Actions,
        save: Callable[[], Awaitable[bool]],
    ) -> None:
        """It is the file that runs, so `save` comes first, and says whether that went well."""
        super().__init__()
        self._backend, self._draft, self._playback = backend, draft, playback
        self._selection, self._actions, self._save = selection, actions, save
        self._inputs: dict[str, str] = {}
        self._is_starting = False

        actions.bind(
            {
                Command.RUN_STEP: lambda: self._start(step=selection.step, seed_run_id=self._seed),
                Command.RUN_FROM_STEP: lambda: self._start(from_step=selection.step, seed_run_id=self._seed),
                Command.RUN_TO_STEP: lambda: self._start(step=selection.step),
                Command.REPLAY: lambda: self._start(seed_run_id=playback.run and playback.run.run_id),
                Command.TOGGLE_BREAKPOINT: lambda: playback.toggle_breakpoints(selection.steps),
                Command.NEXT_STEP: lambda: (
                    playback.step() if playback.is_going else self._start(is_stepping=True)
                ),
                Command.CONTINUE: playback.resume,
                Command.PAUSE: playback.step,
            }
        )
        self._replay = Button("Replay from failure", kind="quiet", tooltip=Command.REPLAY.tooltip)
        self._continue = command_button(actions, Command.CONTINUE, "play")
        self._pause = command_button(actions, Command.PAUSE, "pause")
        self._run = Button("Run", kind="primary")
        self._run.setFixedWidth(72)
        stepping = command_button(actions, Command.NEXT_STEP, "skip-forward")
        self.setLayout(row(self._replay, self._continue, self._pause, stepping, self._run, spacing=4))

        self._replay.clicked.connect(actions[Command.REPLAY].trigger)
        self._run.clicked.connect(lambda: playback.stop() if playback.is_going else self.run())
        playback.changed.connect(self._follow)
        selection.changed.connect(self._follow)
        self._follow()

    def run(self) -> None:
        """At a breakpoint, it goes on."""
        if self._playback.pause:
            self._playback.resume()
        else:
            self._start()

    @property
    def _seed(self) -> str:
        """The run that is shown, if its values are of use in the active environment."""
        run, environment = self._playback.run, self._backend.environment
        is_alike = run and run.environment == (environment.name if environment else None)
        return run.run_id if run and is_alike and self._playback.results else ""

    def _follow(self) -> None:
        playback, actions = self._playback, self._actions
        is_going, is_paused = playback.is_going, playback.pause is not None
        enabled = dict.fromkeys(_ON_ONE_STEP, not is_going and self._selection.step is not None) | {
            Command.TOGGLE_BREAKPOINT: bool(self._selection.steps),
            Command.REPLAY: not is_going and playback.first_failure is not None,
            Command.NEXT_STEP: not is_going or is_paused,
            Command.CONTINUE: is_paused,
            Command.PAUSE: is_going and not is_paused,
        }
        for command, is_enabled in enabled.items():
            actions[command].setEnabled(is_enabled)
        self._replay.setVisible(enabled[Command.REPLAY])
        self._continue.setVisible(is_paused)
        self._pause.setVisible(enabled[Command.PAUSE])
        if is_going and self._run.text() != "Stop":
            self._run.become("Stop", "plain", Command.CANCEL.tooltip)
        elif not is_going:
            self._run.become("Run", "primary", f"Save and run ({Command.SEND.shortcut})")

    def _start(self, **choices: object) -> None:
        async def start() -> None:
            self._is_starting = True
            try:
                if not await self._save():
                    return
                inputs = await self._ask_for_inputs()
            finally:
                self._is_starting = False
            arguments = RunTestsFromApp(
                paths=(self._draft.path,),
                environment=self._backend.environment_id,
                inputs=inputs,
                rows=1 if self._draft.flow.rows else None,
            )
            await self._playback.play(arguments.model_copy(update=choices))

        if not (self._is_starting or self._playback.is_going):
            tasks.start(self, start(), self.failed.emit)

    async def _ask_for_inputs(self) -> dict[str, str]:
        exposure = self._draft.flow.expose
        if not (exposure and exposure.inputs):
            return {}
        fields = {
            it: text_field(it.name, text=self._inputs.get(it.name, it.default or ""))
            for it in exposure.inputs
        }
        content = [_input_field(given, field) for given, field in fields.items()]
        dialog = Dialog(self, "Inputs for this run", "", [CANCEL, _RUN], content)
        if required := [field for given, field in fields.items() if given.default is None]:
            dialog.require(*required)
        await dialog.choice()
        self._inputs = {given.name: field.text() for given, field in fields.items()}
        return self._inputs


def _input_field(given: FlowInput, field: QWidget) -> QWidget:
    named = labelled(given.name, field)
    return explained(named, given.description) if given.description else named
