"""Which OpenAPI document each of an Arazzo document's sources is, and which endpoint a step means."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from sendoff.contracts.apis import Api, apis_in, find_api
from sendoff.contracts.arazzo.documents import Arazzo, Source, Step
from sendoff.engine.session import Session
from sendoff.formats.imported import Imported
from sendoff.formats.planning import cleaner_for
from sendoff.model.base import as_data
from sendoff.model.errors import SendoffError, UsageError
from sendoff.openapi.documents import Document
from sendoff.openapi.matching import path_of
from sendoff.openapi.model import Endpoint
from sendoff.openapi.pointers import keys_of_pointer
from sendoff.openapi.reading import read_definition
from sendoff.workspace.files import read_data
from sendoff.workspace.naming import free_path
from sendoff.workspace.specs import FOLDER

_NAMED_SOURCE = re.compile(r"\{?\$sourceDescriptions\.([\w-]+)\.")


class Target(NamedTuple):
    """What a step says of its operation."""

    source: str
    operation_id: str = ""
    path: str = ""
    method: str = ""

    @classmethod
    def of(cls, step: Step) -> "Target":
        named = _NAMED_SOURCE.match(step.operation_id or step.operation_path)
        source = named[1] if named else ""
        if step.operation_id:
            return cls(source, step.operation_id[named.end() if named else 0 :])
        keys = map(str, keys_of_pointer(step.operation_path.partition("#")[2])[1:])  # after `paths`
        return cls(source, path=next(keys, ""), method=next(keys, "").upper())

    def endpoint_in(self, api: Api) -> Endpoint | None:
        """Without a method, which one of Arazzo's own examples leaves out, a GET is preferred."""
        if self.operation_id:
            by_id = {it.operation_id: it for it in reversed(api.definition.endpoints) if it.operation_id}
            after_a_source = self.operation_id.partition(".")[2]  # as in `pets.addPet`
            return by_id.get(self.operation_id) or by_id.get(after_a_source)
        on_path = (it for it in api.definition.endpoints if it.path == self.path)
        fitting = (it for it in on_path if self.method in ("", it.method))
        return min(fitting, key=lambda it: it.method != "GET", default=None)


class Sources:
    def __init__(self, session: Session, document: Arazzo, beside: str) -> None:
        """`beside` is the location of the Arazzo file, if that is in the workspace."""
        self.apis: dict[str, Api] = {}
        self.new_documents: dict[str, bytes] = {}
        self._session = session
        self._described = [it for it in document.source_descriptions if it.type != "arazzo"]
        self._targets = [
            Target.of(it) for flow in document.workflows for it in flow.steps if not it.workflow_id
        ]
        for source in self._described:
            if api := next(self._in_the_workspace(source, beside), None):
                self.apis[source.name] = api

    @property
    def missing(self) -> list[Source]:
        return [source for source in self._described if source.name not in self.apis]

    @property
    def are_several(self) -> bool:
        return len(self._described) > 1

    def add(self, source: Source, imported: Imported) -> None:
        """Keep its document in `specs/`, without the credentials that its examples have."""
        if len(imported.specs) != 1:
            raise UsageError("unknown_format", f"{source.url} is no OpenAPI document.", "")
        ((name, spec),), store = imported.specs.items(), self._session.workspace.store
        wanted = PurePosixPath(name)
        stem = f"{wanted.stem}-{source.name}" if self.new_documents else wanted.stem
        location = store.files.name_of(free_path(store.path(FOLDER), stem, wanted.suffix))

        cleaner = cleaner_for(self._session, imported)
        cleaner.collection(imported.collections[0])
        self.new_documents[location] = content = cleaner.document(spec, location).encode()
        self.apis[source.name] = api = Api(self._session, location)
        data = as_data(read_data(content, location, self._session.limits))
        api.document = Document(location, content, read_definition(data, location))

    def find(self, target: Target) -> tuple[str, Endpoint] | None:
        """With the name of its source."""
        for name, api in self.apis.items():
            if target.source in ("", name) and (endpoint := target.endpoint_in(api)):
                return name, endpoint
        return None

    def _in_the_workspace(self, source: Source, beside: str) -> Iterator[Api]:
        """The file that it names. Failing that, a document that has all the operations that are wanted."""
        location = unquote(path_of(source.url))
        for start in (posixpath.dirname(beside), "") if "://" not in source.url else ():
            with suppress(SendoffError):
                api = find_api(self._session, posixpath.normpath(posixpath.join(start, location)))
                if api.definition:
                    yield api

        names = ("", source.name) if len(self._described) == 1 else (source.name,)
        wanted = [target for target in self._targets if target.source in names]

        def has_another_name(api: Api) -> bool:
            return posixpath.basename(api.spec) != posixpath.basename(location)

        for api in sorted(apis_in(self._session), key=has_another_name):
            with suppress(SendoffError):
                if (wanted or not has_another_name(api)) and all(
                    target.endpoint_in(api) for target in wanted
                ):
                    yield api
