"""What can be chosen for a run: by anyone, and beyond that by a person at the terminal."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from sendoff.engine.datasets import Dataset
from sendoff.engine.plan import Plan, Shard
from sendoff.model.errors import UsageError
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.operations.arguments import AllowProduction, AnyText, Arguments, EnvironmentName, Variables
from sendoff.operations.sources import Location

Export = Literal["environment", "globals", "collection", "cookie-jar"]

_SHARD = re.compile(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*")


class RunSettings(Arguments):
    environment: EnvironmentName = None
    iterations: int | None = Field(default=None, ge=1, description="By default, one for each data row.")
    query: AnyText = Field(default="", description="SQL, for a database.")
    variables: Variables = Field(default={}, description="Values for this run only.")
    sender: AnyText = Field(default="", description="The identity to send as.")
    bail: bool = Field(default=False, description="Stop at the first failure.")
    delay_ms: int = Field(default=0, ge=0, description="A pause between requests.")
    retries: int = Field(default=0, ge=0, description="Only where it is safe.")
    parallel: int = Field(default=1, ge=1, le=64, description="Iterations at once.")
    shard: AnyText = Field(default="", description='Only a share, such as "1/3".')
    rerun_failed: bool = Field(default=False, description="Only what failed last time.")
    require_checks: bool = Field(default=False, description="Fail if nothing is checked.")
    allow_production: AllowProduction = False

    def plan(self, name: str, steps: Sequence[Step], rows: Dataset | None) -> Plan:
        if self.query and rows is None:
            raise UsageError("invalid_arguments", "A query needs data to run on.", "Name the database too.")
        return Plan(
            name,
            steps,
            rows or (),
            self.iterations,
            delay_ms=self.delay_ms,
            stop_at=BAD_OUTCOMES if self.bail else (),
            require_checks=self.require_checks,
            parallel=self.parallel,
            shard=_shard_in(self.shard),
        )


class RunFromTerminal(RunSettings):
    collection: str = ""
    collection_source: Location | None = None
    environment_source: Location | None = None
    globals_source: Location | None = None
    data_source: Location | None = None
    postman_api_key: str = ""
    folders: tuple[str, ...] = ()
    global_variables: dict[str, str] = {}
    settings: HttpSettings = HttpSettings()
    certificate_list: Path | None = None
    cookie_jar: Path | None = None
    stays_in_working_folder: bool = False
    working_folder: Path = Path()
    trust_scripts: bool = False
    bail_at_error: bool = False
    timeout_ms: int = 0
    script_timeout_ms: int = 0
    reports: dict[str, Path | None] = {}
    """By reporter. None is the place where Newman would put it."""

    exports: dict[Export, Path] = {}
    lists_results: bool = True
    """A terminal has shown each result as it came, and wants only the failures again."""


def _shard_in(text: str) -> Shard:
    match = _SHARD.fullmatch(text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError("invalid_arguments", f'"{text}" is no shard.', "Write the second of three as 2/3.")
    return Shard(int(match[1]), int(match[2]))
