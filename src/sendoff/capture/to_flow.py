"""A flow that does again what was recorded, and expects the same statuses."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sendoff.capture.linking import Linker
from sendoff.capture.templating import Templater, Variables
from sendoff.engine.session import Session
from sendoff.flows.saving import expecting, flow_of_requests
from sendoff.model.capture import Captured, header_in
from sendoff.model.documents import Request
from sendoff.model.entries import Entry, entries_of
from sendoff.model.flows.files import Defaults, Flow
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import has_placeholder

_NEW_EACH_TIME = re.compile(r"(?i)(?:x-)?(?:idempotency-key|request-id|correlation-id)")


class Recorded(NamedTuple):
    flow: Flow
    extracts: list[str]
    secrets: list[str]
    notes: list[str]


def flow_of(session: Session, exchanges: Sequence[Captured], name: str) -> Recorded:
    """The exchanges are marked, and free of noise."""
    linker, variables = Linker(), Variables(session)
    linked = linker.linked(exchanges)
    extracts: list[dict[str, str]] = [{} for _ in exchanges]
    for link in linker.links:
        extracts[link.position][variables.assign(link.mark, link.name)] = link.issued.source

    templater = Templater(session, linked, variables, {})
    uses = Counter(header.value for request in templater.requests for header in request.headers)
    requests, has_cookies = [], False
    for exchange, request, extract in zip(exchanges, templater.requests, extracts, strict=True):
        status = exchange.status or 0
        # Each hop of a redirect is a step, and each step has the cookies that it was sent with.
        chosen = {"follow_redirects": 300 <= status < 400, "use_cookies": has_cookies}
        settings = HttpSettings.model_validate({key: False for key, is_off in chosen.items() if is_off})
        request = request.replace(extract=extract, assertions=(expecting(status),), settings=settings)
        requests.append(_with_fresh_keys(request, uses))
        has_cookies |= bool(header_in(exchange.headers, "set-cookie"))

    flow = flow_of_requests(requests).replace(
        name=name, defaults=Defaults(vars=entries_of(templater.new_origins))
    )
    return Recorded(flow, [name for it in extracts for name in it], variables.secrets, templater.notes())


def _with_fresh_keys(request: Request, uses: Counter[str]) -> Request:
    """A key that was sent twice was repeated on purpose, and stays."""

    def fresh(header: Entry) -> Entry:
        is_made_up = uses[header.value] == 1 and not has_placeholder(header.value)
        return (
            header.replace(value="{{$guid}}")
            if is_made_up and _NEW_EACH_TIME.fullmatch(header.name)
            else header
        )

    return request.replace(headers=tuple(map(fresh, request.headers)))
