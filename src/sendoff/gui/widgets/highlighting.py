"""Colour for syntax and for `{{variables}}`."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QSyntaxHighlighter, QTextCharFormat, QTextDocument

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.model import exact_json
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.operations.areas.variables import VariableInfo

_LONGEST_COLOURED_LINE = 10_000
_STRING = r'"(?:[^"\\]|\\.)*+"'
_MARKUP = re.compile(rf"(?P<comment><!--.*?-->)|(?P<key></?[\w:.-]+|/?>)|(?<==)(?P<string>{_STRING})")
_GRAMMARS = {
    "json": re.compile(
        rf"(?P<key>{_STRING})(?=\s*:)|(?P<string>{_STRING})"
        rf"|(?P<literal>{exact_json.NUMBER.pattern}|\b(?:true|false|null)\b)"
    ),
    "xml": _MARKUP,
    "html": _MARKUP,
    "graphql": re.compile(
        rf"(?P<string>{_STRING})|(?P<comment>#.*)|(?P<literal>\$\w+)"
        r"|(?P<key>\b(?:query|mutation|subscription|fragment|on)\b)"
    ),
    "javascript": re.compile(
        rf"(?P<string>{_STRING}|'(?:[^'\\]|\\.)*+')|(?P<comment>//.*)"
        r"|(?P<key>\b(?:async|await|const|else|for|function|if|let|new|return|var)\b)"
    ),
}
# Green and red are kept for variables.
_TONES: dict[str, Token] = {"key": "blue", "string": "warning", "literal": "violet", "comment": "faint"}


class Variables(QObject):
    """The variables in scope for one request. All of its editors share this."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.known: dict[str, VariableInfo] = {}

    def learn(self, variables: Iterable[VariableInfo]) -> None:
        known = {variable.name: variable for variable in variables}
        if known != self.known:
            self.known = known
            self.changed.emit()


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units, so an emoji is two characters to it and one to Python."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, variables: Variables | None = None) -> None:
        super().__init__(document)
        self.language = ""
        self._variables = variables
        if variables:
            variables.changed.connect(self.rehighlight)

    def highlightBlock(self, text: str) -> None:
        if len(text) > _LONGEST_COLOURED_LINE:
            return

        if grammar := _GRAMMARS.get(self.language):
            for match in grammar.finditer(text):
                self._colour(match, _TONES[match.lastgroup or ""])

        if self._variables:
            for match in PLACEHOLDER.finditer(text):
                variable = self._variables.known.get(name_in(match[0]))
                self._colour(match, "muted" if not variable else "good" if variable.is_resolved else "bad")

    def _colour(self, match: re.Match[str], tone: Token) -> None:
        style = QTextCharFormat()
        style.setForeground(theme.colour(tone))
        style.setFontUnderline(tone == "bad")
        self.setFormat(qt_length(match.string[: match.start()]), qt_length(match[0]), style)
