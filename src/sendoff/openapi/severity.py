"""How much a change or a mistake matters."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator

from sendoff.model.base import Model
from sendoff.model.wording import counted

Severity = Literal["error", "warning", "info"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest first."""

_SHORT_NAMES = {"err": "error", "warn": "warning"}

Level = Annotated[Severity, BeforeValidator(lambda it: _SHORT_NAMES.get(str(it).lower(), str(it).lower()))]
"""A severity as it is typed, also as other tools spell it."""


class Tally(Model):
    error: int = 0
    warning: int = 0
    info: int = 0

    @classmethod
    def of(cls, severities: Iterable[Severity]) -> Self:
        return cls.model_validate(Counter(severities))

    def __str__(self) -> str:
        return f"{counted(self.error, 'error')}, {counted(self.warning, 'warning')}, {self.info:,} info"


def reaches(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)
