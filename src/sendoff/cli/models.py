"""Models, their answers and their use, in the terminal."""

from typing import Self

import click

from sendoff.cli.display import Styled, harmless, remark, say, show_table
from sendoff.model import exact_json
from sendoff.model.events import RunEvent, TextArrived
from sendoff.model.llm.answers import Answer, in_dollars
from sendoff.model.llm.setup import ProviderStatus, Setup
from sendoff.model.llm.usage import USE_HEADINGS
from sendoff.operations.areas.models import AiUsage


def show_setup(setup: Setup) -> None:
    if not setup.providers:
        say("No model is set up. Add one, such as: sendoff model add ollama llama3.2")
        return
    rows = ((it.name, it.api, it.url, _key_of(it)) for it in setup.providers)
    show_table(("Provider", "API", "Address", "Key"), rows)

    tokens = f"{setup.daily_tokens:,} tokens" if setup.daily_tokens else ""
    cost = in_dollars(setup.daily_cost) if setup.daily_cost else ""
    choices: dict[str, Styled] = {
        "Default model": setup.model or ("none yet; choose one with `sendoff model set --default`", "yellow"),
        "Small model": setup.small_model or "the default",
        "Privacy": setup.privacy,
        "Local only": "yes" if setup.local_only else "no",
        "Daily caps": " and ".join(filter(None, (tokens, cost))) or "none",
        **{
            f"Price of {name}": f"{in_dollars(it.input)} in and {in_dollars(it.output)} out, per million"
            for name, it in setup.prices.items()
        },
    }
    say()
    for title, value in choices.items():
        say((f"{title}: ", "dim"), value)


def _key_of(provider: ProviderStatus) -> Styled:
    if provider.lacks_key:
        return f"missing; run `sendoff model key {provider.name}`", "yellow"
    return provider.key_from or ("none", "dim")


def show_usage(usage: AiUsage) -> None:
    say(usage.today.in_words)
    if not usage.by_day:
        say("This workspace has not used a model in that time.")
    groups = {
        "Task": usage.by_task,
        "Model": usage.by_model,
        "Surface": usage.by_surface,
        "Day": usage.by_day,
    }
    for heading, rows in groups.items():
        if rows:
            say()
            show_table((heading, *USE_HEADINGS), ((it.name, *it.figures) for it in rows))


class Typewriter:
    """A pipe gets the answer only when it is whole, so that half of one is never taken for all."""

    def __init__(self, *, is_live: bool) -> None:
        self._is_live = is_live
        self._has_begun = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_begun:
            click.echo()

    def hear(self, event: RunEvent) -> None:
        if self._is_live and isinstance(event, TextArrived):
            self._has_begun = True
            click.echo(harmless(event.text), nl=False)

    def conclude(self, answer: Answer) -> None:
        if answer.text and not self._has_begun:
            say(answer.text)
        for call in answer.tool_calls:
            say(("Calls ", "dim"), (call.name, "bold"), " ", exact_json.text_of(call.arguments))
        remark(
            ("  ·  ".join((answer.model, *(f"{name}: {it}" for name, it in answer.figures.items()))), "dim")
        )
