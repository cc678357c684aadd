"""What the commands about saved requests read and print."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from sendoff.cli.display import Line, say, show_table, write
from sendoff.cli.flow_edits import keys_in
from sendoff.cli.terminal import Terminal, finish
from sendoff.model.exact_json import Json, text_of
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.items import item_info
from sendoff.operations.areas.requests import SavedRequest
from sendoff.operations.definition import In, Operation, Out
from sendoff.operations.paging import Page
from sendoff.operations.request_views import RequestDetails, RequestSummary


def run_on_request(
    operation: Operation[In, Out], workspace: str | None, name: str, given: Mapping[str, Json]
) -> Out:
    terminal = Terminal.on(workspace)
    ref = terminal.run_given(item_info, {"name": f"request:{name}"}).ref
    return terminal.run_given(
        operation, {"collection": ref.collection_id, "request": ref.request_id, **given}
    )


def parts_in(flags: Mapping[str, Any]) -> dict[str, Json]:
    """Those that were given, as the operations take them."""
    parts = dict(flags) | {
        "headers": [{"name": name, "value": value.strip()} for name, value in flags["headers"]] or None,
        "extract": dict(flags["extract"]) or None,
        "auth": flags["auth"] and keys_in(flags["auth"]),
    }
    return {key: value for key, value in parts.items() if value is not None}


def finish_saving(saved: SavedRequest, *, as_json: bool) -> NoReturn:
    unkept = (
        f"The value in {it.found_in} was not kept. Supply it with `sendoff secret set {it.name}`."
        for it in saved.placeholders
    )
    warnings = [*(saved.notes or ()), *unkept]
    finish(saved, lambda _: say(f'Saved "{_path_of(saved)}".'), as_json=as_json, warnings=warnings)


def show_requests(page: Page[RequestSummary]) -> None:
    rows = [
        (it.method, _path_of(it), (it.problem.message, "red") if it.problem else (it.url, "dim"))
        for it in page.items
    ]
    if rows:
        show_table(("Method", "Request", "Address"), rows)
    else:
        say("No request was found. `sendoff import` and `sendoff request save` add some.")


def show_request(request: RequestDetails) -> None:
    say((_path_of(request), "bold"), (f"  {request.file}", "dim"))
    say(f"{request.method} {request.url}")
    lines: list[Line] = [[(f"{label:<12}", "dim"), text] for label, text in _facts(request)]
    write(lines, is_result=True)


def _facts(request: RequestDetails) -> Iterator[tuple[str, str]]:
    tables = {
        "Path": request.path_params,
        "Query": request.params,
        "Header": request.headers,
        "Cookie": request.cookies,
        "Variable": request.variables,
    }
    for label, rows in tables.items():
        yield from ((label, f"{row.name}: {row.value}{'' if row.enabled else ' (off)'}") for row in rows)
    if request.auth:
        source = f", from {request.auth_inherited_from}" if request.auth_inherited_from else ""
        yield "Auth", text_of(request.auth) + source
    yield from (("Setting", f"{key}: {text_of(value)}") for key, value in request.settings.items())
    yield from (("Extract", f"{name}: {source}") for name, source in request.extract.items())
    yield from (("Check", text_of(check)) for check in request.checks)
    yield from (("Example", name) for name in request.examples)

    texts = {
        "Body": request.body or "",
        "Pre-request": request.pre_request_script,
        "Test script": request.test_script,
        "Docs": request.description,
    }
    for label, text in texts.items():
        yield from (("" if number else label, line) for number, line in enumerate(text.splitlines()))


def _path_of(request: RequestSummary) -> str:
    return PATH_SEPARATOR.join(filter(None, (request.collection, request.folder, request.name)))
