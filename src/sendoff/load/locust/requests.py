"""One request as the lines of a method of Locust's user."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from sendoff.engine.protocols.http.transport import DEFAULT_TIMEOUT_MS
from sendoff.engine.secret_management import names_in_use
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Renderer
from sendoff.formats.snippets.writing.portable import Field, Portable
from sendoff.formats.snippets.writing.preparing import prepare
from sendoff.formats.snippets.writing.stand_ins import StandIns
from sendoff.load.locust.expressions import Expressions
from sendoff.load.locust.responses import condition, extraction
from sendoff.model.calls.converting import as_plain_http
from sendoff.model.documents import Check, Request
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import has_placeholder
from sendoff.model.tree import Step
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import Redactor


@dataclass
class Translator:
    session: Session
    surroundings: Surroundings
    expressions: Expressions
    forced: HttpSettings
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._placeholders = Placeholders(self.session.redactor.names, names_in_use(self.session))

    def leave_out(self, label: str, what: str) -> None:
        self.notes.append(f"{label}: {what}")

    def fill(self, step: Step, template: str) -> str:
        stand_ins = self._stand_ins(step)
        text = Renderer(stand_ins.scopes, Redactor(), self.session.limits).text(template)
        return self.expressions.of(stand_ins.cut(text))

    def lines_of(self, step: Step, label: str) -> list[str]:
        """None at all for a protocol that Locust's HTTP client does not speak."""
        if (request := as_plain_http(step.request)) is None:
            self.leave_out(label, f"It is left out, because it is no HTTP request ({step.request.protocol}).")
            return []
        self.note_scripts(step, label)

        step = replace(step, request=request)
        inherited = self.surroundings.inherit(step).replace(pre_request_script="")
        portable = prepare(inherited, self._stand_ins(step), self._placeholders, self.session.limits)
        arguments = [f"    {argument}," for argument in self._arguments(portable, label)]
        for note in portable.notes:
            self.leave_out(label, note)

        following = [f"    {line}" for line in self._after(step, request, label)]
        if not following:
            return ["self.client.request(", *arguments, ")"]
        arguments.append("    catch_response=True,")
        return ["with self.client.request(", *arguments, ") as response:", *following]

    def note_scripts(self, step: Step, label: str) -> None:
        if any(item.pre_request_script or item.test_script for item in step.lineage):
            self.leave_out(label, "Its scripts are left out, with whatever they set, send and test.")

    def _stand_ins(self, step: Step) -> StandIns:
        scopes, names = self.surroundings.scopes(step), self.session.redactor.names
        return StandIns(scopes, names, keeps_variables=False, late=self.expressions.late_names)

    def _arguments(self, request: Portable, label: str) -> Iterator[str]:
        of = self.expressions.of
        yield repr(request.method)
        yield of(request.url)
        yield f"name={label!r}"
        if (login := request.login) and login.kind == "digest":
            yield f"auth=HTTPDigestAuth({of(login.username)}, {of(login.password)})"
            request.login = None
        if headers := request.merged_headers():
            pairs = (f"{name!r}: {_for_header(of(value))}" for name, value in headers.items())
            yield f"headers={{{', '.join(pairs)}}}"

        if request.file:
            yield f"data=Path({request.file!r}).read_bytes()"
        elif request.parts:
            yield f"files=[{', '.join(map(self._part, request.parts))}]"
        elif request.body:
            yield f"data=({of(request.body)}).encode()"
        yield from self._settings(request.settings.overlaid_with(self.forced), label)

    def _part(self, part: Field) -> str:
        if part.file:
            items = [repr(PurePath(part.file).name), f"Path({part.file!r}).read_bytes()"]
        else:
            items = ["None", self.expressions.of(part.value)]
        if part.content_type:
            items.append(repr(part.content_type))
        return f"({part.name!r}, ({', '.join(items)}))"

    def _settings(self, settings: HttpSettings, label: str) -> Iterator[str]:
        timeout = DEFAULT_TIMEOUT_MS if settings.timeout is None else settings.timeout
        if timeout:
            yield f"timeout={timeout / 1000:g}"
        if settings.follow_redirects is False:
            yield "allow_redirects=False"
        if settings.verify_tls is False:
            yield "verify=False"
        others = {"max_redirects", "keep_method_on_redirect", "referer_on_redirect", "use_cookies"}
        if given := settings.model_dump(include=others, exclude_none=True):
            self.leave_out(label, f"These settings are left out: {', '.join(given)}.")

    def _after(self, step: Step, request: Request, label: str) -> Iterator[str]:
        checks = [check for check in request.assertions if check.enabled]
        conditions = [(check, condition(check, lambda text: self.fill(step, text))) for check in checks]
        if any(found and check.type == "status" for check, found in conditions):
            yield "accept_any_status(response)"

        for name, source in request.extract.items():
            if found := extraction(source):
                yield f"self.keep(response, {name!r}, {found})"
            else:
                self.leave_out(label, f"The extract of {name} is left out; only plain paths are written.")
        for check, found in conditions:
            if found and not self._holds_a_credential(check):
                yield f"check(response, {check.name or _name_of(check)!r}, {found})"
            else:
                self.leave_out(label, f"The {check.type} check is left out.")

    def _holds_a_credential(self, check: Check) -> bool:
        """Such as the expected value of `$.token`, which must not be written into the file."""
        field_name = re.split(r"[.\[\]'\"]+", str(check.options.get("path") or "").rstrip("]'\""))[-1]
        expected = check.options.get("expected")
        is_literal = isinstance(expected, str) and not has_placeholder(expected)
        return is_literal and field_name in self.session.redactor.names


def _name_of(check: Check) -> str:
    return f"{check.type} {check.options.get('path') or ''}".strip()


def _for_header(expression: str) -> str:
    """requests would send text as Latin-1."""
    return expression if expression.isascii() else f"({expression}).encode()"
