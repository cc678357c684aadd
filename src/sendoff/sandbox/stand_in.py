"""What a sandbox and a mock have in common: faults that can be armed, and a journal that can be read."""

from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.faults import Fault
from sendoff.model.sandbox import Requests, Status
from sendoff.model.scenarios import Matcher
from sendoff.model.settings import Limits
from sendoff.model.wording import counted
from sendoff.safety.redaction import Redactor
from sendoff.sandbox.messages import Call, Responder, path_fits
from sendoff.sandbox.scenarios.evidence import Evidence
from sendoff.sandbox.stage import Stage


class StandIn:
    def __init__(
        self, title: str, responder: Responder, limits: Limits, redactor: Redactor, seed: int = 0
    ) -> None:
        self.title = title
        self.stage = Stage(responder, limits, redactor, seed)

    def status(self, name: str, url: str) -> Status:
        return Status(
            name=name,
            kind="mock",
            url=url,
            title=self.title,
            routes=len(self.stage.responder.routes),
            requests=self.stage.journal.total,
            faults=self.stage.faults.shown(),
        )

    def arm(self, fault: Fault) -> None:
        self.refuse_if_idle(fault)
        self.stage.faults.arm(fault)

    def refuse_if_idle(self, fault: Fault) -> None:
        """A fault that could never strike would let a test pass without meeting it."""
        if fault.is_of_webhooks:
            raise UsageError("no_webhooks", "A mock sends no webhooks.", "Start a sandbox of its document.")
        self._insist_on_route(fault.method, fault.path)

    def _insist_on_route(self, method: str, path: str) -> None:
        responder = self.stage.responder
        methods = {it.method for it in responder.routes} if method in ("", "*") else {method}
        is_a_route = any(it.method in methods and path_fits(path, it.path) for it in responder.routes)
        if not is_a_route and not any(responder.template_of(Call(it, path, (), {})) for it in methods):
            raise NotFoundError("route", f"{method} {path}".strip() or "*", map(" ".join, responder.routes))

    def requests(self, matcher: Matcher, limit: int) -> Requests:
        journal = self.stage.journal
        found = Evidence(journal, 0).matching(matcher)
        warning = f"Order cannot be proved: the journal has evicted {counted(journal.evicted, 'request')}."
        return Requests(
            requests=[journal.shown(it) for it in found[-limit:]],
            total=len(found),
            evicted=journal.evicted,
            warning=warning if journal.evicted else None,
        )

    async def reset(self) -> None:
        self.stage.faults.clear()
        self.stage.journal.clear()
