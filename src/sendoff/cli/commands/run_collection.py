"""`sendoff run-collection`. Where Newman has a flag for something, the same flag is used."""

from typing import TYPE_CHECKING, NoReturn

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.running import RunFromTerminal

_Pairs = tuple[tuple[str, str], ...]


@click.command("run-collection")
@click.argument("collection", metavar="NAME|FILE")
@click.option("-e", "--environment", metavar="NAME|FILE", help='By default the active one; "" means none.')
@click.option("-g", "--globals", "globals_file", metavar="FILE", help="Postman's exported globals.")
@click.option("-d", "--iteration-data", metavar="FILE", help="CSV, JSON or JSONL; a row an iteration.")
@click.option("-n", "--iteration-count", type=click.IntRange(1), metavar="N", help="How often to run.")
@click.option("--folder", "folders", metavar="NAME", multiple=True, help="Run only this folder or request.")
@click.option("--env-var", type=options.Pair("="), multiple=True, help="A value for this run only.")
@click.option("--global-var", type=options.Pair("="), multiple=True, help="The same, in the weakest scope.")
@click.option("--bail", is_flag=True, help="Stop at the first failure.")
@click.option(
    "--delay-request", type=click.IntRange(0), default=0, metavar="MS", help="Pause between requests."
)
@click.option(
    "--timeout-request", type=click.IntRange(0), metavar="MS", help="By default 30000; 0 means none."
)
@click.option("--timeout", type=click.IntRange(0), default=0, metavar="MS", help="For the whole run.")
@click.option("--timeout-script", type=click.IntRange(0), default=0, metavar="MS", help="For each script.")
@click.option("--ignore-redirects", is_flag=True, help="Do not follow redirects.")
@click.option("--trust-scripts", is_flag=True, help="Let every script read secrets.")
@click.option("--working-dir", default=".", metavar="DIR", help="Where a Postman file's paths start.")
@click.option("--as", "sender", default="", metavar="SENDER", help="The identity to send as.")
@click.option("--retries", type=click.IntRange(0), default=0, metavar="N", help="Repeat what is safe to.")
@options.insecure
@click.option("--require-checks", is_flag=True, help="Fail a run that checks nothing.")
@options.allow_production
@options.network
@options.common
def run_collection(
    *,
    collection: str,
    environment: str | None,
    globals_file: str | None,
    iteration_data: str | None,
    iteration_count: int | None,
    folders: tuple[str, ...],
    env_var: _Pairs,
    global_var: _Pairs,
    bail: bool,
    delay_request: int,
    timeout_request: int | None,
    timeout: int,
    timeout_script: int,
    ignore_redirects: bool,
    trust_scripts: bool,
    working_dir: str,
    sender: str,
    retries: int,
    insecure: bool,
    require_checks: bool,
    allow_production: bool,
    block_private_networks: bool,
    allowed_hosts: tuple[str, ...],
    workspace: str | None,
    as_json: bool,
) -> None:
    """Run a collection, or a Postman file as it is.

    It exits with 0 if all passed, 1 if a check failed, 2 for bad usage, and 3 if something could not be sent
    or verified.
    """
    from pathlib import Path

    from sendoff.cli.terminal import Terminal, is_file, locate_file
    from sendoff.model.caller import NetworkPolicy
    from sendoff.model.settings import HttpSettings
    from sendoff.operations.areas.running import RunFromTerminal

    def postman_file(given: str | None) -> Path | None:
        """None when `given` names something in the workspace instead."""
        path = locate_file(given, workspace) if given else None
        return path if path and (is_file(path) or path.suffix.lower() == ".json") else None

    arguments = RunFromTerminal(
        collection=collection,
        collection_file=postman_file(collection),
        environment=environment,
        environment_file=postman_file(environment),
        globals_file=locate_file(globals_file, workspace) if globals_file else None,
        data_file=locate_file(iteration_data, workspace) if iteration_data else None,
        iterations=iteration_count,
        folders=folders,
        variables=dict(env_var),
        global_variables=dict(global_var),
        bail=bail,
        delay_ms=delay_request,
        settings=HttpSettings(
            timeout=timeout_request,
            verify_tls=False if insecure else None,
            follow_redirects=False if ignore_redirects else None,
        ),
        timeout_ms=timeout,
        script_timeout_ms=timeout_script,
        trust_scripts=trust_scripts,
        working_folder=Path(working_dir),
        sender=sender,
        retries=retries,
        require_checks=require_checks,
        allow_production=allow_production,
    )

    # A Postman file is run on its own, so that whichever workspace is nearby cannot change the result.
    network = NetworkPolicy(block_private_networks, allowed_hosts)
    names_environment = environment and not arguments.environment_file
    if arguments.collection_file and workspace is None and not names_environment:
        terminal = Terminal.on_none(network)
    else:
        terminal = Terminal.on(workspace, network)
    run_and_report(terminal, arguments, as_json=as_json)


def run_and_report(terminal: "Terminal", arguments: "RunFromTerminal", *, as_json: bool) -> NoReturn:
    from sendoff.cli.runs import Progress, show_report
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.running import RunReport, run_from_terminal

    progress = Progress(quiet=as_json)
    try:
        report = terminal.run(run_from_terminal, arguments, progress)
    except KeyboardInterrupt:
        if progress.run is None:
            raise
        report = RunReport.of(progress.run, progress.results)

    # The summary gives the reason for the verdict, so a reader needs no warning that repeats it.
    warnings = [warning for warning in report.warnings if as_json or warning != report.reason]
    finish(report, show_report, as_json=as_json, warnings=warnings)
