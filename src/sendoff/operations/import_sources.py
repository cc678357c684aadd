"""Get hold of what is to be imported, and of whatever it refers to, and read it."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urljoin, urlsplit

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.formats.imported import Imported
from sendoff.formats.reading import FORMATS, read_source
from sendoff.formats.source import DiskFolder, DownloadsNeededError, ImportSource
from sendoff.model.documents import Request
from sendoff.model.errors import LimitError, NetworkError, UsageError
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import literal
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText, Arguments
from sendoff.operations.definition import Context
from sendoff.workspace import disk
from sendoff.workspace.disk import with_home

T = TypeVar("T")

FORMAT_TITLES = [known.title for known in FORMATS]


class NamesSource(Arguments):
    """An agent's. Its paths stay inside the workspace."""

    text: AnyText = Field(default="", description="The file's content.")
    url: AnyText = Field(default="", description="Or a link to it.")
    path: AnyText = Field(default="", description="Or the path of a file or a folder inside the workspace.")

    async def read(self, context: Context) -> Imported:
        return await read_whole(context, await self.source(context))

    async def source(self, context: Context) -> ImportSource:
        if sum(map(bool, (self.text, self.url, self.path))) != 1:
            raise UsageError(
                "invalid_arguments", "Pass exactly one of text, url and path.", "Remove the others."
            )
        if self.url:
            return await _at_url(context, self.url)
        if self.path:
            return _on_disk(context, context.session.confine(self.path))
        return ImportSource("The text", self.text.encode(), context.session.limits)


class ChoosesSource(Arguments):
    """A person's."""

    source: str = ""
    """A URL, or a file or a folder anywhere on this machine."""

    others: list[str] = []
    """More of those, to import together with it."""

    text: str = ""

    async def read(self, context: Context) -> Imported:
        if not self.source:
            return await read_whole(
                context, ImportSource("The text", self.text.encode(), context.session.limits)
            )
        sources = [await chosen_source(context, source) for source in (self.source, *self.others)]
        return Imported.together([await read_whole(context, source) for source in sources])


async def chosen_source(context: Context, source: str) -> ImportSource:
    if source.lower().startswith(("http://", "https://", "{{")):
        return await _at_url(context, source)
    return _on_disk(context, with_home(source))


def _on_disk(context: Context, path: Path) -> ImportSource:
    limits, name = context.session.limits, Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its name)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return ImportSource(name, b"", limits, DiskFolder(path, limits))
    return ImportSource(name, disk.read_bytes(path, limits), limits, DiskFolder(path.parent, limits), name)


async def linked_source(context: Context, url: str) -> ImportSource:
    """For a URL that a document names."""
    return await _at_url(context, url, may_use_variables=False)


async def _at_url(context: Context, template: str, *, may_use_variables: bool = True) -> ImportSource:
    content, url = await _download(context, template, may_use_variables=may_use_variables)
    name = unquote(urlsplit(url).path).rpartition("/")[2] or "The download"
    return ImportSource(name, content, context.session.limits, url=url)


async def read_whole(context: Context, source: ImportSource) -> Imported:
    return await with_downloads(context, source, read_source)


async def with_downloads(context: Context, source: ImportSource, read: Callable[[ImportSource], T]) -> T:
    """`read` is called again, once the URLs that it asks for have been fetched."""
    limits = context.session.limits
    while True:
        try:
            return await asyncio.to_thread(read, source)
        except DownloadsNeededError as needed:
            for url in needed.urls:
                if len(source.downloads) >= limits.remote_references:
                    what = "The number of URLs that it refers to"
                    raise LimitError(what, "remoteReferences", limits.remote_references) from None
                source.downloads[url], _ = await _download(context, url, may_use_variables=False)
                if sum(map(len, source.downloads.values())) > limits.file_bytes:
                    raise LimitError(
                        "The size of what it refers to", "fileBytes", limits.file_bytes
                    ) from None


async def _download(context: Context, url: str, *, may_use_variables: bool) -> tuple[bytes, str]:
    """Its content, and its address after any redirects, without a login or a query."""
    from sendoff.engine.pipeline import send_once  # the app starts without it

    # A URL that a document names must not be able to carry a secret or a cookie away.
    if may_use_variables:
        request = Request(name="Import", url=url)
    else:
        request = Request(name="Import", url=literal(url), settings=HttpSettings(use_cookies=False))
    options = SendOptions(context.workspace.environment(None) if may_use_variables and "{{" in url else None)
    sent = await send_once(context.session, context.caller, options, Step(request))
    if sent.error:
        raise sent.error

    exchange = sent.exchange
    address = urlsplit(
        urljoin(hop.url, hop.location)
        if (hop := next(reversed(exchange.redirects), None))
        else exchange.request.url
    )
    bare = address._replace(netloc=address.netloc.rpartition("@")[2], query="", fragment="").geturl()
    if exchange.status != 200 or sent.body is None:
        message = f"{bare} answered with status {exchange.status}."
        raise NetworkError("download_failed", message, "Check that it is public, or download the file first.")
    if sent.body.size > context.session.limits.file_bytes:
        raise LimitError("The size of the download", "fileBytes", context.session.limits.file_bytes)

    # A server could repeat a secret that the link carried, and that must not reach a file.
    text = sent.body.read().decode(errors="surrogateescape")
    return context.session.redactor.values(text).encode(errors="surrogateescape"), bare
