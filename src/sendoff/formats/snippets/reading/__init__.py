"""Readers: tell which kind of snippet a text is, and turn it into a request."""

import re

from sendoff.formats.snippets.reading import bash, cmd, curl, httpie, powershell
from sendoff.formats.snippets.reading.command import Command
from sendoff.formats.snippets.reading.draft import Draft, Snippet, unreadable

_FENCED = re.compile(r"\A\s*```[\w-]*[ \t]*\n(.*)\n[^\S\n]*```\s*\Z", re.DOTALL)
_PROMPT = re.compile(r"\A\s*(?:[$%>] +|(?:PS )?[A-Z]:\\[^>\n]*> *|PS> *)")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(?:#|//).*")
_PROGRAM = re.compile(
    r"""(?ix) (?<![\w.$-]) (?:
        (?P<powershell>
            Invoke-WebRequest | Invoke-RestMethod | iwr | irm
          | (?:curl|wget) (?= .{0,500} \s (?-i:-Uri|-Method|-Headers|-Body) \s )  # PowerShell 5's aliases
        ) (?=\s)
      | (?P<shell> curl (?:\.exe)? | https? | xhs? ) (?=\s)
      | (?:(?:window|globalThis)\.)? (?P<fetch> fetch ) \s* \(
    )"""
)
_QUOTED = re.compile(r"""'[^'\n]*'|(?<!\\)"(?:[^"\\\n]|\\.)*+\"""")
_BACKTICK_CONTINUATION = re.compile(r"\s`[ \t]*\n")


def read_snippet(text: str) -> Snippet:
    text = text.removeprefix("\ufeff")
    if not re.search(r"(?<!\r)\n", text):  # among plain line feeds, a carriage return is data
        text = re.sub(r"\r\n?", "\n", text)
    text = _PROMPT.sub("", _FENCED.sub(r"\1", text))

    # A program's name counts only outside strings and comments: a User-Agent may well say "curl".
    skeleton = _QUOTED.sub("''", _COMMENT_LINE.sub("", text))
    program = _PROGRAM.search(skeleton)
    draft = Draft()
    try:
        if program and program["fetch"]:
            from sendoff.formats.snippets.reading import fetch

            fetch.read(text, draft)
        elif program and program["powershell"]:
            powershell.read(text, draft)
        else:
            _read_command(_commands(text, skeleton, draft), draft)
    except RecursionError:
        raise unreadable("The snippet is nested too deeply.") from None
    return draft.finish()


def _commands(text: str, skeleton: str, draft: Draft) -> list[Command]:
    if _BACKTICK_CONTINUATION.search(skeleton):
        return powershell.commands(text, draft)
    return cmd.split(text, draft) if cmd.is_for_cmd(text) else bash.split(text, draft)


def _read_command(commands: list[Command], draft: Draft) -> None:
    readers = {"curl": curl.read} | dict.fromkeys(httpie.PROGRAMS, httpie.read)
    requests = [command for command in commands if command.program in readers]
    if not requests:
        raise unreadable(
            "The snippet has no request in it.",
            "Give a curl or HTTPie command, a fetch() call, or Invoke-WebRequest or Invoke-RestMethod.",
        )
    if len(requests) > 1:
        draft.note(f"The snippet has {len(requests)} requests. Only the first was read.")
    readers[requests[0].program](requests[0], draft)
