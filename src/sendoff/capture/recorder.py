"""From what the addon reports to what is stored: read, masked, cut to size, and filtered by the rules."""

from datetime import UTC, datetime

from sendoff.capture import wire
from sendoff.capture.bodies import within_limit
from sendoff.capture.har import written_time
from sendoff.capture.marks import shown, unmarked
from sendoff.capture.masking import Masker
from sendoff.capture.rulebook import KeptRule
from sendoff.capture.store import TrafficStore
from sendoff.engine.session import Session
from sendoff.model.capture import Captured, Line, Program
from sendoff.model.capture_rules import CHANGES_TRAFFIC

REFUSED = "Sendoff refused the connection."


class Recorder:
    def __init__(self, session: Session) -> None:
        self._store = session.workspace.kept(TrafficStore)
        self._masker = Masker(session.redactor)
        self._most = session.limits.captured_body_bytes

    def request(self, request: wire.Request, program: Program | None) -> Captured:
        """Unmasked."""
        body, state = request.body.text(self._most)
        return Captured(
            id="",
            source="capture",
            time="",
            method=request.method,
            url=request.url,
            request_headers=request.headers,
            request_body=body,
            request_body_state=state,
            request_bytes=request.body.size,
            program=program,
        )

    def masked(self, exchange: Captured) -> Captured:
        return shown(self._marked(exchange))

    def record(self, report: wire.Report, program: Program | None, rules: list[KeptRule]) -> bool:
        """Whether it was kept."""
        exchange = within_limit(self._marked(self._exchange(report, program)), self._most)
        line = Line.of(exchange.replace(url=unmarked(exchange.url)))
        sorting = [kept for kept in rules if kept.rule.action not in CHANGES_TRAFFIC]
        matching = [kept for kept in sorting if kept.rule.matches(line)]
        if hit := [*report.note.rule_ids, *(kept.id for kept in matching)]:
            self._store.count_hits(hit)

        met = {kept.rule.action for kept in matching}
        is_wanted = "only" in met or all(kept.rule.action != "only" for kept in sorting)
        if is_kept := is_wanted and "hide" not in met:
            self._store.add(exchange)
        return is_kept

    def _marked(self, exchange: Captured) -> Captured:
        if revealed := self._masker.learn(exchange):
            self._store.hide(revealed)
        return self._masker.marked(exchange)

    def _exchange(self, report: wire.Report, program: Program | None) -> Captured:
        timing, error = (
            report.moments.timing(),
            report.error and report.error.removeprefix("Connection killed: "),
        )
        exchange = self.request(report.request, program).replace(
            time=written_time(datetime.fromtimestamp(report.moments.began, UTC)),
            error=error,
            duration_ms=timing.total_ms,
            timing=timing,
            server_address=report.server and _address(*report.server),
            rules=report.note.rules,
            redirected_to=report.note.redirected_to,
            is_staged=report.note.is_staged or report.is_own_doing or (error or "").startswith(REFUSED),
        )
        if (response := report.response) is None:
            return exchange

        body, state = response.body.text(self._most)
        return exchange.replace(
            status=response.status,
            status_text=response.reason,
            http_version=response.version.replace("2.0", "2"),
            headers=response.headers,
            body=body,
            body_state=state,
            body_bytes=response.body.size,
        )


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
