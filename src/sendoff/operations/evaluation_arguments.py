"""What the tools of evaluations ask for alike."""

from typing import Annotated

from pydantic import Field

from sendoff.model.evaluations.matrix import USUAL_THRESHOLD
from sendoff.operations.arguments import AnyText, Arguments, Name

EvaluationRun = Annotated[
    Name, Field(description='A runId, an evaluation\'s name for its newest run, or "last" for that of any.')
]


class AgainstBaseline(Arguments):
    baseline: AnyText = Field(
        default="", description='A runId, "previous", or a baseline\'s .json file in the workspace.'
    )
    baseline_variant: AnyText = Field(
        default="", description="Hold every variant to this one: the baseline's, or else the run's own."
    )
    threshold: float = Field(
        default=USUAL_THRESHOLD, ge=0, le=1, description="How far a score may move and count as unchanged."
    )


class Gate(AgainstBaseline):
    max_regressions: int = Field(default=0, ge=0, description="How many regressions still pass.")
