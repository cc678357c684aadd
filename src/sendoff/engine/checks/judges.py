"""What passes between a check and the model that judges for it. The asking itself is in `llm`."""

from collections.abc import Mapping
from typing import NamedTuple

from sendoff.model.base import as_text
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError

JUDGE_NOT_ASKED = "judge_not_asked"

_NONE, _DEFAULT = ("", "false", "none"), ("true", "default")


class Inquiry(NamedTuple):
    model: str
    """Empty for the person's default one."""

    task: str
    exhibits: Mapping[str, str]


class Ruling(NamedTuple):
    score: float = 0
    reason: str = ""
    model: str = ""
    cost: float | None = 0
    error: SendoffError | None = None
    """Why there is no score."""


def needs_judge(check: Check) -> bool:
    """Whether running it would call a model. Every send asks, so this builds nothing."""
    if check.type == "llm-judge":
        return check.enabled
    return check.enabled and "judge" in check.options and is_judge(judge_of(check))


def judge_of(check: Check) -> str:
    return str(as_text(check.options.get("judge")))


def is_judge(written: str) -> bool:
    return written.strip().lower() not in _NONE


def model_named(written: str) -> str:
    return "" if written.strip().lower() in (*_NONE, *_DEFAULT) else written.strip()
