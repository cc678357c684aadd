"""The published providers of a workspace. A server asks for them often, so each is kept until it changes."""

import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from sendoff.contracts.apis import Api
from sendoff.contracts.publishing.examples import ChosenSends
from sendoff.contracts.publishing.identities import senders_in
from sendoff.engine.session import Session
from sendoff.model.errors import Problem, SendoffError, UsageError, unexpected
from sendoff.model.publishing import ApiLeave
from sendoff.operations.api_tools import Offering
from sendoff.operations.publishing import Publication
from sendoff.workspace.scanner import Reading
from sendoff.workspace.workspace import Workspace

_PAUSE_BY_FAILURE = 20
"""A broken document is read again only after so many times as long as it took to fail."""

_SLOW_FAILURE_SECONDS = 0.05


class _Failure(NamedTuple):
    problem: Problem
    leave: ApiLeave
    holds_until: float


def publications_of(
    session: Session, leaves: Mapping[str, ApiLeave], taken: Collection[str]
) -> list[Publication]:
    found: list[Publication] = []
    for offering in offerings_in(session, leaves, taken).values():
        if isinstance(offering, Offering):
            offering.catch_up()
            found += offering.published.values()
    return found


def offerings_in(
    session: Session, leaves: Mapping[str, ApiLeave], taken: Collection[str]
) -> dict[str, Offering | Problem]:
    """By the collection's id. One that is gone, as it may be on another branch, is left out."""
    with suppress(SendoffError):  # collections/ cannot be read, which must not cost an agent every tool
        return session.workspace.kept(_Offerings).look(session, leaves, taken)
    return {}


class _Offerings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._kept: dict[str, tuple[object, Offering]] = {}
        self._chosen: dict[str, ChosenSends] = {}
        self._failures: dict[str, _Failure] = {}
        self._lock = threading.Lock()

    def look(
        self, session: Session, leaves: Mapping[str, ApiLeave], taken: Collection[str]
    ) -> dict[str, Offering | Problem]:
        readings = {reading.collection.id: reading for reading in self._workspace.collections.readings()}
        found: dict[str, Offering | Problem] = {}
        names = tuple(taken)
        with self._lock:
            for key in (it for it in leaves if it in readings):
                found[key] = offering = self._offering_or_problem(session, readings[key], leaves[key], names)
                if isinstance(offering, Offering):
                    names += tuple(it.tool.name for it in offering.published.values())
        return found

    def _offering_or_problem(
        self, session: Session, reading: Reading, leave: ApiLeave, taken: tuple[str, ...]
    ) -> Offering | Problem:
        began, failure = monotonic(), self._failures.get(reading.collection.id)
        if failure and failure.leave == leave and began < failure.holds_until:
            return failure.problem
        try:
            return self._offering(session, reading, leave, taken)
        except Exception as error:  # no document, however odd, may cost an agent its other tools
            problem = (error if isinstance(error, SendoffError) else unexpected(error)).problem
            if (spent := monotonic() - began) > _SLOW_FAILURE_SECONDS:
                until = began + spent * _PAUSE_BY_FAILURE
                self._failures[reading.collection.id] = _Failure(problem, leave, until)
            return problem

    def _offering(
        self, session: Session, reading: Reading, leave: ApiLeave, taken: tuple[str, ...]
    ) -> Offering:
        api, key = Api(session, leave.spec, reading.collection), reading.collection.id
        manifest = self._workspace.manifest()
        if api.folder.spec != leave.spec:
            raise _lapsed(f"{api.name} was published with {leave.spec}, and is no longer bound to that.")
        if leave.scope.sender not in ("", *senders_in(manifest)):
            raise _lapsed(f"The identity that {api.name} was published with is gone.")

        # A reading and a document are each the very same object until one of their files changes.
        sources = leave, reading, api.document, manifest.auth_providers, taken
        if key not in self._kept or self._kept[key][0] != sources:
            self._kept[key] = sources, Offering(api, leave, taken, self._chosen.setdefault(key, {}))
        return self._kept[key][1]


def _lapsed(message: str) -> UsageError:
    return UsageError("publication_lapsed", message, "It has no tools until a person publishes it again.")
