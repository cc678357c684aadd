"""What became of one request, and its two accounts: the real one, and the masked one that is kept."""

from dataclasses import dataclass, field
from functools import cached_property
from secrets import token_hex
from typing import TYPE_CHECKING

from sendoff.engine import response
from sendoff.engine.checks.judges import Ruling
from sendoff.engine.current_values import CurrentValue, text_in
from sendoff.engine.judgement import NO_RESPONSE, SKIPPED, Judgement, judge_request
from sendoff.engine.options import Turn
from sendoff.engine.reply import Reply
from sendoff.engine.response import Spool, View
from sendoff.engine.scripts.effects import Scripted
from sendoff.engine.tracer import Tracer
from sendoff.model import exact_json
from sendoff.model.content import LiveExchange
from sendoff.model.errors import SendoffError
from sendoff.model.messages import Message
from sendoff.model.results import (
    CheckResult,
    Exchange,
    Header,
    Outcome,
    SentRequest,
    SideRequest,
    Visualization,
)
from sendoff.model.settings import MEGABYTE
from sendoff.model.tree import Step
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import Secret

if TYPE_CHECKING:
    from sendoff.engine.protocols.http.client import Journey

_HARMLESS = (Outcome.PASSED, Outcome.UNCHECKED)
_LONGEST_REQUEST_BODY = 256 * 1024
_CUT_MARGIN = 16 * 1024  # masking goes this far past a cut, so that no secret is cut in two first


@dataclass
class Sent:
    step: Step
    """With the changes that its scripts have made so far."""

    turn: Turn
    environment: str | None
    redactor: Redactor
    kept_body_bytes: int
    held_to: list[Secret]
    """Secrets that a script has read, and could have put anywhere in the request."""

    history_id: str = field(default_factory=lambda: f"h-{token_hex(6)}")
    tracer: Tracer = field(default_factory=Tracer)
    journey: "Journey | None" = None
    error: SendoffError | None = None
    checks: list[CheckResult] = field(default_factory=list)
    masked_checks: list[CheckResult] = field(default_factory=list)
    rulings: dict[int, Ruling] = field(default_factory=dict)
    """What judges said, by the place of each one's check."""

    extracted: dict[str, CurrentValue] = field(default_factory=dict)
    scripted: Scripted = field(default_factory=Scripted)
    side_requests: list[SideRequest] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    borrowed: Reply | None = None
    """What a step that sends nothing looks at."""

    _reply: Reply | None = None

    @property
    def issuer(self) -> str:
        return self.journey.issuer if self.journey else self.borrowed.issuer if self.borrowed else ""

    @property
    def reply(self) -> Reply | None:
        """The real response, once there is one. Scripts and checks share it, so it is decoded only once."""
        if self._reply is None and not self.error and self.journey and (arrival := self.journey.arrival):
            content_type = response.content_type_of(arrival.headers)
            view = View(
                arrival.status,
                arrival.headers,
                self.journey.stopwatch.elapsed_ms,
                lambda: response.decode(arrival.body.read(), content_type),
            )
            carried, body = self.journey.outgoing.secrets, arrival.body
            self._reply = Reply(
                view, body.size, body.read, arrival.reason, carried, self.issuer, arrival.certificate
            )
        return self._reply or self.borrowed

    @property
    def view(self) -> View | None:
        return reply.view if (reply := self.reply) else None

    @property
    def body(self) -> Spool | None:
        return self.journey.arrival.body if self.journey and self.journey.arrival else None

    @cached_property
    def exchange(self) -> Exchange:
        """The account for history, reports, the terminal and agents."""
        return self._account(self.redactor)

    def add_check(self, real: CheckResult, masked: CheckResult) -> None:
        self.checks.append(real)
        self.masked_checks.append(masked)

    def add_side_request(self, exchange: Exchange) -> None:
        self.side_requests.append(
            SideRequest(
                method=exchange.request.method,
                url=exchange.request.url,
                status=exchange.status,
                error=exchange.error,
                history_id=exchange.history_id,
            )
        )

    def warn(self, warnings: list[str]) -> None:
        """Add to the account, also after it has been drawn up."""
        self.exchange = self.exchange.replace(warnings=[*self.exchange.warnings, *warnings])
        self.warnings += warnings  # last, or an account that is only now drawn up would have them twice

    def unmasked(self) -> LiveExchange:
        """The account for a person at the window, with the whole body."""
        account = self._account(_NoMasking())
        content = self.body.as_content(account.content_type) if self.body else None
        return LiveExchange(**dict(account), content=content)

    def _account(self, redactor: Redactor) -> Exchange:
        is_masked = redactor is self.redactor
        checks = [_mask_check(check, redactor) for check in self.masked_checks] if is_masked else self.checks
        judgement = self._judgement(checks)
        return Exchange(
            history_id=self.history_id,
            name=redactor.values(self.step.request.name),
            ref=self.step.ref,
            environment=self.environment,
            outcome=judgement.outcome,
            verdict=judgement.verdict,
            reason=judgement.reason,
            error=self.redactor.problem(self.error.problem) if self.error else None,
            checks=checks,
            extracted={name: _shown(value, is_masked) for name, value in self.extracted.items()},
            request=self._request(redactor),
            protocol=None if self.step.request.protocol == "http" else self.step.request.protocol,
            warnings=[redactor.values(warning) for warning in self._all_warnings()],
            side_requests=self.side_requests,
            **self._from_scripts(),
            **self._response(redactor),
        )

    def _all_warnings(self) -> list[str]:
        return self.warnings + self.journey.warnings if self.journey else self.warnings

    def _judgement(self, checks: list[CheckResult]) -> Judgement:
        if self.error:
            return NO_RESPONSE
        judgement = judge_request(checks, self.scripted.errors, self.side_requests)
        return SKIPPED if self.scripted.is_skipped and judgement.outcome in _HARMLESS else judgement

    def _from_scripts(self) -> dict[str, exact_json.Json]:
        """Masked once more, since a later script may have made secret what an earlier one said."""
        scripted, mask = self.scripted, self.redactor.values
        return {
            "script_logs": [line.replace(text=mask(line.text)) for line in scripted.logs],
            "script_errors": [self.redactor.problem(problem) for problem in scripted.errors],
            "visualization": Visualization(html=mask(scripted.visualization))
            if scripted.visualization
            else None,
        }

    def _request(self, redactor: Redactor) -> SentRequest:
        if self.journey is None:
            return SentRequest(method=self.step.request.label, url=redactor.text(self.step.request.address))

        outgoing = self.journey.outgoing
        body = outgoing.preview[: _LONGEST_REQUEST_BODY + _CUT_MARGIN]
        return SentRequest(
            method=outgoing.label,
            url=redactor.text(outgoing.url),
            headers=_headers(self.journey.sent_headers or outgoing.headers, redactor),
            body=_without_margin(
                redactor.body(body), is_cut=len(body) == _LONGEST_REQUEST_BODY + _CUT_MARGIN
            ),
        )

    def _response(self, redactor: Redactor) -> dict[str, exact_json.Json]:
        if self.journey is None:
            return {}
        redirects = [
            hop.replace(url=redactor.text(hop.url), location=redactor.text(hop.location))
            for hop in self.journey.redirects
        ]
        travelled: dict[str, exact_json.Json] = {
            "timing": self.journey.stopwatch.timing(),
            "redirects": redirects,
        }
        if (log := self.journey.log) and log.total:
            travelled["messages"] = [mask_message(message, redactor) for message in log.kept()]
        arrival = self.journey.arrival
        if arrival is None:
            return travelled

        content_type = response.content_type_of(arrival.headers)
        most = self.kept_body_bytes if redactor is self.redactor else min(self.kept_body_bytes, MEGABYTE)
        start = arrival.body.read(most + _CUT_MARGIN)
        is_cut = len(start) < arrival.body.size
        is_binary = response.is_binary(start[:1024], content_type)
        text = "" if is_binary else redactor.body(response.decode(start, content_type))
        return travelled | {
            "status": arrival.status,
            "status_text": redactor.values(arrival.reason),
            "http_version": arrival.http_version,
            "headers": _headers(arrival.headers, redactor),
            "body": _without_margin(text, is_cut=is_cut),
            "body_bytes": arrival.body.size,
            "body_state": "binary" if is_binary else "cut" if is_cut else "complete",
            "certificate": arrival.certificate,
        }


class _NoMasking(Redactor):
    def text(self, text: str) -> str:
        return text

    def header(self, name: str, value: str) -> str:
        return value


def _without_margin(text: str, *, is_cut: bool) -> str:
    return text[:-_CUT_MARGIN] if is_cut else text


def _headers(headers: list[tuple[str, str]], redactor: Redactor) -> list[Header]:
    return [Header(name=redactor.values(name), value=redactor.header(name, value)) for name, value in headers]


def _shown(value: CurrentValue, is_masked: bool) -> str:
    return MASK if is_masked and isinstance(value, Secret) else text_in(value)


def mask_message(message: Message, redactor: Redactor) -> Message:
    if isinstance(redactor, _NoMasking):
        return message
    details = message.details and exact_json.loads(redactor.body(exact_json.dumps(message.details)))
    return message.replace(
        data=redactor.body(message.data), topic=redactor.text(message.topic), details=details
    )


def _mask_check(check: CheckResult, redactor: Redactor) -> CheckResult:
    texts = {key: getattr(check, key) for key in ("name", "expected", "actual", "message")}
    masked = {key: text and redactor.values(text) for key, text in texts.items()}
    return check if masked == texts else check.replace(**masked)
