"""`sendoff demo`."""

import shlex
import threading
from contextlib import suppress

import click

from sendoff.cli import options
from sendoff.cli.commands.opening import show_in_app
from sendoff.cli.commands.run_collection import run_and_report


@click.command()
@click.option("--headless", is_flag=True, help="Run the sample collection here instead of opening the app.")
@click.option("--serve", is_flag=True, help="Only keep the API running, to try commands or an agent on it.")
@options.as_json
@click.pass_context
def demo(context: click.Context, /, headless: bool, serve: bool, as_json: bool) -> None:
    """Try Sendoff on a small API that runs on this machine."""
    from sendoff.cli.display import remark
    from sendoff.cli.terminal import Terminal
    from sendoff.demo.workspace import COLLECTION
    from sendoff.gui.requirements import has_display
    from sendoff.operations.areas.running import RunFromTerminal
    from sendoff.operations.opening import running_demo, sample_folder

    if serve:
        _serve()
    elif headless or as_json or not has_display():
        if not (headless or as_json):
            remark(("There is no display, so the sample collection runs here.\n", "dim"))
        if not as_json:
            context.call_on_close(lambda: remark(("\nFor more to try, run `sendoff demo --serve`.", "dim")))
        root = context.with_resource(running_demo(keep=False)).root
        run_and_report(Terminal.on(str(root)), RunFromTerminal(collection=COLLECTION), as_json=as_json)
    else:
        remark("Press Ctrl+Enter to send a request. The collection Tour shows the other features.")
        show_in_app(sample_folder())  # the window serves the API for as long as it is open


def _serve() -> None:
    from sendoff.cli.display import say
    from sendoff.demo.workspace import SECRET_VARIABLES, THINGS_TO_TRY
    from sendoff.operations.opening import running_demo

    with running_demo(keep=True) as demo, suppress(KeyboardInterrupt):
        say(f"The demo API is at {demo.base_url} until you press Ctrl+C. In another terminal:\n")
        say(f"  cd {shlex.quote(str(demo.root))}")
        for name, value in SECRET_VARIABLES.items():
            say(f"  export {name}={value}")
        say("\nThen try:\n")
        width = max(map(len, THINGS_TO_TRY))
        for command, shows in THINGS_TO_TRY.items():
            say(f"  sendoff {command:<{width}}", (f"  # {shows}", "dim"))
        threading.Event().wait()
