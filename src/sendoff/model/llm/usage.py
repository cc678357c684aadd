"""What calls to models have used."""

from sendoff.model.base import Model

PROMPT = "prompt"
"""The task of a call that a saved prompt or a step made."""


class Used(Model):
    name: str
    """Of the day, task, model or surface that these are added up for."""

    calls: int
    failed: int
    input_tokens: int
    output_tokens: int
    cost: float
    unpriced: int
    """Calls whose price is not known, and which `cost` therefore leaves out."""

    median_ms: float | None


class ModelCall(Model):
    time: str
    task: str
    model: str
    surface: str
    outcome: str
    """`answered`, or the code of its error."""

    input_tokens: int
    output_tokens: int
    cost: float | None
    duration_ms: float | None


class Allowance(Model):
    """Today's, over all of the user's workspaces. A cap of 0 is none."""

    daily_tokens: int
    daily_cost: float
    tokens_used: int
    cost_used: float
    tokens_left: int | None
    cost_left: float | None
