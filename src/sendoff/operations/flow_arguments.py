"""What can be chosen for a run of test files."""

from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from sendoff.engine.options import SendOptions
from sendoff.flows.focusing import Focus
from sendoff.flows.starting import Launch
from sendoff.model.base import as_list
from sendoff.model.setups import MOST_LANES, FlowSetup
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Name,
    Variables,
)
from sendoff.operations.run_arguments import DataName, shard_in

Names = Annotated[tuple[Name, ...], BeforeValidator(as_list), Decoded]
"""A list, or one name alone."""

FlowPath = Annotated[Name, Field(description='The test file, by its path such as "orders/create.yaml".')]
FILE_OR_PATH = AliasChoices("file", "path")
RowNumber = Annotated[int | None, Field(ge=1, description="A data row's number, from 1.")]


class FlowChoices(Arguments):
    paths: Names = Field(default=(), description="Files, folders, patterns or suites. By default all files.")
    tags: Names = Field(default=(), description="Only steps with one of these, and what those need.")
    name: AnyText = Field(default="", description="Only steps with this in their own or their file's name.")
    environment: EnvironmentName = None
    inputs: Variables = Field(default={}, description="Values for this run only. They are taken as they are.")
    data: DataName = ""
    query: AnyText = Field(default="", description="SQL, for a database.")
    rows: int | None = Field(default=None, ge=1, description="Only the first so many data rows.")
    concurrency: int | None = Field(default=None, ge=1, le=MOST_LANES, description="By default 8.")
    retries: int | None = Field(default=None, ge=0, description="How often to repeat a request that failed.")
    sender: AnyText = Field(default="", description="The identity to send as.")
    bail: bool = Field(default=False, description="Stop at the first failure.")
    require_checks: bool = Field(default=False, description="Fail if nothing is checked.")
    shard: AnyText = Field(default="", description='Only a share, such as "1/3".')
    step: AnyText = Field(default="", description="Only this step of the one file in paths.")
    from_step: AnyText = Field(default="", alias="from", description="Run from this step on.")
    seed_run_id: AnyText = Field(
        default="",
        description="The run that earlier steps' values come from. Alone, it replays from where that failed.",
    )
    rerun_failed: bool = Field(default=False, description="Only what failed in the last run, or in run_id.")
    run_id: AnyText = Field(default="", description="With rerun_failed, the run whose failures to take.")
    allow_production: AllowProduction = False

    def launch(self) -> Launch:
        kept = {name: getattr(self, name) for name in FlowSetup.model_fields if name != "limit"}
        return Launch(
            FlowSetup(**kept, limit=self.rows),
            inputs=self.inputs,
            options=SendOptions(allow_production=self.allow_production),
            focus=Focus(self.step, self.from_step, self.seed_run_id),
            rerun_of=self.run_id or ("last" if self.rerun_failed else ""),
            shard=shard_in(self.shard),
        )
