"""What the runner holds for one collection or folder, whether or not its tab is open."""

from PySide6.QtCore import QObject, Signal

from sendoff.gui.backend import Backend, Place
from sendoff.gui.runner.record import OwnRun
from sendoff.model.refs import Ref
from sendoff.model.setups import RunSetup
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.presets import OpenedPreset
from sendoff.operations.areas.running import RunFromApp


def place_of(setup: RunSetup) -> Ref:
    """Of a setup that has ids, and not names."""
    collection = Ref(kind="collection", collection_id=setup.collection)
    return collection.replace(kind="folder", folder_id=setup.folder) if setup.folder else collection


class Desk(QObject):
    loaded = Signal()
    """Its setup was replaced by a preset's or a past run's."""

    started = Signal()
    part_wanted = Signal()

    def __init__(self, parent: QObject, backend: Backend, place: Place) -> None:
        super().__init__(parent)
        self._backend = backend
        self.place = place
        self.setup = self.plain_setup
        self.preset: OpenedPreset | None = None
        self.latest: OwnRun | None = None
        self.shows_results = False
        """Which part its tab should open at: the results, or else the form."""

        self.chosen_files: set[str] = set()
        """Data files that the person picked here, and that may therefore be outside the workspace."""

        backend.moved.connect(self._follow_move)
        backend.refreshed.connect(self._follow_rename)

    @property
    def title(self) -> str:
        return PATH_SEPARATOR.join(self.place.trail)

    @property
    def plain_setup(self) -> RunSetup:
        """Every request once, as it stands in the tree."""
        ref = self.place.ref
        return RunSetup(collection=ref.collection_id or "", folder=ref.folder_id or "")

    @property
    def is_busy(self) -> bool:
        return self.latest is not None and self.latest.is_going

    def load(self, setup: RunSetup, preset: OpenedPreset | None = None) -> None:
        self.setup, self.preset = setup, preset
        self.loaded.emit()

    def start(self, setup: RunSetup, failures_of: str = "") -> None:
        if self.is_busy:
            self._backend.remark(f'"{self.title}" is running already.')
            return

        if setup.environment is None:
            setup = setup.replace(environment=self._backend.environment_id)
        arguments = RunFromApp(
            setup=setup, is_data_chosen=setup.data in self.chosen_files, failures_of=failures_of
        )
        self.latest = OwnRun(self._backend, arguments)
        self.started.emit()
        self._backend.run_started.emit(self.place.ref)
        self._want_part(shows_results=True)
        self.latest.begin()  # last, or building its view would share the interpreter with the engine

    def show_setup(self) -> None:
        self._want_part(shows_results=False)
        self._show_tab()

    def show_results(self) -> None:
        self._want_part(shows_results=True)
        self._show_tab()

    def _want_part(self, *, shows_results: bool) -> None:
        self.shows_results = shows_results
        self.part_wanted.emit()

    def _show_tab(self) -> None:
        self._backend.go_to(self.place.ref, "runner")

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if old == self.place.ref:
            self.place = self.place._replace(ref=new)

    def _follow_rename(self) -> None:
        places = (place for place in self._backend.places() if place.ref == self.place.ref)
        self.place = next(places, self.place)
