"""Settings: how requests travel, what is masked, and the limits."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from sendoff.model.access import AgentChoices
from sendoff.model.base import Document, Model, Names, Text
from sendoff.model.entries import Entries
from sendoff.model.errors import UsageError
from sendoff.model.llm.setup import AiSettings
from sendoff.model.origins import matches, origin_pattern
from sendoff.model.wording import read_duration

Theme = Literal["system", "light", "dark"]

MEGABYTE = 1024 * 1024


def _as_milliseconds(value: object) -> object:
    if not isinstance(value, str) or re.fullmatch(r"[\d\s._+-]+", value):  # pydantic judges a number
        return value
    if (seconds := read_duration(value, bare_unit="ms")) is None:
        raise ValueError("write a duration such as 500ms, 30s or 2m")
    return round(seconds * 1000)


Milliseconds = Annotated[
    int, Field(ge=0), BeforeValidator(_as_milliseconds, json_schema_input_type=int | str)
]
"""A number of milliseconds, or a duration with its unit: `500ms`, `30s`, `2m`."""


class ClientCertificate(Model):
    host: Text
    cert: Text
    key: Text = ""
    passphrase: Text = ""


class HttpSettings(Document):
    """How a request travels. A key that is left out is inherited."""

    timeout: Milliseconds | None = None
    follow_redirects: bool | None = None
    max_redirects: Annotated[int, Field(ge=0)] | None = None
    keep_method_on_redirect: bool | None = None
    referer_on_redirect: bool | None = None
    prune_body: bool | None = None
    use_cookies: bool | None = None
    traceparent: bool | None = None
    http2: bool | None = None
    proxy: Text | None = None
    no_proxy: Text | None = None
    verify_tls: bool | None = None
    ca_files: tuple[Text, ...] | None = None
    client_certificates: tuple[ClientCertificate, ...] | None = None

    def overlaid_with(self, stronger: Self) -> Self:
        if not stronger.model_fields_set:
            return self
        if not self.model_fields_set:
            return stronger
        chosen = ((name, getattr(stronger, name)) for name in stronger.model_fields_set)
        return self.replace(**{name: value for name, value in chosen if value is not None})


class RedactionRules(Document):
    """What a workspace masks beyond the built-in credential names."""

    names: tuple[Text, ...] = ()
    paths: tuple[Text, ...] = ()


def _as_origin_patterns(written: tuple[str, ...]) -> tuple[str, ...]:
    for text in written:
        try:
            origin_pattern(text)
        except UsageError:
            raise ValueError("write an origin like https://api.example.com or localhost:*") from None
    return written


Origins = Annotated[Names, AfterValidator(_as_origin_patterns)]


class DriftSettings(Document):
    warmup_samples: Annotated[int, Field(ge=1)] = 50
    warmup_hours: Annotated[float, Field(ge=0)] = 48
    upstreams: dict[Annotated[Text, Field(min_length=1)], Origins] = {}
    """Names for origins. Those under one name share their baselines."""

    ignore: Origins = ()

    def is_warm(self, samples: int, hours: float) -> bool:
        return samples >= self.warmup_samples and hours >= self.warmup_hours

    def ignores(self, origin: str) -> bool:
        return _is_among(origin, self.ignore)

    def name_of(self, origin: str) -> str:
        """That of its upstream, which by default is its host and port."""
        names = (name for name, patterns in self.upstreams.items() if _is_among(origin, patterns))
        return next(names, origin.partition("://")[2]).lower()


def _is_among(origin: str, patterns: tuple[str, ...]) -> bool:
    return any(matches(origin_pattern(pattern), origin) for pattern in patterns)


class Limits(Document):
    file_bytes: int = 256 * MEGABYTE
    nesting: int = 200
    yaml_nodes: int = 5_000_000
    response_bytes: int = 2048 * MEGABYTE
    response_memory_bytes: int = 8 * MEGABYTE
    redirects: int = 20
    message_bytes: int = 8 * MEGABYTE
    logged_messages: int = 5000
    logged_message_bytes: int = 4 * MEGABYTE
    mcp_pages: int = 1000
    mcp_tool_calls: int = 500
    model_seconds: float = 300
    model_answer_bytes: int = 64 * MEGABYTE
    remote_references: int = 200
    regex_seconds: float = 2
    matches: int = 20_000
    query_seconds: int = 35
    git_seconds: float = 120
    script_seconds: float = 5
    script_wait_seconds: float = 300
    script_bytes: int = 256 * MEGABYTE
    approval_seconds: float = 45
    webhook_body_bytes: int = MEGABYTE
    webhook_calls_per_minute: int = 120
    webhook_runs: int = 8
    webhook_seconds: float = 60
    sandbox_body_bytes: int = 8 * MEGABYTE
    sandbox_records: int = 10_000
    sandbox_journal: int = 5000
    sandbox_bytes: int = 32 * MEGABYTE
    sandbox_faults: int = 100
    sandbox_hang_seconds: float = 300
    load_users: int = 10_000
    load_grace_seconds: float = 31
    agent_load_users: int = 50
    agent_load_seconds: float = 60
    variable_bytes: int = 64 * MEGABYTE
    history_body_bytes: int = 8 * MEGABYTE
    history_bytes: int = 512 * MEGABYTE
    history_days: int = 90
    triaged_failures: int = 2000
    evaluation_results: int = 20_000
    drift_body_bytes: int = 2 * MEGABYTE
    drift_places: int = 1000
    drift_baselines: int = 5000
    drift_findings: int = 2000
    drift_exchanges: int = 200_000
    captured_exchanges: int = 10_000
    captured_bytes: int = 256 * MEGABYTE
    captured_body_bytes: int = MEGABYTE


class UserSettings(Document):
    """A person's own settings, which apply to every workspace."""

    theme: Theme = "system"
    variables: Entries = ()
    http: HttpSettings = HttpSettings()
    limits: Limits = Limits()
    agents: AgentChoices = AgentChoices()
    ai: AiSettings = AiSettings()
