"""`sendoff flows`, and the commands of `sendoff flow` that make a flow a tool or give it a webhook."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.display import Styled
    from sendoff.operations.deployments import ExposedFlow, HookedFlow

_NOTHING = ("no", "dim")


@click.command("flows")
@options.common
def exposed(workspace: str | None, as_json: bool) -> None:
    """List the flows and suites that are MCP tools."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.deploying import list_flows

    page = Terminal.on(workspace).run_unpaged(list_flows, {})

    def show(_: object) -> None:
        if not page.items:
            say("No flow is a tool yet. Make one with `sendoff flow expose FILE`.")
            return
        rows = (
            (it.signature, it.file, (it.problem.message, "red") if it.problem else it.description)
            for it in page.items
        )
        show_table(("Tool", "File", "Description"), rows)

    finish(page, show, as_json=as_json)


def _tool_text(tool: "ExposedFlow | None") -> "Styled":
    if tool is None:
        return _NOTHING
    return (f"Not offered. {tool.problem.message}", "red") if tool.problem else tool.signature


def _hook_text(hook: "HookedFlow | None") -> "Styled":
    if hook is None:
        return _NOTHING
    return (hook.problem.message, "red") if hook.problem else hook.summary


@click.command()
@click.argument("file")
@click.option("--tool", metavar="NAME", help="By default as it is, or from the file's name.")
@click.option("--description", metavar="TEXT", help="What an agent is told that it does.")
@click.option("--input", "inputs", multiple=True, metavar="NAME[=DEFAULT]", help="These replace its inputs.")
@click.option("--remove", is_flag=True, help="Stop exposing it.")
@options.yes
@options.common
def expose(workspace: str | None, as_json: bool, inputs: tuple[str, ...], **given: Any) -> None:
    """Make a flow or a suite an MCP tool."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.deploying import open_deployment
    from sendoff.operations.areas.flow_exposing import flow_expose

    terminal = Terminal.on(workspace)
    if inputs:
        before = terminal.run_given(open_deployment, {"file": given["file"]}).exposure.inputs
        descriptions = {it.name: it.description for it in before}
        given["inputs"] = [
            {"name": name, "description": descriptions.get(name), "default": default if equals else None}
            for name, equals, default in (written.partition("=") for written in inputs)
        ]
    done = terminal.run_given(flow_expose, given)
    finish(
        done,
        lambda _: say(f"{done.file}: ", _tool_text(done.mcp) if done.mcp else "no tool"),
        as_json=as_json,
    )


@click.command()
@click.argument("file")
@click.option("--path", metavar="PATH", help="By default /hooks/ and the file's name.")
@click.option("--secret", metavar="VARIABLE", help='The name of the variable that holds it; "" is for none.')
@click.option("--remove", is_flag=True, help="Take the webhook away.")
@options.yes
@options.common
def webhook(workspace: str | None, as_json: bool, secret: str | None, **given: Any) -> None:
    """Put a flow behind a webhook, for `sendoff serve flows`."""
    from sendoff.cli.display import remark, say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.templates import as_placeholder
    from sendoff.operations.areas.flow_webhooks import Hooked, flow_webhook_set

    def show(done: Hooked) -> None:
        say(f"{done.file}: ", _hook_text(done.webhook) if done.webhook else "no webhook")
        if done.hint:
            remark((done.hint, "dim"))

    given["secret"] = secret and as_placeholder(secret)
    finish(Terminal.on(workspace).run_given(flow_webhook_set, given), show, as_json=as_json)


@click.command()
@click.argument("file")
@options.common
def status(file: str, workspace: str | None, as_json: bool) -> None:
    """Show where a flow is deployed: as a tool, behind a webhook, on a schedule, and in CI."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.deploying import Deployment, flow_deploy_status

    def show(found: Deployment) -> None:
        say((found.name, "bold"), (f"  {found.file}", "dim"))
        say("MCP tool  ", _tool_text(found.mcp))
        say("Webhook   ", _hook_text(found.webhook))
        say("Schedule  ", "; ".join(it.summary for it in found.schedule) or _NOTHING)
        say("CI        ", ", ".join(found.ci_files) or _NOTHING)

    finish(Terminal.on(workspace).run_given(flow_deploy_status, {"file": file}), show, as_json=as_json)


COMMANDS = (expose, webhook, status)
