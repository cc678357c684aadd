"""The parsers that are Sendoff's own, each with the pieces that its language is made of."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from sendoff.formats.reading import read_source
from sendoff.formats.snippets.reading import read_snippet
from sendoff.formats.source import ImportSource
from sendoff.model import templates
from sendoff.model.errors import SendoffError
from sendoff.model.load.thresholds import read_threshold, rules_in
from sendoff.model.settings import Limits

_HOLE = "…"
_ANYWHERE = (
    "a",
    "1",
    " ",
    "\n",
    "\t",
    "\r",
    "\\",
    '"',
    "'",
    ":",
    "=",
    ",",
    ".",
    "-",
    "/",
    "#",
    "{",
    "}",
    "{{",
    "}}",
)
_SHELL = (
    "$",
    "$(",
    "${",
    "$'",
    ")",
    "(",
    "`",
    "^",
    "&",
    "|",
    ";",
    "<",
    "<<E\n",
    "@",
    "%",
    " -H a:b",
    "curl ",
    "?",
    "[",
)
_BRU = "meta {\n  name: a\n}\nget {\n  url: http://a\n  body: json\n}\n"


class Language(NamedTuple):
    read: Callable[[str], object]
    frames: Sequence[str]
    """Texts with a hole, each of which leads to another part of the parser."""

    own_pieces: Sequence[str]

    @property
    def pieces(self) -> Sequence[str]:
        return (*_ANYWHERE, *self.own_pieces)

    def try_to_read(self, frame: str, filling: str) -> object:
        """None if it is refused, as only a `SendoffError` may do."""
        with suppress(SendoffError):
            return self.read(frame.replace(_HOLE, filling))
        return None


def repeated(piece: str, size: int) -> str:
    """About `size` characters of it, with a new number for each `№`, and then something else."""
    return "".join(piece.replace("№", str(number)) for number in range(size // len(piece))) + "x"


def importer_of(name: str) -> Callable[[str], object]:
    return lambda text: read_source(ImportSource(name, text.encode(), Limits()))


def _read_template(text: str) -> object:
    return list(templates.names_in(text)), templates.literal(text), templates.is_variable_name(text)


def _read_thresholds(line: str) -> object:
    return [read_threshold(rule) for rule in rules_in(line)]


LANGUAGES = {
    "template": Language(_read_template, ["…", "{{…", "{{…}}", "{{a{{b…"], ["{{a}}", "{{a", "$guid"]),
    "threshold": Language(
        _read_thresholds,
        ["…", "…<1", "a…b", "a…b<<", "p95<…", "p95<1…!", "p…<1", "a:…:p95<1"],
        ["<", ">=", "p95", "errors", "%", "ms", "(", ")", "p95<1,", "٣"],
    ),
    "snippet": Language(
        read_snippet,
        [
            *("…", "```\n…x", "curl …", "curl a …", "curl 'http://a/…'", "curl a -d '…'", "curl a -H '…'"),
            *("curl a -F 'a=…'", "curl a -b '…'", 'curl ^"a^" …', "http a …", "http a 'a…=1'", "iwr a …"),
            *("iwr a -Headers @{…}", 'iwr a -Body "…"', "fetch(…", "fetch('a', {body: …})", "fetch(`…`)"),
        ],
        [
            *_SHELL,
            "]",
            "/*",
            "//",
            "+",
            "@{",
            "@'\n",
            "\\u",
            "\\x",
            "a=b ",
            " -d a",
            "$a=$a+$a;",
            "JSON.stringify(",
            "wget ",
            "<#",
            " $a№",
            " -H a№:b",
            " a№=1",
            " <<E\nE\n",
        ],
    ),
    "bru": Language(
        importer_of("a.bru"),
        [
            *("…", _BRU + "…", "get {\n  url: …\n}", "meta {\n  seq: …\n}\nget {\n}", "vars:secret [\n…]"),
            *(
                f"{_BRU}{block} {{\n  {start}…\n}}"
                for block, start in [
                    *(
                        ("headers", ""),
                        ("headers", "a: "),
                        ("assert", "res.body"),
                        ("assert", "res.body: eq "),
                    ),
                    *(("assert", "res.body: in "), ("vars:post-response", "a: "), ("body:json", "")),
                    *(("tests", "a"), ("example", ""), ("settings", "timeout: ")),
                ]
            ),
        ],
        [
            *(
                "[",
                "]",
                "(",
                ")",
                "~",
                "@",
                "'''",
                "@a(",
                "@a\n",
                "a: b\n",
                "a: [\n",
                "a: '''x\n",
                "docs {\n}\n",
            ),
            *(
                "//",
                "/*",
                "`",
                "${",
                "{{process.env.a}}",
                "res(",
                "require(",
                "@a('''x)\n",
                "[0]",
                ".a",
                "@a(:\n",
            ),
            *("a№: {{b№}}\n", '\\"', "a№ {\n}\n"),
        ],
    ),
    "http": Language(
        importer_of("a.http"),
        [
            *("…", "…\nGET http://a", "GET …", "GET http://a/…x", "GET http://a\n…", "GET http://a\nA: …x"),
            *(
                "GET http://a\nAuthorization: Basic …",
                "POST http://a\n\n…",
                "POST /\n\n< a…x",
                "GET http://a/{{$…}}",
            ),
            *("# @…x\nGET http://a", "@a = …\nGET http://a/{{a}}", "GET http://a\n\n> {% … %}"),
            "POST http://a\nContent-Type: multipart/form-data; boundary=b\n\n--b\n…\n--b--",
            "POST http://a\nContent-Type: application/x-www-form-urlencoded\n\n…",
            "GRAPHQL http://a\n\n…",
        ],
        [
            *(
                "\n###\n",
                "\n###\nGET http://a",
                "<",
                ">",
                "{%",
                "%}",
                "@a=1\n",
                "?",
                "&",
                "\n &a",
                "{{a}}",
                "$",
            ),
            *(
                "{{$randomInt 1 ",
                "{{a.response.body.$",
                "--b\n",
                "//",
                "HTTP/1",
                "datetime ",
                "(",
                ";",
                "\n{",
            ),
            *(
                "\n###\n@a№=1\nGET /{{a№}}",
                "\n###\n# @name a№\nGET /{{$randomInt 1 №}}",
                "\nA№: b",
                "\n@a№=1",
            ),
        ],
    ),
}
