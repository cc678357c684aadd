"""Split text into commands as bash would. `shlex` knows neither `$'…'` nor variables nor here-documents."""

import re

from sendoff.formats.snippets.reading.command import Command
from sendoff.formats.snippets.reading.draft import Draft, unreadable
from sendoff.formats.snippets.reading.scanner import Scanner
from sendoff.model.bodies import FileBody

# A backslash before a flag ended a line, until something joined the lines on the way here.
_BLANKS = r"(?:[^\S\n]|\\[^\S\n]*(?:\n|\Z)|\\[^\S\n]+(?=--?[A-Za-z])|#.*)*+"
_CAPTURE = r"""\w+=("?)\$\((?=\s*(?:curl|https?|xhs?)\s)"""
_PLAIN = r"[^\s'\"\\$`|&;<>)]+|\)"
_NOTHING = "(?!)"
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_WRAPPERS = ("export", "sudo", "time", "env", "command", "exec", "if", "!", "then", "while", "until", "do")
_BLANK_TO_FILL = (
    r"[ \t]*<[A-Za-z][\w -]*(?<![ \d])>"  # documentation's; a shell would take it for two redirections
)
_C_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|(.))")
_C_LETTERS = dict(zip(b"abeEfnrtv\\'\"?", b"\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def split(text: str, draft: Draft) -> list[Command]:
    return _Script(text, draft).commands()


class _Script(Scanner):
    def __init__(self, text: str, draft: Draft) -> None:
        super().__init__(text)
        self._draft = draft
        self._variables: dict[str, str] = {}
        self._closing = _NOTHING
        """What ends the `NAME=$(` that a request stands in."""

    def commands(self) -> list[Command]:
        commands = [Command()]
        while self.take(_BLANKS) and not self.is_done:
            command = commands[-1]
            if self.take(r"\|(?!\|)\s*"):
                commands.append(Command(stdin=_output_of(command)))
            elif not command.words and (capture := self.take(_CAPTURE)):
                self._closing = rf"\){capture[1]}"
            elif self.take(self._closing):
                self._closing = _NOTHING
            elif redirection := self.take(r"(?:\d?>>?&?|&>|<<<|<<-?|<)[ \t]*"):
                self._redirect(command, redirection[0].strip())
            elif separator := self.take(r"&&|\|\||[;&\n]"):
                self._check_separator(separator[0])
                commands.append(Command())
            else:
                self._add_word(command, self._word())
        return [command for command in commands if command.words]

    def _check_separator(self, separator: str) -> None:
        """Where a shell would quietly send half of the request, say what is missing instead."""
        if separator == "&" and self.sees(r"[\w%.\[\]-]+="):
            raise self.error("An unquoted & ends the command", "Put the URL or the data in quotes.")
        if separator == "\n" and self.sees(r"[^\S\n]*--?[A-Za-z]"):
            raise self.error("A line begins with a flag", "End the line before it with a backslash.")

    def _add_word(self, command: Command, word: str) -> None:
        if not command.words and (assignment := _ASSIGNMENT.fullmatch(word)):
            self._variables[assignment[1]] = assignment[2]
        elif command.words or word not in _WRAPPERS:
            command.words.append(word)

    def _redirect(self, command: Command, operator: str) -> None:
        is_quoted = self.sees(r"['\"\\]")
        target = self._word()
        if operator == "<":
            command.stdin = FileBody(type="file", path=target)
        elif operator == "<<<":
            command.stdin = target + "\n"
        elif operator.startswith("<<"):
            lines = self._cut_here_document(target)
            lines = re.sub(r"(?m)^\t+", "", lines) if operator == "<<-" else lines
            command.stdin = lines if is_quoted else self._expanded_document(lines)

    def _cut_here_document(self, delimiter: str) -> str:
        """Its lines begin after the command's last one, which may go on past the `<<`."""
        document = self.sees(rf"(?:\\\n|.)*+\n((?s:.*?))(?m:^)[ \t]*{re.escape(delimiter)}[ \t]*(?:\n|\Z)")
        if not document:
            raise self.error("A here-document never ends")
        self.text = self.text[: document.start(1)] + self.text[document.end() :]
        return document[1]

    def _expanded_document(self, lines: str) -> str:
        document = _Script(lines, self._draft)
        document._variables = self._variables
        return document._expanded(closing="")

    def _word(self) -> str:
        if self.sees("[\u2018\u2019\u201c\u201d]"):
            raise self.error("There is a typographic quote", "Replace each with a straight ' or \".")
        pieces = []
        while self.sees(r"[^\s|&;<>]") and not self.sees(self._closing):
            pieces.append(self._piece())
        if self.sees(_BLANK_TO_FILL):
            raise self.error("There is a <placeholder>", "Put a value or a {{variable}} in its place.")
        return "".join(pieces)

    def _piece(self) -> str:
        if plain := self.take(_PLAIN):
            return plain[0]
        if escaped := self.take(r"\\[^\S\n]*\n|\\(.?)"):
            return escaped[1] or ""
        if self.sees("'"):
            return self.expect(r"'([^']*)'", "A quote is never closed")[1]
        if self.sees(r"\$'"):
            return _c_string(self.expect(r"(?s)\$'((?:[^'\\]|\\.)*+)'", "A quote is never closed")[1])
        if self.take(r'\$?"'):
            return self._expanded(closing='"')
        return self._expansion()

    def _expanded(self, closing: str) -> str:
        """The inside of double quotes, or with no `closing` of a here-document."""
        pieces = []
        start = self.position
        while not self.take(closing or r"\Z"):
            if self.is_done:
                self.position = start
                raise self.error("A quote is never closed")
            if escaped := self.take(rf"\\\n|\\([$`\\{closing}])"):
                pieces.append(escaped[1] or "")
            elif plain := self.take(rf"[^$`\\{closing}]+|\\"):
                pieces.append(plain[0])
            else:
                pieces.append(self._expansion())
        return "".join(pieces)

    def _expansion(self) -> str:
        if variable := self.take(r"\$(\d|[A-Za-z_]\w*)|\$\{(\w+)(?::?\?[^}]*|:?-([^}$'\"]*))?\}"):
            name, fallback = variable[1] or variable[2], variable[3]
            if name in self._variables:
                self._draft.count_expansion(self._variables[name])
                return self._variables[name]
            return (
                self._draft.variable(name if name[0] > "9" else f"argument{name}")
                if fallback is None
                else fallback
            )
        if self.take(r"`[^`]*`|\$\((?:[^()]|\([^()]*\))*+\)"):
            self._draft.note("A command inside the snippet was not run. {{commandOutput}} stands for it.")
            return "{{commandOutput}}"
        return self.expect(r"\$(?![({])", "There is an expansion that only a shell can work out")[0]


def _output_of(command: Command) -> str | FileBody | None:
    """What a command pipes to the next, where that is known without running it."""
    match command.words:
        case ["echo", "-n", *words]:
            return " ".join(words)
        case ["echo", *words] if words[:1] != ["-e"]:
            return " ".join(words) + "\n"
        case ["printf", "%s", text]:
            return text
        case ["printf", text] if not re.search(r"[%\\]", text):
            return text
        case ["cat", path] if path != "-":
            return FileBody(type="file", path=path)
        case ["cat", *_]:
            return command.stdin
        case _:
            return None


def _c_string(text: str) -> str:
    def unescape(escape: re.Match[bytes]) -> bytes:
        octal, byte, short, long, letter = escape.groups()
        if letter:
            return bytes([_C_LETTERS[letter[0]]]) if letter[0] in _C_LETTERS else escape[0]
        if octal or byte:
            return bytes([(int(octal, 8) if octal else int(byte, 16)) % 256])
        return chr(int(short or long, 16)).encode(errors="surrogatepass")

    try:
        unescaped = _C_ESCAPE.sub(unescape, text.encode()).decode(errors="surrogatepass")
        return unescaped.encode("utf-16", "surrogatepass").decode("utf-16")  # Firefox writes emoji as pairs
    except (ValueError, OverflowError):
        hint = "Save those bytes to a file, and send it with --data-binary @FILE."
        raise unreadable("A $'…' string holds bytes that are not text.", hint) from None
