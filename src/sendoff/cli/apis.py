"""APIs, their endpoints and their traffic in the terminal."""

from sendoff.cli.cells import show_verdict
from sendoff.cli.display import say, show_table
from sendoff.model.wording import counted
from sendoff.operations.areas.apis import ApiSummary, BodyOutline, EndpointLine, EndpointOutline, Outline
from sendoff.operations.areas.conformance import Conformance, Coverage
from sendoff.operations.paging import Page


def show_apis(page: Page[ApiSummary]) -> None:
    if not page.items:
        say("There is no OpenAPI document yet. Bring one in with `sendoff import`.")
        return
    rows = (
        (
            it.name if it.is_provider else ("not bound", "dim"),
            it.spec,
            it.version or "",
            (it.problem.message, "red") if it.problem else str(it.endpoints),
        )
        for it in page.items
    )
    show_table(("Provider", "Document", "Version", "Endpoints"), rows)


def show_endpoints(page: Page[EndpointLine]) -> None:
    if not page.items:
        say("No endpoint matches.")
        return
    rows = (
        (
            (it.endpoint, "dim" if it.deprecated else ""),
            it.operation_id or "",
            ", ".join(it.tags),
            it.summary or "",
        )
        for it in page.items
    )
    show_table(("Endpoint", "operationId", "Tags", "Summary"), rows)


def show_outline(outline: Outline) -> None:
    say(
        (outline.api.title or outline.api.name, "bold"),
        (f"  {outline.api.version}  {outline.api.spec}", "dim"),
    )
    for endpoint in outline.items:
        say()
        _show_endpoint(endpoint)


def _show_endpoint(endpoint: EndpointOutline) -> None:
    labels = (endpoint.operation_id, *endpoint.tags, endpoint.deprecated and "deprecated")
    say((endpoint.endpoint, "bold"), (f"  {', '.join(str(it) for it in labels if it)}", "dim"))
    if endpoint.summary:
        say(f"  {endpoint.summary}")
    if endpoint.security:
        _show_part("auth", " or ".join(endpoint.security))
    for parameter in endpoint.parameters:
        _show_part(parameter.place, f"{parameter.name}{'' if parameter.required else '?'}: {parameter.type}")
    if endpoint.body:
        _show_part("body", _body_text(endpoint.body))
    for response in endpoint.responses:
        _show_part(
            response.status, _body_text(response.body) if response.body else response.description or ""
        )


def _show_part(label: str, text: str) -> None:
    say((f"  {label:<8}", "dim"), text)


def _body_text(body: BodyOutline) -> str:
    return body.type or ", ".join(body.media_types)


def show_conformance(found: Conformance) -> None:
    rows = [
        (
            it.endpoint,
            str(it.status),
            (f"{it.place} {it.message}", colour),
            f"{it.responses}{'' if it.is_in_latest else ', not the latest'}",
            it.ref.history_id or "",
        )
        for departures, colour in ((found.violations, "red"), (found.unverifiable, "yellow"))
        for it in departures
    ]
    if rows:
        show_table(("Endpoint", "Status", "Departure", "Responses", "Newest"), rows)
        say()
    say(f"Compared {counted(found.responses, 'response')} of {counted(found.endpoints, 'endpoint')}.")
    show_verdict(found.verdict, found.reason or "")


def show_coverage(coverage: Coverage) -> None:
    rows = (
        (
            it.endpoint,
            str(it.calls) if it.calls else ("never", "yellow"),
            (" ".join(it.seen), "green"),
            (" ".join(it.unseen), "dim"),
            (" ".join(map(str, it.undeclared)), "red"),
        )
        for it in (*coverage.called, *coverage.never_called)
    )
    show_table(("Endpoint", "Calls", "Seen", "Not seen", "Undeclared"), rows)
    for stray in coverage.unknown_paths:
        say(("Not in the document: ", "red"), f"{stray.request}, {counted(stray.calls, 'call')}")
    say()
    say(f"Endpoints: {coverage.endpoints}. Statuses: {coverage.statuses}.")
    show_verdict(coverage.verdict, coverage.reason or "")
