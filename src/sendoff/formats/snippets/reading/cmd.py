"""Split text as Windows does: cmd.exe takes out its carets, and then the program splits its arguments."""

import re

from sendoff.formats.snippets.reading.command import Command
from sendoff.formats.snippets.reading.draft import Draft, unreadable
from sendoff.model.bodies import FileBody

_TELLTALE = re.compile(r"""[^']*?(?:\s\^(?:"|[ \t]*\n)|[{\[:,]""\w|%(?![\da-fA-F]{2})[A-Z_]{2}\w*%)""")
# Two hexadecimal digits after a percent sign are far more likely a URL's escape than a name.
_VARIABLE = re.compile(r"%(?![\da-fA-F]{2})([A-Za-z_]\w*)%")
_TOKEN = re.compile(
    r"""(?sx)
      (?P<quoted> "[^"\n]*"? )
    | \^ (?:[ \t]*\n)? (?P<escaped> .? )
    | < [ \t]* (?P<input> "[^"\n]*" | \S+ )
    | \d?>>? [ \t]* (?: "[^"\n]*" | \S+ )
    | (?P<separator> [&|\n] )
    | (?P<plain> . )
    """
)
_ARGUMENT_PIECE = re.compile(r'(?s)(\\*)("+)|([ \t\xa0]+)|(\\+|[^\\" \t\xa0]+)')


def is_for_cmd(text: str) -> bool:
    return _TELLTALE.match(text) is not None


def split(text: str, draft: Draft) -> list[Command]:
    text = _VARIABLE.sub(lambda match: draft.variable(match[1]), text)
    commands = [Command()]
    line: list[str] = []
    for token in _TOKEN.finditer(text + " \n"):
        if token["separator"]:
            commands[-1].words = _arguments("".join(line))
            commands.append(Command())
            line.clear()
        elif token["input"]:
            commands[-1].stdin = FileBody(type="file", path=token["input"].strip('"'))
        else:
            line.append(token["quoted"] or token["escaped"] or token["plain"] or "")
    commands[-1].words = _arguments("".join(line).rstrip())
    return [command for command in commands if command.words]


def _arguments(line: str) -> list[str]:
    """The rules of Microsoft's C runtime, where a backslash matters only in front of a quote."""
    words: list[list[str]] = [[]]
    is_quoted = False
    for backslashes, quotes, blanks, plain in _ARGUMENT_PIECE.findall(line):
        if blanks and not is_quoted:
            words.append([])
        elif not quotes:
            words[-1].append(blanks or plain)
        else:
            pairs, escaped = divmod(len(backslashes), 2)
            literal, is_quoted = _quotes(len(quotes) - escaped, is_quoted)
            words[-1].append("\\" * pairs + '"' * (escaped + literal))

    if is_quoted:
        raise unreadable("A quote in the snippet is never closed.")
    return ["".join(word) for word in words if word]


def _quotes(count: int, is_quoted: bool) -> tuple[int, bool]:
    """How many of a run of quotes are text, and whether a string is then open. In one, two are one."""
    if count and not is_quoted:
        count, is_quoted = count - 1, True
    return count // 2, is_quoted and count % 2 == 0
