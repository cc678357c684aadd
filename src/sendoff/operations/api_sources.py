"""Get hold of the documents that are to be compared or linted."""

import asyncio
import posixpath
from contextlib import suppress
from pathlib import Path

from sendoff.contracts.apis import find_api
from sendoff.contracts.texts import WorkspaceTexts, source_among
from sendoff.formats.source import DownloadsNeededError, ImportSource
from sendoff.model.errors import BrokenFileError, LimitError, NotFoundError, UsageError
from sendoff.model.settings import Limits
from sendoff.openapi.sources import Source
from sendoff.operations.definition import Context
from sendoff.operations.import_sources import chosen_source, with_downloads
from sendoff.workspace import disk
from sendoff.workspace.disk import with_home

_LINKS = ("http://", "https://")


async def named_source(context: Context, given: str, role: str) -> Source:
    """An agent's: text, a URL, a provider, or a path that stays inside the workspace."""
    if _is_link(given) and not _is_text(given):
        return await with_downloads(context, await chosen_source(context, given), _downloaded)
    return local_source(context, given, role)


def local_source(context: Context, given: str, role: str) -> Source:
    """The same without URLs, for a tool that sends nothing."""
    session = context.session
    if _is_text(given):
        return Source(f"The {role}", given.encode(), session.limits)
    is_a_file = _is_file(session.workspace.root / given)  # which spares reading every other document
    return WorkspaceTexts(session).source(given if is_a_file else find_api(session, given).spec)


async def any_source(context: Context, given: str, role: str, folder: Path) -> Source:
    """A person's: also any file, or one of a commit, as in `main:specs/api.yaml`. Paths start at `folder`."""
    if _is_text(given) or _is_link(given):
        return await named_source(context, given, role)
    if _is_file(path := folder / with_home(given)):
        return _on_disk(given, path.absolute(), context.session.limits)

    revision, _, location = given.partition(":")
    try:
        return await named_source(context, given, role)
    except NotFoundError as error:
        if len(revision) < 2 or not location:  # one letter is a drive
            raise UsageError("not_found", f'There is no file or API "{given}".', error.problem.hint) from None
    return await asyncio.to_thread(
        _committed, given, (folder, context.workspace.root), context.session.limits
    )


def _is_link(given: str) -> bool:
    return given.lower().startswith((*_LINKS, "{{"))


def _is_text(given: str) -> bool:
    return "\n" in given or (given.lstrip().startswith("{") and not _is_link(given))


def _is_file(path: Path) -> bool:
    """Also true of a pipe, such as `<(…)`."""
    with suppress(OSError, ValueError):
        return path.exists() and not path.is_dir()
    return False


def _on_disk(name: str, path: Path, limits: Limits) -> Source:
    def read(location: str) -> bytes | None:
        part = Path(path.anchor, location)
        return disk.read_bytes(part, limits) if _is_file(part) and part.is_file() else None

    location = path.relative_to(path.anchor).as_posix()
    return source_among(name, location, disk.read_bytes(path, limits), read, limits)


def _downloaded(download: ImportSource) -> Source:
    needed = []

    def fetch(url: str) -> bytes | None:
        if url not in download.downloads and url.startswith(_LINKS):
            needed.append(url)
        return download.downloads.get(url)

    source = Source(download.name, download.content, download.limits, download.url, fetch)
    with suppress(BrokenFileError):  # which is for its reader to report
        if source.whole and needed:
            raise DownloadsNeededError(needed)
    return source


def _committed(given: str, folders: tuple[Path, Path], limits: Limits) -> Source:
    """The path is tried from the current folder, from the workspace, and from the top of the repository."""
    from sendoff.versioning.process import Git  # few calls need it
    from sendoff.versioning.repository import Repository

    revision, _, path = given.partition(":")
    repository = Repository(Git(folders[0], limits.git_seconds), limits)
    commit = repository.commit_named(revision)

    def read(location: str) -> bytes | None:
        done = repository.git.attempt("cat-file", "blob", f"{commit}:{location}")
        if len(done.out) > limits.file_bytes:
            raise LimitError(f"The size of {location}", "fileBytes", limits.file_bytes)
        return None if done.code else done.out

    top = Path(repository.git.text("rev-parse", "--show-toplevel")).resolve()
    starts = (it.resolve().relative_to(top) for it in (*folders, top) if it.resolve().is_relative_to(top))
    for location in (posixpath.normpath((start / path).as_posix()) for start in starts):
        if (content := read(location)) is not None:
            return source_among(given, location, content, read, limits)
    raise UsageError(
        "not_found", f'{revision} has no file "{path}".', "Check the path, and that it is committed."
    )
