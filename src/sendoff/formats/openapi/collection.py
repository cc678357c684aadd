"""An OpenAPI document as a collection: a folder for each tag, and an environment for each server."""

import re
from collections import defaultdict
from contextlib import suppress
from textwrap import shorten
from urllib.parse import urljoin

from sendoff.formats.imported import Imported, note_about
from sendoff.formats.openapi.requests import BASE_URL, RequestMaker
from sendoff.formats.openapi.security import Security
from sendoff.formats.openapi.values import Given
from sendoff.model.documents import Environment, Folder, Request
from sendoff.model.entries import entries_of
from sendoff.model.templates import literal, placeholder_for
from sendoff.model.tree import Branch, Leaf
from sendoff.openapi.model import Definition, Endpoint, Server, Tag

_LONGEST_TITLE = 60
_NOWHERE = "http://localhost/"


class Converter:
    def __init__(self, definition: Definition, fallback_name: str, url: str = "") -> None:
        """`url` is where the document was found, which relative servers start from."""
        self._definition = definition
        self._name = definition.title or fallback_name
        self._url = url
        self._security = Security(definition, self._name, self._located)
        self._maker = RequestMaker(definition, self._security, self._address)

    def imported(self, spec: str) -> Imported:
        definition = self._definition
        servers = {self._address(server): server for server in definition.servers or (Server("/"),)}
        children = self._folders()
        folder = self.collection(spec)  # now that the requests' variables are known

        imported = Imported(
            f"OpenAPI {definition.openapi}", [Branch(folder, children)], wanted=self._security.wanted
        )
        for address, server in servers.items() if len(servers) > 1 else ():
            title = shorten(server.description, _LONGEST_TITLE, placeholder="…") or _without_login(address)
            name = f"{self._name} - {title}"
            imported.add_environment(Environment(name=name, variables=entries_of({BASE_URL: address})))
        imported.notes += self._notes()
        return imported

    def collection(self, spec: str) -> Folder:
        address = self._address(next(iter(self._definition.servers), Server("/")))
        return Folder(
            name=self._name,
            docs=self._definition.description,
            spec=spec,
            auth=self._security.shared.auth,
            variables=entries_of({BASE_URL: address} | self._security.variables),
        )

    def request(self, endpoint: Endpoint, given: Given) -> Request:
        return self._maker.request(endpoint, given)

    def _address(self, server: Server) -> str:
        is_bare_host = (
            not server.url.startswith(("/", "."))
            and "://" not in server.url
            and "." in server.url.partition("/")[0]
        )
        url = f"//{server.url}" if is_bare_host else server.url
        base = self._url or ("https:" if url.startswith("//") else _NOWHERE)
        with suppress(ValueError):  # a send will say what is wrong with it
            url = url if "://" in url else urljoin(base, url)
        return literal(url.rstrip("/"))

    def _located(self, url: str) -> str:
        """One below the server follows the variable, and so goes wherever an environment points it."""
        server = self._address(next(iter(self._definition.servers), Server("/"))) + "/"
        if "://" in url:
            return literal(url)
        whole = urljoin(server, literal(url))
        return (
            f"{placeholder_for(BASE_URL)}/{whole.removeprefix(server)}" if whole.startswith(server) else whole
        )

    def _folders(self) -> tuple[Branch | Leaf, ...]:
        """Tags come in the order that the document declares them, and then as they are met."""
        definition = self._definition
        tags = {tag.name: tag for tag in definition.tags if tag.name}
        leaves = defaultdict[str, list[Leaf]](list)
        for endpoint in definition.endpoints:
            name = next(iter(endpoint.tags), "")
            leaves[name].append(self._maker.leaf(endpoint))
            if name:
                tags.setdefault(name, Tag(name))

        def below(parent: str) -> tuple[Branch | Leaf, ...]:
            inner = (tag for tag in tags.values() if _parent_of(tag, tags) == parent)
            branches = (Branch(Folder(name=tag.name, docs=tag.description), below(tag.name)) for tag in inner)
            return (*(branch for branch in branches if branch.children), *leaves[parent])

        return below("")

    def _notes(self) -> list[str]:
        definition = self._definition
        first = next(iter(definition.servers), Server("/")).url
        is_lost = (
            self._address(Server(first)).startswith(_NOWHERE[:-1])
            and "localhost" not in first
            and not self._url
        )
        with_callbacks = (endpoint.key for endpoint in definition.endpoints if endpoint.has_callbacks)
        return [
            *[f"The document names no host. Set the collection's variable {BASE_URL}."] * is_lost,
            *self._security.notes(),
            *self._maker.notes(),
            *note_about(
                "Webhooks are requests that the API makes, so they were left out",
                (it.path for it in definition.webhooks),
            ),
            *note_about("Callbacks were left out of", with_callbacks),
            *note_about(
                "These references lead nowhere, and were passed over", definition.references.dangling
            ),
        ]


def _without_login(address: str) -> str:
    return re.sub(r"(?<=//)[^/]*@", "", address)


def _parent_of(tag: Tag, tags: dict[str, Tag]) -> str:
    """Empty for one at the top, which is also where a circle of parents is put."""
    seen, above = {tag.name}, tags.get(tag.parent)
    while above and above.name not in seen:
        seen.add(above.name)
        above = tags.get(above.parent)
    return tag.parent if tag.parent in tags and above is None else ""
