"""The values in a response that a later request might send back, each with the way to extract it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sendoff.capture.marks import MARK
from sendoff.model import exact_json
from sendoff.model.capture import Captured
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import MASK

_MOST = 5000
_LEAD_IN = 60
_LINK = re.compile(r'<([^<>]*)>[^<]*?;\s*rel="?([\w-]+)')
_OF_THE_TRANSFER = re.compile(r"content-(?!location).*|date|server|vary|via|connection|access-control-.*")


class Issued(NamedTuple):
    value: str
    source: str
    """As `extract` takes it."""

    keys: tuple[str, ...]
    """The names that lead to it, outermost first."""

    is_in_a_list: bool = False


def issued_by(exchange: Captured) -> list[Issued]:
    return list(islice(_all_in(exchange), _MOST))


def _all_in(exchange: Captured) -> Iterator[Issued]:
    document: Json = None
    with suppress(ValueError, RecursionError):
        document = exact_json.loads(exchange.body)
    is_json = isinstance(document, dict | list)

    for header in exchange.headers:
        name = header.name.lower()
        if name == "set-cookie":
            for line in header.value.split("\n"):
                cookie, _, value = line.partition(";")[0].partition("=")
                yield Issued(value.strip(), f"cookie:{cookie.strip()}", (f"{cookie.strip()} cookie",))
        elif name == "link":
            for target, relation in _LINK.findall(header.value):
                yield Issued(target, f"link:{relation}", (f"{relation} link",))
        elif not _OF_THE_TRANSFER.fullmatch(name):
            yield Issued(header.value, f"header:{header.name}", (name.removeprefix("x-"),))
    yield from _in_json(document, "$", (), is_in_a_list=False) if is_json else _in_text(exchange.body)


def _in_json(value: Json, path: str, keys: tuple[str, ...], *, is_in_a_list: bool) -> Iterator[Issued]:
    if isinstance(value, dict):
        for key, item in value.items():
            step = f".{key}" if key.isascii() and key.isidentifier() else f"[{json.dumps(key)}]"
            if MASK not in key:
                yield from _in_json(item, path + step, (*keys, key), is_in_a_list=is_in_a_list)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _in_json(item, f"{path}[{index}]", keys, is_in_a_list=True)
    elif value is not None and not isinstance(value, bool):
        yield Issued(exact_json.text_of(value), path, keys or ("value",), is_in_a_list)


def _in_text(text: str) -> Iterator[Issued]:
    """A token in a page, a form or XML is found by the name just before it."""
    for mark in MARK.finditer(text):
        before = text[max(mark.start() - _LEAD_IN, 0) : mark.start()]
        lead = re.search(r"""(?:name=["'][^<>\n*~]+|<[\w:.-]+>|["']?[\w.-]+["']?\s*[=:]\s*["']?)\Z""", before)
        if lead:
            yield Issued(mark[0], rf"""regex:{re.escape(lead[0])}([^"'<&\s]+)""", (mark["name"],))
