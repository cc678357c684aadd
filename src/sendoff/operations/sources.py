"""What a person names on the command line for a run: a file, a URL, or something in Postman's cloud."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from sendoff.engine.datasets import Dataset, open_dataset
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.formats.direct import Source
from sendoff.model.documents import Request
from sendoff.model.entries import Entry
from sendoff.model.errors import LimitError, NetworkError
from sendoff.model.exact_json import Json
from sendoff.model.origins import origin_of
from sendoff.model.settings import HttpSettings
from sendoff.model.targets import is_web_address
from sendoff.model.tree import Step
from sendoff.operations.definition import Context
from sendoff.workspace import disk
from sendoff.workspace.files import read_json

Location = Path | str
"""A path, or a URL."""

_POSTMAN_API = "https://api.getpostman.com"
_POSTMAN_ORIGINS = (origin_of(_POSTMAN_API), origin_of("https://api.postman.com"))
_POSTMAN_UID = re.compile(r"(?:[0-9a-z]+-)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def url_in(given: str, kind: str, api_key: str) -> str | None:
    """The URL that `given` is, or that it stands for as the id of one of Postman's `collections`, say."""
    if is_web_address(given):
        return given
    return f"{_POSTMAN_API}/{kind}/{given}" if api_key and _POSTMAN_UID.fullmatch(given) else None


def headers_for(url: str, api_key: str) -> tuple[Entry, ...]:
    """Postman's key goes to Postman alone."""
    return (Entry(name="X-Api-Key", value=api_key),) if api_key and origin_of(url) in _POSTMAN_ORIGINS else ()


@dataclass(frozen=True)
class Sources:
    context: Context
    settings: HttpSettings
    postman_api_key: str

    async def read(self, location: Location) -> Source:
        if isinstance(location, Path):
            content = disk.read_bytes(location, self.context.session.limits)
            return Source(location.name, content, str(location.resolve()))

        name = PurePosixPath(re.split("[?#]", location)[0]).name
        place = sha256(ascii(location).encode()).hexdigest()  # a link often holds a key
        return Source(name, await self._download(location), place)

    def json_in(self, path: Path) -> Json:
        limits = self.context.session.limits
        return read_json(disk.read_bytes(path, limits), path.name, limits)

    async def dataset(self, location: Location, query: str) -> Dataset:
        if isinstance(location, Path):
            return await dataset_of(self.context, location, query)

        source = await self.read(location)
        with disk.writing("a temporary folder"), TemporaryDirectory(prefix="sendoff-") as folder:
            guessed = ".json" if source.content.lstrip().startswith(b"[") else ".csv"  # as Newman tells them
            copy = Path(folder, f"download{re.sub(r'[^.a-zA-Z]', '', Path(source.name).suffix) or guessed}")
            copy.write_bytes(source.content)
            return await dataset_of(self.context, copy, query)

    async def _download(self, url: str) -> bytes:
        """It is left out of history, since an environment's secrets are in it."""
        session = self.context.session
        request = Request(name="Download", url=url, headers=headers_for(url, self.postman_api_key))
        options = SendOptions(settings=self.settings)
        async with aclosing(Pipeline(session, self.context.caller, options)) as pipeline:
            sent = await pipeline.send(Step(request))

        if sent.error:
            raise sent.error
        if sent.exchange.status != 200 or sent.body is None:
            message = f"{sent.exchange.request.url} answered with status {sent.exchange.status}."
            raise NetworkError("download_failed", message, "Check the link, or download the file first.")
        if sent.body.size > session.limits.file_bytes:
            raise LimitError("The size of the download", "fileBytes", session.limits.file_bytes)
        return sent.body.read()


async def dataset_of(context: Context, source: str | Path, query: str) -> Dataset:
    return await asyncio.to_thread(open_dataset, context.session, source, query, context.caller.network)
