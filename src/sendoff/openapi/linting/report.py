"""Apply every rule to documents, and give the verdict."""

from collections.abc import Collection, Iterator, Sequence

from sendoff.model.base import Model
from sendoff.model.errors import BrokenFileError, ExitCode, UsageError, suggest
from sendoff.model.results import Verdict
from sendoff.model.wording import counted
from sendoff.openapi.linting import declarations, examples, operations, references, schemas, structure
from sendoff.openapi.linting.places import Places, Position
from sendoff.openapi.linting.rules import RULES, Mistake
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.pointers import pointer_to
from sendoff.openapi.severity import SEVERITIES, Severity, Tally, reaches
from sendoff.openapi.sources import Source

_CHECKS = (structure, references, operations, declarations, schemas, examples)
_NEVER_IGNORED = ("syntax", "version")  # or a text that cannot be read would pass


class LintProblem(Model):
    level: Severity
    rule: str
    file: str
    line: int
    column: int
    message: str
    pointer: str = ""
    """A JSON Pointer. After a `$ref`, it goes on in the file that is referred to."""


class Lint(Model):
    verdict: Verdict
    reason: str | None = None
    documents: list[str]
    summary: Tally
    problems: list[LintProblem]
    """The gravest first."""

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


def lint_of(sources: Sequence[Source], fail_on: Severity = "error", ignore: Collection[str] = ()) -> Lint:
    for rule in ignore:
        if rule not in RULES:
            hint = suggest(rule, RULES, len(RULES))
            raise UsageError("invalid_arguments", f'There is no rule "{rule}".', hint)

    found = (it for source in sources for it in problems_in(source))
    kept = (it for it in found if it.rule not in ignore or it.rule in _NEVER_IGNORED)
    problems = sorted(kept, key=lambda it: (SEVERITIES.index(it.level), it.file, it.line, it.column))
    failing = sum(reaches(it.level, fail_on) for it in problems)
    return Lint(
        verdict=Verdict.FINDINGS if failing else Verdict.CLEAN,
        reason=f"{counted(failing, 'problem')} to mend." if failing else None,
        documents=[source.name for source in sources],
        summary=Tally.of(it.level for it in problems),
        problems=problems,
    )


def problems_in(source: Source) -> list[LintProblem]:
    try:
        mistakes = list(dict.fromkeys(_mistakes(source)))
    except BrokenFileError as error:
        message = f"{error.cause} {error.problem.hint}"
        position = Position(error.line or 1, error.column or 1)
        if error.path != source.name:
            message, position = f"A file that it refers to is broken. {error.problem.message}", Position()
        return [_problem(source, Mistake("syntax", (), message), position)]

    places = Places(source.text, is_json=source.is_json)
    mistakes += (Mistake("duplicate-key", it, f'"{it[-1]}" hides an earlier one.') for it in places.repeated)
    return [_problem(source, it, places.of(it.location)) for it in mistakes]


def _mistakes(source: Source) -> Iterator[Mistake]:
    try:
        subject = Subject(source)
    except UsageError as error:
        if error.problem.code not in ("not_openapi", "unknown_format"):
            raise
        yield Mistake("version", ("openapi",), f"{error.problem.message} {error.problem.hint}")
        return
    for check in _CHECKS:
        try:
            yield from check.mistakes(subject)
        except UnicodeEncodeError:  # from the validator, which is written in Rust
            yield Mistake("syntax", (), "An escape in it is half of a surrogate pair, and so no character.")


def _problem(source: Source, mistake: Mistake, position: Position) -> LintProblem:
    return LintProblem(
        level=RULES[mistake.rule],
        rule=mistake.rule,
        file=source.name,
        line=position.line,
        column=position.column,
        message=mistake.message,
        pointer=pointer_to(mistake.location),
    )
