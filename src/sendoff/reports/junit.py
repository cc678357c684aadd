"""JUnit XML: a suite for each request or step of each iteration, and a case for each check or error."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import quoteattr

from sendoff.model.results import CheckStatus, Outcome
from sendoff.model.runs import RequestResult
from sendoff.reports.report import Report, problems_of
from sendoff.reports.steps import action_of, remarks_on, repetition_of

Ending = Literal["failure", "error", "skipped"] | None

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENDINGS: dict[CheckStatus, Ending] = {
    "passed": None,
    "failed": "failure",
    "error": "error",
    "unverified": "error",  # the run does not pass, so a CI page must not look as if it did
    "skipped": "skipped",
}


class _Case(NamedTuple):
    name: str
    ending: Ending
    kind: str = ""
    message: str = ""
    details: str = ""


def render(report: Report) -> Iterator[str]:
    run = report.run
    endings = Counter(case.ending for result in report.results for case in _cases(report, result))
    own = _cases_of_the_run(report, endings)
    endings.update(case.ending for case in own)

    attributes = {"name": run.name, **_counts(endings), "time": _seconds(run.duration_ms)}
    written = " ".join(f"{name}={quoteattr(_legal(value))}" for name, value in attributes.items())
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {written}>\n'
    for result in report.results:
        yield _text_of(_suite_of(report, result))
    if own:
        yield _text_of(_suite(run.name, run.name, own, 0))
    yield "</testsuites>\n"


def _cases(report: Report, result: RequestResult) -> list[_Case]:
    cases = [
        _Case(part, "error", problem.code, problem.message, problem.hint)
        for part, problem in problems_of(result)
    ]
    for check in result.checks:
        compared = {"Expected": check.expected, "Actual": check.actual}
        details = "\n".join(f"{label}: {text}" for label, text in compared.items() if text is not None)
        cases.append(_Case(check.name, _ENDINGS[check.status], check.type, check.message or "", details))
    if result.outcome is Outcome.SKIPPED:
        cases.append(_Case("Step" if result.step else "Request", "skipped", message=result.reason or ""))
    return list(map(_excused, cases)) if report.is_excused(result) else cases


def _excused(case: _Case) -> _Case:
    if case.ending != "failure":
        return case
    return case._replace(ending="skipped", message=f"It fails in the baseline too. {case.message}")


def _cases_of_the_run(report: Report, endings: Counter[Ending]) -> list[_Case]:
    """A run that was cut short, or had to check something and did not, is an error of its own."""
    run = report.run
    is_unexplained = not (report.has_passed or endings["failure"] or endings["error"])
    is_wanted = run.state != "finished" or is_unexplained
    return [_Case("Run", "error", run.state, run.reason or "")] if is_wanted else []


def _suite_of(report: Report, result: RequestResult) -> Element:
    title, turn = report.titles.of(result), report.turn_of(result)
    suffix = repetition_of(result) + (f" [{turn}]" if turn else "")
    cases = [case._replace(name=case.name + suffix) for case in _cases(report, result)]
    suite = _suite(title + suffix, title, cases, result.duration_ms)
    suite.set("timestamp", report.run.started_at[:19])  # the schema allows no fraction and no zone

    lines = [action_of(result), *remarks_on(result)]
    SubElement(suite, "system-out").text = "\n".join(lines + [line.text for line in result.script_logs])
    return suite


def _suite(name: str, class_name: str, cases: Sequence[_Case], duration_ms: float) -> Element:
    counts = _counts(Counter(case.ending for case in cases))
    suite = Element("testsuite", {"name": name, **counts, "time": _seconds(duration_ms)})
    seen = Counter[str]()
    for case in cases:
        seen[case.name] += 1  # CI servers keep only one of two cases with the same name
        unique = f"{case.name} ({seen[case.name]})" if seen[case.name] > 1 else case.name
        time = _seconds(duration_ms / len(cases))
        element = SubElement(suite, "testcase", name=unique, classname=class_name, time=time)
        if case.ending == "skipped":
            SubElement(element, "skipped", message=case.message)
        elif case.ending:
            ending = SubElement(element, case.ending, type=case.kind, message=case.message)
            ending.text = f"{case.message}\n{case.details}".strip()
    return suite


def _counts(endings: Counter[Ending]) -> dict[str, str]:
    return {
        "tests": str(endings.total()),
        "failures": str(endings["failure"]),
        "errors": str(endings["error"]),
        "skipped": str(endings["skipped"]),
    }


def _seconds(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.3f}"


def _text_of(suite: Element) -> str:
    indent(suite, level=1)
    return f"  {_legal(tostring(suite, encoding='unicode'))}\n"


def _legal(text: str) -> str:
    """XML 1.0 has no way at all to hold some characters."""
    return _NOT_IN_XML.sub(lambda match: ascii(match[0]).strip("'"), text)
