"""Mask an exchange before it is stored, and follow each token into the exchanges after it."""

import re
from collections.abc import Iterator
from itertools import islice

from sendoff.capture.marks import MARK, Marker, unmarked
from sendoff.formats.har import credentials
from sendoff.formats.har.credentials import COOKIE_PAIR
from sendoff.model import exact_json, jsonpath
from sendoff.model.capture import Captured
from sendoff.model.results import Header
from sendoff.safety.fields import replace_fields
from sendoff.safety.names import split_scheme
from sendoff.safety.redaction import MASK, Redactor

_REMEMBERED = 256
_MOST_IN_ONE_EXCHANGE = 5000


class Masker:
    """It hides all that `redactor` would, and also what a HAR import takes for a token."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._marker = Marker(redactor)
        self._tokens: dict[str, dict[str, str]] = {}
        """The most recent ones, each with the mark for every way to spell it."""

    def learn(self, exchange: Captured) -> dict[str, str]:
        """Remember its tokens. Gives the marks of those that its request is the first to show as such."""
        found = islice(self._in_request(exchange), _MOST_IN_ONE_EXCHANGE)
        new = {value: self._tokens[value][value] for name, value in found if self._remember(name, value)}
        # A rule may have called the body a picture, and must not thereby keep it from being searched.
        kind = "" if exchange.rules else exchange.content_type
        issued = self._in_message(exchange.headers, exchange.body, kind)
        for name, value in islice(issued, _MOST_IN_ONE_EXCHANGE):
            self._remember(name, value)
        return new

    def marked(self, exchange: Captured) -> Captured:
        """For an exchange that it has learned from."""
        headers = (header.value for header in (*exchange.request_headers, *exchange.headers))
        whole = "\n".join((exchange.url, exchange.request_body, exchange.body, *headers))
        present = {it: mark for marks in self._tokens.values() for it, mark in marks.items() if it in whole}
        while len(self._tokens) > _REMEMBERED:
            del self._tokens[next(iter(self._tokens))]

        texts = _Texts(self._redactor, self._marker, present)
        return exchange.replace(
            method=texts.plain(exchange.method),
            url=texts.text(exchange.url),
            redirected_to=exchange.redirected_to and texts.text(exchange.redirected_to),
            request_headers=list(map(texts.header, exchange.request_headers)),
            request_body=texts.body(exchange.request_body, is_whole=exchange.request_body_state != "cut"),
            status_text=texts.plain(exchange.status_text),
            headers=list(map(texts.header, exchange.headers)),
            body=texts.body(exchange.body, is_whole=exchange.body_state != "cut"),
            error=exchange.error and texts.plain(exchange.error),
        )

    def _remember(self, name: str, value: str) -> bool:
        """Whether it is a token, and a new one."""
        if value in self._tokens:
            self._tokens[value] = self._tokens.pop(value)
            return False
        if MASK in value or not credentials.DISTINCTIVE.fullmatch(value):
            return False
        self._tokens[value] = dict.fromkeys(credentials.spellings_of(value), self._marker.mark(name, value))
        return True

    def _in_request(self, exchange: Captured) -> Iterator[tuple[str, str]]:
        yield from credentials.found_in_address(exchange.url)
        yield from self._in_message(exchange.request_headers, exchange.request_body, "")

    def _in_message(self, headers: list[Header], body: str, kind: str) -> Iterator[tuple[str, str]]:
        for header in headers:
            yield from credentials.found_in_header(header.name, header.value)
            if header.name in self._redactor.names and "cookie" not in header.name.lower():
                yield header.name, split_scheme(header.value)[1]
        if credentials.is_data(kind):
            yield from credentials.found_in_text(body)
        if self._redactor.rules.names:
            yield from (("secret", value) for value in self._redactor.hidden_in(body))
        for listed in self._redactor.listed_in(body):
            yield str(listed.location[-1]), exact_json.text_of(listed.value)


def masked_again(exchange: Captured, redactor: Redactor) -> Captured:
    """For a stored one that is shown, since the workspace may have gained a secret, a name or a path."""

    def masked(headers: list[Header]) -> list[Header]:
        return [it.replace(value=redactor.header(it.name, it.value)) for it in headers]

    named = exchange.replace(
        request_headers=masked(exchange.request_headers),
        request_body=redactor.body(exchange.request_body),
        headers=masked(exchange.headers),
        body=redactor.body(exchange.body),
    )
    return Captured.model_validate(redactor.data(named.model_dump(mode="json")))


def marked_again(exchanges: list[Captured], redactor: Redactor) -> list[Captured]:
    """Likewise, for those that become requests. The marks that they have stay as they are."""
    texts = _Texts(redactor, Marker(redactor), {})
    return [
        exchange.replace(
            url=texts.text(exchange.url),
            request_headers=list(map(texts.header, exchange.request_headers)),
            request_body=texts.body(exchange.request_body, is_whole=True),
            status_text=texts.plain(exchange.status_text),
            headers=list(map(texts.header, exchange.headers)),
            body=texts.body(exchange.body, is_whole=True),
        )
        for exchange in exchanges
    ]


class _Texts:
    """Marks the texts of one exchange, in which the `tokens` occur."""

    def __init__(self, redactor: Redactor, marker: Marker, tokens: dict[str, str]) -> None:
        self._redactor = redactor
        self._marker = marker
        self._tokens = sorted(tokens.items(), key=lambda pair: -len(pair[0]))

    def plain(self, text: str) -> str:
        return self._redactor.text(unmarked(self._without_tokens(text)))

    def text(self, text: str) -> str:
        return self.without_known(
            self._without_tokens(replace_fields(text, self._redactor.names, self._field))
        )

    def header(self, header: Header) -> Header:
        name, value = header.name, header.value
        if name.lower() in ("cookie", "set-cookie") and "=" in value:
            only_first = int(name.lower() == "set-cookie")  # the rest are its attributes
            lines = (COOKIE_PAIR.sub(self._cookie, line, count=only_first) for line in value.split("\n"))
            value = self.without_known("\n".join(lines))
        elif name in self._redactor.names:
            value = self._field(name, value)
        else:
            value = self.text(value)
        return Header(name=self._redactor.values(name), value=value)

    def body(self, text: str, *, is_whole: bool) -> str:
        if self._redactor.rules.paths and not is_whole and text.lstrip().startswith(("{", "[")):
            return ""  # the workspace's paths cannot be looked for in a part of a document
        if listed := self._redactor.listed_in(text):
            document = exact_json.loads(text)
            for found in sorted(listed, key=lambda it: -len(it.location)):
                *parents, key = found.location
                mark = self._mark(str(key), exact_json.text_of(found.value))
                jsonpath.value_at(document, tuple(parents))[key] = mark
            text = exact_json.dumps(document)
        return self.text(text)

    def _field(self, name: str, value: str) -> str:
        scheme, credential = split_scheme(value)
        if not credential.strip() or MARK.fullmatch(credential):
            return value
        return scheme + self._marker.mark(_name_after(scheme) or name, credential)

    def _cookie(self, cookie: re.Match[str]) -> str:
        return f"{cookie[1]}={self._mark(f'{cookie[1]} cookie', cookie[2])}"

    def _mark(self, name: str, value: str) -> str:
        return value if MARK.fullmatch(value) else self._marker.mark(name, value)

    def _without_tokens(self, text: str) -> str:
        for spelling, mark in self._tokens:
            text = text.replace(spelling, mark)
        return text

    def without_known(self, text: str) -> str:
        pieces: list[str] = []
        position = 0
        for start, end in sorted(self._redactor.known_spans(text), key=lambda span: (span[0], -span[1])):
            if start >= position:
                pieces += text[position:start], self._marker.mark("secret", text[start:end])
            position = max(position, end)
        return "".join(pieces) + text[position:]


def _name_after(scheme: str) -> str:
    return {"": "", "basic": "basicCredentials"}.get(scheme.strip().lower(), "token")
