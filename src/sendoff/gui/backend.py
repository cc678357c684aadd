"""The open workspace as every screen sees it: a way to run operations, and what was last read from it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import aclosing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sendoff.gui import dialogs
from sendoff.gui.agents.link import AgentLink
from sendoff.gui.destination import Destination, Screen
from sendoff.gui.engine_thread import EngineThread, EventRelay, Job
from sendoff.gui.panes import Arrangement
from sendoff.gui.tasks import CancelledError
from sendoff.model.caller import Caller, Question
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, RunEvent
from sendoff.model.refs import Ref
from sendoff.operations.areas.collections import TreeItem, get_tree
from sendoff.operations.areas.editing import CheckType, list_check_types
from sendoff.operations.areas.environments import (
    EnvironmentSummary,
    SetEnvironment,
    list_environments,
    set_environment,
)
from sendoff.operations.areas.window import SaveWindowState, identify_workspace, save_window_state
from sendoff.operations.arguments import Arguments, Paged
from sendoff.operations.definition import In, Listener, Operation, Out
from sendoff.operations.dispatcher import Dispatcher, ignore
from sendoff.operations.watching import Change, changes

T = TypeVar("T")


class Place(NamedTuple):
    """A collection or a folder."""

    ref: Ref
    trail: tuple[str, ...]
    """The names that lead to it, from its collection's to its own."""


class Remark(NamedTuple):
    """A short message that goes away by itself, perhaps with one thing to do about it."""

    text: str
    action_title: str = ""
    action: Callable[[], object] | None = None


class Backend(QObject):
    refreshed = Signal()
    """Files were read anew, after a change by this window or by anything else."""

    environment_switched = Signal()
    """The active environment is another, or none, and not by the person's choice in this window."""

    variables_changed = Signal()
    history_changed = Signal()
    trust_changed = Signal()
    branch_changed = Signal()

    exchanged = Signal(object)
    """Carries an `Exchange` that this window has just made."""

    run_started = Signal(object)
    """Carries the ref of its collection, folder or tests."""

    destination_wanted = Signal(object)
    remarked = Signal(object)

    noticed = Signal(str)
    """Local state was damaged and has been set aside."""

    moved = Signal(object, object)
    """Carries an item's old ref and its new one."""

    added = Signal(object)
    """Carries the refs of what the person has just imported."""

    removed = Signal(object)
    """Carries the refs of what the person has just deleted. Their tabs close, unless they hold edits."""

    def __init__(self, window: QWidget, engine: EngineThread, dispatcher: Dispatcher) -> None:
        super().__init__(window)
        self.engine = engine
        self.name = ""
        self.root = Path()
        self.workspace_id = ""
        """What `link_to` takes."""

        self.collections: list[TreeItem] = []
        self.environments: list[EnvironmentSummary] = []

        self.environment_id = ""
        """Every send names it, so a request goes where the header says, whatever another process chose."""

        self.arrangement = Arrangement(self)
        self.agents = AgentLink(self, engine, dispatcher)

        self._check_types: list[CheckType] = []
        self._watching: Job[None] | None = None
        self._jobs = WeakSet[Job[Any]]()
        self._is_left = False
        self.window = window
        self._dispatcher = dispatcher
        self._caller = Caller("person", "app", ask=self._ask)
        self.removed.connect(self._follow_removal)

    @property
    def environment(self) -> EnvironmentSummary | None:
        """The active one."""
        return next((known for known in self.environments if known.id == self.environment_id), None)

    def run(self, operation: Operation[In, Out], arguments: In, listener: Listener = ignore) -> Job[Out]:
        """`listener` is called on the window's thread, with every event before the job is settled.

        If it is a method of a widget that goes meanwhile, it hears no more.
        An operation that asks for consent and is denied it is cancelled, as any dialog is.
        """
        was_left = self._is_left

        def hear(event: RunEvent) -> None:
            if self._is_left:
                return
            if isinstance(event, RequestFinished) and event.exchange:
                self.exchanged.emit(event.exchange)
            if isValid(getattr(listener, "__self__", self)):
                listener(event)

        async def work() -> Out:
            if was_left:
                raise CancelledError
            with EventRelay(self.engine, hear) as relay:
                try:
                    return await self._dispatcher.run(operation, arguments, self._caller, relay.hear)
                except SendoffError as error:
                    if error.problem.code == "declined":
                        raise CancelledError from error
                    raise
                finally:
                    if notices := self._dispatcher.take_notices():
                        self.engine.post_to_window(partial(self._give_notice, notices))

        return self._own(self.engine.submit(work))

    def compute(self, work: Callable[[], T]) -> Job[T]:
        """As `EngineThread.compute`, for a task that must not outlive the workspace."""
        return self._own(self.engine.compute(work))

    async def refresh(self) -> None:
        identity = await self.run(identify_workspace, Arguments())
        self.name, self.root, self.workspace_id = identity.name, Path(identity.path), identity.id
        self.collections = (await self.run(get_tree, Arguments())).collections
        await self._read_environments()
        self.refreshed.emit()
        self.announce_sends()

    async def check_types(self) -> list[CheckType]:
        self._check_types = self._check_types or (await self.run(list_check_types, Arguments())).types
        return self._check_types

    def watch(self, on_change: Callable[[Change], object]) -> None:
        """Hear of what others do to the workspace, on the window's thread, until it is closed."""

        async def follow() -> None:
            async with aclosing(changes(self._dispatcher)) as stream:
                async for change in stream:
                    self.engine.post_to_window(partial(tell, change))

        def tell(change: Change) -> None:
            if not self._is_left:
                on_change(change)

        self._watching = self.engine.submit(follow)

    def leave(self) -> None:
        """The window turns from this workspace. No task that waits for it goes on, whoever owns the task."""
        self._is_left = True
        if self._watching:
            self._watching.cancel()
        for job in list(self._jobs):
            job.abandon()

    async def choose_environment(self, environment_id: str) -> None:
        self.environment_id = environment_id
        self.variables_changed.emit()
        await self.run(set_environment, SetEnvironment(environment=environment_id))

    def go_to(self, ref: Ref | None = None, screen: Screen = "item") -> None:
        self.destination_wanted.emit(Destination(screen=screen, ref=ref))

    def remark(self, text: str, action_title: str = "", action: Callable[[], object] | None = None) -> None:
        self.remarked.emit(Remark(text, action_title, action))

    def announce_sends(self) -> None:
        """A send adds to history, and may have extracted new values."""
        self.history_changed.emit()
        self.variables_changed.emit()

    def items(self) -> Iterator[tuple[TreeItem, tuple[str, ...]]]:
        """Everything in the tree, in order, each with its trail of names."""
        return _walk(self.collections, ())

    def places(self) -> list[Place]:
        return [Place(item.ref, trail) for item, trail in self.items() if item.ref.kind != "request"]

    def place_at(self, trail: Sequence[str]) -> Place | None:
        return next((place for place in self.places() if place.trail == tuple(trail)), None)

    def broken_item(self, ref: Ref) -> tuple[str, Problem] | None:
        """Its name and what is wrong with its file, if anything is."""
        everything = chain[TreeItem | EnvironmentSummary](
            (item for item, _ in self.items()), self.environments
        )
        return next(((it.name, it.problem) for it in everything if it.problem and it.ref == ref), None)

    async def close(self, last_state: SaveWindowState | None = None) -> None:
        """Runs on the engine's thread."""
        await self.agents.close()
        if last_state:
            with suppress(SendoffError):
                await self._dispatcher.run(save_window_state, last_state, self._caller)
        await self._dispatcher.close()

    def _own(self, job: Job[T]) -> Job[T]:
        self._jobs.add(job)
        if self._is_left:
            job.abandon()
        return job

    async def _read_environments(self) -> None:
        before = self.environment_id
        self.environments = (await self.run(list_environments, Paged(limit=500))).items
        active = next((found.id for found in self.environments if found.active), "")
        if self.environment_id == before != active:  # a choice that was made meanwhile is newer than this
            self.environment_id = active
            self.environment_switched.emit()

    def _give_notice(self, notices: list[str]) -> None:
        if not self._is_left:
            self.noticed.emit(" ".join(notices))

    def _follow_removal(self, refs: list[Ref]) -> None:
        if self.environment and self.environment.ref in refs:
            self.environment_id = ""

    async def _ask(self, question: Question) -> bool:
        """Runs on the engine's thread, and waits there for the person's answer."""
        answer = Future[bool]()

        async def put_question() -> None:
            has_agreed = await dialogs.answer(self.window, question)
            if answer.set_running_or_notify_cancel():
                answer.set_result(has_agreed)

        self.engine.post_to_window(lambda: dialogs.attempt(self.window, put_question()))
        return await asyncio.wrap_future(answer)


def _walk(items: list[TreeItem], above: tuple[str, ...]) -> Iterator[tuple[TreeItem, tuple[str, ...]]]:
    for item in items:
        trail = (*above, item.name)
        yield item, trail
        yield from _walk(item.children, trail)
