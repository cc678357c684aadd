"""Everything that a script can tell, ask or start. What is not in these three tables, it cannot do."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from sendoff.engine.current_values import issued_secret
from sendoff.engine.destinations import destinations_of
from sendoff.engine.scripts import requests
from sendoff.engine.scripts.clearance import Clearance
from sendoff.engine.scripts.effects import Jump
from sendoff.engine.scripts.responses import ShownResponse
from sendoff.engine.scripts.stores import ScriptVariables
from sendoff.engine.sent import Sent
from sendoff.model.documents import Request
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.origins import with_scheme
from sendoff.model.results import CheckResult, LogLine
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.safety.redaction import MASK

if TYPE_CHECKING:
    from sendoff.engine.scripts.scripting import Scripting

_MOST_LOG_LINES = 1000
_LONGEST_TEXT = 10_000
_MOST_RANDOM_BYTES = 65_536


class ScriptHost:
    def __init__(self, scripting: "Scripting", sent: Sent, clearance: Clearance) -> None:
        self.failure: dict[str, Json] | None = None
        """The error that ended the script: its message, and its line and column if known."""

        self._scripting = scripting
        self._sent = sent
        self._clearance = clearance
        self._variables = ScriptVariables(
            scripting.surroundings, sent, clearance, scripting.session.limits, sent.issuer
        )
        self._responses: list[ShownResponse] = []

    def hear(self, name: str, *arguments: Json) -> None:
        self._handler(name, self._TOLD)(*arguments)

    def answer(self, name: str, *arguments: Json) -> Json:
        return self._handler(name, self._ASKED)(*arguments)

    async def begin(self, name: str, *arguments: Json) -> Json:
        work: Awaitable[Json] = self._handler(name, self._BEGUN)(*arguments)
        return await work

    def show(self, sent: Sent) -> dict[str, Json]:
        assert sent.reply
        self._responses.append(response := ShownResponse(sent.reply, self._clearance))
        self._variables.issuer = sent.issuer
        return response.summary(len(self._responses) - 1)

    _TOLD: ClassVar = (
        "set",
        "unset",
        "clear",
        "check",
        "log",
        "fail",
        "go_to",
        "skip",
        "decide",
        "visualize",
        "change_request",
        "change_settings",
        "disinherit",
    )
    _ASKED: ClassVar = (
        "has",
        "get",
        "all",
        "replace_in",
        "scope_name",
        "request",
        "inherited",
        "body",
        "cookies",
        "random",
    )
    _BEGUN: ClassVar = ("sleep", "send", "jar", "empty_jar")

    def _handler(self, name: str, table: tuple[str, ...]) -> Callable[..., Json]:
        if name not in table:
            raise LookupError(name)
        handler: Callable[..., Json] = getattr(self._variables, name, None) or getattr(self, f"_{name}")
        return handler

    def _check(self, test: dict[str, Json]) -> None:
        status, message = test["status"], test.get("message")
        real = CheckResult(type="script", name=test["name"], status=status, passed=status == "passed")
        masked = real if (name := self._presentable(real.name)) == real.name else real.replace(name=name)
        if message is not None:
            real = real.replace(message=message[:_LONGEST_TEXT])
            masked = masked.replace(message=self._presentable(message))
        self._sent.add_check(real, masked)

    def _log(self, level: str, text: str) -> None:
        logs = self._sent.scripted.logs
        if len(logs) < _MOST_LOG_LINES:
            logs.append(LogLine.model_validate({"level": level, "text": self._presentable(text)}))
        elif len(logs) == _MOST_LOG_LINES:
            logs.append(LogLine(level="warn", text=f"Only the first {_MOST_LOG_LINES:,} lines are kept."))

    def _fail(self, error: dict[str, Json]) -> None:
        self.failure = error | {"message": self._presentable(error["message"])}

    def _go_to(self, target: str | None) -> None:
        self._sent.scripted.jump = Jump(target)

    def _skip(self) -> None:
        self._sent.scripted.is_skipped = True

    def _decide(self, holds: bool) -> None:
        self._sent.scripted.holds = holds

    def _visualize(self, html: str | None) -> None:
        self._sent.scripted.visualization = html and self._clearance.presentable(html)

    def _change_request(self, changes: dict[str, Json]) -> None:
        step = self._sent.step
        self._sent.step = replace(step, request=requests.with_changes(step.request, changes))

    def _change_settings(self, changes: dict[str, Json]) -> None:
        step = self._sent.step
        self._sent.step = replace(step, request=requests.with_settings(step.request, changes))

    def _disinherit(self, header: str) -> None:
        step = self._sent.step
        ancestors = (requests.without_header(folder, header) for folder in step.ancestors)
        self._sent.step = replace(step, ancestors=tuple(ancestors))

    def _inherited(self) -> dict[str, Json]:
        """As it is typed in the collection and the folders."""
        step = self._sent.step
        whole = self._scripting.surroundings.inherit(replace(step, request=step.request.replace(headers=())))
        headers = [{"key": header.name, "value": header.value} for header in whole.headers if header.enabled]
        return {"headers": headers, "timeout": whole.settings.timeout}

    def _presentable(self, text: str) -> str:
        return self._clearance.presentable(text)[:_LONGEST_TEXT]  # masked first, so no secret is cut in two

    def _request(self) -> dict[str, Json]:
        """As it was sent; or as it is typed, before that or if it carried a secret that may not be read."""
        step, journey = self._sent.step, self._sent.journey
        request = step.request
        if journey and all(map(self._clearance.read, journey.outgoing.secrets)):
            request = requests.as_sent(request, journey)
            if not self._clearance.sees_as_is(journey.outgoing.secrets):
                mask = self._clearance.redactor.header
                headers = (entry.replace(value=mask(entry.name, entry.value)) for entry in request.headers)
                request = request.replace(headers=tuple(headers))
        return requests.for_script(request, step.auth)

    def _body(self, response: int, kind: str, number: int) -> str:
        return self._responses[response].piece(kind, number)

    def _cookies(self, url: str | None) -> list[dict[str, Json]]:
        journey = self._sent.journey
        own_url = (
            journey.outgoing.url
            if journey
            else self._variables.replace_in("local", self._sent.step.request.url)
        )
        with self._scripting.delivery.jar_of(self._sent) as jar:
            listed = jar.listed(with_scheme(url or own_url))

        environment, shown = self._scripting.surroundings.environment, []
        for attributes, value, issuer in listed:
            may_read = self._clearance.read(issued_secret(attributes["name"], value, environment, issuer))
            shown.append(attributes | {"value": value if may_read else MASK})
        return shown

    def _random(self, count: int) -> str:
        return secrets.token_hex(min(count, _MOST_RANDOM_BYTES))

    async def _sleep(self, milliseconds: float | None) -> None:
        await asyncio.sleep((milliseconds or 0) / 1000)

    async def _send(self, parts: dict[str, Json]) -> dict[str, Json]:
        """It sees the same variables and connection settings as its request, but not its auth or headers."""
        step = self._sent.step
        bare = {"headers": (), "auth": None, "pre_request_script": "", "test_script": ""}
        blank = Request(name=f"{step.request.name} (script)", url="", vars=step.request.vars)
        aside = Step(
            requests.with_changes(blank, parts), tuple(folder.replace(**bare) for folder in step.ancestors)
        )

        sent = await self._scripting.send_aside(self._sent, aside, self._clearance.held_to)
        if problem := sent.exchange.error:
            raise SendoffError.of(problem)
        return self.show(sent)

    async def _jar(self, url: str, change: dict[str, Json]) -> list[dict[str, Json]]:
        delivery, url = self._scripting.delivery, with_scheme(url)
        destinations = destinations_of(url, (), HttpSettings(), proxy="")
        with delivery.jar_of(self._sent) as jar:
            if "add" in change:
                await delivery.origins.admit(self._clearance.held_to, destinations)
                jar.receive(url, [("Set-Cookie", change["add"])], destinations[0].origin)
            elif change:
                jar.remove(url, change.get("remove"))
        return [] if change else self._cookies(url)

    async def _empty_jar(self) -> None:
        """Begun, like the jar's other work, so that it does not overtake what a script has not awaited."""
        with self._scripting.delivery.jar_of(self._sent) as jar:
            jar.empty()
