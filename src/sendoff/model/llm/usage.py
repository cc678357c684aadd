"""What calls to models have used."""

from sendoff.model.base import Model
from sendoff.model.llm.answers import in_dollars
from sendoff.model.wording import duration_text

USE_HEADINGS = ("Calls", "Failed", "Tokens in", "Tokens out", "Cost", "Median time")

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

    @property
    def figures(self) -> tuple[str, ...]:
        """Under `USE_HEADINGS`."""
        cost = in_dollars(None if self.unpriced == self.calls else self.cost)
        return (
            *(f"{it:,}" for it in (self.calls, self.failed, self.input_tokens, self.output_tokens)),
            f"at least {cost}" if 0 < self.unpriced < self.calls else cost,
            "" if self.median_ms is None else duration_text(self.median_ms),
        )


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

    @property
    def in_words(self) -> str:
        tokens = f"{self.tokens_used:,}" + (f" of {self.daily_tokens:,}" if self.daily_tokens else "")
        cost = in_dollars(self.cost_used) + (f" of {in_dollars(self.daily_cost)}" if self.daily_cost else "")
        return f"Today, in all your workspaces: {tokens} tokens, and {cost}."
