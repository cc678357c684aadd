"""A document of the workspace as the files that it is made of."""

from collections.abc import Callable
from urllib.parse import quote, unquote

from sendoff.engine.session import Session
from sendoff.model.settings import Limits
from sendoff.openapi.sources import Source
from sendoff.workspace import disk

_ROOT = "file:///root/"  # made up, so that URL rules resolve a path


def source_among(
    name: str, location: str, content: bytes, read: Callable[[str], bytes | None], limits: Limits
) -> Source:
    """`read` gives the file at another location under the same root, if there is one."""

    def fetch(url: str) -> bytes | None:
        return read(unquote(url.removeprefix(_ROOT))) if url.startswith(_ROOT) else None

    return Source(name, content, limits, _ROOT + quote(location), fetch)


class WorkspaceTexts:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.opened: dict[str, bytes | None] = {}
        """By location. None is a file that was looked for and is not there."""

    def source(self, location: str) -> Source:
        limits = self._session.limits
        self.opened[location] = content = disk.read_bytes(self._session.confine(location), limits)
        return source_among(location, location, content, self.read, limits)

    def read(self, location: str) -> bytes | None:
        path = self._session.confine(location)
        self.opened[location] = disk.read_bytes(path, self._session.limits) if path.is_file() else None
        return self.opened[location]
