"""The Runs area: what is going on, the presets, and past runs by day."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.history.rows import SENDERS
from sendoff.gui.runner.desk import Desk
from sendoff.gui.runner.entries import DELETE, Entry, EntryList
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.record import OwnRun
from sendoff.gui.runner.wording import RUNNING, standing_of, start_of
from sendoff.gui.widgets.controls import IconButton, without_mnemonic
from sendoff.gui.widgets.panel import Panel
from sendoff.model.refs import Ref
from sendoff.model.wording import counted, day_name
from sendoff.operations.areas.past_runs import ListedRun, ListRuns, list_runs
from sendoff.operations.areas.presets import DeletePreset, PresetSummary, delete_preset, list_presets
from sendoff.operations.arguments import Paged

_PAGE = 100
_POLL_MS = 1000


class RunsPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        entries, new = EntryList("Runs and presets"), IconButton("plus", "New run")
        super().__init__("Runs", [new], entries)
        self._backend = backend
        self._runs = runs = LiveRuns.of(backend)
        self._list = entries
        self._presets: list[PresetSummary] = []
        self._past: list[ListedRun] = []
        self._pages_wanted = 1
        self._has_older = False
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._collections = QMenu(new)
        new.setMenu(self._collections)

        self._poll.timeout.connect(self._read_runs)
        self.filter.textChanged.connect(self._read_runs)
        backend.history_changed.connect(self._read_runs)
        backend.refreshed.connect(self._read_files)
        runs.changed.connect(self._show)
        runs.progressed.connect(entries.viewport().update)
        self._list.show_entries(list(self._entries()))

    def showEvent(self, event: QShowEvent) -> None:
        self._read_files()
        self._read_runs()

    def _read_files(self) -> None:
        async def read() -> None:
            self._presets = (await self._backend.run(list_presets, Paged(limit=500))).items
            self._show()

        if not self.isVisible():
            return
        tasks.start(self, read(), self.show_problem)
        self._collections.clear()
        for collection in self._backend.collections:
            action = self._collections.addAction(without_mnemonic(collection.name))
            action.triggered.connect(lambda _=False, ref=collection.ref: self._backend.go_to(ref, "runner"))
        self._collections.addSeparator()
        self._collections.addAction("Load test of a URL…", lambda: self._backend.go_to(None, "load test"))

    def _read_runs(self) -> None:
        if self.isVisible():
            tasks.start(self, self._load_runs(self.filter.text()), self.show_problem)

    async def _load_runs(self, query: str) -> None:
        found: list[ListedRun] = []
        cursor = ""
        for _ in range(self._pages_wanted):
            page = await self._backend.run(list_runs, ListRuns(query=query, limit=_PAGE, cursor=cursor))
            found += page.items
            if not (cursor := page.next_cursor or ""):
                break

        if query == self.filter.text():
            self._past, self._has_older = found, bool(cursor)
            self._show()
        if any(run.state == "running" for run in found):  # a process that dies tells nobody
            self._poll.start()

    def _show_older(self) -> None:
        self._pages_wanted += 1
        self._read_runs()

    def _show(self) -> None:
        entries = list(self._entries())
        self._list.show_entries(entries)
        if self.filter.text():
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            detail = "Run a collection, and it is listed here with your presets."
            self.placeholder.say("play-circle", "No runs yet", detail, keys=Command.RUN.shortcut)
        self.set_empty(not entries)

    def _entries(self) -> Iterator[Entry | str]:
        going, words = self._runs.going, self.filter.text().casefold().split()
        own = {record.run.run_id for _, record in going if record.run}
        past = [run for run in self._past if run.run_id not in own]
        presets = [found for found in self._presets if all(word in found.name.casefold() for word in words)]
        elsewhere = (self._run_entry(run) for run in past if run.state == "running")
        sections = {
            "Going on": [*(_live_entry(desk, record) for desk, record in going), *elsewhere],
            "Presets": list(map(self._preset_entry, presets)),
        }
        ended = (run for run in past if run.state != "running")
        for day, runs in groupby(ended, lambda run: start_of(run).date()):
            sections.setdefault(day_name(day), []).extend(map(self._run_entry, runs))

        for heading, entries in sections.items():
            if entries:
                yield heading
                yield from entries
        if self._has_older:
            yield Entry(
                "older", "Older runs", "Show the next ones", "caret-down", "muted", {"Show": self._show_older}
            )

    def _run_entry(self, run: ListedRun) -> Entry:
        standing = standing_of(run)
        facts = (
            f"{start_of(run):%H:%M}",
            SENDERS.get(run.caller, run.caller),
            counted(run.totals.requests, "request"),
        )
        actions = {"Open": partial(self._backend.go_to, run.ref)}
        detail = " · ".join(filter(None, (*facts, run.environment)))
        return Entry(run.run_id, run.name, detail, standing.icon, standing.tone, actions, note=standing.word)

    def _preset_entry(self, preset: PresetSummary) -> Entry:
        actions = {
            "Open": lambda: dialogs.attempt(self, self._runs.open_preset(preset.path)),
            "Run": lambda: dialogs.attempt(self, self._run_preset(preset.path)),
            DELETE: lambda: dialogs.attempt(self, self._delete_preset(preset.path)),
        }
        if preset.load and not preset.problem:
            place = Ref(kind="preset", path=preset.path)
            for_load = {"Open": lambda: self._backend.go_to(place, "load test"), DELETE: actions[DELETE]}
            return Entry(preset.path, preset.name, preset.description, "gauge", "muted", for_load)
        if preset.problem:
            return Entry(preset.path, preset.name, preset.description, "warning", "bad", actions)
        return Entry(
            preset.path,
            preset.name,
            preset.description,
            "bookmark-simple",
            "muted",
            actions,
            button=("play", "Run"),
        )

    async def _run_preset(self, path: str) -> None:
        desk = await self._runs.open_preset(path)
        if desk.preset:
            desk.start(desk.preset.setup)

    async def _delete_preset(self, path: str) -> None:
        await self._backend.run(delete_preset, DeletePreset(preset=path))
        await self._backend.refresh()


def _live_entry(desk: Desk, record: OwnRun) -> Entry:
    actions = {"Open": desk.show_results, "Stop": record.stop}
    return Entry(
        desk.title, desk.title, "", RUNNING.icon, RUNNING.tone, actions, button=("stop", "Stop"), live=record
    )
