"""What a caller chooses for a send or a run, and where in a run a request stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sendoff.engine.protocols.kept import Kept
from sendoff.model.documents import Environment
from sendoff.model.settings import HttpSettings
from sendoff.safety.secrets import Secret

Row = Mapping[str, str | Secret]
"""A data row. In a test file it also has `LOOP_NAMES`, and an item may come from a secret list."""

LOOP_NAMES = ("$row", "$item", "$index")


@dataclass(frozen=True)
class SendOptions:
    environment: Environment | None = None
    allow_production: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """Runtime variables, for this send or run only."""

    environment_values: Mapping[str, str] = field(default_factory=dict)
    """Laid over the environment, where scripts see and can change them, as with Newman's `--env-var`."""

    globals: Mapping[str, str] = field(default_factory=dict)
    settings: HttpSettings = field(default_factory=HttpSettings)
    cookies: Mapping[str, str] = field(default_factory=dict)
    """Added to the jar at the start, in the jar's own stored form."""

    sender: str = ""
    """The identity to send as, for requests whose auth names a provider."""

    retries: int = 0
    trust_scripts: bool = False
    script_timeout_ms: int = 0
    """When given, the whole time that one script may take, in place of the limits."""

    as_newman: bool = False
    """A person is running a Postman file: unknown variables go as typed, and its files may be anywhere."""

    working_folder: Path = Path()
    """Where that Postman file's relative paths start."""

    stays_in_working_folder: bool = False
    bails: bool = False
    """The run stops at an error, so a request whose pre-request script failed is not sent after all."""

    chosen_folder: Path | None = None
    """Files are read from it, for a person at a terminal who is in no workspace."""

    chosen_files: tuple[str, ...] = ()
    """Files that a person named for this send, which need not be in the workspace."""

    keeps_values: bool = True
    """Whether what it extracts and the cookies that it gets are there for later sends."""

    keeps_history: bool = True
    makes_records: bool = True
    """False spares each request its masked account, as a load test has to."""

    is_isolated: bool = False
    """As for a test file: it starts without cookies, and keeps neither those nor what it extracts."""

    task: str = ""
    """What its calls to models are counted under, if not as prompts."""

    asks_judges: bool = True
    """Otherwise a check that needs a model is unverified, as when checks are only being tried out."""

    run_id: str | None = None
    connections: Kept | None = None
    """Those of an inspector, which outlast the send. Otherwise a send or a run has its own."""


@dataclass(frozen=True)
class Turn:
    """One iteration of a run. A single send is the only turn of its own."""

    row: Row | None = None
    number: int = 1
    of: int = 1
