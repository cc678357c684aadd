"""The schema of the operation in an editor. It is fetched when the person asks, and shared between tabs."""

from typing import cast

from graphql import GraphQLSchema
from PySide6.QtCore import QObject, Signal

from sendoff.gui import tasks
from sendoff.gui.protocols.face import Face
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.errors import Problem, SendoffError
from sendoff.operations.areas.graphql import graphql_schema_of_draft

_MOST_KEPT = 8


class _Shelf(QObject):
    """The latest schemas of a workspace's window."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.schemas: dict[tuple[str | None, ...], GraphQLSchema] = {}

    def put(self, key: tuple[str | None, ...], schema: GraphQLSchema) -> None:
        self.schemas.pop(key, None)
        self.schemas = dict([*self.schemas.items(), (key, schema)][-_MOST_KEPT:])
        self.changed.emit()


class SchemaLoader(QObject):
    changed = Signal()

    def __init__(self, face: Face[GraphqlCall]) -> None:
        super().__init__(face)
        self.is_loading = False
        self.problem: Problem | None = None
        self._face = face
        self._shelf = face.backend.findChild(_Shelf) or _Shelf(face.backend)
        self._shown = self.schema
        self._shelf.changed.connect(self._follow)
        face.draft.edited.connect(self._follow)
        face.backend.variables_changed.connect(self._follow)

    @property
    def schema(self) -> GraphQLSchema | None:
        return self._shelf.schemas.get(self._key)

    def load(self) -> None:
        if not self.is_loading:
            tasks.start(self, self._load(), lambda _: None)

    @property
    def _key(self) -> tuple[str | None, ...]:
        """A variable in the endpoint may mean another server in another collection or environment."""
        call, ref = self._face.value, self._face.draft.ref
        if call.schema_file or "{{" not in call.url:
            return (call.schema_file or call.url,)
        return call.url, ref.collection_id if ref else None, self._face.backend.environment_id

    async def _load(self) -> None:
        face, key = self._face, self._key
        self.is_loading, self.problem = True, None
        self.changed.emit()
        try:
            found = await face.backend.run(graphql_schema_of_draft, face.as_drafted())
            self._shelf.put(key, cast(GraphQLSchema, found.loaded))
        except SendoffError as error:
            self.problem = error.problem
        self.is_loading = False
        self.changed.emit()

    def _follow(self) -> None:
        if self.schema is not self._shown:
            self._shown = self.schema
            self.changed.emit()
