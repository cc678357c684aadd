"""Answer a request from a document: find its endpoint, let it in, and do what it asks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from sendoff.contracts.generating.resources import ANY
from sendoff.model.errors import nearest
from sendoff.model.settings import Limits
from sendoff.openapi.documents import Document
from sendoff.openapi.matching import path_values
from sendoff.openapi.model import Endpoint
from sendoff.sandbox.api import answers, idempotency
from sendoff.sandbox.api.actions import Actions, Change, ConflictError
from sendoff.sandbox.api.answers import Answers, status_for
from sendoff.sandbox.api.credentials import objection_to, ways_in
from sendoff.sandbox.api.fitting import Fitter
from sendoff.sandbox.api.idempotency import KeyReusedError, Replays
from sendoff.sandbox.api.inputs import InputReader
from sendoff.sandbox.api.paging import CursorError
from sendoff.sandbox.api.plans import Planner
from sendoff.sandbox.api.records import MissingError, Records
from sendoff.sandbox.api.store import Store
from sendoff.sandbox.messages import Answer, Call, Route, plain_refusal

_BASE = "http://sandbox"
_REMEMBERED_PATHS = 1024
_MOST_PROBLEMS = 10
_LONGEST_COMPARED = 200


@dataclass(frozen=True)
class Seeding:
    seed: int = 0
    records: int = 3
    """How many each list begins with."""


class Service:
    def __init__(self, document: Document, limits: Limits, seeding: Seeding, credential: str = "") -> None:
        self.document = document
        self.routes = [Route(it.method, it.path) for it in document.definition.endpoints]
        self.on_change: Callable[[Change], None] = lambda _: None
        self.for_requests = Fitter(document, "request", seeding.seed)
        self.fitter = Fitter(document, "response", seeding.seed)
        self.planner = Planner(document.definition, self.fitter)
        self._methods = sorted({it.method for it in self.routes})
        self._steps = {step for it in self.routes for step in it.path.split("/")}
        self._limits, self._seeding, self._credential = limits, seeding, credential
        self._answers = Answers(self.fitter, document.definition.endpoints)
        self._reader = InputReader(self.for_requests, limits)
        self.endpoint_at = lru_cache(_REMEMBERED_PATHS)(self._endpoint_at)
        self.reset()

    def reset(self) -> None:
        self.store = Store(self._limits)
        self.records = Records(self.planner, self.fitter, self.store, self._seeding.records)
        self._actions = Actions(self.records, self.store, self.fitter, self._answers)
        self._replays = Replays(self._limits)

    def seed_top_lists(self) -> None:
        for route in self.planner.resources:
            if not any(ANY in step for step in route) and self.planner.kind_at(route):
                self.records.shelf(route, [])

    def template_of(self, call: Call) -> str:
        return endpoint.path if (endpoint := self.endpoint_at(call.method, call.path)) else ""

    def refusal(self, call: Call, status: int, message: str) -> Answer:
        endpoint = self.endpoint_at(call.method, call.path)
        return (
            self._answers.refusal(endpoint, status, message) if endpoint else plain_refusal(status, message)
        )

    def answer(self, call: Call) -> Answer:
        if (endpoint := self.endpoint_at(call.method, call.path)) is None:
            return self._unknown(call)

        ways = ways_in(endpoint, self.document.definition)
        if objection := objection_to(call, ways, self._credential):
            refusal = self._refuse(endpoint, answers.UNAUTHORISED, objection)
            refusal.headers += [
                ("WWW-Authenticate", f'{it.scheme} realm="sandbox"') for it in ways[0] if it.scheme
            ]
            return refusal
        try:
            return self._answer_once(call, endpoint)
        except MissingError as error:
            return self._refuse(endpoint, (404,), str(error))
        except UnicodeEncodeError:  # JSON can spell a lone surrogate, which the validator cannot take
            return self._refuse(endpoint, answers.INVALID, "The request is not valid Unicode text.")
        except CursorError as error:
            return self._refuse(endpoint, answers.INVALID, str(error))
        except ConflictError as error:
            return self._refuse(endpoint, (409,), str(error))
        except KeyReusedError as error:
            return self._refuse(endpoint, answers.KEY_REUSED, str(error))

    def _answer_once(self, call: Call, endpoint: Endpoint) -> Answer:
        key = (
            ""
            if call.method in ("GET", "HEAD")
            else call.headers.get(idempotency.header_of(endpoint).lower())
        )
        if key and (replay := self._replays.find(key, call)):
            return replay

        inputs = self._reader.read(call, endpoint)
        if inputs.problems:
            choices = answers.UNSUPPORTED if inputs.is_unsupported else answers.INVALID
            return self._refuse(endpoint, choices, "; ".join(inputs.problems[:_MOST_PROBLEMS]) + ".")

        answer, change = self._actions.carry_out(self.planner.plan(endpoint), inputs, call)
        if key:
            self._replays.keep(key, call, answer)
        self.on_change(change)
        return answer

    def _refuse(self, endpoint: Endpoint, choices: tuple[int, ...], message: str) -> Answer:
        return self._answers.refusal(endpoint, status_for(endpoint, choices), message)

    def _endpoint_at(self, method: str, path: str) -> Endpoint | None:
        """With a server's base path or without it."""
        found = self.document.router.of_url(method, _BASE + path, _BASE)
        if found and not self._is_another_path(path, found):
            return found
        return self._endpoint_at("GET", path) if method == "HEAD" else None

    def _is_another_path(self, path: str, found: Endpoint) -> bool:
        """`/articles/feed` is no `/articles/{slug}`, even for a method that only the latter has."""
        if self._steps.isdisjoint(path_values(found.path, path).values()):
            return False
        rivals = (self.document.router.of_url(it, _BASE + path, _BASE) for it in self._methods)
        return any(it.path.count("{") < found.path.count("{") for it in rivals if it)

    def _unknown(self, call: Call) -> Answer:
        if allowed := [it for it in self._methods if self.endpoint_at(it, call.path)]:
            answer = plain_refusal(405, f"This path takes {', '.join(allowed)}.")
            answer.headers.append(("Allow", ", ".join(allowed)))
            return answer
        likely = nearest(f"{call.method} {call.path[:_LONGEST_COMPARED]}", map(" ".join, self.routes))
        return plain_refusal(
            404, f"The document has no such path.{f' Did you mean {likely}?' if likely else ''}"
        )
