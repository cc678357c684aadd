"""The preset that a runner's tab has open: choosing one, saving it, and following its file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import ask_name
from sendoff.gui.runner.desk import Desk
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.widgets.controls import MenuButton, without_mnemonic
from sendoff.gui.widgets.notices import ConflictNotice
from sendoff.model.setups import RunSetup
from sendoff.operations.areas.presets import (
    NamesPreset,
    OpenedPreset,
    PresetSummary,
    SavePreset,
    list_presets,
    open_preset,
    save_preset,
)
from sendoff.operations.arguments import Paged

_PURPOSE = "It is a file in presets/, which the terminal and agents can run too."


class PresetButton(MenuButton):
    def __init__(self, backend: Backend, runs: LiveRuns, desk: Desk, setup: Callable[[], RunSetup]) -> None:
        """`setup` gives what the form holds now."""
        super().__init__("Presets")
        self.conflict = ConflictNotice(margins=(16, 0, 16, 12))
        self._backend = backend
        self._runs = runs
        self._desk = desk
        self._setup = setup
        self._presets: list[PresetSummary] = []
        self._menu = QMenu(self)
        self.setMenu(self._menu)

        self.conflict.theirs_taken.connect(self._take_the_file)
        desk.loaded.connect(self.conflict.hide)
        backend.refreshed.connect(self._read_files)
        self._fill_menu()
        self._read_files()

    @property
    def is_edited(self) -> bool:
        return self._desk.preset is not None and self._desk.preset.setup != self._desk.setup

    def show_state(self) -> None:
        preset = self._desk.preset
        self.show_title(preset.name + (" (edited)" if self.is_edited else "") if preset else "Presets")

    async def save(self, *, as_new: bool = False) -> None:
        setup, opened = self._setup(), None if as_new else self._desk.preset
        name = opened.name if opened else await self._ask_name()
        is_agreed = opened is not None and self.conflict.isHidden()
        load = opened.load.as_written() if opened and opened.load else None
        wanted = SavePreset(name=name, confirm=is_agreed, load=load, **dict(setup))
        saved = await self._backend.run(save_preset, wanted)

        self._desk.preset = await self._backend.run(open_preset, NamesPreset(preset=saved.path))
        self.conflict.hide()
        self.show_state()
        self._backend.remark(f"The preset is in {saved.path}")
        await self._backend.refresh()

    async def _ask_name(self) -> str:
        return await ask_name(self, "Save as a preset", "Smoke test", _PURPOSE, action="Save")

    def _read_files(self) -> None:
        async def read() -> None:
            presets = (await self._backend.run(list_presets, Paged(limit=500))).items
            if presets != self._presets:
                self._presets = presets
                self._fill_menu()
            opened = self._desk.preset
            if opened and all(preset.path != opened.path for preset in presets):
                self._desk.load(self._desk.setup)
            elif opened:
                now = await self._backend.run(open_preset, NamesPreset(preset=opened.path))
                if opened is self._desk.preset:
                    self._follow_file(opened, now)

        tasks.start(self, read(), lambda _: None)  # the Runs area shows a broken file, and the form stays

    def _follow_file(self, before: OpenedPreset, now: OpenedPreset) -> None:
        if now.setup != before.setup and not self.is_edited:
            self._desk.load(now.setup, now)
            return
        self._desk.preset = now
        if now.setup != before.setup and self.is_edited:
            self.conflict.ask("preset")
        self.show_state()

    def _take_the_file(self) -> None:
        if preset := self._desk.preset:
            self._desk.load(preset.setup, preset)

    def _fill_menu(self) -> None:
        self._menu.clear()
        for preset in self._presets:
            self._offer(preset.name, partial(self._runs.open_preset, preset.path))
        self._menu.addSeparator()
        self._offer("Save", self.save)
        self._offer("Save as a new preset…", partial(self.save, as_new=True))
        self._menu.addAction("Start afresh", lambda: self._desk.load(self._desk.plain_setup))

    def _offer(self, title: str, task: Callable[[], tasks.Task]) -> None:
        self._menu.addAction(without_mnemonic(title), lambda: dialogs.attempt(self, task()))
