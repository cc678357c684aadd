"""`sendoff ci`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options
from sendoff.model.pipelines import MOST_SHARDS, SYSTEM_TITLES

if TYPE_CHECKING:
    from sendoff.formats.ci.pipelines import Pipeline


@click.command()
@click.argument("provider", type=click.Choice(list(SYSTEM_TITLES)))
@click.argument("tests", metavar="[PATHS]...", nargs=-1)
@click.option("--suite", metavar="FILE", help="Run this suite.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only steps with one of these.")
@click.option("--collection", metavar="NAME", help="Run a collection instead of test files.")
@click.option("--folder", metavar="NAME", help="Only this folder of it.")
@click.option("--preset", metavar="NAME", help="Run a preset.")
@click.option("--evaluation", metavar="NAME", help="Run an evaluation.")
@click.option("--run", "run_id", metavar="RUN|last", help="Run what an earlier run ran.")
@options.environment
@click.option("--shards", type=click.IntRange(1, MOST_SHARDS), metavar="N", help="Share it out among jobs.")
@click.option("--install", metavar="REQUIREMENT", help="What pip installs. By default a wheel in vendor/.")
@options.allow_production
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write it here; - prints it.")
@options.yes
@options.common
def ci(workspace: str | None, as_json: bool, output: str | None, confirm: bool, **given: Any) -> None:
    """Write a pipeline that runs tests, a collection, a preset or an evaluation, and list its secrets."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.pipelines import CiConfig, WritePipeline, ci_config, write_pipeline
    from sendoff.operations.arguments import parse_arguments
    from sendoff.workspace.disk import with_home

    terminal, arguments = Terminal.on(workspace), parse_arguments(CiConfig, given)
    if output == "-":
        pipeline = terminal.run(ci_config, arguments)

        def show(_: object) -> None:
            click.echo(pipeline.content, nl=False)
            _show_secrets(pipeline, is_result=False)

        finish(pipeline, show, as_json=as_json, warnings=pipeline.warnings)

    file = with_home(output).absolute() if output else None
    written = terminal.run(write_pipeline, WritePipeline(**dict(arguments), output=file, confirm=confirm))

    def show_written(_: object) -> None:
        say(f"Wrote {written.file}")
        _show_secrets(written, is_result=True)

    finish(written, show_written, as_json=as_json, warnings=written.warnings)


def _show_secrets(pipeline: "Pipeline", *, is_result: bool) -> None:
    from sendoff.cli.display import Line, write

    lines: list[Line] = [[f"  {it.name}", (f"  for {it.variable}", "dim")] for it in pipeline.secrets]
    heading = f"Create these in {pipeline.create_in}:" if lines else "It needs no secrets."
    write([[heading], *lines], is_result=is_result)
