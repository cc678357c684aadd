"""Find the credentials that were typed into a server's entry, and put something else in their place."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sendoff.engine.checks.credential_shapes import shape_spans
from sendoff.model.mcp.expansion import references_in
from sendoff.model.mcp.servers import McpServer
from sendoff.model.templates import has_placeholder
from sendoff.safety.fields import credential_fields
from sendoff.safety.names import CredentialNames, split_scheme
from sendoff.safety.redaction import MASK, Redactor

_ASSIGNMENT = re.compile(r"(?P<name>[\w.-]+)(?:=|: *(?!//))")  # --token=…, API_KEY=… and Authorization: …
_SHORT_ENDINGS = re.compile(r"(?:^|[\W_])(?:key|pat|pass|auth)$", re.IGNORECASE)


class Credential(NamedTuple):
    start: int
    end: int
    field: str
    value: str
    variable: str = ""
    """The one whose default it is, if it is that."""


Swap = Callable[[Credential], str]
"""Gives the text that stands for it."""


class _Names(CredentialNames):
    """Among variables and flags, STRIPE_KEY and --pass are credentials too."""

    def __contains__(self, name: str) -> bool:
        return super().__contains__(name) or bool(_SHORT_ENDINGS.search(name))


def without_literals(server: McpServer, redactor: Redactor, swap: Swap) -> McpServer:
    names = _Names(redactor.rules.names)

    def clean(field: str, text: str) -> str:
        pieces: list[str] = []
        position = 0
        found = _literals_in(field, text, names, redactor)
        for literal in sorted(found, key=lambda it: (it.start, -it.end)):
            if literal.start >= position:
                pieces += text[position : literal.start], swap(literal)
                position = literal.end
        return "".join(pieces) + text[position:]

    def flag_before(previous: str, argument: str) -> str:
        takes_value = previous.startswith("-") and "=" not in previous and not previous.startswith("--no-")
        return previous.lstrip("-") if takes_value and not argument.startswith("-") else ""

    return server.replace(
        command=clean("", server.command),
        args=tuple(clean(flag_before(*pair), pair[1]) for pair in pairwise(("", *server.args))),
        env={name: clean(name, value) for name, value in server.env.items()},
        url=clean("", server.url),
        headers={name: clean(name, value) for name, value in server.headers.items()},
    )


def masked(server: McpServer, redactor: Redactor) -> McpServer:
    """For showing an entry that was written by hand."""
    return without_literals(server, redactor, lambda _: MASK)


def _literals_in(field: str, text: str, names: _Names, redactor: Redactor) -> Iterator[Credential]:
    places = [(field, 0, len(text))] if field in names else []
    if (assignment := _ASSIGNMENT.match(text)) and assignment["name"] in names:
        places.append((assignment["name"].lstrip("-"), assignment.end(), len(text)))
    places += [(found.name, found.start, found.end) for found in credential_fields(text, names)]
    places += [(field or "token", *span) for span in (*shape_spans(text), *redactor.known_spans(text))]

    references = list(references_in(text))
    for name, place, end in places:
        start = place + len(split_scheme(text[place:end])[0])
        touched = [it for it in references if it.start < end and start < it.end]
        if not touched and text[start:end].strip() and not has_placeholder(text[start:end]):
            yield Credential(start, end, name, text[start:end].replace("$$", "$"))
        # A default is typed out like any other value.
        yield from (Credential(it.start, it.end, name, it.default, it.name) for it in touched if it.default)
