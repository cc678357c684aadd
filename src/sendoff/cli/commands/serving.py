"""`sendoff serve`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy
    from sendoff.webhooks.application import Served
    from sendoff.webhooks.server import Serving

_PORT = 7431
_MOST_IGNORED_NAMED = 10


@click.group()
def serve() -> None:
    """Run a server until Ctrl+C."""


@serve.command()
@click.option("--host", default="127.0.0.1", help="Beyond loopback, every webhook needs a secret.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_PORT,
    metavar="N",
    help=f"By default {_PORT}; 0 takes a free one.",
)
@click.option(
    "--public-host",
    "public_names",
    metavar="NAME",
    multiple=True,
    help="The name of a proxy or tunnel in front.",
)
@options.environment
@options.allow_production
@options.network
@options.common
def flows(
    *,
    host: str,
    port: int,
    public_names: tuple[str, ...],
    environment: str | None,
    allow_production: bool,
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
) -> None:
    """Run each flow that has a webhook when its path is called, and answer with its output."""
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.hook_calls import Terms
    from sendoff.operations.listening import stop_signal
    from sendoff.webhooks.server import Place, serving

    terminal = Terminal.on(workspace)
    terms = Terms(environment, allow_production, network)

    async def until_stopped() -> None:
        stop = stop_signal()
        async with serving(terminal.dispatcher, Place(host, port, public_names), terms, _log) as started:
            _announce(started, as_json=as_json)
            await stop.wait()

    terminal.wait_for(until_stopped())


def _announce(started: "Serving", *, as_json: bool) -> None:
    from sendoff.cli.display import remark, say, show_warnings
    from sendoff.cli.envelope import print_envelope
    from sendoff.model.errors import ExitCode

    if as_json:
        data = started.model_dump(mode="json", exclude_none=True)
        print_envelope("serve flows", ExitCode.PASSED, data, warnings=started.warnings)
        return
    show_warnings(started.warnings)
    for hook in started.hooks:
        say(f"POST {hook.url}", (f"  {hook.file}{'' if hook.needs_secret else ', no secret'}", "dim"))
    where = f'the environment "{started.environment}"' if started.environment else "no environment"
    remark(f"Serving with {where} until Ctrl+C.")


def _log(served: "Served") -> None:
    from urllib.parse import quote

    from sendoff.cli.display import remark
    from sendoff.model.wording import duration_text

    detail = served.cause
    if answer := served.answer:
        detail = f"{answer.run.run_id}, {answer.run.verdict}, {duration_text(answer.run.duration_ms)}"
        if answer.ignored:
            detail += f", ignored {', '.join(map(quote, answer.ignored[:_MOST_IGNORED_NAMED]))}"
    remark(
        (str(served.status), "red" if served.status >= 400 else "green"),
        f" {quote(served.path)}  ",
        (detail, "dim"),
    )
