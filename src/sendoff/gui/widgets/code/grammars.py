"""What the pieces of a line of code are, for colour and for pairing brackets."""

import re
from typing import NamedTuple

from sendoff.model import exact_json

LONGEST_LINE = 10_000
_NOT_IN_A_SPAN = -1

_STRING = r'"(?:[^"\\]|\\.)*+"'
_QUOTED = rf"{_STRING}|'(?:[^'\\]|\\.)*+'"
_NUMBER = rf"(?<![\w.]){exact_json.NUMBER.pattern}"
_BRACKET = r"(?P<bracket>[()\[\]{}])"
_KEYWORDS = (
    "async|await|break|case|catch|class|const|continue|default|delete|do|else|finally|for|function|if|in"
    "|instanceof|let|new|of|return|switch|this|throw|try|typeof|var|while|yield"
)


class Piece(NamedTuple):
    start: int
    end: int
    kind: str


class _Span(NamedTuple):
    """Something that can go on over several lines."""

    opener: str
    rest: str
    """A pattern for all that follows the opener, up to and with what closes it."""

    kind: str


class _Grammar(NamedTuple):
    """Each group of the pattern is named for its kind of piece, but `span` matches the opener of a span."""

    pattern: str
    spans: tuple[_Span, ...] = ()


_COMMENT = _Span("<!--", r".*?-->", "comment")
_MARKUP = _Grammar(
    rf"(?P<span><!--|<!\[CDATA\[)|(?P<key></?[\w:.?!-]+|[/?]?>)|(?<==)(?P<string>{_QUOTED})"
    r"""|(?<=\s)(?P<literal>[\w:.-]++(?==["']))""",
    (_COMMENT, _Span("<![CDATA[", r".*?\]\]>", "string")),
)
_GRAMMARS = {
    "json": _Grammar(
        rf"(?P<key>{_STRING})(?=\s*:)|(?P<string>{_STRING})"
        rf"|(?P<literal>{_NUMBER}|\b(?:true|false|null)\b)|{_BRACKET}"
    ),
    "xml": _MARKUP,
    "html": _MARKUP,
    "graphql": _Grammar(
        rf'(?P<span>""")|(?P<string>{_STRING})|(?P<comment>#.*)'
        rf"|(?P<literal>[$@]\w+|{_NUMBER}|\b(?:true|false|null)\b)"
        rf"|(?P<key>\b(?:query|mutation|subscription|fragment|on)\b)|{_BRACKET}",
        (_Span('"""', r'.*?"""', "string"),),
    ),
    "javascript": _Grammar(
        rf"(?P<span>/\*|`)|(?P<comment>//.*)|(?P<string>{_QUOTED}|(?<=[(,=])\s*/(?![/*])(?:[^/\\]|\\.)++/)"
        rf"|(?<![.\w$])(?P<key>(?:{_KEYWORDS})\b)"
        rf"|(?P<literal>{_NUMBER}|(?<![.\w$])(?:true|false|null|undefined)\b)|{_BRACKET}",
        (_Span("/*", r".*?\*/", "comment"), _Span("`", r"(?:[^`\\]|\\.)*+`", "string")),
    ),
    "yaml": _Grammar(
        r"(?P<comment>(?<!\S)#.*)|(?P<key>(?<![^\s{,])[\w$.-]++(?=:(?:\s|$)))"
        rf"|(?<![^\s\[{{,])(?P<string>{_QUOTED})"
        rf"|(?<=: )(?P<literal>{_NUMBER}|true|false|null)(?=\s*(?:[,}}#]|$))|{_BRACKET}"
    ),
    "markdown": _Grammar(
        r"(?P<span>^```|<!--)|(?P<key>^#{1,6} .*)|(?P<string>`[^`]+`)|(?P<comment>^>.*)"
        r"|(?P<literal>^\s*(?:[-*+]|\d+\.) |\*\*[^*]+\*\*|\[[^\[\]]*\]\([^()]*\))",
        (_Span("```", r"```", "string"), _COMMENT),
    ),
}


def pieces_of(line: str, language: str, state: int) -> tuple[list[Piece], int]:
    """`state` says which span the line above left open, and so does the result for the line below."""
    grammar = _GRAMMARS.get(language)
    if grammar is None or len(line) > LONGEST_LINE:
        return [], _NOT_IN_A_SPAN

    pattern, openers = re.compile(grammar.pattern), [span.opener for span in grammar.spans]
    pieces: list[Piece] = []
    start = position = 0
    while True:
        if 0 <= state < len(openers):
            span = grammar.spans[state]
            rest = re.compile(span.rest).match(line, position)
            position = rest.end() if rest else len(line)
            pieces.append(Piece(start, position, span.kind))
            if not rest:
                return pieces, state
            state = _NOT_IN_A_SPAN

        match = pattern.search(line, position)
        if not match:
            return pieces, _NOT_IN_A_SPAN
        start, position = match.span()
        if match.lastgroup == "span":
            state = openers.index(match[0])
        else:
            pieces.append(Piece(start, position, match.lastgroup or ""))
