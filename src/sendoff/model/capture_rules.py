"""The rules of the capture proxy: which traffic each is for, and what it does with it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from sendoff.model.base import Model, Text
from sendoff.model.capture import Colour, Line
from sendoff.model.errors import UsageError
from sendoff.model.origins import origin_of

Action = Literal["only", "hide", "highlight", "modify", "answer", "redirect", "fail"]
Preset = Literal["offline", "slow", "cors", "unavailable", "no-cache", "hide-assets", "errors"]

CHANGES_TRAFFIC: tuple[Action, ...] = ("modify", "answer", "redirect", "fail")
KEYS_OF: dict[Action, tuple[str, ...]] = {
    "only": (),
    "hide": (),
    "highlight": ("color",),
    "modify": ("delay_ms", "request_headers", "request_body", "status", "headers", "body", "cors"),
    "answer": ("delay_ms", "status", "headers", "body"),
    "redirect": ("delay_ms", "to"),
    "fail": ("delay_ms",),
}
"""Beside those that choose the traffic, which every rule has."""

_CONDITION = re.compile(r"\s*([a-z]+)\s*(>=|<=|!=|!~|[=<>~])\s*(\S.*?)\s*", re.IGNORECASE)
_NUMBERS = ("status", "duration", "size")
_OF_THE_REQUEST = ("method", "host", "url", "program")
_COLUMNS = (*_NUMBERS, "type", *_OF_THE_REQUEST)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_FRAMING = ("connection", "content-encoding", "content-length", "transfer-encoding", "upgrade")


class Rule(Model):
    """What is left empty matches everything."""

    action: Action = Field(
        description="only and hide choose what is kept. fail drops the connection. modify passes it on."
    )
    name: Text = Field(default="", max_length=200, description="By default, what it does.")
    method: Text = Field(default="", description="Only requests with this method.")
    host: Text = Field(default="", description="Only this host, or host:port. * stands for anything.")
    url: Text = Field(
        default="", max_length=2000, description="Only URLs that contain this. * works here too."
    )
    program: Text = Field(default="", description="Only programs of this name.")
    when: Text = Field(
        default="",
        description='A condition, such as "status >= 500", "duration > 800" or "type ~ image|font".',
    )
    color: Colour | None = Field(default=None, description="For highlight.")
    delay_ms: Annotated[int, Field(ge=0, le=600_000)] = Field(default=0, description="Wait this long first.")
    request_headers: dict[str, Text] = Field(default={}, description="To set. An empty value removes one.")
    request_body: Text | None = Field(default=None, description="Replaces the request's.")
    status: Annotated[int, Field(ge=200, le=599)] | None = Field(default=None, description="The response's.")
    headers: dict[str, Text] = Field(default={}, description="The response's, likewise.")
    body: Text | None = Field(default=None, description="The response's.")
    cors: bool = Field(default=False, description="Answer preflights, and let any page read the response.")
    to: Text = Field(default="", description="For redirect: an origin, with a path if that changes too.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        own, given = KEYS_OF[self.action], self.model_dump(exclude_defaults=True, by_alias=False)
        if stray := [key for keys in KEYS_OF.values() for key in keys if key in given and key not in own]:
            raise ValueError(f"a rule to {self.action} has no use for {stray[0]}")
        if self.action == "modify" and not given.keys() & own:
            raise ValueError("a rule to modify needs something to change, such as headers or a delay")
        if self.action == "redirect" and not _is_target(self.to):
            raise ValueError("to is like http://localhost:3000 or https://example.com/path, with no query")
        if self.body and self.status in (204, 304):
            raise ValueError(f"a {self.status} response cannot have a body")
        if re.search(r"[/\s]", self.host):
            raise ValueError("host is like api.example.com or localhost:3000, with no scheme or path")
        for name, value in (*self.request_headers.items(), *self.headers.items()):
            _check_header(name, value)
        if self.when:
            _check_condition(self.when, is_for_requests=self.action in CHANGES_TRAFFIC)
        return self

    def matches(self, line: Line) -> bool:
        return (
            (not self.method or self.method.upper() == line.method)
            and (not self.host or self.is_for_host(line.host))
            and (not self.url or _fits(f"*{self.url}*", line.url))
            and (not self.program or _fits(self.program, line.program_name))
            and (not self.when or _holds(self.when, line))
        )

    def is_for_host(self, host: str) -> bool:
        return _fits(self.host, host) or _fits(self.host, re.sub(r":\d+$", "", host))

    @property
    def scope(self) -> str:
        program = self.program and f"from {self.program}"
        parts = (self.method.upper(), self.host, self.url, program, self.when and f"when {self.when}")
        return " ".join(filter(None, parts)) or "everything"

    @property
    def effect(self) -> str:
        changed = {
            "the request": self.request_headers or self.request_body is not None,
            "the response": self.status or self.headers or self.body is not None,
            "CORS": self.cors,
        }
        parts = " and ".join(part for part, is_changed in changed.items() if is_changed)
        words = {
            "only": "capture only",
            "hide": "filter out",
            "highlight": f"highlight in {self.color or 'orange'}",
            "modify": parts and f"modify {parts}",
            "answer": f"answer {self.status or 200}",
            "redirect": f"redirect to {self.to}",
            "fail": "drop the connection",
        }
        return ", then ".join(
            filter(None, (f"wait {self.delay_ms} ms" if self.delay_ms else "", words[self.action]))
        )

    @property
    def title(self) -> str:
        return self.name or f"{self.effect[0].upper()}{self.effect[1:]}"


class ShownRule(Model):
    id: str
    enabled: bool
    hits: int
    author: Literal["person", "agent"]
    rule: Rule


PRESETS: dict[Preset, dict[str, object]] = {
    "offline": {"name": "Offline", "action": "fail"},
    "slow": {"name": "Slow network", "action": "modify", "delay_ms": 2000},
    "cors": {"name": "Allow CORS", "action": "modify", "cors": True},
    "unavailable": {
        "name": "Service unavailable",
        "action": "answer",
        "status": 503,
        "headers": {"Retry-After": "5"},
    },
    "no-cache": {
        "name": "No caching",
        "action": "modify",
        "request_headers": {"If-None-Match": "", "If-Modified-Since": ""},
        "headers": {"Cache-Control": "no-store"},
    },
    "hide-assets": {"name": "Hide assets", "action": "hide", "when": "type ~ image/|font|css|javascript"},
    "errors": {"name": "Highlight errors", "action": "highlight", "color": "red", "when": "status >= 400"},
}


def rule_from(typed: Mapping[str, object]) -> Rule:
    """For what a person typed into a form or a command, whose mistake is told without a tool's terms."""
    try:
        return Rule.model_validate(typed)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join((*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")))
        raise UsageError("invalid_arguments", f"That rule cannot work: {cause}.") from None


def _is_target(url: str) -> bool:
    is_plain = re.fullmatch(r"(?i)https?://[^\s/?#@\\]+(?:/[!-~]*)?", url) and not re.search(r"[?#]", url)
    return bool(is_plain and origin_of(url))


def _check_header(name: str, value: str) -> None:
    if not _HEADER_NAME.fullmatch(name) or re.search(r"[\r\n\0]", value):
        raise ValueError("a header needs a name without spaces or colons, and a value on one line")
    if name.lower() in _FRAMING:
        raise ValueError(f"{name} follows from the body, and cannot be set")


def _check_condition(text: str, *, is_for_requests: bool) -> None:
    column, operator, value = _parts_of(text)
    if is_for_requests and column not in _OF_THE_REQUEST:
        raise ValueError(f"{column} is not known until the response has come, too late to change anything")
    if operator[0] in "<>" and not (column in _NUMBERS and re.fullmatch(r"\d+(?:\.\d+)?", value)):
        raise ValueError(f"{operator} compares status, duration or size with a number")


def _holds(condition: str, line: Line) -> bool:
    column, operator, value = _parts_of(condition)
    cells: dict[str, str | float | None] = {
        "status": line.status,
        "duration": line.duration_ms,
        "size": line.body_bytes,
        "type": line.content_type,
        "program": line.program_name,
    }
    cell = cells[column] if column in cells else getattr(line, column)
    if operator[0] in "<>":
        if cell is None:
            return False
        difference = float(cell) - float(value)
        return "=" in operator if difference == 0 else (difference > 0) == (operator[0] == ">")

    text, choices = (
        str("" if cell is None else cell).casefold(),
        [it.strip() for it in value.casefold().split("|")],
    )
    spellings = {text, f"{text[:1]}xx"} if column == "status" else {text}
    is_met = any(choice in text if "~" in operator else choice in spellings for choice in choices)
    return is_met != operator.startswith("!")


def _parts_of(condition: str) -> tuple[str, str, str]:
    found = _CONDITION.fullmatch(condition)
    if not found or found[1].lower() not in _COLUMNS:
        raise ValueError(f'a condition is like "status >= 500", on one of {", ".join(_COLUMNS)}')
    return found[1].lower(), found[2], found[3]


def _fits(pattern: str, text: str) -> bool:
    """Only `*` is special, since URLs are full of `?` and `[`."""
    return fnmatchcase(text.casefold(), re.sub(r"([?[])", r"[\1]", pattern.casefold()))
