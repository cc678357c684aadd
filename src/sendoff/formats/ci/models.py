"""The models that a run asks, and how a job sets them up on a machine that has none."""

from collections.abc import Iterator

from sendoff.engine.checks.judges import judge_of, model_named, needs_judge
from sendoff.formats.ci.job import option, quoted
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.documents import Request
from sendoff.model.llm.setup import PRESETS, Chosen


def models_asked_by(request: Request) -> Iterator[str]:
    """As they are written. An empty name stands for the default."""
    if isinstance(request, PromptCall):
        yield request.model
    yield from (model_named(judge_of(check)) for check in request.assertions if needs_judge(check))


def takes_a_key(provider_name: str) -> bool:
    return provider_name not in PRESETS or bool(PRESETS[provider_name].key_variable)


def command_to_add(chosen: Chosen) -> list[str]:
    address = option("url", chosen.provider.url), option("api", chosen.provider.api)
    return ["sendoff", "model", "add", *address, "--", chosen.provider_name, quoted(chosen.model)]
