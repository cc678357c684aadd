"""One tool call in flight. It runs as a task of its own, so that it can outlive the request that began it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from sendoff.model.caller import Caller, Question
from sendoff.model.errors import SendoffError
from sendoff.model.events import LoadMeasured, RequestFinished, RunEvent, RunStarted
from sendoff.model.exact_json import Json
from sendoff.operations.dispatcher import Dispatcher, ToolResult

_PROGRESS_EVERY_SECONDS = 0.2


class Patience(NamedTuple):
    """Many clients give up on a call after 60 s."""

    for_run: float = 45
    """After this, a run goes on by itself and the call returns its id."""

    for_cards: float = 45
    """After this, a card of any other call counts as unanswered."""

    for_call: float = 48
    """After this, any other work is stopped. An answer in the client is not counted; a card in the app is."""


class Progress(NamedTuple):
    done: int = 0
    total: int = 0
    message: str = ""


class Call:
    def __init__(
        self,
        dispatcher: Dispatcher,
        name: str,
        arguments: Mapping[str, Json],
        caller: Caller,
        patience: Patience,
        *,
        can_ask: bool,
    ) -> None:
        self.name = name
        self.arguments = arguments
        self._patience = patience
        self._runs = dispatcher.session.runs
        self._run_id = ""
        self._progress = self._reported = Progress()
        self._answer: asyncio.Future[bool] | None = None
        self._question: asyncio.Future[Question] = asyncio.Future()
        self._one_question_at_a_time = asyncio.Lock()
        self._is_over = False
        self._review = caller.review

        caller = replace(caller, ask=self._ask if can_ask else None, patience=patience.for_run)
        self._task = asyncio.create_task(dispatcher.call(name, arguments, caller, self._listen))

    async def proceed(self, report: Callable[[Progress], Awaitable[None]]) -> ToolResult | Question:
        """Wait for the result, or for a question that has to be given an `answer` first."""
        if self._review and not self._run_id:
            self._review.deadline = monotonic() + self._patience.for_cards
        try:
            async with asyncio.timeout(self._patience.for_call):
                while not (self._task.done() or self._question.done()):
                    await self._wait_briefly()
                    if self._progress != self._reported:
                        self._reported = self._progress
                        await report(self._progress)
        except TimeoutError:
            if not self._task.done():  # a write cannot be interrupted, and so may end after the limit
                raise self._too_slow() from None

        if self._task.cancelled():
            raise SendoffError(
                "server_stopped",
                f"Sendoff's server stopped during {self.name}. A request may have left already.",
                "Connect again. If that fails, ask the user whether the server is on, and has a new token.",
            )
        return self._task.result() if self._task.done() else self._question.result()

    def answer(self, is_yes: bool) -> None:
        self._question = asyncio.Future()
        if self._answer and not self._answer.done():
            self._answer.set_result(is_yes)

    def end(self) -> None:
        """Stop what is unfinished. A run that was left to go on has nobody to ask from here on."""
        self._is_over = True
        self._task.cancel()
        self.answer(is_yes=False)

    async def abort(self) -> None:
        """As `end`, but its run stops too, and both are on record once this returns."""
        self.end()
        await asyncio.wait([self._task])
        if run := self._runs.get(self._run_id):
            run.cancel()
            await asyncio.wait([run])

    def _too_slow(self) -> SendoffError:
        stopped = f"{self.name} was stopped after {self._patience.for_call:g} s"
        if self._review and self._review.decisions:
            stopped += ", which counts any wait for the user's approval"
        return SendoffError(
            "call_timeout",
            f"{stopped}. A request may have reached its server, so check before you repeat it.",
            "For a slow saved request, call run_collection with its name as folder, then poll get_run.",
        )

    async def _wait_briefly(self) -> None:
        await asyncio.wait(
            (self._task, self._question), timeout=_PROGRESS_EVERY_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )

    async def _ask(self, question: Question) -> bool:
        async with self._one_question_at_a_time:
            if self._is_over or self._question.done():  # whoever asked that one has been cancelled
                return False
            self._answer = asyncio.Future()
            self._question.set_result(question)
            return await self._answer

    def _listen(self, event: RunEvent) -> None:
        if isinstance(event, RunStarted):
            self._run_id = event.run.run_id
            if self._review:
                self._review.deadline = None
            self._progress = Progress(0, event.planned, f"Started {event.run.run_id}")
        elif isinstance(event, LoadMeasured):
            result, total = event.result, self._progress.total
            message = f"{result.requests:,} requests, {result.failed:,} failed"
            done = max(int(result.duration_ms / 1000), self._progress.done + 1)
            self._progress = Progress(done, max(done, total), message)
        elif isinstance(event, RequestFinished):
            message = f"{event.result.name}: {event.result.outcome}"
            done = self._progress.done + 1
            self._progress = Progress(done, max(done, self._progress.total), message)  # a script may loop
