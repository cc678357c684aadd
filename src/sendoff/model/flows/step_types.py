"""Which type a step is of. A new one is a line in `STEP_TYPES`, and its performer in `flows/steps/`."""

from typing import Annotated, Union

from pydantic import Discriminator, Tag

from sendoff.model.base import Document, is_blank
from sendoff.model.exact_json import Json
from sendoff.model.flows.call_steps import CALL_STEPS
from sendoff.model.flows.steps import (
    AssertStep,
    ConditionStep,
    DelayStep,
    FlowStep,
    HttpStep,
    LogStep,
    ScriptStep,
    SetStep,
    SubflowStep,
    WaitStep,
)

_IN_ORDER: tuple[type[FlowStep], ...] = (  # a mark that other types take as a key too comes after those
    *CALL_STEPS.values(),
    HttpStep,
    WaitStep,
    DelayStep,
    LogStep,
    ScriptStep,
    SubflowStep,
    SetStep,
    AssertStep,
    ConditionStep,
)
STEP_TYPES = {model.kind: model for model in _IN_ORDER}


def kind_of(step: object) -> str:
    """The type that a step names, or else the one that its keys suggest."""
    if isinstance(step, FlowStep):
        return step.kind
    if not isinstance(step, dict):
        return HttpStep.kind
    if not is_blank(named := step.get("type")):
        return str(named).strip().lower()

    for model in STEP_TYPES.values():
        # A misspelt `url` must not make a request with assertions into a step of the type assert.
        is_plausible = model not in (AssertStep, ConditionStep) or step.keys() <= set(keys_of(model))
        if is_plausible and any(mark in step for mark in model.marks):
            return model.kind
    return HttpStep.kind


def keys_of(model: type[Document]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


_TAGGED = tuple(Annotated[model, Tag(f"({kind})")] for kind, model in STEP_TYPES.items())

ANY_STEP: Json = Annotated[
    Union[_TAGGED],  # noqa: UP007  (made from the table)
    Discriminator(
        lambda step: f"({kind_of(step)})",
        custom_error_type="step_type",
        custom_error_message=f"Input should have one of the types {', '.join(STEP_TYPES)}",
    ),
]
"""The annotation that reads a step as its own type."""
