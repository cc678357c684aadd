"""Tools that come from a workspace's own files. A new source of them joins `publications`."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sendoff.model.errors import Problem, SendoffError
from sendoff.model.publishing import ApiLeave
from sendoff.operations.catalogue import Tool
from sendoff.operations.definition import Operation
from sendoff.workspace.flow_marks import marked_files

if TYPE_CHECKING:
    from sendoff.engine.session import Session


@dataclass(frozen=True)
class Publication:
    """A file's wish to be a tool. With a `problem` it is not offered, and calling it says why."""

    tool: Tool
    location: str
    load: Callable[[], Operation[Any, Any]]
    """Called only for a call, so that listing imports no capability."""

    problem: Problem | None = None


def flow_publications(session: "Session") -> list[Publication]:
    try:
        files = marked_files(session.workspace, "expose")
    except SendoffError:  # tests/ leads out of the workspace, which must not cost an agent every tool
        return []
    if not files:
        return []

    from sendoff.operations.flow_tools import publications_of

    return publications_of(files, session.redactor)


def _endpoints(session: "Session", taken: Collection[str]) -> list[Publication]:
    if not (leaves := _leaves(session)):
        return []

    from sendoff.operations.api_offerings import publications_of

    return publications_of(session, leaves, taken)


def _leaves(session: "Session") -> dict[str, ApiLeave]:
    with suppress(SendoffError):  # a broken file grants nothing
        return session.grants.read().published
    return {}


async def prepare_publications(session: "Session", *, to_show: bool) -> None:
    """A large document takes a while to read, which need not hold other calls up.

    Its examples come from history, which may hold a value that has become a secret since.
    """
    if not (leaves := _leaves(session)):
        return

    from sendoff.operations.api_offerings import offerings_in

    if to_show:
        with suppress(SendoffError):
            await session.learn_secrets()
    await asyncio.to_thread(offerings_in, session, leaves, names_before_endpoints(session))


def names_before_endpoints(session: "Session") -> list[str]:
    """Those of the flows, which an API's tools give way to."""
    return list(_offered(flow_publications(session)))


def publications(session: "Session") -> list[Publication]:
    """As the files are now, with those that cannot be offered.

    This is asked often, so each source must be quick to find nothing.
    """
    flows = flow_publications(session)
    return flows + _endpoints(session, list(_offered(flows)))


def published_tools(session: "Session") -> dict[str, Tool]:
    return _offered(publications(session))


def _offered(found: list[Publication]) -> dict[str, Tool]:
    return {it.tool.name: it.tool for it in found if it.problem is None}
