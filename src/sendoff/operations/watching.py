"""Following a workspace as others change it."""

from collections.abc import AsyncGenerator

from sendoff.operations.dispatcher import Dispatcher
from sendoff.workspace import watching
from sendoff.workspace.watching import Change

__all__ = ["Change", "changes"]


def changes(dispatcher: Dispatcher) -> AsyncGenerator[Change, None]:
    return watching.changes(dispatcher.session.workspace)
