"""A workspace's APIs. A provider is a document with a collection, which gives it an address and auth."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from sendoff.engine.base_urls import BASE, base_url_in
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.formats.openapi.collection import Converter
from sendoff.formats.openapi.security import NO_AUTH
from sendoff.formats.openapi.values import NOTHING_GIVEN, Given
from sendoff.model.documents import Environment, Folder, Request
from sendoff.model.errors import NotFoundError, SendoffError, UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.openapi.documents import Document, document_at
from sendoff.openapi.model import Definition, Endpoint
from sendoff.workspace.outline import Node, pick
from sendoff.workspace.specs import FOLDER, spec_files


@dataclass(eq=False)
class Api:
    """It is made anew for each call, and reads each thing when that is first asked for."""

    session: Session
    spec: str
    collection: Node | None = None

    @property
    def name(self) -> str:
        return self.collection.name if self.collection else self.spec.removeprefix(f"{FOLDER}/")

    @property
    def ref(self) -> Ref:
        return Ref(kind="api", path=self.spec, collection_id=self.collection.id if self.collection else None)

    def ref_to(self, endpoint: Endpoint) -> Ref:
        return self.ref.replace(endpoint=endpoint.key)

    @cached_property
    def document(self) -> Document:
        return document_at(self.spec, self.session.confine, self.session.limits)

    @property
    def definition(self) -> Definition:
        return self.document.definition

    def endpoint(self, name: str) -> Endpoint:
        return self.document.router.find(name)

    @cached_property
    def folder(self) -> Folder:
        """What its requests inherit. Unless it is a provider, that is what an import would give them."""
        if self.collection:
            return self.session.workspace.collections.folder(self.collection)
        return self._converter.collection(self.spec)

    @cached_property
    def saved(self) -> dict[str, list[Node]]:
        """The collection's requests that stand for each endpoint, by the endpoint's key."""
        found: dict[str, list[Node]] = {}
        for node in self.collection.requests() if self.collection else ():
            with suppress(SendoffError):  # a broken one stands for nothing
                if key := self._key_of(self.session.workspace.collections.request(node)):
                    found.setdefault(key, []).append(node)
        return found

    def step(self, endpoint: Endpoint, given: Given = NOTHING_GIVEN) -> Step:
        """A request to the endpoint as the document has it now. What is not `given` is an example.

        It has the auth of the saved request that stands for the endpoint, and inherits from its folders.
        """
        request = self._converter.request(endpoint, given)
        if nodes := self.saved.get(endpoint.key):
            saved = self.session.workspace.collections.step(nodes[0])
            return Step(request.replace(auth=saved.request.auth), saved.ancestors)

        is_inherited = self.collection and self.folder.auth and self.needs_auth(endpoint)
        own = request.auth if self.needs_auth(endpoint) or not self.definition.security_schemes else NO_AUTH
        return Step(request.replace(auth=None if is_inherited else own), (self.folder,))

    def needs_auth(self, endpoint: Endpoint) -> bool:
        """Whether the document offers any way to authenticate for it, even an optional one."""
        return any(self.definition.security_of(endpoint))

    def base_url(self, environment: Environment | None) -> str | None:
        """Where it is under that environment, masked. It is not for an agent's eyes."""
        step = Step(Request(url=BASE), (self.folder,))
        return base_url_in(Surroundings(self.session, environment).renderer(step)) or None

    @cached_property
    def _converter(self) -> Converter:
        return Converter(self.definition, PurePosixPath(self.spec).stem)

    def _key_of(self, request: Request) -> str:
        """One that was written by hand has no `operation`."""
        if request.operation or not request.url.startswith(BASE):
            return request.operation
        found = self.document.router.exactly(request.method, request.url.removeprefix(BASE))
        return found.key if found else ""


def providers_in(session: Session, outline: list[Node] | None = None) -> Iterator[Api]:
    """Give the `outline` of the collections if it is at hand."""
    collections = session.workspace.collections
    for node in collections.outline() if outline is None else outline:
        if not node.summary.problem and (spec := collections.folder(node).spec):
            yield Api(session, spec, node)


def apis_in(session: Session) -> list[Api]:
    """The providers, and then the other documents in `specs/`."""
    providers = list(providers_in(session))
    return [*providers, *filter(_is_a_document, unbound_beside(providers, session))]


def find_api(session: Session, name: str) -> Api:
    """By a provider's name or id, or by a document's path. Blank means the only one."""
    providers = list(providers_in(session))
    with suppress(NotFoundError):
        return _pick(name, providers)
    if shared := [it for it in providers if name in (it.spec, PurePosixPath(it.spec).name)]:
        return shared[0] if len({it.spec for it in shared}) == 1 else _the_only(shared)

    if not name:
        return _the_only(apis_in(session))
    try:
        return _pick(name, [*providers, *unbound_beside(providers, session)])
    except NotFoundError:
        if not session.confine(name).is_file():
            raise
    return Api(session, name)


def unbound_beside(providers: list[Api], session: Session) -> list[Api]:
    """The files in `specs/` that none of them has as its document."""
    bound = {provider.spec for provider in providers}
    return [Api(session, spec) for spec in spec_files(session.workspace.store) if spec not in bound]


def _pick(name: str, apis: list[Api]) -> Api:
    return pick(
        name,
        apis,
        "API",
        identity=lambda api: (api.collection.id if api.collection else api.spec, api.name),
        aliases=lambda api: (api.name,) if api.collection else (PurePosixPath(api.spec).stem,),
    )


def _the_only(apis: list[Api]) -> Api:
    if len(apis) == 1:
        return apis[0]
    if apis:
        hint = f"Name one of: {', '.join(api.name for api in apis)}."
        raise UsageError("invalid_arguments", "This workspace has more than one API.", hint)
    raise UsageError(
        "no_spec", "This workspace has no OpenAPI document.", f"Import one, or put it in {FOLDER}/."
    )


def _is_a_document(api: Api) -> bool:
    """A broken one counts, so that its problem is seen. A file of schemas that others refer to does not."""
    try:
        return api.document is not None
    except SendoffError as error:
        return error.problem.code != "not_openapi"
