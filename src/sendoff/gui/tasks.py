"""`async` and `await` on the window's thread.

A job of several steps, such as "ask for a name, save, ask again if that clashes", reads from top to bottom,
and the window stays alive between the steps without a nested event loop.
"""

from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject
from shiboken6 import isValid

from sendoff.model.errors import Problem, SendoffError

T = TypeVar("T")

Task = Coroutine[Any, Any, object]


class CancelledError(Exception):
    """The person called it off. Unless it is caught, the task just ends."""


class Pending(Generic[T]):
    """A result that one task waits for. It is settled on the window's thread."""

    def __init__(self) -> None:
        self._outcome: tuple[T] | BaseException | None = None
        self._resume: Callable[[], None] | None = None
        self._is_abandoned = False

    def resolve(self, value: T) -> None:
        self._settle((value,))

    def fail(self, error: BaseException) -> None:
        self._settle(error)

    def abandon(self) -> None:
        """It will never be settled. Letting go of the waiting task closes that, from the outside in."""
        self._is_abandoned, self._resume = True, None

    def when_settled(self, resume: Callable[[], None]) -> None:
        self._resume = None if self._is_abandoned else resume

    def __await__(self) -> Generator["Pending[T]", None, T]:
        while self._outcome is None:
            yield self
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome[0]

    def _settle(self, outcome: tuple[T] | BaseException) -> None:
        if self._is_abandoned:
            return
        self._outcome = outcome
        resume, self._resume = self._resume, None
        if resume:
            resume()


def start(owner: QObject, task: Task, on_problem: Callable[[Problem], object]) -> None:
    """Run `task` for as long as `owner` exists. An error that it does not catch goes to `on_problem`.

    A task that outlives its owner is closed, so a `finally` in it must not touch a widget.
    """
    if not isValid(owner):
        task.close()
        return

    try:
        awaited = task.send(None)
    except (StopIteration, CancelledError):
        return
    except SendoffError as error:
        on_problem(error.problem)
    else:
        awaited.when_settled(lambda: start(owner, task, on_problem))


class Reading:
    """One at a time. However many are asked for during one, they cost one more."""

    def __init__(
        self, owner: QObject, read: Callable[[], Awaitable[None]], on_problem: Callable[[Problem], object]
    ) -> None:
        self.is_due = self.is_going = False
        self._owner = owner
        self._read = read
        self._on_problem = on_problem

    def ask(self, *, now: bool = True) -> None:
        self.is_due = True
        if now and not self.is_going:
            start(self._owner, self._catch_up(), self._on_problem)

    async def _catch_up(self) -> None:
        self.is_going = True
        try:
            while self.is_due:
                self.is_due = False
                try:
                    await self._read()
                except SendoffError as error:
                    self._on_problem(error.problem)
        finally:
            self.is_going = False
