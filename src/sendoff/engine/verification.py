"""What a request's own file asks of its response: `extract`, and then the checks."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from pkgutil import resolve_name

from sendoff.engine.base_urls import BASE, base_url_in, path_below
from sendoff.engine.checks.answers.reading import is_answer_to_prompt
from sendoff.engine.checks.assertion import Asked, Evidence
from sendoff.engine.checks.examiner import Examiner
from sendoff.engine.checks.judges import needs_judge
from sendoff.engine.current_values import CurrentValue, issued_secret
from sendoff.engine.extraction import Extractor
from sendoff.engine.options import SendOptions
from sendoff.engine.provisions import Provisions
from sendoff.engine.response import MaskedView, View
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Verbatim
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.results import CheckResult
from sendoff.model.tree import Step

_FITS_DOCUMENT = Check(type="openapi")
_JUDGE = "sendoff.llm.judging:rule"


@dataclass(frozen=True)
class Verifier:
    session: Session
    options: SendOptions
    surroundings: Surroundings
    locate: Callable[[str], Path]
    for_agent: bool

    def verify(self, sent: Sent, real: View) -> None:
        if sent.step.request.extract:
            self.extract(sent, real)
        self._check(sent, real)

    def waits_for_judges(self, sent: Sent) -> bool:
        return self.options.asks_judges and any(map(needs_judge, sent.step.request.assertions))

    async def verify_with_judges(self, sent: Sent, real: View, provisions: Provisions) -> None:
        """They are asked after `extract`, which may make more of the response secret."""
        self.extract(sent, real)
        judged = (sent.borrowed and sent.borrowed.for_checks) or real
        examiner, rule = self._examiner(sent, judged), resolve_name(_JUDGE)
        for place, check in enumerate(sent.step.request.assertions):
            if needs_judge(check) and (inquiry := examiner.inquiry(check)):
                sent.rulings[place] = await rule(provisions, inquiry, is_answer_to_prompt(judged))
        self._check(sent, real)

    def _check(self, sent: Sent, real: View) -> None:
        checks = sent.step.request.assertions
        is_bound = bool(_spec_of(sent.step)) and sent.journey is not None
        if not (checks or is_bound):
            return

        examiner = self._examiner(sent, (sent.borrowed and sent.borrowed.for_checks) or real)
        for place, check in enumerate(checks):
            if check.enabled:
                sent.add_check(*examiner.advised_by(sent.rulings.get(place)).run(check))
        if is_bound and all(check.type != _FITS_DOCUMENT.type for check in checks):
            self._compare_with_document(sent, examiner)
        _warn_of_passing_error(sent, real.status)

    def extract(self, sent: Sent, real: View) -> None:
        redactor, limits = self.session.redactor, self.session.limits
        extractor = Extractor(
            real, MaskedView(real, redactor), redactor, limits, self.for_agent, self.options.is_isolated
        )
        for name, source in sent.step.request.extract.items():
            self._extract(sent, extractor, name, source)

    def _examiner(self, sent: Sent, real: View) -> Examiner:
        session, step = self.session, sent.step
        certificate = sent.reply.certificate if sent.reply else None
        method, url = (sent.journey.outgoing.method, sent.journey.outgoing.url) if sent.journey else ("", "")
        renderer = self.surroundings.renderer(step, sent.turn.row, lenient=self.options.as_newman)
        base_url = base_url_in(renderer.fresh()) if _spec_of(step) else ""
        asked = Asked(method, url, _spec_of(step), step.request.operation, base_url)
        if isinstance(step.request, PromptCall):
            asked = asked._replace(tools={tool.name: tool.parameters for tool in step.request.tools})
        evidence = Evidence(real, session.limits, self.locate, certificate, session.redactor, asked=asked)
        masked = MaskedView(real, session.redactor)  # anew, since extracting may have made more secret
        return Examiner(evidence, masked, renderer, self.for_agent)

    def _compare_with_document(self, sent: Sent, examiner: Examiner) -> None:
        """Nobody asked for this check, so it only warns, and spares a large body."""
        is_small = sent.body and sent.body.size <= self.session.limits.history_body_bytes
        if not is_small or _is_for_another_service(sent.step, examiner.evidence.asked):
            return
        _, masked = examiner.run(_FITS_DOCUMENT)
        if masked.status == "failed":
            name = sent.step.request.name or "The response"
            sent.warnings.append(f"{name} departs from {_spec_of(sent.step)}: {masked.actual}.")

    def _extract(self, sent: Sent, extractor: Extractor, name: str, source: str) -> None:
        value: CurrentValue | None = None
        failure = CheckResult(type="extract", name=f"extract {name}", status="failed", passed=False)
        try:
            found = extractor.extract(source)
            failure = failure.replace(message=f"Nothing in the response matches {source}.")
        except SendoffError as error:
            found = None
            failure = failure.replace(status="error", message=f"{error} {error.problem.hint}")

        if found is None:
            sent.add_check(failure, failure)
        elif found.is_secret or self.surroundings.is_secret_name(name):
            value = sent.extracted[name] = issued_secret(
                name, found.text, self.options.environment, sent.issuer
            )
        else:
            value = sent.extracted[name] = Verbatim(found.text)

        # When nothing was found the old value goes too, or later requests could pass on stale data.
        self.surroundings.assign("extracted", sent.step, name, value)


def _warn_of_passing_error(sent: Sent, status: int) -> None:
    """An API that was just imported passes like this before anyone has logged in, with 401 throughout."""
    if (
        status >= HTTPStatus.BAD_REQUEST
        and sent.checks
        and all(check.passed and check.type == _FITS_DOCUMENT.type for check in sent.checks)
    ):
        sent.warnings.append(
            f"A {status} passed, since the OpenAPI document declares it and nothing else was checked. "
            "To demand success, add the check {type: status, expected: 2xx}."
        )


def _is_for_another_service(step: Step, asked: Asked) -> bool:
    """A collection may also hold requests to others, such as to the one that it logs in with."""
    if asked.operation or step.request.url.startswith(BASE) or not asked.base_url:
        return False
    return path_below(asked.base_url, asked.url) is None


def _spec_of(step: Step) -> str:
    return step.ancestors[0].spec if step.ancestors else ""
