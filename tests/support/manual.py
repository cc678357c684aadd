"""The `sendoff` commands that the manual shows."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from tests.support import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")])

_BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
_AT_A_PROMPT = re.compile(r"(?m)^\$ (.*\n)")
_PIECE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'"|&;<>()])+|\|\||&&|[|&;<>()\n]""")
_ASSIGNMENT = re.compile(r"[A-Z_]+=")
_SEPARATORS = ("\n", "|", "||", "&&", "&", ";", "(", ")")


@dataclass(frozen=True)
class Shown:
    """One program's part of a line, without its variables and redirections."""

    words: tuple[str, ...]
    stdin: str = ""
    """What `echo` pipes into it."""

    def __str__(self) -> str:
        return shlex.join(self.words)


def name_of(page: Path) -> str:
    return page.relative_to(REPOSITORY).as_posix()


def commands_in(text: str) -> list[Shown]:
    """Those of `sendoff` and `cd`, in its `sh` blocks and after a `$` in the others."""
    scripts = (
        block if language == "sh" else "".join(_AT_A_PROMPT.findall(block))
        for language, block in _BLOCK.findall(text)
    )
    return [it for script in scripts for it in _commands(script) if it.words[0] in ("sendoff", "cd")]


def mentions_in(text: str) -> list[str]:
    """The commands in its sentences and tables, which may be cut short or have placeholders."""
    return re.findall(r"`(sendoff [^`]+)`", _BLOCK.sub("", text))


def _commands(script: str) -> Iterator[Shown]:
    words: list[str] = []
    stdin, is_redirected = "", False
    for piece in _PIECE.findall(re.sub(r"\\\n|(?:^|(?<=\s))#(?= ).*", "", script) + "\n"):
        if piece in _SEPARATORS:
            if words := list(dropwhile(_ASSIGNMENT.match, words)):
                yield Shown(tuple(words), stdin)
            stdin = " ".join(words[1:]) + "\n" if piece == "|" and words[:1] == ["echo"] else ""
            words, is_redirected = [], False
        elif piece in ("<", ">"):
            is_redirected = True
        elif not is_redirected:
            words += shlex.split(piece)
