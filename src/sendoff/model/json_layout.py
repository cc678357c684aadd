"""Lay JSON of any length out over lines, a piece at a time. Only white space between tokens changes.

Nothing is parsed, and nearly all of the work is done by `str` methods, which is many times faster.
"""

import json
import re
from collections.abc import Iterable, Iterator

INDENT = 2
DEEPEST = 200

_SPARE_SPACE = re.compile(r"(?<=[,:{\[])[ \t\r\n]++|(?<![ \t\r\n])[ \t\r\n]++(?=[,:}\]])")
_BRACKET = re.compile(r"(\{\}|\[\]|[{}\[\]])")
_WHITE_SPACE = " \t\r\n"
_LONGEST_TOKEN = 16
_NEW_LINES = ["\n" + " " * INDENT * depth for depth in range(DEEPEST + 1)]
# Stand-ins for escapes while the text is split at its quotes. Decoded bytes never hold a lone surrogate.
_BACKSLASH, _QUOTE = "\ud800", "\ud801"


def starts_as_json(start: str, *, is_whole: bool) -> bool:
    """Whether `start` is JSON, or would be if it went on."""
    try:
        json.loads(start, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        is_at_end = error.msg.startswith("Unterminated string") or error.pos > len(start) - _LONGEST_TOKEN
        return is_at_end and not is_whole
    except RecursionError:
        return False
    return True


def laid_out(pieces: Iterable[str]) -> Iterator[str]:
    layout, held = _Layout(), ""
    for piece in pieces:
        text = held + piece if held or layout.has_begun else piece.lstrip(_WHITE_SPACE)
        ready, held = layout.feed(text)
        yield ready
    yield held.rstrip(_WHITE_SPACE)


class _Layout:
    def __init__(self) -> None:
        self.has_begun = False
        self._depth = 0
        self._is_in_string = False
        self._follows_punctuation = False

    def feed(self, text: str) -> tuple[str, str]:
        """What is ready, and an end that depends on what follows it."""
        self.has_begun |= bool(text)
        has_escapes = "\\" in text
        if has_escapes:
            text = text.replace("\\\\", _BACKSLASH).replace('\\"', _QUOTE)
        if self._follows_punctuation:
            text = text.lstrip(_WHITE_SPACE)

        parts = text.split('"')
        first_outside = int(self._is_in_string)
        self._is_in_string ^= len(parts) % 2 == 0
        parts[-1], held = _without_open_end(parts[-1], self._is_in_string)
        if parts != [""]:
            self._follows_punctuation = not self._is_in_string and parts[-1].endswith((",", ":", "{", "["))
        if outside := parts[first_outside::2]:
            parts[first_outside::2] = self._arranged('"'.join(outside)).split('"')

        ready = '"'.join(parts)
        return ready.replace(_BACKSLASH, "\\\\").replace(_QUOTE, '\\"') if has_escapes else ready, held

    def _arranged(self, skeleton: str) -> str:
        """`skeleton` has one quote where each string was."""
        if any(space in skeleton for space in _WHITE_SPACE):
            skeleton = _SPARE_SPACE.sub("", skeleton)

        depth, new_line = self._depth, _new_line(self._depth)
        tokens = _BRACKET.split(skeleton.replace(":", ": "))
        for index, token in enumerate(tokens):
            if token in ("{", "["):
                depth += 1
                new_line = _new_line(depth)
                tokens[index] = token + new_line
            elif token in ("}", "]"):
                depth -= 1
                new_line = _new_line(depth)
                tokens[index] = new_line + token
            elif "," in token:
                tokens[index] = token.replace(",", "," + new_line)
        self._depth = depth
        return "".join(tokens)


def _new_line(depth: int) -> str:
    return _NEW_LINES[depth] if 0 <= depth <= DEEPEST else ""


def _without_open_end(last: str, is_in_string: bool) -> tuple[str, str]:
    """Half an escape is held back, and so is a bracket that may turn out to be empty."""
    if is_in_string:
        return (last[:-1], "\\") if last.endswith("\\") else (last, "")
    tokens = last.rstrip(_WHITE_SPACE)
    if tokens.endswith(("{", "[")):
        return tokens[:-1], tokens[-1]
    return tokens, last[len(tokens) :][:1]
