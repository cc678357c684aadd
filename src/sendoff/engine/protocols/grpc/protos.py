"""Compile `.proto` files. protoc is given copies, so that no import can lead it out of the workspace."""

import asyncio
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.rpc import status_pb2

from sendoff.engine.protocols.grpc.catalog import Catalog
from sendoff.engine.protocols.http.payloads import LocateFile
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.errors import BrokenFileError, RefusedError, UsageError
from sendoff.model.settings import Limits
from sendoff.processes import NO_WINDOW, module_command
from sendoff.workspace import disk
from sendoff.workspace.files import decoded

_IMPORT_OR_COMMENT = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\bimport\s*(?:public|weak|option)?\s*["'](?P<name>[^"'\n]+)["']|"[^"\n]*\"""",
    re.DOTALL,
)
_PLAIN_NAME = re.compile(r"(?!.*\.\.)\w[\w. @+-]*(?:/[\w. @+-]+)*")
_COMPLAINT = re.compile(
    r"^(?P<name>.+?):(?P<line>\d+):(?P<column>\d+): (?!warning)(?P<cause>.+)", re.MULTILINE
)
_GOOGLE_APIS = Path(status_pb2.__file__).parents[2]
"""Holds google/api, google/rpc and google/type. protoc brings google/protobuf itself."""


class _Source(NamedTuple):
    name: str
    """As it is imported."""

    shown_as: str
    text: str


async def catalog_of_files(call: GrpcCall, locate: LocateFile, limits: Limits) -> Catalog:
    return await asyncio.to_thread(lambda: _compile(_Gathering(call, locate, limits).sources()))


class _Gathering:
    """The files of a call, and all that they import."""

    def __init__(self, call: GrpcCall, locate: LocateFile, limits: Limits) -> None:
        self._protos = [path.replace("\\", "/") for path in call.protos]
        self._locate = locate
        self._limits = limits
        above = (str(folder) for path in self._protos for folder in PurePosixPath(path).parents)
        self._roots = list(dict.fromkeys((*call.import_paths, *above)))
        self._imported: dict[str, _Source] = {}
        self._imported_files: set[Path] = set()

    def sources(self) -> tuple[_Source, ...]:
        """A file that is both named and imported must be compiled only once, under the imported name."""
        named: dict[Path, _Source] = {}
        for number, path in enumerate(self._protos):
            if not (file := self._locate(path)).is_file():
                hint = "Give its path from the workspace's folder, like protos/shop.proto."
                raise UsageError("not_found", f'There is no proto file "{path}".', hint)
            named[file] = self._read(f"named-{number}.proto", path, file)

        waiting = list(named.values())
        while waiting:
            waiting += self._imports_of(waiting.pop())
        own = (source for file, source in named.items() if file not in self._imported_files)
        return (*own, *self._imported.values())

    def _imports_of(self, source: _Source) -> Iterator[_Source]:
        """One that cannot be found is left for protoc to report, with its line."""
        for match in _IMPORT_OR_COMMENT.finditer(source.text):
            name = match["name"] or ""
            if name not in self._imported and _PLAIN_NAME.fullmatch(name) and (found := self._find(name)):
                self._imported[name] = self._read(name, *found)
                self._imported_files.add(found[1])
                yield self._imported[name]

    def _find(self, name: str) -> tuple[str, Path] | None:
        for root in self._roots:
            with suppress(RefusedError):
                if (file := self._locate(path := str(PurePosixPath(root, name)))).is_file():
                    return path, file
        is_bundled = name.startswith("google/") and (_GOOGLE_APIS / name).is_file()
        return (name, _GOOGLE_APIS / name) if is_bundled else None

    def _read(self, name: str, path: str, file: Path) -> _Source:
        text = decoded(disk.read_bytes(file, self._limits), path)
        return _Source(name, path, re.sub(r"\r\n?", "\n", text))  # protoc ends a comment only at a line feed


@lru_cache(maxsize=16)
def _compile(sources: tuple[_Source, ...]) -> Catalog:
    """In a process of its own, since protoc prints its complaints and may abort."""
    with TemporaryDirectory() as folder:
        for source in sources:
            copy = Path(folder, source.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.text.encode())

        protoc = (*module_command("grpc_tools.protoc"), "-I.", "--include_imports", "-o.compiled")
        done = subprocess.run(
            (*protoc, *(source.name for source in sources)),
            cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False, creationflags=NO_WINDOW,
        )  # fmt: skip
        if done.returncode:
            raise _first_complaint(done.stderr.decode(errors="replace"), sources)
        return Catalog(FileDescriptorSet.FromString(Path(folder, ".compiled").read_bytes()).file)


def _first_complaint(printed: str, sources: Sequence[_Source]) -> BrokenFileError:
    paths = {source.name: source.shown_as for source in sources}
    found = _COMPLAINT.search(printed)
    cause = found["cause"].strip() if found else printed.strip().rpartition("\n")[2]
    for name, path in paths.items():
        cause = cause.replace(f'"{name}"', f'"{path}"')
    if not found:
        return BrokenFileError(sources[0].shown_as, None, f"It could not be compiled. {cause}")

    hint = "Put it in the workspace, and name its root under importPaths." * cause.startswith("Import ")
    path = paths.get(found["name"], found["name"])
    return BrokenFileError(path, int(found["line"]), cause, hint, int(found["column"]))
