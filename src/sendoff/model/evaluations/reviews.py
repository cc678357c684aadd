"""What somebody thought of a result, whatever its checks said."""

from typing import Literal

from sendoff.model.base import Model

Rating = Literal["good", "bad"]


class Review(Model):
    result: str
    """The result's id in history."""

    rating: Rating
    note: str = ""
    by: str
    is_agent: bool
    time: str

    @property
    def reviewer(self) -> str:
        return f"an agent ({self.by})" if self.is_agent else "a person"
