"""Requests and responses in words for a model, with as much in them as a privacy level allows."""

import re
from dataclasses import dataclass

from sendoff.ai.stored import Stored
from sendoff.ai.verifying.safety import address_of
from sendoff.engine.checks.credential_shapes import mask_shapes
from sendoff.engine.checks.value import type_of
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json
from sendoff.model.bodies import TextBody
from sendoff.model.calls.base import Call
from sendoff.model.comparison import Change
from sendoff.model.documents import Check, Request
from sendoff.model.entries import values_of
from sendoff.model.exact_json import Json
from sendoff.model.llm.setup import Privacy
from sendoff.model.results import SentRequest
from sendoff.model.templates import PLACEHOLDER
from sendoff.model.wording import duration_text, shortened
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import MASK, Redactor

_NAME = re.compile(r"[A-Za-z_$@][A-Za-z_-]*\d?[A-Za-z_-]*")
_PLAIN_SEGMENT = re.compile(rf"|[A-Za-z_.-]+|v\d+|:\w+|{PLACEHOLDER.pattern}")
_QUOTED = re.compile(r"""\[\?.*\]|\['[^']*'\]|\["[^"]*"\]""")
_WITHOUT_VALUES = ("status", "latency", "type", "length")
_ROUTINE_HEADERS = ("date", "server", "connection", "content-length", "vary", "keep-alive", "user-agent")
_ITEMS_SHOWN = 3
_FIELDS_SHOWN = 40
_DEEPEST = 6
_LONGEST_TEXT = 200
_LONGEST_BODY = 1500


@dataclass(frozen=True)
class Disclosure:
    """`full` has values, `metadata` has shapes and times, and `names` has only what things are called.

    Every text is masked before it is cut, or the cut could leave half of a secret unrecognised.
    """

    level: Privacy
    redactor: Redactor

    @property
    def has_values(self) -> bool:
        return self.level == "full"

    @property
    def has_shapes(self) -> bool:
        return self.level != "names"

    def masked(self, text: str) -> str:
        return mask_shapes(self.redactor.text(text))

    def value(self, text: str, longest: int = _LONGEST_TEXT) -> str:
        """A message or the like, which only `full` shows."""
        return shortened(self.masked(text), longest) if self.has_values else ""

    def path(self, path: str) -> str:
        """A filter or a key in quotes may be data."""
        return path if self.has_values else _QUOTED.sub("[*]", path)

    def endpoint(self, method: str, url: str) -> str:
        if self.has_values:
            return f"{method} {self.value(url)}"
        address = address_of(url)
        segments = self.masked(url).strip().removeprefix(address).partition("?")[0].split("/")
        path = "/".join(it if _PLAIN_SEGMENT.fullmatch(it) else ":id" for it in segments)
        return f"{method} {address if PLACEHOLDER.fullmatch(address) else ''}{path}"

    def request(self, request: Request, longest: int = _LONGEST_BODY) -> str:
        """As it is saved, with its variables unfilled."""
        request = Placeholders(self.redactor.names).request(request)
        lines = [self.endpoint(request.label, request.address)]
        entries = {"pathParams": request.path_params, "params": request.params, "headers": request.headers}
        for key, listed in entries.items() if self.has_shapes else ():
            if values := values_of(listed):
                lines.append(f"{key}: {self._data(values, longest)}")
        text = request.body.text if isinstance(request.body, TextBody) else request.body
        if request.json_body is not None:
            text = exact_json.dumps(request.json_body)
        if isinstance(text, str) and self.has_shapes:
            lines.append(f"json: {self._body(text, longest)}")
        if isinstance(request, Call) and self.has_shapes:
            lines.append(f"sends: {self._data(request.own_keys(), longest)}")
        for name, source in request.extract.items():
            is_shown = self.has_shapes and source.startswith("$")
            lines.append(f"extracts {name} from {self.path(source)}" if is_shown else f"extracts {name}")
        return "\n".join(lines)

    def sent(self, request: SentRequest) -> str:
        body = (
            f"\nbody: {self._body(request.body, _LONGEST_BODY)}" if request.body and self.has_shapes else ""
        )
        return self.endpoint(request.method, request.url) + body

    def response(self, response: Stored, longest: int = _LONGEST_BODY, *, with_headers: bool = False) -> str:
        lines = [f"status: {response.status}"]
        if self.has_shapes and response.exchange:
            lines[0] += f" in {duration_text(response.elapsed_ms)}"
        if self.has_shapes and with_headers:
            headers = {name: it for name, it in response.headers if name.lower() not in _ROUTINE_HEADERS}
            lines.append(f"headers: {self._data(headers, longest // 2)}")
        if self.has_shapes and response.body:
            lines.append(f"body: {self._body(response.body, longest)}")
        return "\n".join(lines)

    def check(self, check: Check) -> str:
        (check,) = Placeholders(self.redactor.names).request(Request(url="", assertions=(check,))).assertions
        options = dict(check.options) if self.has_shapes or check.type == "status" else {}
        path = self.path(str(options.pop("path", "")))
        shown = self._sample(options, is_open=self.has_values or check.type in _WITHOUT_VALUES)
        return exact_json.dumps({"type": check.type, **({"path": path} if path else {}), **shown})

    def change(self, change: Change) -> str:
        values = f": {self.value(change.before or '-')} -> {self.value(change.after or '-')}"
        return f"{self.path(change.path)} {change.change}{values if self.has_values else ''}"

    def _body(self, text: str, longest: int) -> str:
        text = self.redactor.body(text)
        document = Stored(0, [], text).view.json
        if document is NOT_JSON:
            return self.value(text, longest) or f"{len(text):,} characters that are not JSON"
        return self._data(document, longest)

    def _data(self, document: Json, longest: int) -> str:
        return shortened(
            self.masked(exact_json.dumps(self._sample(document, is_open=self.has_values))), longest
        )

    def _sample(self, value: Json, *, is_open: bool, depth: int = 0) -> Json:
        """The start of each list and text. Unless it `is_open`, a value gives way to its type."""
        if isinstance(value, dict | list) and depth >= _DEEPEST:
            return f"<{type_of(value)}>"
        if isinstance(value, list):
            shown = value[: _ITEMS_SHOWN if is_open else 1]
            more = [f"<{len(value) - len(shown)} more>"] if len(value) > len(shown) else []
            return [*(self._sample(it, is_open=is_open, depth=depth + 1) for it in shown), *more]
        if isinstance(value, dict):
            return {
                key if is_open or _NAME.fullmatch(key) else "<key>": self._sample(
                    it, is_open=is_open, depth=depth + 1
                )
                for key, it in list(value.items())[:_FIELDS_SHOWN]
            }
        if isinstance(value, str) and (value == MASK or PLACEHOLDER.fullmatch(value)):
            return value
        if not is_open:
            return f"<{type_of(value)}>"
        return shortened(self.masked(value), _LONGEST_TEXT) if isinstance(value, str) else value
