"""A run with its results, as every report begins with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Self, TypeVar

from pydantic.json_schema import SkipJsonSchema, WithJsonSchema

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Exchange
from sendoff.model.runs import RequestResult, Run, Totals
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.reports.steps import place_of, repetition_of

Label = TypeVar("Label", bound=str)


class Failure(Model):
    name: str
    folder: str
    iteration: int
    messages: list[str]
    history_id: str


class RunReport(Run):
    ref: Annotated[Ref, WithJsonSchema({"type": "object"})]
    """Its keys are spelt out under `results`. A second time would only fill an agent's context."""

    failures: list[Failure]
    """Listed apart, so that cutting a long `results` hides none of them."""

    results: list[RequestResult]
    files: SkipJsonSchema[list[str] | None] = None
    """The reports and exports that were written, which only a person can ask for."""

    hint: str | None = None

    @classmethod
    def of(cls, run: Run, results: list[RequestResult]) -> Self:
        failures = [failure_of(result) for result in results if result.outcome in BAD_OUTCOMES]
        hint = "It is still going. Call get_run with this runId until its state is no longer running."
        return cls(
            **dict(run), failures=failures, results=results, hint=hint if run.state == "running" else None
        )


class Titles:
    """Gives `title_of`, but tells apart two steps of one file that have the same name."""

    def __init__(self) -> None:
        self._first_keys: dict[str, str] = {}

    def of(self, result: RequestResult) -> str:
        title, step = title_of(result), result.step
        is_first = step is None or self._first_keys.setdefault(title, step.key) == step.key
        return f"{title} ({step.key})" if step and not is_first else title


@dataclass(frozen=True)
class Report:
    """What a reporter is given. All of it is masked, and a long run's results are not all in memory."""

    run: Run
    results: Sequence[RequestResult]
    """In the order of their iterations."""

    failed: Sequence[RequestResult]
    exchange_of: Callable[[RequestResult], Exchange | None]
    """The whole exchange, while history still has it."""

    titles: Titles = field(default_factory=Titles)
    is_excused: Callable[[RequestResult], bool] = lambda _: False
    """Whether it failed in the run's baseline too, and is no worse."""

    needs_proof: bool = False
    """Whether it passes only when it is clean, as an evaluation does."""

    @property
    def has_passed(self) -> bool:
        exit_code = self.run.verdict.exit_code if self.needs_proof else self.run.exit_code
        return exit_code == ExitCode.PASSED

    @cached_property
    def iterations(self) -> int:
        return self.results[-1].iteration if self.results else 1

    @cached_property
    def is_of_tests(self) -> bool:
        return bool(self.results and self.results[0].step)

    @property
    def noun(self) -> str:
        """What a result is the result of."""
        return "step" if self.is_of_tests else "request"

    @property
    def turn(self) -> str:
        return "row" if self.is_of_tests else "iteration"

    def turn_of(self, result: RequestResult) -> str:
        """A step's does not depend on what else is in the run, so that CI can follow it by its name."""
        is_repeated = result.step.row is not None if result.step else self.iterations > 1
        return f"{self.turn} {result.iteration}" if is_repeated else ""

    def label(self, result: RequestResult) -> str:
        return ", ".join(filter(None, (self.titles.of(result) + repetition_of(result), self.turn_of(result))))


def title_of(item: RequestResult | Failure) -> str:
    parts = (item.folder, item.name) if isinstance(item, Failure) else (place_of(item), item.name)
    return PATH_SEPARATOR.join(filter(None, parts))


def problems_of(result: RequestResult) -> Iterator[tuple[str, Problem]]:
    """What went wrong apart from checks, each with the name of the part that it befell."""
    if result.error:
        yield "Request" if result.is_request else "Step", result.error
    for problem in result.script_errors:
        yield "Script", problem
    for side in result.side_requests:
        if side.error:
            yield f"{side.method} {side.url}", side.error


def messages_of(result: RequestResult) -> list[str]:
    messages = []
    if error := result.error:
        separator = "\n" if "\n" in error.hint else " "  # such a hint quotes code, with a caret under it
        messages.append(f"{error.message}{separator}{error.hint}".rstrip())
    messages += [f"{problem.message}\n{problem.hint}".rstrip() for problem in result.script_errors]
    messages += [
        f"{side.method} {side.url}: {side.error.message}" for side in result.side_requests if side.error
    ]
    for check in result.checks:
        if check.status in ("failed", "error"):
            # A declared check's message repeats its name. A script's says only what was unequal.
            is_named_apart = check.type == "script" and check.message
            messages.append(
                f"{check.name}: {check.message}" if is_named_apart else check.message or check.name
            )
    return messages


def summary_of(totals: Totals) -> dict[str, str]:
    """The totals in words, by their labels."""
    requests = {
        "without a response": totals.requests_failed,
        "unverified": totals.unverified,
        "unchecked": totals.unchecked,
    }
    lines = {
        "Requests": with_parts(totals.requests, requests),
        "Skipped": f"{totals.skipped:,}" if totals.skipped else "",
        "Checks": with_parts(totals.checks, {"failed": totals.checks_failed}),
        "Scripts": f"{totals.script_errors:,} failed" if totals.script_errors else "",
    }
    return {label: text for label, text in lines.items() if text}


def with_parts(total: int, parts: Mapping[Label, int]) -> str:
    details = ", ".join(f"{count:,} {label}" for label, count in parts.items() if count)
    return f"{total:,} ({details})" if details else f"{total:,}"


def failure_of(result: RequestResult) -> Failure:
    return Failure(
        name=result.name + repetition_of(result),
        folder=place_of(result),
        iteration=result.iteration,
        messages=messages_of(result),
        history_id=result.history_id,
    )
