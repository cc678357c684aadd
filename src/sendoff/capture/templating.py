"""Captured exchanges as requests, in which every origin and every mark is a variable."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qsl

from sendoff.capture.marks import KNOWN, MARK
from sendoff.engine.secret_management import names_in_use
from sendoff.engine.session import Session
from sendoff.formats.har import schema
from sendoff.formats.har.credentials import Decode
from sendoff.formats.har.reading import Converter
from sendoff.formats.imported import note_about
from sendoff.formats.parts import FORM
from sendoff.model import exact_json
from sendoff.model.capture import Captured, header_in
from sendoff.model.documents import Example, Request
from sendoff.model.entries import values_of
from sendoff.model.results import Header
from sendoff.model.templates import literal, placeholder_for
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import key_for
from sendoff.workspace.naming import distinct

_GENERIC_SECRET = "secret"
_FOLLOWED_LINK = re.compile(rf"(?P<origin>https?://[^/*]+)?(?P<link>{MARK.pattern})")
"""An address that was extracted: the whole of it, or all that follows its origin."""


class Variables:
    """Gives out names that the workspace has no other meaning for."""

    def __init__(self, session: Session) -> None:
        self.secrets: list[str] = []
        """Those that a person has to supply."""

        self._declared = {KNOWN + key_for(name): name for name, _ in session.declared_secrets()}
        self._taken = set(map(key_for, names_in_use(session)))
        self._by_fingerprint: dict[str, str] = {}

    def free(self, wanted: str) -> str:
        name = wanted + distinct(key_for(wanted), self._taken, "")[len(key_for(wanted)) :]
        self._taken.add(key_for(name))
        return name

    def assign(self, mark: str, wanted: str) -> str:
        """For a value that is extracted."""
        name = self.free(wanted)
        self._by_fingerprint |= dict.fromkeys((found["fingerprint"] for found in MARK.finditer(mark)), name)
        return name

    def claim(self, mark: str) -> str | None:
        """The name of a secret that a response issues, and so nobody has to supply after all."""
        found = MARK.fullmatch(mark)
        name = found and self._by_fingerprint.get(found["fingerprint"])
        if not name or name not in self.secrets or name in self._declared.values():
            return None
        self.secrets.remove(name)
        return name

    def template(self, text: str, decode: Decode = str) -> str:
        return self.filled(literal(text))

    def filled(self, template: str) -> str:
        return MARK.sub(lambda mark: placeholder_for(self._name_for(mark)), template)

    def masked(self, text: str) -> str:
        return MARK.sub(MASK, text)

    def _name_for(self, mark: re.Match[str]) -> str:
        if mark["fingerprint"] not in self._by_fingerprint:
            wanted = _GENERIC_SECRET if mark["name"].startswith(KNOWN) else mark["name"]
            name = self._declared.get(mark["name"]) or self.free(wanted or _GENERIC_SECRET)
            self._by_fingerprint[mark["fingerprint"]] = name
            if name not in self.secrets:
                self.secrets.append(name)
        return self._by_fingerprint[mark["fingerprint"]]


class Templater:
    def __init__(
        self, session: Session, exchanges: Sequence[Captured], variables: Variables, own: Mapping[str, str]
    ) -> None:
        """`own` are the variables of the collection that they go into."""
        self._variables = variables
        self._entries = list(map(_entry_of, exchanges))
        self._converter = Converter(self._entries, variables)
        self.origins: dict[str, str] = {}
        """By name, all that the requests start with."""

        self.new_origins: dict[str, str] = {}
        """Those of them that the workspace or the active environment does not name already."""

        workspace, active = session.workspace, session.workspace.environment(None)
        in_force = values_of(workspace.manifest().variables) | dict(own)
        in_force |= values_of(active.variables if active else ())
        for origin, wanted in self._converter.origins.items():
            known = next((name for name, value in in_force.items() if value.lower() == origin), None)
            name = self._converter.origins[origin] = known or variables.free(wanted)
            self.origins[name] = variables.template(origin)
            if known is None:
                self.new_origins[name] = self.origins[name]

        self.requests = list(map(self._request, exchanges, self._entries))

    def examples(self, position: int) -> tuple[Example, ...]:
        return self._converter.examples(self._entries[position].response, self.requests[position].name)

    def notes(self) -> list[str]:
        masked = (it.name for it in self.requests if MASK in exact_json.dumps(it.as_written()))
        return self._converter.remarks.notes() + note_about(f"Fill in what was masked as {MASK} in", masked)

    def _request(self, exchange: Captured, entry: schema.Entry) -> Request:
        if (followed := _FOLLOWED_LINK.fullmatch(exchange.url)) is None:
            request = self._converter.request(entry)
            return request.replace(url=self._variables.filled(request.url))

        origin = followed["origin"] or next(iter(self._converter.origins))  # the converter needs one
        request = self._converter.request(entry.replace(request=entry.request.replace(url=origin)))
        link = self._variables.template(followed["link"])
        url = request.url + link if followed["origin"] else link
        return request.replace(name=f"{request.method} {link}", url=url)


def _entry_of(exchange: Captured) -> schema.Entry:
    kind, text = header_in(exchange.request_headers, "content-type"), exchange.request_body
    is_whole = exchange.request_body_state == "complete"
    sent = schema.Content(mime_type=kind, text=text if is_whole else "")
    if is_whole and FORM in kind.lower() and MARK.search(text) and not text.lstrip().startswith(("{", "[")):
        # As fields, so that a value is escaped as it is put in.
        fields = parse_qsl(text, keep_blank_values=True)
        sent = sent.replace(text="", params=[schema.Pair(name=name, value=value) for name, value in fields])

    followed = _FOLLOWED_LINK.fullmatch(exchange.url)
    received = schema.Content(mime_type=exchange.content_type, text=exchange.body)
    return schema.Entry(
        request=schema.Request(
            method=exchange.method,
            url=(followed["origin"] or "") if followed else exchange.url,
            headers=_pairs(exchange.request_headers, "host"),
            post_data=sent,
            body_size=0 if is_whole else 1,
        ),
        response=schema.Response(
            status=exchange.status or 0,
            status_text=exchange.status_text,
            headers=_pairs(exchange.headers, "content-encoding", "content-length", "transfer-encoding"),
            content=received if exchange.body_state == "complete" else schema.Content(),
        ),
    )


def _pairs(headers: list[Header], *left_out: str) -> list[schema.Pair]:
    return [schema.Pair(name=it.name, value=it.value) for it in headers if it.name.lower() not in left_out]
