"""Find the values that pass from a response to a later request. In the request, each becomes a mark."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote, unquote_plus

from sendoff.capture.issued import Issued, issued_by
from sendoff.capture.marks import MARK, Marker
from sendoff.contracts.generating.words import singular, words_of
from sendoff.formats.parts import FORM, variable_name
from sendoff.model.capture import Captured, header_in
from sendoff.model.results import Header
from sendoff.safety.names import split_scheme
from sendoff.safety.placeholders import unescaped_json

_JSON_TOKEN = re.compile(r'"(?P<text>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*:)?|-?\d[\d.eE+-]*')
_FIELD = re.compile(r"([^&=]+)=([^&]+)")
_UNIQUE = re.compile(r"(?!\d{4}-\d\d-\d\d)(?=.*\d)\S{8,}|[\w+/=-]{20,}|(?:https?:/)?/[^\s?]*\?\S+")
_NAMES_A_THING = (
    "id",
    "ids",
    "uuid",
    "guid",
    "slug",
    "key",
    "ref",
    "number",
    "cursor",
    "token",
    "etag",
    "version",
)
_MARKS_A_PAGE = ("cursor", "token")
_FIXED_HEADERS = ("accept", "content-length", "content-type", "host", "origin", "referer")

Swap = Callable[[str, str], str | None]
"""Takes a value, and its field's name or the path's segment before it. Gives its mark, if it was issued."""


@dataclass(eq=False)
class Link:
    position: int
    """Of the exchange that issued it."""

    issued: Issued
    nouns: list[str]
    """What it may be the id of, the likeliest last."""

    mark: str = ""
    """Empty until a request uses it."""

    @property
    def name(self) -> str:
        key = self.issued.keys[-1]
        is_vague = key.lower().strip("_") in _NAMES_A_THING and key.lower() not in ("token", "etag", "cursor")
        return variable_name(*self.nouns[-1:], key) if is_vague else variable_name(key)

    def fits(self, place: str) -> bool:
        """A short value such as 1 is found by chance, so its place has to speak of the same thing."""
        if MARK.search(self.issued.value) or _UNIQUE.fullmatch(self.issued.value):
            return True
        key, there = words_of(self.issued.keys[-1]), words_of(place)
        if not key or key[-1] not in _NAMES_A_THING:
            return False
        if key[-1] in _MARKS_A_PAGE and (there[-1:] == key[-1:] or there in (("after",), ("before",))):
            return True
        things = {key[-2]} if len(key) > 1 else set(self.nouns)
        return there == key or bool(things & set(map(_singular, there)))


@dataclass
class Linker:
    links: list[Link] = field(default_factory=list)
    """Those that are used."""

    _offered: defaultdict[str, list[Link]] = field(default_factory=lambda: defaultdict(list))
    _own: set[str] = field(default_factory=set)
    """What the client sent without having been given it. A response only echoes those."""

    _marker: Marker = field(default_factory=Marker)

    def linked(self, exchanges: Iterable[Captured]) -> list[Captured]:
        return [self._follow(position, exchange) for position, exchange in enumerate(exchanges)]

    def _follow(self, position: int, exchange: Captured) -> Captured:
        sent: list[tuple[str, str]] = []
        swap = partial(self._swap, sent)
        linked = exchange.replace(
            url=_in_url(exchange.url, swap),
            request_headers=[_in_header(header, swap) for header in exchange.request_headers],
            request_body=_in_body(exchange, swap),
        )
        for mark in MARK.finditer(linked.model_dump_json(include={"url", "request_headers", "request_body"})):
            swap(mark[0], "")

        segments = exchange.url.partition("?")[0].split("/")[3:]
        subjects = [
            _singular(word) for it in segments if not re.search(r"[\d*]", it) for word in words_of(it)[-1:]
        ]
        for issued in issued_by(exchange):
            holders = [_singular(word) for key in issued.keys[-2:-1] for word in words_of(key)[-1:]]
            named = [noun for noun in holders if noun not in ("data", "item", "result")]
            link = Link(position, issued, named or subjects[-1:])
            key = _key(issued.value)
            is_echo = key in self._own or any(value == key and link.fits(place) for value, place in sent)
            if issued.value and not is_echo:
                self._offered[key].append(link)
        return linked

    def _swap(self, sent: list[tuple[str, str]], value: str, place: str) -> str | None:
        sent.append((key := _key(value), place))
        fitting = [link for link in self._offered.get(key, ()) if link.fits(place)]
        if not fitting:
            if MARK.fullmatch(value) or _UNIQUE.fullmatch(value):
                self._own.add(key)
            return None

        link = max(fitting, key=lambda it: (bool(it.mark), not it.issued.is_in_a_list, it.position))
        if not link.mark:
            is_token = MARK.fullmatch(link.issued.value)
            link.mark = link.issued.value if is_token else self._marker.mark("link", str(len(self.links)))
            self.links.append(link)
        return link.mark


def _key(value: str) -> str:
    """A mark's name depends on where it was found."""
    return MARK.sub(lambda mark: mark["fingerprint"], value)


def _singular(word: str) -> str:
    return singular((word,))[0]


def _in_url(url: str, swap: Swap) -> str:
    address, mark, query = url.partition("?")
    parts = address.split("/")
    origin, segments = "/".join(parts[:3]), parts[3:]
    if whole := swap(url, ""):  # a redirect, or a link in a body
        return whole
    if target := swap(url.removeprefix(origin), ""):
        return origin + target

    places = zip(segments, ["", *segments], strict=False)
    swapped = (swap(unquote(segment), before) or segment for segment, before in places)
    return "/".join((origin, *swapped)) + mark + _in_form(query, swap)


def _in_form(text: str, swap: Swap) -> str:
    return _FIELD.sub(lambda it: f"{it[1]}={swap(unquote_plus(it[2]), it[1]) or it[2]}", text)


def _in_header(header: Header, swap: Swap) -> Header:
    if header.name.lower() in _FIXED_HEADERS:
        return header
    place = "etag" if header.name.lower() == "if-match" else header.name
    if whole := swap(header.value, place):
        return header.replace(value=whole)
    scheme, rest = split_scheme(header.value)
    return header.replace(value=scheme + (swap(rest, place) or rest)) if scheme else header


def _in_body(exchange: Captured, swap: Swap) -> str:
    body = exchange.request_body
    if body.lstrip().startswith(("{", "[")):
        return _in_json(body, swap)
    is_form = FORM in header_in(exchange.request_headers, "content-type").lower()
    return _in_form(body, swap) if is_form else body


def _in_json(text: str, swap: Swap) -> str:
    key = ""

    def replace(token: re.Match[str]) -> str:
        nonlocal key
        if token["colon"]:
            key = token["text"]
            return token[0]
        if token["text"] is None:
            return swap(token[0], key) or token[0]
        mark = swap(unescaped_json(token["text"]), key)
        return json.dumps(mark) if mark else token[0]

    return _JSON_TOKEN.sub(replace, text)
