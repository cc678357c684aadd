"""One HTML file that needs nothing else. It has no script, and its policy lets it load nothing."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import RequestResult
from sendoff.model.wording import counted, duration_text, size_text
from sendoff.reports.breakdown import Census
from sendoff.reports.report import Report, problems_of
from sendoff.reports.steps import outcome_word, remarks_on

_MOST_RESULTS = 1000
_MOST_RESPONSES = 50
_LONGEST_BODY = 10_000
_MOST_BARS = 120


class _Bar(NamedTuple):
    label: str
    duration_ms: float
    has_failure: bool


def template(name: str) -> Template:
    """One of this package's pages. All that is put into it is escaped."""
    loader = PackageLoader(__package__, ".")
    pages = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters.update(duration=duration_text, size=size_text, counted=counted, number="{:,}".format)
    return pages.get_template(name)


def render(report: Report) -> Iterator[str]:
    census = Census(titles=report.titles)
    bars = list(_bars(report, census))
    return template("page.html").generate(
        report=report,
        run=report.run,
        breakdown=census.breakdown(),
        requests=census.requests(),
        bars=bars,
        outcome_word=outcome_word,
        remarks_on=remarks_on,
        problems_of=problems_of,
        most_results=_MOST_RESULTS,
        most_responses=_MOST_RESPONSES,
        longest_body=_LONGEST_BODY,
    )


def _bars(report: Report, census: Census) -> Iterator[_Bar]:
    """In a long run a bar stands for several requests. It shows their slowest, so no spike is lost."""
    results = report.results
    size = ceil(len(results) / _MOST_BARS) or 1
    for start in range(0, len(results), size):
        group = results[start : start + size]
        for result in group:  # on the way, since reading a long run a second time would be felt
            census.add(result)
        slowest = max(group, key=_time_of)
        has_failure = any(result.outcome in BAD_OUTCOMES for result in group)
        yield _Bar(report.label(slowest), _time_of(slowest), has_failure)


def _time_of(result: RequestResult) -> float:
    """A delay is no response time."""
    return result.duration_ms if result.is_request else 0
