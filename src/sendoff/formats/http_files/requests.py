"""One request of a `.http` file."""

import re
from textwrap import dedent

from sendoff.formats.grpc_calls import grpc_call, target_and_method
from sendoff.formats.http_files.bodies import Bodies, text_beside
from sendoff.formats.http_files.syntax import Block, Script
from sendoff.formats.http_files.templates import Templates
from sendoff.formats.parts import auth_of, header_value
from sendoff.formats.remarks import Remarks
from sendoff.formats.source import ImportSource
from sendoff.formats.stand_ins import StandIns
from sendoff.model.bodies import Body
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.converting import in_place_of
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import Entry, entries_of
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings

# A script of Postman's has a `request` of its own, so these cannot be globals.
_JETBRAINS_NAMES = "const { client, request, response, jsonPath } = jetbrains;"
_WORD = re.compile(r"(?:\{\{[^{}]*\}\}|\S)+")
_TIMEOUT = re.compile(r"(\d{1,9})\s*(ms|s|m)?")
_WITHOUT_EFFECT = ("name", "no-log", "no-auto-encoding", "connection-timeout")


class Requests:
    def __init__(
        self, source: ImportSource, templates: Templates, stand_ins: StandIns, remarks: Remarks
    ) -> None:
        self._source = source
        self._templates = templates
        self._stand_ins = stand_ins
        self._remarks = remarks
        self._bodies = Bodies(source, templates, remarks)

    def request(self, block: Block, redefined: dict[str, str]) -> Request:
        fill = self._templates.text
        headers = tuple(Entry(name=fill(name), value=fill(value)) for name, value in block.headers)
        url, dropped = fill(block.url), {"content-length", "x-request-type"}
        if url.startswith("/") and (host := header_value(headers, "Host")):
            url = ("https://" if host.endswith((":443", ":8443")) else "") + host + url
            dropped.add("host")
        if auth := _auth(header_value(headers, "Authorization") or ""):
            dropped.add("authorization")

        body: Body | None
        call: Request | None = None
        if block.method == "WEBSOCKET":
            method, body = "GET", None
            call = Connection(mode="websocket", messages=self._bodies.messages(block.body))
            dropped.add("content-type")  # there only to choose the editor's colours
        elif block.method == "GRPC":
            method, body = "GET", None
            url, named = target_and_method(url)
            call = grpc_call(named, [it.as_text for it in self._bodies.messages(block.body)])
        elif (
            block.method == "GRAPHQL" or (header_value(headers, "X-Request-Type") or "").lower() == "graphql"
        ):
            method, body = "POST", self._bodies.graphql(block.body)
        else:
            content_type = header_value(headers, "Content-Type") or ""
            method, body = block.method, self._bodies.body(block.body, content_type)

        variables = entries_of({name: fill(value) for name, value in redefined.items()})
        before, after = self._stand_ins.with_formulas(self._script(block.before)), self._script(block.after)
        self._remarks.about_scripts(self._templates.owner, before, after)
        request = Request(
            name=self._templates.owner,
            description="\n".join(block.comments).strip(),
            method=method,
            url=url,
            headers=tuple(header for header in headers if header.name.lower() not in dropped),
            auth=auth,
            body=body,
            vars=variables,
            pre_request_script=before,
            test_script=after,
            settings=self._settings(block),
        )
        return in_place_of(request, call) if call else request

    def _remark(self, remark: str) -> None:
        self._remarks.add(remark, self._templates.owner)

    def _script(self, scripts: list[Script]) -> str:
        texts = [text_beside(self._source, it.path) if it.path else it.text for it in scripts]
        if None in texts:
            self._remark("A script's file could not be read, and was left out of")
        text = "\n".join(dedent(it).strip() for it in texts if it and it.strip())
        return text and f"{_JETBRAINS_NAMES}\n{text}\n"

    def _settings(self, block: Block) -> HttpSettings:
        chosen: dict[str, Json] = {}
        for name, value in block.directives:
            if name == "no-redirect":
                chosen["follow_redirects"] = False
            elif name == "no-cookie-jar":
                chosen["use_cookies"] = False
            elif name == "timeout" and (timeout := _TIMEOUT.fullmatch(value)):
                chosen["timeout"] = timeout[1] + (timeout[2] or "s")
            elif name == "prompt":
                remark = "Sendoff asks no questions as it sends, so define the variables"
                self._remarks.add(remark, value.partition(" ")[0])
            elif name not in _WITHOUT_EFFECT:
                self._remark(f"@{name} has no counterpart, and was left out of")
        return HttpSettings(**chosen)


def _auth(header: str) -> Auth | None:
    """Both tools take a login in the clear here, and do the encoding or the signing themselves."""
    scheme, *words = _WORD.findall(header) or [""]
    kind = scheme.lower()
    if kind == "basic" and len(words) == 1 and ":" in words[0]:
        words = words[0].split(":", 1)
    if kind in ("basic", "digest") and len(words) > 1 and "=" not in words[0]:
        return auth_of(kind, {"username": words[0], "password": " ".join(words[1:])})
    if kind == "aws" and len(words) > 1:
        more = {name: value for name, _, value in (word.partition(":") for word in words[2:])}
        scope = {"region": more.get("region"), "service": more.get("service")}
        return auth_of(
            "awsv4",
            {"accessKey": words[0], "secretKey": words[1], "sessionToken": more.get("token"), **scope},
        )
    return None
