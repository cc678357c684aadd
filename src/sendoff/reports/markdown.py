"""Markdown, short enough for a pull request's comment or a CI job's summary."""

import re
from collections.abc import Iterable, Iterator

from sendoff.model.results import Outcome
from sendoff.model.wording import duration_text
from sendoff.reports.breakdown import Census
from sendoff.reports.report import Report, messages_of, summary_of
from sendoff.reports.steps import action_of, remarks_on

_MOST_FAILURES = 50
_MOST_REQUESTS = 200
_LONGEST_MESSAGE = 1000
_BACKTICKS = re.compile(r"`+")


def render(report: Report) -> Iterator[str]:
    for section in (_summary, _failures, _requests, _warnings):
        for line in section(report):
            yield f"{line}\n"


def _summary(report: Report) -> Iterator[str]:
    run = report.run
    yield f"# {run.verdict}: {code_span(run.name)}\n"
    if run.reason:
        yield from _block([run.reason])

    facts = summary_of(run.totals) | {"Time": duration_text(run.duration_ms), "Started": run.started_at}
    if run.environment:
        facts["Environment"] = code_cell(run.environment)
    yield from _table(facts, [facts.values()])


def _failures(report: Report) -> Iterator[str]:
    if report.failed:
        yield "## Failures\n"
    for number, result in enumerate(report.failed[:_MOST_FAILURES], start=1):
        yield f"### {number}. {code_span(report.label(result))}\n"
        yield from _block([action_of(result), *messages_of(result), *remarks_on(result)])
    yield from _more(len(report.failed) - _MOST_FAILURES)


def _requests(report: Report) -> Iterator[str]:
    census, skipped = Census(titles=report.titles), dict[str, str]()
    for result in report.results:
        census.add(result)
        if result.step and result.outcome is Outcome.SKIPPED:
            skipped.setdefault(report.titles.of(result), result.reason or "")

    requests, noun = census.requests(), report.noun.capitalize()
    retried = [[code_cell(it.name), f"{it.passed_after_retry:,}"] for it in requests if it.passed_after_retry]
    yield from _section("Passed after a retry", (noun, "Times"), retried)
    yield from _section("Skipped", (noun, "Why"), [list(map(code_cell, pair)) for pair in skipped.items()])
    rows = [
        [
            code_cell(request.name),
            *(f"{count:,}" for count in (request.count, request.passed, request.failed)),
            "" if request.median_ms is None else duration_text(request.median_ms),
        ]
        for request in requests
    ]
    yield from _section(f"{noun}s", (noun, "Runs", "Passed", "Failed", "Median"), rows)


def _section(title: str, headings: Iterable[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        yield f"## {title}\n"
        yield from _table(headings, rows[:_MOST_REQUESTS])
    yield from _more(len(rows) - _MOST_REQUESTS)


def _warnings(report: Report) -> Iterator[str]:
    if warnings := [warning for warning in report.run.warnings if warning != report.run.reason]:
        yield "## Warnings\n"
        yield from _block(warnings)


def _more(count: int) -> Iterator[str]:
    if count > 0:
        yield f"And {count:,} more, which the JSON and JUnit reports list.\n"


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> Iterator[str]:
    headings = list(headings)
    for row in (headings, ["---"] * len(headings), *rows):
        yield f"| {' | '.join(row)} |"
    yield ""


def _block(texts: Iterable[str]) -> Iterator[str]:
    text = "\n".join(
        text.rstrip() if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…" for text in texts
    )
    fence = fence_for(text).ljust(3, "`")
    yield f"{fence}text\n{text}\n{fence}\n"


def code_span(text: str) -> str:
    """Only as code is a text safe from becoming a link, an image, or a mention that notifies someone."""
    text = " ".join(text.split()) or "-"
    fence, padding = fence_for(text), " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def code_cell(text: str) -> str:
    """A backslash before a bar would, for some renderers, undo the one that escapes it."""
    return code_span(text.replace("\\|", "\\ |")).replace("|", "\\|")


def fence_for(text: str) -> str:
    return "`" * (max(map(len, _BACKTICKS.findall(text)), default=0) + 1)
