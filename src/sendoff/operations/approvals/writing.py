"""An agent's change to files: rehearsed, shown as a diff, and made only if it is still the same."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from secrets import randbits
from typing import TypeVar

from sendoff.engine.rehearsal import rehearse
from sendoff.model.approval import Decision, FileChange, Writing
from sendoff.model.documents import repeatable_ids
from sendoff.operations.arguments import Confirmable
from sendoff.operations.definition import Context, In, Operation, Out
from sendoff.workspace.diffs import file_changes
from sendoff.workspace.understudy import Difference

T = TypeVar("T")


async def run_once_approved(operation: Operation[In, Out], context: Context, arguments: In) -> Out:
    would_do = operation.consent(context, arguments) if operation.consent else None
    title = operation.usage.title if operation.usage else operation.name
    proposal = Writing(
        action=context.session.redactor.text(would_do or title[0].lower() + title[1:]),
        lacks_consent=would_do is not None and not (isinstance(arguments, Confirmable) and arguments.confirm),
    )
    return await write_once_approved(
        context, proposal, lambda within: _without_pause(operation.function(within, arguments))
    )


async def write_once_approved(context: Context, proposal: Writing, change: Callable[[Context], T]) -> T:
    """A caller who is not supervised has `change` made at once."""
    if not context.caller.is_supervised:
        return change(context)

    seed = randbits(128)

    def make(within: Context) -> T:
        with repeatable_ids(seed):
            return change(within)

    approved: list[Difference] | None = None
    while True:
        # No other writer gets in between the last rehearsal and the real thing.
        with context.workspace.store.lock():
            differences = rehearse(context.session, lambda copy: make(replace(context, session=copy)))
            if differences == approved or not (differences or proposal.lacks_consent):
                return make(context)

        changes = file_changes(differences)
        is_production = _touches_production(context, changes)
        decision = await context.caller.clear(
            proposal.replace(changes=changes, is_production=is_production, is_revised=approved is not None)
        )
        if decision is Decision.COVERED:
            return change(context)
        approved = differences


def _without_pause(work: Awaitable[T]) -> T:
    """Run an operation that writes. It may be called under the lock, so it must never wait for anything."""
    steps = work.__await__()
    try:
        next(steps)
    except StopIteration as end:
        result: T = end.value
        return result
    steps.close()
    raise RuntimeError("an operation that awaits needs Effect.ASKS, and has to get its own approval")


def _touches_production(context: Context, changes: list[FileChange]) -> bool:
    files = context.workspace.environments.files()
    guarded = {file.location for file in files if file.environment.production}
    return any(guarded & {change.location, change.former_location} for change in changes)
