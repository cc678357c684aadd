"""Language models: which there are, asking one, and what they have used."""

import asyncio
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.llm.ledger import KEPT_DAYS, Ledger
from sendoff.llm.providers import current_setup
from sendoff.model.base import Model
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.exact_json import Json
from sendoff.model.llm.answers import Answer, answer_in, format_in
from sendoff.model.llm.setup import Setup
from sendoff.model.llm.usage import PROMPT, Allowance, ModelCall, Used
from sendoff.model.results import Exchange
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText, Arguments, Decoded, EnvironmentName, Sized, Variables
from sendoff.operations.calling import call_from, send_call, send_for_tool
from sendoff.operations.definition import Context, Effect, Usage, operation

_LATEST_CALLS = 20


@operation(
    Effect.READS,
    usage=Usage(
        title="List the language models",
        when="to learn whether the user has set up a model, and how to name one in a prompt.",
        when_not="to set one up, which only the user can do.",
        keywords="llm providers configured ollama openai anthropic gemini default privacy",
    ),
    example={},
)
async def list_models(context: Context, arguments: Arguments) -> Setup:
    """Gives the user's providers, their default model, privacy level and caps. It never gives a key."""
    return await asyncio.to_thread(current_setup, context.session)


class AskModel(Sized):
    prompt: AnyText = Field(description="It may use {{variables}}, but no secret.")
    system: AnyText = Field(default="", description="Instructions for the model.")
    model: AnyText = Field(default="", description="provider/model. By default the user's own default.")
    answer_format: AnyText = Field(default="text", description="text, json, or a JSON Schema as text.")
    tools: Annotated[list[dict[str, Json]] | None, Decoded] = Field(
        default=None, description="Each is {name, description, parameters}. A call is reported, and not made."
    )
    temperature: float | None = Field(default=None, description="From 0 to 2.")
    max_tokens: int | None = Field(default=None, description="The most that the answer may have.")
    environment: EnvironmentName = None
    variables: Variables = Field(default={}, description="Values of {{variables}}, for this call only.")

    def step(self) -> Step:
        keys = {key: getattr(self, key) for key in PromptCall.own_fields()}
        return Step(call_from(PromptCall, {}, keys | {"response_format": format_in(self.answer_format)}))

    def options(self, context: Context) -> SendOptions:
        return SendOptions(context.workspace.environment(self.environment), variables=self.variables)


class Answered(Answer):
    history_id: str


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Try a prompt on a model",
        when="to see what one of the user's models answers, with its tokens, cost and speed.",
        when_not="to keep or check the prompt; use save_call with type llm. For many cases, run_evaluation.",
        keywords="llm playground chat completion ask gpt claude latency first token",
    ),
    example={"prompt": "Name one colour.", "max_tokens": 20},
)
async def ask_model(context: Context, arguments: AskModel) -> Answered:
    """Sends one prompt to a model that the user has set up. It counts against their daily caps."""
    return _answered(await send_for_tool(context, arguments.options(context), arguments.step()))


class AskInTerminal(AskModel):
    timeout_ms: int | None = None


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"prompt": "Name one colour."})
async def ask_in_terminal(context: Context, arguments: AskInTerminal) -> Answered:
    """The listener hears the answer as it comes."""
    options = replace(arguments.options(context), settings=HttpSettings(timeout=arguments.timeout_ms))
    return _answered((await send_call(context, options, arguments.step(), context.listener)).exchange)


def _answered(exchange: Exchange) -> Answered:
    answer = answer_in(exchange)
    assert answer  # a prompt that gets none has raised
    return Answered(**dict(answer), history_id=exchange.history_id)


class Days(Arguments):
    days: int = Field(default=7, ge=1, le=KEPT_DAYS, description="Today and the days before it.")


class PromptUsage(Model):
    days: int
    models: list[Used]


@operation(
    Effect.READS,
    usage=Usage(
        title="See what prompts have used",
        when="to compare models by the tokens, cost and speed of the prompts that were sent to them.",
        when_not="for the assistant's, evaluations' and judges' use too, or the caps; use ai_usage.",
        keywords="llm playground tokens spend price median time provider",
    ),
    example={"days": 30},
)
async def llm_usage(context: Context, arguments: Days) -> PromptUsage:
    """Gives calls, tokens, US dollars and the median time of this workspace's prompts, for each model."""
    ledger = Ledger(context.session.home, context.workspace)
    return PromptUsage(days=arguments.days, models=ledger.used("model", arguments.days, PROMPT))


class AiUsage(Model):
    days: int
    today: Allowance
    by_day: list[Used]
    by_task: list[Used]
    by_model: list[Used]
    by_surface: list[Used]
    latest: list[ModelCall]


@operation(
    Effect.READS,
    usage=Usage(
        title="See what models have cost",
        when="to see what all calls to models have used, and how much of today's caps is left.",
        when_not="to change a cap, which only the user can do.",
        keywords="ai llm tokens spend budget bill daily limit quota remaining",
    ),
    example={},
)
async def ai_usage(context: Context, arguments: Days) -> AiUsage:
    """Gives tokens and US dollars by day, task, model and surface (app, cli, mcp, ci), and the latest calls.

    Those are of this workspace. `today` is of all the user's, as the caps are.
    """
    ledger, days = Ledger(context.session.home, context.workspace), arguments.days
    return AiUsage(
        days=days,
        today=ledger.allowance(context.session.home.settings.ai),
        by_day=ledger.used("day", days),
        by_task=ledger.used("task", days),
        by_model=ledger.used("model", days),
        by_surface=ledger.used("surface", days),
        latest=ledger.latest(days, _LATEST_CALLS),
    )
