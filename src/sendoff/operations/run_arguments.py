"""What can be chosen for a run: by anyone, and beyond that by a person at the terminal."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from sendoff.engine.datasets import Dataset
from sendoff.engine.plan import Plan, Shard
from sendoff.model.errors import UsageError
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.settings import HttpSettings
from sendoff.model.setups import MOST_LANES, RunSetup
from sendoff.model.tree import Step
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Name,
    Variables,
)
from sendoff.operations.run_setups import in_order
from sendoff.operations.sources import Location

Export = Literal["environment", "globals", "collection", "cookie-jar"]

FolderName = Annotated[AnyText, Field(description="Only this one, by name, id or path.")]
DataName = Annotated[AnyText, Field(description="A data file in the workspace, or a database's env:NAME.")]
PresetName = Annotated[Name, Field(description="The preset's name or path.")]

_SHARD = re.compile(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*")


class RunChoices(Arguments):
    """Those that a preset keeps."""

    requests: Annotated[tuple[Name, ...], Decoded] = Field(
        default=(), description="Only these, in this order."
    )
    environment: EnvironmentName = None
    iterations: int | None = Field(default=None, ge=1, description="By default, one for each data row.")
    query: AnyText = Field(default="", description="SQL, for a database.")
    sender: AnyText = Field(default="", description="The identity to send as.")
    bail: bool = Field(default=False, description="Stop at the first failure.")
    delay_ms: int = Field(default=0, ge=0, description="A pause between requests.")
    retries: int = Field(default=0, ge=0, description="Only where it is safe.")
    parallel: int = Field(default=1, ge=1, le=MOST_LANES, description="Iterations at once.")
    require_checks: bool = Field(default=False, description="Fail if nothing is checked.")

    def setup(self, collection: str, **others: str) -> RunSetup:
        choices = {name: getattr(self, name) for name in RunChoices.model_fields}
        return RunSetup.model_validate(choices | others | {"collection": collection})


class RunSettings(RunChoices):
    variables: Variables = Field(default={}, description="Values for this run only.")
    shard: AnyText = Field(default="", description='Only a share, such as "1/3".')
    rerun_failed: bool = Field(default=False, description="Only what failed last time.")
    allow_production: AllowProduction = False

    def plan(self, name: str, steps: Sequence[Step], rows: Dataset | None) -> Plan:
        if self.query and rows is None:
            raise UsageError("invalid_arguments", "A query needs data to run on.", "Name the database too.")
        return Plan(
            name,
            in_order(steps, self.requests),
            rows or (),
            self.iterations,
            delay_ms=self.delay_ms,
            stop_at=BAD_OUTCOMES if self.bail else (),
            require_checks=self.require_checks,
            parallel=self.parallel,
            shard=shard_in(self.shard),
        )


class TerminalConduct(Arguments):
    """How a run from the terminal connects, how long it may take, and the reports that it leaves."""

    settings: HttpSettings = HttpSettings()
    certificate_list: Path | None = None
    trust_scripts: bool = False
    timeout_ms: int = 0
    script_timeout_ms: int = 0
    reports: dict[str, Path | None] = {}
    """By reporter. None is the place where Newman would put it."""


class RunFromTerminal(RunSettings, TerminalConduct):
    preset: str = ""
    collection: str = ""
    collection_source: Location | None = None
    environment_source: Location | None = None
    globals_source: Location | None = None
    data_source: Location | None = None
    workspace_data: str = ""
    """A preset's data. A file of the workspace names it, so it is confined, as `data_source` is not."""

    postman_api_key: str = ""
    folders: tuple[str, ...] = ()
    global_variables: dict[str, str] = {}
    cookie_jar: Path | None = None
    stays_in_working_folder: bool = False
    working_folder: Path = Path()
    bail_at_error: bool = False
    exports: dict[Export, Path] = {}
    lists_results: bool = True
    """A terminal has shown each result as it came, and wants only the failures again."""

    def over(self, preset: RunSetup) -> Self:
        """With the preset's choice wherever the person made none."""
        taken = {
            name: getattr(preset, name) for name in RunChoices.model_fields.keys() - self.model_fields_set
        }
        taken |= {"collection": preset.collection, "workspace_data": preset.data}
        if self.folders or self.requests:
            taken.pop("requests", None)
        elif preset.folder:
            taken["folders"] = (preset.folder,)
        if self.data_source:
            taken.pop("query", None)
        return self.model_copy(update=taken)


def shard_in(text: str) -> Shard:
    match = _SHARD.fullmatch(text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError("invalid_arguments", f'"{text}" is no shard.', "Write the second of three as 2/3.")
    return Shard(int(match[1]), int(match[2]))
