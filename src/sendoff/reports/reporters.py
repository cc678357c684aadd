"""The report files. A new kind is a module with `render(report)`, and a line in `REPORTERS`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeVar

from sendoff.engine.session import Session
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.load.results import is_load_test
from sendoff.model.results import BAD_OUTCOMES, Exchange
from sendoff.model.runs import RequestResult, Run
from sendoff.reports.report import Report
from sendoff.reports.saving import save

M = TypeVar("M", bound=Model)


class Reporter(NamedTuple):
    module: str
    suffix: str
    other_names: tuple[str, ...] = ()
    """Those of Newman's add-ons that it stands in for."""


REPORTERS = {
    "junit": Reporter("junit", ".xml", ("junitfull", "junitxray")),
    "json": Reporter("json_file", ".json"),
    "markdown": Reporter("markdown", ".md", ("md",)),
    "html": Reporter("html_page", ".html", ("htmlextra",)),
}


def reporter_named(name: str) -> Reporter | None:
    return next((found for key, found in REPORTERS.items() if name in (key, *found.other_names)), None)


def reporter_for(path: str) -> Reporter | None:
    """The one that a file's ending suggests."""
    return next((found for found in REPORTERS.values() if path.lower().endswith(found.suffix)), None)


def masked_report(session: Session, run: Run, results: Sequence[RequestResult]) -> Report:
    """Masked once more, since a later request may have made secret what an earlier one showed."""
    mask = _Mask(session)
    in_order = [mask.item(result) for result in sorted(results, key=lambda result: result.iteration)]
    failed = [result for result in in_order if result.outcome in BAD_OUTCOMES]
    return Report(mask.item(run), in_order, failed, mask.exchange_of)


def stored_report(session: Session, run: Run) -> Report:
    """The same, of results that are read as they are needed."""
    if is_load_test(run.run_id):
        hint = f"Write its report with: sendoff load show {run.run_id} --report FILE"
        raise UsageError("wrong_kind", "That run is a load test, which keeps no single results.", hint)
    mask, runs = _Mask(session), session.workspace.runs
    results, failed = runs.all_results(run.run_id), runs.all_results(run.run_id, BAD_OUTCOMES)
    return Report(mask.item(run), results.changed(mask.item), failed.changed(mask.item), mask.exchange_of)


class _Mask:
    def __init__(self, session: Session) -> None:
        self._history = session.workspace.history
        self._text = lru_cache(maxsize=4096)(session.redactor.text)

    def item(self, item: M) -> M:
        data = item.model_dump(mode="json", exclude_defaults=True)
        changed = exact_json.map_strings(data, self._text)
        return item if changed == data else item.model_validate(changed)

    def exchange_of(self, result: RequestResult) -> Exchange | None:
        with suppress(SendoffError):
            return self.item(self._history.exchange(result.history_id))
        return None


def rendered(reporter: Reporter, report: Report) -> Iterable[str]:
    render: Callable[[Report], Iterable[str]] = import_module(f"{__package__}.{reporter.module}").render
    return render(report)


def write_report(reporter: Reporter, report: Report, path: Path) -> None:
    save(path, rendered(reporter, report))
