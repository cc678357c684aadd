"""The methods on offer in an editor. Files are read unasked; a server is asked only when the person says."""

from PySide6.QtCore import QObject, Signal

from sendoff.gui import tasks
from sendoff.gui.protocols.face import Face
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.grpc import MethodSummary, names_meant_by
from sendoff.operations.areas.grpc import grpc_methods_of_draft


class MethodLoader(QObject):
    changed = Signal()

    def __init__(self, face: Face[GrpcCall]) -> None:
        super().__init__(face)
        self.methods: dict[str, MethodSummary] = {}
        self.is_loading = False
        self.problem: Problem | None = None
        self._face = face
        self._loaded_from: tuple[str, ...] = ()

    @property
    def chosen(self) -> MethodSummary | None:
        names = names_meant_by(self._face.value.method, self.methods)
        return self.methods[names[0]] if len(names) == 1 else None

    def load(self) -> None:
        self._loaded_from = self._source
        tasks.start(self, self._load(), lambda _: None)

    def follow(self) -> None:
        """Forget the methods of other files or another server."""
        if self._source == self._loaded_from:
            return
        self.methods, self.problem, self.is_loading, self._loaded_from = {}, None, False, self._source
        self.changed.emit()
        if self._face.value.protos:
            self.load()

    @property
    def _source(self) -> tuple[str, ...]:
        call = self._face.value
        return (*call.protos, *call.import_paths) if call.protos else (call.url,)

    async def _load(self) -> None:
        face, source = self._face, self._source
        self.is_loading, self.problem = True, None
        self.changed.emit()
        try:
            found, problem = (await face.backend.run(grpc_methods_of_draft, face.as_drafted())).methods, None
        except SendoffError as error:
            found, problem = [], error.problem
        if source == self._loaded_from:
            self.methods, self.problem, self.is_loading = {it.name: it for it in found}, problem, False
            self.changed.emit()
