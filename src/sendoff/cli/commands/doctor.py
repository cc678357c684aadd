"""`sendoff doctor`."""

import click

from sendoff.cli import options

_MARKS = {"ok": ("✓", "green"), "warning": ("!", "yellow"), "problem": ("✗", "red")}


@click.command()
@options.common
def doctor(workspace: str | None, as_json: bool) -> None:
    """Check this installation and the workspace.

    It exits with 1 if it finds a problem. A warning is no problem.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.gui.requirements import check_window_can_open
    from sendoff.model.errors import SendoffError
    from sendoff.operations.areas.project import (
        Diagnosis,
        Observation,
        diagnose_installation,
        diagnose_workspace,
    )
    from sendoff.operations.arguments import Arguments

    def show(diagnosis: Diagnosis) -> None:
        for observation in diagnosis.observations:
            say(_MARKS[observation.level], (f" {observation.topic:<12}", "bold"), observation.message)
            if observation.hint:
                say((f"{'':14}{observation.hint}", "dim"))

    found = Terminal.on_none().run(diagnose_installation, Arguments()).observations
    try:
        check_window_can_open()
        found.append(Observation(topic="Window", level="ok", message="Qt has what it needs."))
    except SendoffError as error:
        found.append(Observation.of(error.problem, "Window", "warning"))

    try:
        found += Terminal.on(workspace).run(diagnose_workspace, Arguments()).observations
    except SendoffError as error:
        is_optional = workspace is None and error.problem.code == "no_workspace"
        found.append(Observation.of(error.problem, "Workspace", "warning" if is_optional else "problem"))
    finish(Diagnosis(observations=found), show, as_json=as_json)
