"""Bruno's scripts. It has two after a response, and runs them from the request outwards; Sendoff has one."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from textwrap import indent
from typing import NamedTuple

SHIM = "postman.js"
"""The file that an export carries, to give its scripts `pm`."""

UNSUPPORTED_CALLS = (
    "bru.cwd",
    "bru.getAssertionResults",
    "bru.getOauth2CredentialVar",
    "bru.getTestResults",
    "bru.resetOauth2Credential",
    "bru.runRequest",
    "bru.runner.iterationData.set",
    "bru.runner.iterationData.unset",
    "bru.utils.minifyXml",
    "req.disableParsingResponseJson",
    "req.getExecutionMode",
    "req.getTags",
    "req.onFail",
    "res.jq",
)
MODULES = (
    *("ajv", "atob", "axios", "backbone", "btoa", "chai", "cheerio", "crypto-js", "csv-parse/lib/sync"),
    *("handlebars", "lodash", "moment", "nanoid", "postman-collection", "tv4", "uuid", "xml2js"),
    *("assert", "buffer", "events", "path", "punycode", "querystring", "stream", "string_decoder"),
    *("timers", "url", "util"),
)
"""What a script can require in Sendoff."""

REQUIRE = re.compile(r"""(?<![\w$])require\(\s*["'`](?:node:|npm:)?(?P<module>[^"'`]+)""")

_UNSUPPORTED = re.compile(
    rf"(?<![.\w$])(?:{'|'.join(map(re.escape, UNSUPPORTED_CALLS))}"
    r"|fetch(?=\()|Intl(?=\.)|process(?=\.\w)|crypto\.subtle)\b"
)
_NOT_CODE = re.compile(r"^[ \t]*//.*|\{\{process\.env", re.MULTILINE)
_LOADS_SHIM = re.compile(rf'\Aconst \{{[^}}]*\}} = require\("\./{re.escape(SHIM)}"\).*\n*')
_NEEDS_OWN_SCOPE = re.compile(r"\b(?:return\b|const |let |var |function\s+\w|class )")
_SETS = re.compile(r"""\bbru\.(?:set|delete)\w*Var\(\s*(?:["'`](?P<name>[\w.-]+)["'`]\s*[,)])?""")
_SHARED_EFFECTS = ("setNextRequest", "stopExecution")


class Piece(NamedTuple):
    """Some of what runs after a response."""

    stage: int
    """0 for variables, 1 for a post-response script, 2 for asserts and 3 for tests."""

    depth: int
    """0 for the collection's, 1 for those of an item in it, and so on."""

    code: str


def tidied(code: str) -> str:
    """Sendoff has `pm` without the help that it gives an export."""
    return _LOADS_SHIM.sub("", code.strip("\n")).rstrip()


def unsupported_in(code: str) -> Iterator[str]:
    code = _NOT_CODE.sub("", code)
    yield from _UNSUPPORTED.findall(code)
    yield from (f'require("{name}")' for name in REQUIRE.findall(code) if name not in MODULES)


def names_set_by(code: str) -> set[str]:
    """An empty name stands for one that is only known when the script runs."""
    return set(_SETS.findall(code))


def mentions(code: str, name: str) -> bool:
    return name in code and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", code) is not None


def in_brunos_order(pieces: Iterable[Piece], *, is_sequential: bool) -> list[Piece]:
    """Variables always go from the collection inwards."""
    return sorted(pieces, key=lambda it: (it.stage, it.depth if is_sequential or not it.stage else -it.depth))


def depends_on_order(depth: int, pieces: list[Piece]) -> bool:
    """Whether one at `depth` is tied to a deeper one that Bruno runs before it, as Sendoff would not."""
    return any(
        earlier.depth > later.depth == depth
        and (_affects(earlier.code, later.code) or _affects(later.code, earlier.code))
        for earlier, later in combinations(pieces, 2)
    )


def joined(pieces: list[Piece]) -> str:
    if len(pieces) == 1:
        return pieces[0].code
    return "\n\n".join(
        _in_own_scope(it.code) if _NEEDS_OWN_SCOPE.search(it.code) else it.code for it in pieces
    )


def _affects(one: str, other: str) -> bool:
    sets_its_variable = any(mentions(other, name) if name else "Var(" in other for name in names_set_by(one))
    competes = all(any(effect in code for effect in _SHARED_EFFECTS) for code in (one, other))
    return sets_its_variable or competes


def _in_own_scope(code: str) -> str:
    """Indenting would change the text of a template literal."""
    return f"await (async () => {{\n{code if '`' in code else indent(code, '  ')}\n}})();"
