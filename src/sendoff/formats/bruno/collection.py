"""Turn Bruno's collections into Sendoff's."""

from dataclasses import dataclass, replace
from functools import partial

from sendoff.formats.bruno import requests, schema, scripts, variables
from sendoff.formats.bruno.afterwards import Planner
from sendoff.formats.bruno.auth import auth_from_bruno
from sendoff.formats.bruno.scripts import Piece
from sendoff.formats.imported import Imported
from sendoff.formats.remarks import HAS_SCRIPTS, Remarks
from sendoff.model.calls.converting import in_place_of
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Branch, Leaf

_SOCKETS = ("ws", "websocket")
_UNDEFINED = "Nothing here defines these. Bruno would send them as typed, and Sendoff stops the send"
_PROXY_PASSWORD = "proxyPassword"


def convert(collections: list[schema.Collection], shared: list[schema.Environment]) -> Imported:
    imported, remarks = Imported("Bruno collection" if collections else "Bruno environment"), Remarks()
    templates = variables.Templates(remarks)
    converters = [_Converter(collection, templates, remarks) for collection in collections]
    branches = [converter.collection() for converter in converters]

    groups = (shared, *(collection.environments for collection in collections))
    environments = [
        templates.translated(variables.environment(it, group, remarks)) for group in groups for it in group
    ]
    imported.collections = list(map(templates.completed_branch, branches))
    for environment in environments:
        imported.add_environment(environment.replace(variables=templates.completed(environment.variables)))

    defined = templates.defined.union(*(converter.planner.variables for converter in converters))
    for name in templates.used:
        if name not in defined:
            remarks.add(_UNDEFINED, name)
    imported.notes += remarks.notes()
    return imported


@dataclass(frozen=True)
class _Above:
    """What an item has from the folders around it."""

    depth: int = 0
    auth: Auth | None = None
    has_authorization_header: bool = False
    pieces: tuple[Piece, ...] = ()
    """Scripts that have to be part of each request's own, to run in Bruno's order."""


class _Converter:
    def __init__(self, source: schema.Collection, templates: variables.Templates, remarks: Remarks) -> None:
        self.planner = Planner(source)
        self._source = source
        self._templates = templates
        self._remarks = remarks

    def collection(self) -> Branch:
        branch, config = self._branch(self._source, _Above()), self._source.bruno_config
        for certificate in config.client_certificates.certs:
            self._remarks.add(
                "Add the client certificate to the collection's settings, as PEM, for", certificate.domain
            )
        return replace(branch, folder=self._templates.translated(_with_settings(branch.folder, config.proxy)))

    def _branch(self, item: schema.Item, above: _Above) -> Branch:
        name, source = item.name or "Untitled folder", item.own
        auth = auth_from_bruno(source.auth, lambda remark: self._remarks.add(remark, name))
        auth = None if auth and auth.type == "none" else auth  # Bruno looks past such a folder
        headers = requests.headers(source.headers)

        pieces = self.planner.own(item, above.depth).pieces
        hands_down = bool(pieces) and (bool(above.pieces) or self.planner.must_hand_down(item, above.depth))
        if hands_down:
            self._remarks.add("To keep Bruno's order, each request got a copy of the test script of", name)

        folder = Folder(
            name=name,
            docs=item.root.docs.strip(),
            variables=requests.entries(source.vars.req),
            headers=headers,
            auth=auth,
            pre_request_script=scripts.tidied(source.script.req),
            test_script="" if hands_down else self.planner.script(pieces),
        )
        self._remark_on(item, name)
        inside = _Above(
            above.depth + 1,
            auth or above.auth,
            above.has_authorization_header or any(map(_is_authorization, headers)),
            (*above.pieces, *pieces) if hands_down else above.pieces,
        )
        children = (self._child(child, inside) for child in _in_running_order(item.items))
        return Branch(self._templates.translated(folder), tuple(filter(None, children)))

    def _child(self, item: schema.Item, above: _Above) -> Branch | Leaf | None:
        if item.is_folder:
            return self._branch(item, above)
        if item.type in ("http", "graphql", "grpc", *_SOCKETS):
            return self._leaf(item, above)
        self._remarks.add("These are not requests, and were left out", item.name)
        return None

    def _leaf(self, item: schema.Item, above: _Above) -> Leaf:
        source = item.request
        name = item.name or source.url.partition("?")[0] or "Untitled request"

        def remark(text: str) -> None:
            self._remarks.add(text, name)

        afterwards = self.planner.own(item, above.depth)
        request = requests.message(source, remark, encodes_url=item.settings.encode_url).replace(
            name=name,
            auth=auth_from_bruno(source.auth, remark),
            vars=requests.entries(source.vars.req),
            extract=afterwards.extract,
            assertions=tuple(afterwards.checks),
            pre_request_script=scripts.tidied(source.script.req),
            test_script=self.planner.script([*above.pieces, *afterwards.pieces]),
            settings=requests.settings(item.settings),
        )
        if item.type in _SOCKETS:
            request = in_place_of(request, requests.connection(source.body))
        elif item.type == "grpc":
            request = in_place_of(request, requests.call(source, remark))
        self._remark_on(item, name)
        request = self._templates.translated(self._with_auth_winning(request, above))
        return Leaf(request, tuple(map(requests.example, item.examples)))

    def _with_auth_winning(self, request: Request, above: _Above) -> Request:
        """In Bruno, auth beats a typed header of the same name; here the typed header would win."""
        auth = request.auth or above.auth
        if not auth or auth.type not in ("basic", "bearer", "oauth2") or auth.options.get("in") == "query":
            return request

        headers = tuple(it.replace(enabled=False) if _is_authorization(it) else it for it in request.headers)
        if headers != request.headers:
            self._remarks.add(
                "An Authorization header that Bruno's auth replaces was turned off in", request.name
            )
        request = request.replace(headers=headers)
        if not above.has_authorization_header or "authorization" in request.pre_request_script.lower():
            return request
        lines = (
            'req.deleteHeader("Authorization"); // the inherited one would beat the auth',
            request.pre_request_script,
        )
        return request.replace(pre_request_script="\n".join(lines).rstrip())

    def _remark_on(self, item: schema.Item, name: str) -> None:
        add, source = self._remarks.add, item.own
        code = [scripts.tidied(text) for text in (source.script.req, source.script.res, source.tests)]
        if any(code):
            add(HAS_SCRIPTS, name)
        expressions = (*(row.name for row in source.assertions), *(row.value for row in source.vars.res))
        for call in scripts.unsupported_in("\n".join((*code, *expressions))):
            add(f"Sendoff lacks {call}, so a script will fail in", name)

        for block in item.unknown_blocks:
            add(f'The block "{block}" is not known, and was left out of', name)
        if item.tags:
            add("Tags were left out of", name)
        if item.settings.omit_headers:
            add("Sendoff cannot omit the headers that it adds, as was set in", name)


def _is_authorization(header: Entry) -> bool:
    return header.enabled and header.name.lower() == "authorization"


def _in_running_order(items: list[schema.Item]) -> list[schema.Item]:
    """Folders come first, by name, and one with a `seq` then takes that place. Requests go by `seq`."""
    by_name = sorted((item for item in items if item.is_folder), key=lambda item: item.name.casefold())
    folders = [item for item in by_name if not item.seq]
    place = -1
    for item in sorted((item for item in by_name if item.seq), key=lambda item: item.seq or 0):
        place = max(place + 1, (item.seq or 0) - 1)
        folders.insert(place, item)
    return folders + sorted((item for item in items if not item.is_folder), key=lambda item: item.seq or 1)


def _with_settings(folder: Folder, proxy: schema.Proxy) -> Folder:
    """A proxy's password goes into a variable, from which an import takes it to the keyring."""
    settings = partial(HttpSettings, max_redirects=requests.MAX_REDIRECTS, keep_method_on_redirect=False)
    address = proxy.config or proxy
    if proxy.disabled:
        return folder.replace(settings=settings(proxy=""))
    if not address.hostname or (proxy.inherit and proxy.enabled is not True):
        return folder.replace(settings=settings())

    user = ""
    if address.auth.username and address.auth.enabled and not address.auth.disabled:
        user = f"{address.auth.username}:{{{{{_PROXY_PASSWORD}}}}}@"
        password = Entry(name=_PROXY_PASSWORD, value=address.auth.password)
        folder = folder.replace(variables=(*folder.variables, password))
    url = f"{address.protocol}://{user}{address.hostname}:{address.port}".removesuffix(":")
    return folder.replace(
        settings=settings(proxy=url, no_proxy=address.bypass_proxy.replace(";", ",") or None)
    )
