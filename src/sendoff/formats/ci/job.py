"""A run as a shell script, in a form that no CI system finds an expression of its own in."""

import re
import shlex
from dataclasses import dataclass

from sendoff.model.errors import UsageError

PYTHON = "3.12"
RESULTS = "sendoff-results"
JUNIT_FLAGS = "--reporters=cli,junit --reporter-junit-export="

_EXPANDING = re.compile(r"([$`\\#'])")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def quoted(word: str) -> str:
    """One word of a POSIX shell.

    `${{ … }}`, `$(…)`, `$[[ … ]]` and `##vso[…]` are replaced by CI systems before any shell sees them, also
    inside quotes. So the quotes end around each character that could begin one.
    """
    if _UNPRINTABLE.search(word):
        hint = "Take it out of the name, or name the item by its id."
        raise UsageError("invalid_arguments", "A control character cannot go into a pipeline.", hint)
    if shlex.quote(word) == word or not word:
        return shlex.quote(word)
    parts = filter(None, _EXPANDING.split(word))
    return "".join(f"\\{part}" if _EXPANDING.fullmatch(part) else f"'{part}'" for part in parts)


def option(name: str, value: str) -> str:
    """In one word, so that a value which starts with a dash is still a value."""
    return f"--{name}={quoted(value)}"


@dataclass(frozen=True)
class Job:
    title: str
    requirement: str
    """What pip installs."""

    preparations: list[list[str]]
    command: list[str]
    """The words of each command are quoted already."""

    variables: list[str]
    """Those that the system has to take from its store of secrets."""

    shards: int = 1
    junit_flags: str = JUNIT_FLAGS
    """What comes before the path of its report."""

    @property
    def label(self) -> str:
        """For display, where an expression's marks cannot be escaped and nothing is lost without them."""
        return " ".join(re.sub(r"[^\w .,&+/-]", " ", self.title).split()) or "API tests"

    @property
    def installation(self) -> str:
        return f"python -m pip install {quoted(self.requirement)}"

    def commands(self, shard_variable: str) -> list[str]:
        """`shard_variable` holds the number of the share, from 1."""
        number = f"${{{shard_variable}}}"
        sharing = [f'--shard="{number}/{self.shards}"'] if self.shards > 1 else []
        report = f'"{RESULTS}/junit-{number}.xml"' if sharing else f"{RESULTS}/junit.xml"
        run = [*self.command, *sharing, self.junit_flags + report]
        return [" ".join(words) for words in (*self.preparations, run)]
