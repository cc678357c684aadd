"""How a result is spoken of when it is a step of a test file."""

import textwrap
from collections.abc import Iterator, Mapping

from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted
from sendoff.workspace.flow_places import FOLDER

_LONGEST_CELL = 40
_LONGEST_ROW = 120


def short_path(path: str) -> str:
    return path.removeprefix(f"{FOLDER}/")


def row_text(row: Mapping[str, str]) -> str:
    return textwrap.shorten(
        ", ".join(f"{name}={cell[:_LONGEST_CELL]}" for name, cell in row.items()), _LONGEST_ROW
    )


def place_of(result: RequestResult) -> str:
    """A request's folder, or a step's file and sub-flows. Two files may share a name, but not a path."""
    if result.step is None:
        return result.folder
    return PATH_SEPARATOR.join((short_path(result.step.path), *result.step.within))


def repetition_of(result: RequestResult) -> str:
    """To follow its name."""
    return "" if result.step is None or result.step.index is None else f" #{result.step.index + 1}"


def name_in_file(result: RequestResult) -> str:
    within = result.step.within if result.step else ()
    return PATH_SEPARATOR.join((*within, result.name)) + repetition_of(result)


def action_of(result: RequestResult) -> str:
    """Its request and the answer, or the type of a step that sends nothing."""
    if result.step and not result.is_request:
        return result.step.type
    return f"{result.method} {result.url} {result.status or ''}".rstrip()


def outcome_word(result: RequestResult) -> str:
    """Nobody expects checks of a delay."""
    return "done" if result.outcome is Outcome.UNCHECKED and not result.is_request else result.outcome.value


def was_retried(result: RequestResult) -> bool:
    return result.step is not None and result.step.attempts > 1


def remarks_on(result: RequestResult) -> Iterator[str]:
    """What its outcome leaves unsaid."""
    if (step := result.step) is None:
        return
    if step.attempts > 1:
        retries = "a retry" if step.attempts == 2 else f"{step.attempts - 1:,} retries"
        has_passed = result.outcome in (Outcome.PASSED, Outcome.UNCHECKED)
        yield f"passed after {retries}" if has_passed else f"also after {retries}"
    if step.polls:
        yield counted(step.polls, "poll")
    if step.branch is not None and result.outcome is not Outcome.SKIPPED:
        yield f"came to {str(step.branch).lower()}"
