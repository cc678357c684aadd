"""What a request or a folder gets from the places above it, as an editor shows that."""

from collections.abc import Sequence
from functools import reduce

from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.refs import Ref
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.workspace.collections import Collections


class InheritedHeader(Model):
    name: str
    value: str
    source: str


class Inheritance(Model):
    trail: list[str] = []
    """The names of the collection and the folders above."""

    auth: Auth | None = None
    auth_source: str | None = None
    headers: list[InheritedHeader] = []
    settings: HttpSettings = HttpSettings()


def step_of_draft(collections: Collections, ref: Ref | None, draft: Request | Folder | None) -> Step:
    """A draft in its place. That of a folder stands in for the saved one, above an empty request."""
    folders = collections.folders_at(ref)
    if isinstance(draft, Folder):
        return Step(Request(url=""), (*folders[:-1], draft))
    return Step(draft or Request(url=""), folders)


def inheritance_from(session: Session, folders: Sequence[Folder]) -> Inheritance:
    source = Step(Request(url=""), tuple(folders)).auth_source
    headers: list[InheritedHeader] = []
    for folder in folders:
        own = [header for header in folder.headers if header.enabled and header.name]
        names = {header.name.lower() for header in own}
        headers = [header for header in headers if header.name.lower() not in names]
        headers += (InheritedHeader(name=it.name, value=it.value, source=folder.name) for it in own)

    layers = (session.workspace.manifest().settings, *(folder.settings for folder in folders))
    return Inheritance(
        trail=[folder.name for folder in folders],
        auth=source.auth if source else None,
        auth_source=source.name if source else None,
        headers=headers,
        settings=reduce(HttpSettings.overlaid_with, layers, session.home.settings.http),
    )
