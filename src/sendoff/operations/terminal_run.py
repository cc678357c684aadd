"""A run from the terminal: the files that it reads first, and those that it leaves."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.engine.session import Session
from sendoff.formats.direct import Source, collection_in, environment_in, typed_values_in
from sendoff.formats.postman.cookie_jar import exported_cookie_jar, read_cookie_jar
from sendoff.formats.postman.exports import exported_collection, exported_scope
from sendoff.model import exact_json
from sendoff.model.documents import Environment
from sendoff.model.entries import Entry, values_of
from sendoff.model.exact_json import Json
from sendoff.model.results import Outcome
from sendoff.model.settings import HttpSettings
from sendoff.operations.definition import Context
from sendoff.operations.run_arguments import Export, RunFromTerminal
from sendoff.operations.run_setups import narrowed, preset_setup
from sendoff.operations.sources import Location, Sources, dataset_of
from sendoff.operations.terminal_conduct import (
    FileToLeave,
    data_name,
    http_settings,
    report_files,
    with_files,
)
from sendoff.reports.report import RunReport
from sendoff.reports.reporters import masked_report
from sendoff.reports.saving import destination, save
from sendoff.workspace.files import read_json


@dataclass(frozen=True)
class TerminalRun:
    session: Session
    arguments: RunFromTerminal
    options: SendOptions
    plan: Plan
    source: Source | None
    """The Postman file, when it is not a workspace's collection that runs."""

    globals: tuple[Entry, ...]

    @classmethod
    async def read(cls, context: Context, arguments: RunFromTerminal) -> Self:
        session, collections = context.session, context.workspace.collections
        if arguments.preset:
            arguments = arguments.over(preset_setup(context.workspace, arguments.preset))
        _learn_credentials(session, arguments)
        reach = HttpSettings(verify_tls=arguments.settings.verify_tls, ca_files=arguments.settings.ca_files)
        sources = Sources(context, reach, arguments.postman_api_key)

        source = await sources.read(arguments.collection_source) if arguments.collection_source else None
        branch = (
            collection_in(source, session)
            if source
            else collections.branch(collections.find(arguments.collection))
        )
        steps = branch.select(arguments.folders)

        shared = await _scope(sources, arguments.globals_source, arguments.global_variables)
        options = await _options(sources, arguments, values_of(shared.written) | shared.overrides)

        plan = arguments.plan(branch.folder.name, steps, await _rows(sources, arguments))
        if _is_of_the_workspace(arguments):
            environment = options.environment.id if options.environment else ""
            data = _data_name(arguments, context.workspace.root)
            setup = arguments.setup(branch.folder.id, environment=environment, data=data)
            plan = replace(plan, setup=narrowed(setup, branch, arguments.folders, plan.steps))

        stop_at = plan.stop_at or ((Outcome.ERROR,) if arguments.bail_at_error else ())
        plan = replace(plan, timeout_ms=arguments.timeout_ms, stop_at=stop_at)
        return cls(session, arguments, options, plan, source, shared.written)

    def leave_files(self, runner: Runner, report: RunReport) -> RunReport:
        reports = report_files(
            self.arguments, lambda: masked_report(self.session, runner.summary(), runner.results)
        )
        return with_files(report, [*reports, *self._exports(runner.last_lane)])

    def _exports(self, lane: Pipeline) -> list[FileToLeave]:
        def write(kind: Export, path: Path) -> None:
            save(
                path, [exact_json.indent(exact_json.dumps(self._exported(kind, lane))), "\n"], is_private=True
            )

        return [
            (destination(path, kind, ".json"), partial(write, kind))
            for kind, path in self.arguments.exports.items()
            if kind != "collection" or self.source
        ]

    def _exported(self, kind: Export, lane: Pipeline) -> Json:
        if kind == "cookie-jar":
            return exported_cookie_jar(lane.delivery.jar)

        final = lane.surroundings.scopes_of(kind, self.plan.steps[0])
        if kind == "collection" and self.source:
            return exported_collection(
                read_json(self.source.content, self.source.name, self.session.limits), final
            )

        environment = self.options.environment
        if kind == "environment" and environment:
            return exported_scope(kind, environment.name, final, environment.variables, self.session.redactor)
        return exported_scope(
            kind, kind, final, self.globals if kind == "globals" else (), self.session.redactor
        )


async def _rows(sources: Sources, arguments: RunFromTerminal) -> Dataset | None:
    if arguments.data_source:
        return await sources.dataset(arguments.data_source, arguments.query)
    data = arguments.workspace_data
    return await dataset_of(sources.context, data, arguments.query) if data else None


def _is_of_the_workspace(arguments: RunFromTerminal) -> bool:
    """Whether a setup says all that decides what it sends."""
    from_outside = (
        arguments.collection_source,
        arguments.environment_source,
        arguments.globals_source,
        arguments.global_variables,
        arguments.cookie_jar,
        arguments.certificate_list,
        arguments.settings != HttpSettings(),
        isinstance(arguments.data_source, str),
    )
    return not any(from_outside)


def _data_name(arguments: RunFromTerminal, root: Path) -> str:
    source = arguments.data_source
    is_there = isinstance(source, Path) and source.exists()
    return data_name(Path(source), root) if source and is_there else str(source or arguments.workspace_data)


class _Scope(NamedTuple):
    """An environment or the globals: the file, if one was named, and the values that are laid over it."""

    file: Environment | None
    overrides: dict[str, str]

    @property
    def written(self) -> tuple[Entry, ...]:
        return self.file.variables if self.file else ()


async def _scope(sources: Sources, location: Location | None, given: dict[str, str]) -> _Scope:
    if location is None:
        return _Scope(None, given)
    source, session = await sources.read(location), sources.context.session
    return _Scope(environment_in(source, session, given), typed_values_in(source, session) | given)


async def _options(sources: Sources, arguments: RunFromTerminal, shared: dict[str, str]) -> SendOptions:
    session, jar = sources.context.session, arguments.cookie_jar
    environment = await _scope(sources, arguments.environment_source, arguments.variables)
    return SendOptions(
        environment=environment.file or session.workspace.environment(arguments.environment),
        allow_production=arguments.allow_production,
        environment_values=environment.overrides,
        globals=shared,
        settings=http_settings(sources, arguments),
        cookies=read_cookie_jar(sources.json_in(jar), jar.name, session.redactor) if jar else {},
        sender=arguments.sender,
        retries=arguments.retries,
        trust_scripts=arguments.trust_scripts,
        script_timeout_ms=arguments.script_timeout_ms,
        as_newman=arguments.collection_source is not None,
        working_folder=arguments.working_folder,
        stays_in_working_folder=arguments.stays_in_working_folder,
    )


def _learn_credentials(session: Session, arguments: RunFromTerminal) -> None:
    """CI passes its secrets as `--env-var token=…`."""
    session.redactor.learn(arguments.postman_api_key, slot="postman key")
    for name, value in (*arguments.variables.items(), *arguments.global_variables.items()):
        if name in session.redactor.names:
            session.redactor.learn(value, slot=("given", name, value))
