"""The one error tree. Each error says what happened and what to do next."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from enum import IntEnum
from typing import Self


class ExitCode(IntEnum):
    PASSED = 0
    FINDINGS = 1
    BAD_USAGE = 2
    COULD_NOT_RUN = 3

    @property
    def meaning(self) -> str:
        return (
            "Passed, or sent with nothing to check",
            "A check failed, or a problem was found",
            "Bad usage or configuration",
            "Something could not be sent or verified",
        )[self]


@dataclass(frozen=True)
class Problem:
    """An error as data, for results and history."""

    code: str
    message: str
    hint: str = ""


class SendoffError(Exception):
    exit_code = ExitCode.COULD_NOT_RUN

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(code, message, hint)

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """To raise what was kept as data. Not for the kinds that word their own message."""
        return cls(problem.code, problem.message, problem.hint)

    def rephrase(self, change: Callable[[str], str]) -> None:
        """Pass everything that the error says through `change`, as redaction does."""
        self.problem = Problem(self.problem.code, change(self.problem.message), change(self.problem.hint))
        self.args = (self.problem.message,)


class UsageError(SendoffError):
    """The arguments or the configuration are wrong."""

    exit_code = ExitCode.BAD_USAGE


class RefusedError(UsageError):
    """A guard said no."""


class NotFoundError(UsageError):
    def __init__(self, kind: str, name: str, known: Iterable[str], advice: str = "") -> None:
        """`advice` is for when the name is no slip for a known one."""
        names = list(known)
        hint = suggest(name, names) + (f" {advice}" if advice and not nearest(name, names) else "")
        super().__init__("not_found", f'There is no {kind} "{name}".', hint)


class BrokenFileError(UsageError):
    def __init__(self, path: str, line: int | None, cause: str, hint: str = "", column: int = 0) -> None:
        self.path, self.line, self.column, self.cause = path, line, column, cause
        place = f"{path}:{line}" if line else path
        super().__init__("broken_file", f"{place}: {cause}", hint or "Correct the file and try again.")


class ConsentRequiredError(UsageError):
    def __init__(self, would_do: str, preview: dict[str, object] | None = None) -> None:
        super().__init__(
            "confirmation_required",
            f"Nothing was changed. This call would {would_do}.",
            "Ask the user, then call again with confirm: true.",
        )
        self.would_do = would_do
        self.preview = preview
        """What the call's dry run gives, already masked and cut to size."""


class NetworkError(SendoffError):
    """A request did not get a complete response."""


class StorageError(SendoffError):
    """The disk, a lock or the keyring failed."""


class LimitError(SendoffError):
    def __init__(self, what: str, limit: str, value: float) -> None:
        super().__init__(
            "limit_exceeded",
            f"{what} is past the limit {limit} ({value:,}).",
            f"A person can raise limits.{limit} in the settings file that `sendoff doctor` names.",
        )


def unexpected(error: Exception) -> SendoffError:
    """A fault of Sendoff's own. Its text and traceback could hold anything, so only its type is told."""
    import logging  # `--help` imports this module, and would take a tenth longer

    logging.getLogger(__name__).debug("Unexpected error", exc_info=error)
    hint = "This is a fault in Sendoff. Run again with SENDOFF_DEBUG=1 for details, and report it."
    return SendoffError("internal_error", f"Sendoff failed with {type(error).__name__}.", hint)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], shown: int = 20) -> str:
    """A hint for an unknown word: the nearest known one, or else the choices."""
    choices = list(dict.fromkeys(known))
    if likely := nearest(word, choices):
        return f'Did you mean "{likely}"?'
    if not choices:
        return "There are none yet."
    more = f" and {len(choices) - shown} more" if len(choices) > shown else ""
    return f"Choose from: {', '.join(choices[:shown])}{more}."
