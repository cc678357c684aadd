"""Read a Postman collection."""

from itertools import count
from pathlib import PurePath

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.postman import auth_from_postman
from sendoff.formats.imported import Imported
from sendoff.formats.loose import parse
from sendoff.formats.postman import requests, schema
from sendoff.formats.remarks import HAS_SCRIPTS, UPLOADS_FILES, Remarks
from sendoff.model.documents import Auth, Example, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.tree import Branch, Leaf


def read_collection(data: Json, name: str) -> Imported | None:
    data = schema.unwrapped(data, "collection")
    if not isinstance(data, dict) or not isinstance(data.get("item"), list):
        return None

    source = parse(schema.Collection, data, name)
    root = source.replace(
        name=source.info.name or PurePath(name).name.partition(".")[0] or "Imported",
        description=source.info.description or source.description,
        protocol_profile_behavior=requests.DEFAULT_BEHAVIOUR | source.protocol_profile_behavior,
    )
    converter = _Converter()
    branch = converter.branch(root, None, {})
    return Imported(
        "Postman collection", [branch], secret_names=converter.secret_names, notes=converter.remarks.notes()
    )


class _Converter:
    def __init__(self) -> None:
        self.secret_names: set[str] = set()
        self._numbers = count(1)
        self.remarks = Remarks()

    def branch(self, item: schema.Item, auth: Auth | None, behaviour: dict[str, Json]) -> Branch:
        """`auth` and `behaviour` are what the item inherits."""
        name = item.name or "Untitled folder"
        folder = Folder(
            name=name,
            docs=item.description,
            variables=requests.entries(item.variable),
            auth=self._auth(item.auth, name),
            **self._shared(item, name),
        )
        auth, behaviour = folder.auth or auth, behaviour | item.protocol_profile_behavior
        children = (
            self._leaf(child, auth, behaviour) if child.item is None else self.branch(child, auth, behaviour)
            for child in item.item or ()
        )
        return Branch(folder, tuple(children))

    def _leaf(self, item: schema.Item, auth: Auth | None, behaviour: dict[str, Json]) -> Leaf:
        request = _request(item.request)
        name = item.name or request.url.partition("?")[0] or "Untitled request"
        own_auth = self._auth(item.request.auth or item.auth, name)
        request = request.replace(
            id=item.id or f"item-{next(self._numbers)}",  # a script may jump to it by `pm.info.requestId`
            name=name,
            description=request.description or item.description,
            auth=own_auth,
            headers=self._unless_replaced(request.headers, own_auth or auth, name),
            vars=requests.entries(item.variable),
            **self._shared(item, name),
        )

        if request.body and requests.is_body_pruned(
            request.method, behaviour | item.protocol_profile_behavior
        ):
            self.remarks.add("Postman sends no body with these methods, so it is kept but not sent in", name)
            request = request.replace(settings=request.settings.replace(prune_body=True))
        if (body := requests.without_comments(request.body, request.headers)) != request.body:
            self.remarks.add("Postman sends JSON without its comments, so they were taken out in", name)
            request = request.replace(body=body)
        if requests.uploads_files(request.body):
            self.remarks.add(UPLOADS_FILES, name)
        return Leaf(request, tuple(map(_example, item.response)))

    def _shared(self, item: schema.Item, name: str) -> dict[str, Json]:
        """The keys that folders and requests have in common."""
        self.secret_names.update(requests.secret_names(item.variable))
        before, after = _script(item, "prerequest"), _script(item, "test")
        if before or after:
            self.remarks.add(HAS_SCRIPTS, name)
        for key in sorted(item.protocol_profile_behavior.keys() - requests.MAPPED_BEHAVIOUR):
            self.remarks.add(f"The setting {key} has no counterpart, and was left out of", name)
        settings = requests.settings(item.protocol_profile_behavior)
        return {"pre_request_script": before, "test_script": after, "settings": settings}

    def _auth(self, source: dict[str, Json], name: str) -> Auth | None:
        auth = auth_from_postman(source)
        if auth and auth.type not in AUTH_TYPES.names:
            self.remarks.add(
                f"Sendoff cannot send with {auth.type} auth. It is kept, and stops the send, in", name
            )
        return auth

    def _unless_replaced(self, headers: tuple[Entry, ...], auth: Auth | None, name: str) -> tuple[Entry, ...]:
        """In Postman, auth beats a typed header of the same name; here the typed header would win."""
        if auth is None or not auth.options or not _writes_authorization(auth):
            return headers
        replaced = [header for header in headers if header.enabled and header.name.lower() == "authorization"]
        if replaced:
            self.remarks.add("An Authorization header that Postman's auth replaces was turned off in", name)
        return tuple(header.replace(enabled=False) if header in replaced else header for header in headers)


def _writes_authorization(auth: Auth) -> bool:
    if auth.type == "oauth2":
        return "accessToken" in auth.options and auth.options.get("in") != "query"
    return auth.type in ("basic", "bearer")


def _request(source: schema.Request) -> Request:
    address = requests.address(source.url)
    return Request(
        description="\n\n".join(filter(None, (source.description, address.docs))),
        method=source.method or "GET",
        url=address.url,
        path_params=requests.entries(source.url.variable),
        params=address.params,
        headers=requests.headers(source.header),
        body=requests.body(source.body),
    )


def _example(source: schema.Response) -> Example:
    return Example(
        name=source.name,
        status=source.code,
        status_text=source.status,
        headers=requests.entries(source.header),
        body=source.body,
        request=_request(source.original_request) if source.original_request else None,
    )


def _script(item: schema.Item, moment: str) -> str:
    sources = (event.script.exec for event in item.event if event.listen == moment and not event.disabled)
    return "\n".join(source for source in sources if source.strip())
