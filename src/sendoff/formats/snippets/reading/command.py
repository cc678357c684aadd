"""A command as its program receives it, and the reading of its flags."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sendoff.formats.snippets.reading.draft import unreadable
from sendoff.model.bodies import FileBody


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    stdin: str | FileBody | None = None

    @property
    def program(self) -> str:
        return re.split(r"[/\\]", self.words[0])[-1].lower().removesuffix(".exe") if self.words else ""


class Argument(NamedTuple):
    flag: str
    """Its long name without the dashes. Empty for an argument that is no flag."""

    value: str = ""


@dataclass(frozen=True)
class Flags:
    """The flags of a program. Which ones take a value decides what is left to be the URL."""

    short: Mapping[str, str]
    with_value: frozenset[str]
    switches: frozenset[str]

    def read(self, words: list[str]) -> Iterator[Argument]:
        rest = iter(words)
        for word in rest:
            if word == "--":
                yield from (Argument("", positional) for positional in rest)
            elif word.startswith("--"):
                name, equals, attached = word[2:].partition("=")
                flag = self._completed(name)
                yield Argument(flag, attached if equals else self._value(flag, rest))
            elif word.startswith("-") and word != "-":
                yield from self._bundle(word[1:], rest)
            elif word.startswith(("\N{EN DASH}", "\N{EM DASH}")):
                raise unreadable("A flag begins with a typographic dash.", "Replace it with - or --.")
            else:
                yield Argument("", word)

    def _bundle(self, letters: str, rest: Iterator[str]) -> Iterator[Argument]:
        """`-sSL`, or `-XPOST`: the first flag that takes a value has the remaining letters for it."""
        for end, letter in enumerate(letters, start=1):
            if letter not in self.short:
                raise unreadable(f"The command has the unknown flag -{letter}.", "Remove it.")
            flag = self.short[letter]
            if flag in self.with_value:
                yield Argument(flag, letters[end:] or self._value(flag, rest))
                return
            yield Argument(flag)

    def _completed(self, name: str) -> str:
        """A long flag may be cut short, as far as it stays the only one that begins so."""
        known = self.with_value | self.switches
        candidates = [flag for flag in known if flag.startswith(name)]
        return candidates[0] if name not in known and len(candidates) == 1 else name

    def _value(self, flag: str, rest: Iterator[str]) -> str:
        value = next(rest, None) if flag in self.with_value else ""
        if value is None:
            raise unreadable(f"--{flag} has no value after it.")
        return value


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def letters(text: str) -> dict[str, str]:
    """`H:header X:request` as a mapping."""
    return {pair[0]: pair[2:] for pair in text.split()}
