"""What every run from the terminal does with the flags for connections and reports."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

from sendoff.formats.postman.certificates import read_certificates
from sendoff.model.errors import StorageError
from sendoff.model.flows.matrix import Matrix
from sendoff.model.results import Verdict
from sendoff.model.settings import HttpSettings
from sendoff.operations.run_arguments import TerminalConduct
from sendoff.operations.sources import Sources
from sendoff.reports.report import Report, RunReport
from sendoff.reports.reporters import reporter_named, write_report
from sendoff.reports.saving import destination

R = TypeVar("R", bound=RunReport | Matrix)

FileToLeave = tuple[Path, Callable[[Path], None]]


def http_settings(sources: Sources, arguments: TerminalConduct) -> HttpSettings:
    """As in Newman, the list comes first, and `--ssl-client-cert` serves the hosts that it leaves."""
    settings, path = arguments.settings, arguments.certificate_list
    if path is None:
        return settings
    listed = read_certificates(sources.json_in(path), path.name)
    return settings.replace(client_certificates=(*listed, *(settings.client_certificates or ())))


def data_name(file: Path, root: Path) -> str:
    """As a run's record has it: from the workspace, if it is in there."""
    path = file.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def report_files(arguments: TerminalConduct, make_report: Callable[[], Report]) -> list[FileToLeave]:
    if not arguments.reports:
        return []
    report = make_report()
    return [
        (destination(path, "run-report", reporter.suffix), partial(write_report, reporter, report))
        for name, path in arguments.reports.items()
        if (reporter := reporter_named(name))
    ]


def with_files(report: R, wanted: Iterable[FileToLeave]) -> R:
    """Write them. One that cannot be written costs neither the other files nor the result."""
    files, problems = [], []
    for path, write in wanted:
        try:
            write(path)
            files.append(str(path))
        except StorageError as error:
            problems.append(f"{error} {error.problem.hint}")

    changes: dict[str, object] = {"files": files or None, "warnings": [*report.warnings, *problems]}
    if problems and not report.exit_code:
        changes |= {"verdict": Verdict.ERROR, "reason": problems[0]}
    return cast(R, report.replace(**changes))
