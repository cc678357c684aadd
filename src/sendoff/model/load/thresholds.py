"""Rules such as `p95<500` and `errors<1%`, as people write them."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from sendoff.model.errors import UsageError, nearest

WHOLE_ITERATIONS = "iteration"
"""The scope of a rule about whole iterations, and not about requests."""

TIMES = ("min", "mean", "max")
COUNTS = ("requests", "failed", "dropped")
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
}

_ALIASES = {"avg": "mean", "med": "p50", "median": "p50", "error_rate": "errors", "throughput": "rps"}
_METRICS = ("p50", "p90", "p95", "p99", *TIMES, "errors", "rps", *COUNTS)
_RULE = re.compile(r"(?:(.+):)?([^:<>=]*+)(<=|>=|==|<|>|=)\s*+([^<>=]*+)", re.DOTALL)
_PERCENTILE = re.compile(r"p\(?(\d{1,2}(?:\.\d{1,3})?)\)?", re.ASCII)
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d+)?|\.\d+)\s*([a-z%/]*)", re.ASCII)
_UP_TO_A_COMMA = re.compile(r"[^<>=]*(?:[<>=][^,]*)?")
_EXAMPLES = "Write it like p95<500, errors<1% or 'Create order:p99<2s'. In a shell, put it in quotes."


class Threshold(NamedTuple):
    text: str
    scope: str
    """A step's name, or `WHOLE_ITERATIONS`. Without one, it is about all requests."""

    metric: str
    comparison: str
    limit: float
    """Milliseconds for a time, and percent for `errors`."""

    @property
    def percentile(self) -> float | None:
        return float(self.metric[1:]) if self.metric.startswith("p") else None

    @property
    def is_about_time(self) -> bool:
        return self.metric in TIMES or self.percentile is not None

    @property
    def is_about_failures(self) -> bool:
        return self.metric in ("errors", "failed")

    def is_met_by(self, actual: float | None) -> bool:
        return actual is not None and COMPARISONS[self.comparison](actual, self.limit)


def rules_in(line: str) -> list[str]:
    """Those of one line, with commas between them. A step's name may have a comma too."""
    rules = (match[0].strip(" ,") for match in _UP_TO_A_COMMA.finditer(line))
    return [rule for rule in rules if rule]


def read_threshold(written: str) -> Threshold:
    text = written.strip()
    if not (match := _RULE.fullmatch(text)) or not match[2].strip():
        raise _unreadable(text, "needs a metric, one of < <= > >= ==, and a number")

    comparison = "==" if match[3] == "=" else match[3]
    rule = Threshold(text, (match[1] or "").strip(), _metric(match[2].strip(), text), comparison, 0)
    if rule.scope and rule.metric == "dropped":
        raise _unreadable(text, "names a step, but arrivals are dropped before any step")
    return rule._replace(limit=_limit(match[4].lower(), rule))


def _metric(written: str, text: str) -> str:
    name = _ALIASES.get(written.lower(), written.lower())
    if (match := _PERCENTILE.fullmatch(name)) and float(match[1]):
        return f"p{float(match[1]):g}"
    if name in _METRICS:
        return name
    likely = nearest(name, _METRICS)
    guess = f"Did you mean {likely}? " if likely else ""
    raise _unreadable(
        text, f'has the unknown metric "{written}"', f"{guess}The metrics are: {', '.join(_METRICS)}."
    )


def _limit(written: str, rule: Threshold) -> float:
    if not (match := _AMOUNT.fullmatch(written)):
        raise _unreadable(rule.text, "does not end in a number")

    amount, unit = float(match[1]), match[2]
    if rule.metric == "errors":
        if (unit != "%" and (unit or amount)) or amount > 100:  # 0.01 may mean 1% or 0.01%
            hint = "Write errors<1% for a share of the requests, or failed<5 for a count."
            raise _unreadable(rule.text, "needs a percentage", hint)
        return amount

    factors = {"ms": 1, "s": 1000} if rule.is_about_time else {"/s": 1} if rule.metric == "rps" else {}
    if unit and unit not in factors:
        hint = f"Use {' or '.join(factors)}, or no unit." if factors else "It is a count, so leave that out."
        raise _unreadable(rule.text, f'has the unit "{unit}", which {rule.metric} does not take', hint)
    return amount * factors.get(unit, 1)


def _unreadable(text: str, cause: str, hint: str = _EXAMPLES) -> UsageError:
    return UsageError("invalid_threshold", f'The threshold "{text}" {cause}.', hint)
