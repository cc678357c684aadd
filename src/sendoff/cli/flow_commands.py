"""What `sendoff test` does with its flags: list, run, compare environments, or keep watching."""

from typing import NoReturn

import click

from sendoff.cli.flow_choices import FlowFlags
from sendoff.cli.flow_listings import show_plan
from sendoff.cli.flow_progress import FlowProgress
from sendoff.cli.running import run_to_the_end
from sendoff.cli.terminal import finish
from sendoff.operations.areas.flow_terminal import plan_tests, run_tests_from_terminal


def carry_out(flags: FlowFlags) -> NoReturn:
    presentation, located = flags.presentation(), flags.located()
    terminal, arguments = located.terminal, flags.arguments(located)
    if flags.lists:
        finish(terminal.run(plan_tests, arguments), show_plan, as_json=flags.as_json)
    progress = FlowProgress(presentation.console)
    report = run_to_the_end(terminal, run_tests_from_terminal, arguments, presentation, progress)
    click.get_current_context().exit(presentation.exit_code(report.exit_code))
