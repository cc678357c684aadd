"""Each document as it was when a person last reviewed it. That is local state, so everyone has their own."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from sendoff.contracts.texts import WorkspaceTexts, source_among
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError
from sendoff.openapi.reading import read_definition
from sendoff.openapi.sources import Source
from sendoff.workspace.history import timestamp

Files = Mapping[str, bytes | None]


class Baseline(Model):
    since: str
    is_reviewed: bool
    """If not, it is the document as Sendoff first saw it."""

    compared: str
    """The digest of the version that was last compared with it."""

    files: list[str]
    breaking: int = 0
    """Those of that version, and how many of its changes can break a client."""


class Version(NamedTuple):
    source: Source
    files: Files


def version_now(session: Session, spec: str) -> Version:
    """Reading it refuses a broken one, and finds the files that it refers to."""
    texts = WorkspaceTexts(session)
    source = texts.source(spec)
    read_definition(source.whole, spec)
    return Version(source, texts.opened)


def digest_of(files: Files) -> str:
    digests = sorted((location, sha256(content or b"").hexdigest()) for location, content in files.items())
    return sha256(ascii(digests).encode()).hexdigest()[:16]


class Baselines:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._shelf = session.workspace.shelf

    def all(self) -> dict[str, Baseline]:
        """By the document's location."""
        return {
            spec: Baseline.model_validate_json(it) for spec, it in self._shelf("baselines").read().items()
        }

    def source(self, spec: str) -> Source:
        texts: dict[str, str] = json.loads(self._shelf(f"baseline of {spec}").read()["files"])
        files = {location: text.encode() for location, text in texts.items()}
        return source_among(spec, spec, files[spec], files.get, self._session.limits)

    def keep(self, spec: str, files: Files, *, is_reviewed: bool) -> Baseline:
        texts = {location: content.decode() for location, content in files.items() if content is not None}
        self._shelf(f"baseline of {spec}").write({"files": json.dumps(texts)})
        baseline = Baseline(
            since=timestamp(), is_reviewed=is_reviewed, compared=digest_of(files), files=[*files]
        )
        self.note(spec, baseline)
        return baseline

    def note(self, spec: str, baseline: Baseline) -> None:
        self._shelf("baselines").write({spec: baseline.model_dump_json()})

    def begin(self, spec: str) -> None:
        """Changes count from now, unless they already count from earlier."""
        if spec not in self.all():
            with suppress(SendoffError):  # a broken document is no baseline
                self.keep(spec, version_now(self._session, spec).files, is_reviewed=False)
