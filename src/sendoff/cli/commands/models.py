"""`sendoff model`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy


@click.group()
def model() -> None:
    """Set up language models, try a prompt, and see what they cost."""


@model.command()
@click.argument("provider")
@click.argument("model_name", metavar="[MODEL]", default="")
@click.option("--url", default="", help="Its address, if it is not the usual one.")
@click.option("--api", type=click.Choice(["openai", "anthropic", "gemini"]), help="By default openai.")
@options.as_json
def add(provider: str, model_name: str, url: str, api: str | None, as_json: bool) -> None:
    """Add a provider, or change its address.

    PROVIDER is ollama, lm-studio, llama-cpp, openai, anthropic or gemini, or a name of your own with --url.
    The first MODEL that you give becomes the default.
    """
    from sendoff.cli.models import show_setup
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.model_setup import add_provider

    given = {"name": provider, "model": model_name, "url": url, "api": api}
    finish(Terminal.on_none().run_given(add_provider, given), show_setup, as_json=as_json)


@model.command()
@click.argument("provider")
@options.as_json
def key(provider: str, as_json: bool) -> None:
    """Save a provider's key in the keyring, typed at a prompt or piped in."""
    from sendoff.cli.models import show_setup
    from sendoff.cli.terminal import Terminal, finish, read_secret
    from sendoff.model.validation import refusing_invalid
    from sendoff.operations.areas.model_setup import SetKey, set_model_key

    with refusing_invalid(SetKey, noun="argument"):
        arguments = SetKey(name=provider, key=read_secret(f"the key for {provider}"))
    if not arguments.key.get_secret_value().strip():
        raise click.UsageError("The key is empty.")
    finish(Terminal.on_none().run(set_model_key, arguments), show_setup, as_json=as_json)


@model.command()
@click.argument("provider")
@options.as_json
def remove(provider: str, as_json: bool) -> None:
    """Remove a provider, and its key."""
    from sendoff.cli.models import show_setup
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.model_setup import remove_provider

    finish(Terminal.on_none().run_given(remove_provider, {"name": provider}), show_setup, as_json=as_json)


@model.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the providers and your choices, but never a key."""
    from sendoff.cli.models import show_setup
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.models import list_models

    finish(Terminal.on_none().run_given(list_models, {}), show_setup, as_json=as_json)


@model.command("set")
@click.option("--default", "model", metavar="MODEL", help="The one to use where none is named.")
@click.option("--small", "small_model", metavar="MODEL", help="A cheaper one, for simple tasks.")
@click.option("--privacy", type=click.Choice(["full", "metadata", "names"]), help="What the assistant shows.")
@click.option("--local-only/--no-local-only", default=None, help="Refuse any model not on this machine.")
@click.option("--daily-tokens", type=click.IntRange(0), metavar="N", help="A cap; 0 means none.")
@click.option("--daily-cost", type=click.FloatRange(0), metavar="USD", help="A cap; 0 means none.")
@click.option(
    "--price",
    "prices",
    type=(str, click.FloatRange(0), click.FloatRange(0)),
    multiple=True,
    metavar="MODEL IN OUT",
    help="US dollars for a million tokens.",
)
@options.as_json
def set_(prices: tuple[tuple[str, float, float], ...], as_json: bool, **choices: Any) -> None:
    """Choose the default model, the privacy level and the daily caps."""
    from sendoff.cli.models import show_setup
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.model_setup import change_model_choices

    choices["prices"] = {name: {"input": sent, "output": received} for name, sent, received in prices}
    finish(Terminal.on_none().run_given(change_model_choices, choices), show_setup, as_json=as_json)


@model.command()
@click.argument("prompt")
@click.option("-m", "--model", default="", metavar="MODEL", help="As provider/model.")
@click.option("--system", default="", metavar="TEXT", help="Instructions, or @FILE.")
@click.option("--format", "answer_format", default="text", help="text, json, or a JSON Schema or its @FILE.")
@click.option("--temperature", type=click.FloatRange(0, 2), metavar="N", help="By default the model's own.")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="The longest answer.")
@options.environment
@click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this prompt.")
@click.option("--timeout", "timeout_ms", type=click.IntRange(0), metavar="MS", help="By default 300000.")
@options.network
@options.common
def ask(
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Send a prompt, and show the answer as it comes.

    PROMPT is the text, @FILE, or - for stdin. Tokens, cost and times go to stderr.
    """
    from sendoff.cli.call_choices import arguments_from, text_in
    from sendoff.cli.models import Typewriter
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.models import AskInTerminal, ask_in_terminal

    given |= {name: text_in(given[name]) for name in ("prompt", "system", "answer_format")}
    arguments = arguments_from(AskInTerminal, given | {"variables": dict(given["variables"])})
    terminal = Terminal.on_any(workspace, network, needs_one=bool(arguments.environment))

    with Typewriter(is_live=sys.stdout.isatty() and not as_json) as typewriter:
        answer = terminal.run(ask_in_terminal, arguments, typewriter.hear)
    finish(answer, typewriter.conclude, as_json=as_json, warnings=answer.warnings)


@model.command()
@click.option("--days", type=click.IntRange(1, 366), default=7, metavar="N", help="By default 7.")
@options.common
def usage(days: int, workspace: str | None, as_json: bool) -> None:
    """Show tokens and cost by task, model, surface and day, and what is left of today's caps."""
    from sendoff.cli.models import show_usage
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.models import ai_usage

    finish(Terminal.on(workspace).run_given(ai_usage, {"days": days}), show_usage, as_json=as_json)
