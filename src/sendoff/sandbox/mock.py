"""Answer with the saved example that best fits a request."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from urllib.parse import parse_qsl, unquote

from sendoff.model import exact_json
from sendoff.model.bodies import TextBody
from sendoff.model.documents import Example, Request
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, nearest
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER, has_placeholder, name_in
from sendoff.sandbox.messages import JSON, Answer, Call, Route, encoded, plain_refusal
from sendoff.workspace.workspace import Workspace

_SERVER = re.compile(r"^(?:[a-z][a-z0-9+.-]*://)?[^/]*", re.IGNORECASE)
_VARIABLE_STEP = re.compile(r":(\w+)|\{+\s*([^{}]+?)\s*\}+")
_PREFERENCE = re.compile(r'(code|example)\s*=\s*(?:"([^"]*)"|([^,;]*))')
_OF_THE_FIRST_JOURNEY = re.compile(
    r"content-(length|encoding)|transfer-encoding|connection|keep-alive|date|access-control-.*", re.IGNORECASE
)
_SENDABLE = re.compile(r"[\w.-]+:[^\x00-\x08\x0a-\x1f\x7f]*", re.ASCII)
_FRESH_SECONDS = 1
_MOST_LISTED = 50
_LONGEST_COMPARED = 200


@dataclass(frozen=True)
class Saved:
    example: Example
    method: str
    base: tuple[str, ...]
    """The path of the collection's base URL, which a client may leave out."""

    steps: tuple[str, ...]
    path_values: dict[str, str]
    query: dict[str, str]
    body: Json

    @property
    def status(self) -> int:
        return status if 200 <= (status := self.example.status or 200) < 1000 else 200

    @property
    def route(self) -> Route:
        return Route(
            self.method,
            "/" + "/".join(_VARIABLE_STEP.sub(r"{\1\2}", it) if _varies(it) else it for it in self.steps),
        )

    def fit_to_path(self, path: str) -> tuple[int, int] | None:
        """How many fixed steps it has, and how many variables have the values that it was saved with."""
        steps = tuple(unquote(it) for it in path.split("/") if it)
        if len(steps) > len(self.steps) and steps[: len(self.base)] == self.base:
            steps = steps[len(self.base) :]
        if len(steps) != len(self.steps):
            return None
        pairs = list(zip(self.steps, steps, strict=True))
        if not all(_varies(own) or unquote(own) == step for own, step in pairs):
            return None
        same = sum(self.path_values.get(own.strip(":{} ")) == step for own, step in pairs)
        return sum(not _varies(own) for own in self.steps), same

    def fit_to_the_rest(self, call: Call, body: Json) -> tuple[int, bool, bool]:
        given = dict(call.query)
        same = sum(
            name in given and (given[name] == it or has_placeholder(it)) for name, it in self.query.items()
        )
        is_same_body = self.body is not None and exact_json.equal(self.body, body)
        return 2 * same - len(self.query), is_same_body, self.status < 300


def saved_in(workspace: Workspace, collection: str) -> list[Saved]:
    collections = workspace.collections
    node = collections.find(collection)
    variables = values_of(collections.folder(node).variables)
    return list(
        saved_of(((collections.request(it), collections.examples(it)) for it in node.requests()), variables)
    )


def saved_of(
    requests: Iterable[tuple[Request, tuple[Example, ...]]], variables: dict[str, str]
) -> Iterator[Saved]:
    for own, examples in requests:
        for example in examples if own.protocol == "http" else ():
            request = example.request or own
            address, _, query = request.url.strip().partition("#")[0].partition("?")
            leading = PLACEHOLDER.match(address)
            base = variables.get(name_in(leading[0]), "") if leading else ""
            text = request.body.text if isinstance(request.body, TextBody) else ""
            yield Saved(
                example,
                request.method,
                _steps_of(base),
                _steps_of(address),
                variables | values_of(request.path_params),
                dict(parse_qsl(query, keep_blank_values=True)) | values_of(request.params),
                _json_in(text) if request.json_body is None else request.json_body,
            )


class Mock:
    def __init__(self, read: Callable[[], list[Saved]]) -> None:
        self._read = read
        self._kept, self._read_at = read(), monotonic()

    @property
    def routes(self) -> list[Route]:
        return list(dict.fromkeys(it.route for it in self._saved))

    def template_of(self, call: Call) -> str:
        return found[0].route.path if (found := self._candidates(call)) else ""

    def refusal(self, call: Call, status: int, message: str) -> Answer:
        return plain_refusal(status, message)

    def answer(self, call: Call) -> Answer:
        if not (candidates := self._candidates(call)):
            routes = list(map(" ".join, self.routes))
            likely = nearest(f"{call.method} {call.path[:_LONGEST_COMPARED]}", routes)
            message = (
                f"No saved example has this method and path.{f' Did you mean {likely}?' if likely else ''}"
            )
            return plain_refusal(404, message, routes=routes[:_MOST_LISTED])

        code, name = _preferences(call)
        fitting = (it for it in candidates if code in ("", str(it.status)))
        if best := next((it for it in fitting if name.casefold() in ("", it.example.name.casefold())), None):
            return _answer_of(best)
        examples = [{"name": it.example.name, "status": it.status} for it in candidates]
        return plain_refusal(404, "This route has no example of that name or status.", examples=examples)

    @property
    def _saved(self) -> list[Saved]:
        """It follows edits. While a file is broken, what was last read stands."""
        if monotonic() - self._read_at > _FRESH_SECONDS:
            with suppress(SendoffError):
                self._kept = self._read()
            self._read_at = monotonic()
        return self._kept

    def _candidates(self, call: Call) -> list[Saved]:
        """The best first."""
        methods, body = (call.method, "GET" if call.method == "HEAD" else ""), _json_in(call.body)
        fits = ((it, it.fit_to_path(call.path)) for it in self._saved if it.method in methods)
        ranks = [(it, (*fit, *it.fit_to_the_rest(call, body))) for it, fit in fits if fit is not None]
        return [saved for saved, _ in sorted(ranks, key=lambda it: it[1], reverse=True)]


def _preferences(call: Call) -> tuple[str, str]:
    """By `Prefer`, as Prism reads it, or by the headers of Postman's mocks."""
    found = _PREFERENCE.findall(call.headers.get("prefer", ""))
    preferred = {key: quoted or plain.strip() for key, quoted, plain in found}
    return (
        preferred.get("code") or call.headers.get("x-mock-response-code", ""),
        preferred.get("example") or call.headers.get("x-mock-response-name", ""),
    )


def _answer_of(saved: Saved) -> Answer:
    example = saved.example
    headers = [
        (it.name, it.value)
        for it in example.headers
        if it.enabled
        and _SENDABLE.fullmatch(f"{it.name}:{it.value}")
        and not _OF_THE_FIRST_JOURNEY.fullmatch(it.name)
    ]
    if example.body and not any(name.lower() == "content-type" for name, _ in headers):
        headers.append(
            ("Content-Type", "text/plain; charset=utf-8" if _json_in(example.body) is None else JSON)
        )
    return Answer(saved.status, headers, encoded(example.body), example.name)


def _steps_of(address: str) -> tuple[str, ...]:
    return tuple(step for step in _SERVER.sub("", address, count=1).split("/") if step)


def _varies(step: str) -> bool:
    return step.startswith(":") or "{" in step


def _json_in(text: str | bytes) -> Json:
    with suppress(ValueError):
        return exact_json.loads(text)
    return None
