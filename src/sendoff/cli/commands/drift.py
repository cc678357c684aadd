"""`sendoff drift`."""

from typing import Any

import click

from sendoff.cli import options

_RISKS = click.Choice(["high", "medium", "low"], case_sensitive=False)
_upstream = click.option("--upstream", metavar="HOST", help="Only this one, with any port.")
_endpoint = click.option(
    "--endpoint", metavar="'GET /PATH'", help="Only this one. A class such as 2xx may follow."
)
_findings = options.combined(
    click.argument("fingerprints", nargs=-1),
    click.option("--all", "is_all", is_flag=True, help="Every finding that is open."),
    _upstream,
)


@click.group()
def drift() -> None:
    """Learn what upstreams answer, and notice when that changes or fails."""


@drift.command("list")
@_upstream
@click.option("--risk", type=_RISKS, help="Only this risk or higher.")
@click.option("--category", type=click.Choice(["drift", "incident", "divergence"]), help="Only these.")
@options.common
def list_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the findings. It exits with 1 if there are any, and with 3 if nothing has warmed up."""
    from sendoff.cli.drift import show_report
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift import drift_events

    report = Terminal.on(workspace).run_given(drift_events, given)
    finish(report, show_report, as_json=as_json, warnings=report.warnings)


@drift.command()
@_upstream
@_endpoint
@options.common
def baselines(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the baselines with their warm-up. With --endpoint, show what they expect."""
    from sendoff.cli.drift import show_expectations, show_warmup
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift import drift_events
    from sendoff.operations.areas.drift_deciding import show_baselines

    terminal = Terminal.on(workspace)
    if given["endpoint"]:
        finish(terminal.run_given(show_baselines, given), show_expectations, as_json=as_json)
    report = terminal.run_given(drift_events, given)
    finish(report.warmup, show_warmup, as_json=as_json, warnings=report.warnings)


@drift.command()
@click.argument("files", metavar="HAR...", nargs=-1, required=True)
@options.common
def learn(files: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    """Take HAR files in as traffic."""
    from sendoff.cli.drift import located, show_learned
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift import learn_drift

    learned = Terminal.on(workspace).run_given(learn_drift, {"files": located(files, workspace)})
    finish(learned, show_learned, as_json=as_json)


@drift.command()
@_upstream
@_endpoint
@click.option("--only-warm", is_flag=True, help="Leave those that are still warming.")
@options.common
def freeze(workspace: str | None, as_json: bool, **given: Any) -> None:
    """End the warm-up now, and write the baselines to baselines/ for git and CI."""
    from sendoff.cli.drift import show_baselines_decided
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import freeze_baselines

    frozen = Terminal.on(workspace).run_given(freeze_baselines, given)
    finish(frozen, lambda it: show_baselines_decided("Froze", it), as_json=as_json)


@drift.command()
@_upstream
@_endpoint
@options.yes
@options.common
def reset(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Forget baselines and their drift, and learn anew from here on."""
    from sendoff.cli.drift import show_baselines_decided
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import reset_baselines

    forgotten = Terminal.on(workspace).run_given(reset_baselines, given)
    finish(forgotten, lambda it: show_baselines_decided("Forgot", it), as_json=as_json)


@drift.command()
@_findings
@click.option("--because", metavar="TEXT", help="Why, for whoever reads the file.")
@click.option("--har", "files", metavar="FILE", multiple=True, help="The file whose replay found them.")
@options.common
def accept(files: tuple[str, ...], workspace: str | None, as_json: bool, **given: Any) -> None:
    """Accept findings for good, in baselines/."""
    from sendoff.cli.drift import located, show_events_decided
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import accept_drift

    accepted = Terminal.on(workspace).run_given(accept_drift, given | {"files": located(files, workspace)})
    finish(accepted, lambda it: show_events_decided("Accepted", it), as_json=as_json)


@drift.command()
@click.argument("fingerprints", nargs=-1, required=True)
@options.common
def unaccept(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Make accepted findings count again."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import take_back_acceptance

    taken = Terminal.on(workspace).run_given(take_back_acceptance, given)
    finish(taken, lambda it: say(f"Took that out of {', '.join(it.files)}"), as_json=as_json)


@drift.command()
@_findings
@options.common
def dismiss(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Clear findings from this machine's list, until they are seen again."""
    from sendoff.cli.drift import show_events_decided
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import dismiss_drift

    dismissed = Terminal.on(workspace).run_given(dismiss_drift, given)
    finish(dismissed, lambda it: show_events_decided("Dismissed", it), as_json=as_json)


@drift.command()
@click.argument("files", metavar="[HAR]...", nargs=-1)
@_upstream
@click.option("--fail-on", type=_RISKS, help="The least risk that fails. By default high.")
@click.option("--since", metavar="TIME", help="Of stored traffic, only the last 30m, 12h or the like.")
@options.common
def replay(files: tuple[str, ...], workspace: str | None, as_json: bool, **given: Any) -> None:
    """Gate HAR files, or else stored traffic, against the frozen baselines. It sends nothing."""
    from sendoff.cli.drift import located, show_replay
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift import replay_ci

    replayed = Terminal.on(workspace).run_given(replay_ci, given | {"files": located(files, workspace)})
    finish(replayed, show_replay, as_json=as_json)


@drift.command()
@click.argument("incident", required=False)
@click.option("--spec", metavar="API", help="Its name or document. By default the one that it went to.")
@options.common
def reproduce(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write an incident as a scenario, and run it. By default the newest. It exits with 1 if it recurs."""
    from sendoff.cli.drift import show_reproduced
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas import drift_reproducing

    finish(
        Terminal.on(workspace).run_given(drift_reproducing.reproduce, given), show_reproduced, as_json=as_json
    )


@drift.command()
@click.option("--samples", type=int, metavar="N", help="By default 50.")
@click.option("--hours", type=float, metavar="N", help="From the first sample to the last. By default 48.")
@options.common
def warmup(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show or set how much a baseline has to see before it freezes by itself."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.drift_deciding import set_warmup

    result = Terminal.on(workspace).run_given(set_warmup, given)
    finish(result, lambda it: say(f"A baseline freezes after {it.gate}."), as_json=as_json)
