"""The server that is tested or recorded, and how a call to it is put to the pipeline."""

from dataclasses import dataclass, replace
from typing import Literal

from sendoff.engine.pipeline import Pipeline
from sendoff.engine.sent import Sent
from sendoff.model import exact_json
from sendoff.model.calls.mcp import McpCall
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal
from sendoff.model.tree import Step
from sendoff.model.wording import shortened
from sendoff.openapi.loose import mapping, text

_LONGEST_CAUSE = 200
_TIME_TO_START_MS = 30_000


@dataclass(frozen=True)
class Target:
    name: str
    """What reports and snapshots call it."""

    server: str
    """Its name in mcp.json, or its URL."""

    transport: Literal["http", "sse"] | None = None
    bearer_token: str = ""
    timeout_ms: int = 30_000
    """For a call. Starting and connecting have their own time."""

    def keys(self, asked: dict[str, Json]) -> dict[str, Json]:
        """As a file has them. What is `asked` is made up or a server's, so braces in it are no variable."""
        auth = {"type": "bearer", "token": self.bearer_token} if self.bearer_token else None
        own = {"type": "mcp", "server": self.server, "transport": self.transport, "auth": auth}
        return {**{key: it for key, it in own.items() if it}, **as_literal(asked)}

    async def ask(self, pipeline: Pipeline, **asked: Json) -> Sent:
        keys = self.keys(asked) | {"settings": {"timeout": self.timeout_ms}}
        return await pipeline.send(Step(McpCall.model_validate(keys)))

    async def listing(self, pipeline: Pipeline) -> dict[str, Json]:
        """All that it offers. Raises if it does not say."""
        sent = await replace(self, timeout_ms=_TIME_TO_START_MS).ask(pipeline)
        if sent.error:
            raise sent.error
        assert sent.view
        if sent.view.status != 200:
            cause = text(mapping(mapping(sent.view.json).get("error")).get("message")) or sent.view.text
            said = shortened(" ".join(sent.redactor.text(cause).split()), _LONGEST_CAUSE)
            is_locked = sent.view.status in (401, 403)
            raise SendoffError(
                "mcp_listing_failed",
                f"{self.name} did not list its tools. It answered {sent.view.status}: {said}",
                "Give it a bearer token." if is_locked else "Check its address, and look at its log.",
            )
        return mapping(sent.view.json)


def as_literal(value: Json) -> Json:
    return exact_json.map_strings(value, literal, keys=True)
