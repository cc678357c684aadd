"""What steps are drafted from. A document is one such source, and a collection without one is the other."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce

from sendoff.contracts.apis import Api
from sendoff.contracts.generating.bodies import as_sent, example_body
from sendoff.contracts.generating.logins import Login, login_among
from sendoff.contracts.generating.shapes import Shapes, successes
from sendoff.contracts.generating.words import Words, words_of
from sendoff.formats.openapi.values import NOTHING_GIVEN, Given
from sendoff.model.bodies import FileBody, MultipartBody
from sendoff.model.documents import Check, Folder
from sendoff.model.entries import Entry, values_of
from sendoff.model.exact_json import Json
from sendoff.model.flows.requests import with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import literal
from sendoff.model.tree import Step
from sendoff.openapi.matching import response_for
from sendoff.openapi.model import Definition, Endpoint
from sendoff.workspace.flow_mentions import name_for_request
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.outline import Node

_BLANK = HttpStep.model_construct()


class Source(ABC):
    has_made_up_bodies = False
    """If not, a person wrote them, and only their ids are replaced."""

    def __init__(self, name: str, definition: Definition, folder: Folder, lookup: Lookup) -> None:
        self.name = name
        self.definition = definition
        self.variables = values_of(folder.variables)
        """Those of its collection, which a step that stands alone does not see."""

        self.shapes = Shapes(definition.references)
        self.notes: list[str] = []
        self._lookup = lookup

    @abstractmethod
    def request(self, endpoint: Endpoint) -> Step:
        """As it is sent when nothing is given."""

    @abstractmethod
    def body(self, endpoint: Endpoint) -> Json:
        """A valid one, whose texts are templates."""

    @abstractmethod
    def step(self, endpoint: Endpoint, given: Given, statuses: list[int] | None = None) -> HttpStep:
        """It expects one of `statuses`, or else a success."""

    @abstractmethod
    def saved(self, endpoint: Endpoint) -> tuple[Node, Step] | None:
        """The saved request that stands for it."""

    @abstractmethod
    def stand_in(self, subject: Words) -> Words:
        """The variable for a value that no call gives, or nothing to leave the value as it is."""

    def extracted_id(self, endpoint: Endpoint) -> str:
        return ""

    def can_expect_failure(self, endpoint: Endpoint) -> bool:
        return True

    @cached_property
    def login(self) -> Login | None:
        return login_among(self)

    def naming(self, node: Node) -> HttpStep:
        return HttpStep(name=node.name, request=name_for_request(node, self._lookup))

    def obstacle_to(self, endpoint: Endpoint) -> str:
        match self.request(endpoint).request.body:
            case FileBody(path=""):
                return "Choose the file to upload."
            case MultipartBody(parts=parts) if any(it.file == "" and it.enabled for it in parts):
                return "Choose the file to upload."
            case _:
                return ""


class DocumentSource(Source):
    """Its steps stand alone, since a saved request has checks and values that were meant for another case."""

    has_made_up_bodies = True

    def __init__(self, api: Api) -> None:
        name = api.name if api.collection else api.definition.title or api.name
        lookup = Lookup(api.session.workspace.collections.outline())
        super().__init__(name, api.definition, api.folder, lookup)
        self.api = api
        if api.folder.pre_request_script.strip() or api.folder.test_script.strip():
            self.notes.append("The steps stand alone, so the collection's scripts do not run for them.")
        self._requests: dict[str, Step] = {}

    def request(self, endpoint: Endpoint) -> Step:
        if endpoint.key not in self._requests:
            self._requests[endpoint.key] = self.api.step(endpoint, NOTHING_GIVEN)
        return self._requests[endpoint.key]

    def body(self, endpoint: Endpoint) -> Json:
        return example_body(endpoint, self.definition, self.api.session.redactor.names)

    def step(self, endpoint: Endpoint, given: Given, statuses: list[int] | None = None) -> HttpStep:
        made = self.api.step(endpoint, Given(given.parameters, as_sent(given.body, endpoint)))
        request = made.request.replace(
            description="",
            auth=made.auth,
            settings=reduce(HttpSettings.overlaid_with, (it.settings for it in made.lineage)),
            headers=_in_use(
                it for it in made.headers if (it.name, it.value) != ("Accept", "application/json")
            ),
            params=_in_use(made.request.params),
            cookies=_in_use(made.request.cookies),
            assertions=tuple(self._checks(endpoint, statuses)),
        )
        url, kept = request.url, []
        for entry in _in_use(request.path_params):
            if entry.value.startswith("{{"):
                url = "/".join(entry.value if it == f":{entry.name}" else it for it in url.split("/"))
            else:
                kept.append(entry)
        return with_request(_BLANK, request.replace(url=url, path_params=tuple(kept)))

    def saved(self, endpoint: Endpoint) -> tuple[Node, Step] | None:
        nodes = self.api.saved.get(endpoint.key)
        return (nodes[0], self.api.session.workspace.collections.step(nodes[0])) if nodes else None

    def stand_in(self, subject: Words) -> Words:
        """Named after the API, so that the value for one is not taken for another's."""
        return (*(words_of(self.name)[:1] or ("api",)), *subject)

    def _checks(self, endpoint: Endpoint, statuses: list[int] | None) -> Iterator[Check]:
        declared = [it.status for it in successes(endpoint)] or [
            it.status for it in endpoint.responses if it.status.startswith("3")
        ]
        codes = statuses or [int(it) for it in declared if it.isdecimal()]
        yield status_check(codes if statuses or len(codes) == len(declared) else [])

        if all(response_for(endpoint, code) for code in codes or [200]):
            name = literal(endpoint.key)
            yield Check.model_validate({"type": "openapi", "spec": self.api.spec, "operationId": name})


def status_check(codes: list[int]) -> Check:
    expected = codes[0] if len(codes) == 1 else codes or "2xx"
    return Check.model_validate({"type": "status", "expected": expected})


def _in_use(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(it.replace(description="") for it in entries if it.enabled)
