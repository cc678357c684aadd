"""What a request's own file asks of its response: `extract`, and then the checks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sendoff.engine.checks.assertion import Evidence
from sendoff.engine.checks.examiner import Examiner
from sendoff.engine.current_values import CurrentValue, issued_secret
from sendoff.engine.extraction import Extractor
from sendoff.engine.options import SendOptions
from sendoff.engine.response import MaskedView, View
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Verbatim
from sendoff.model.errors import SendoffError
from sendoff.model.results import CheckResult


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
        if sent.step.request.assertions:
            self._check(sent, (sent.borrowed and sent.borrowed.for_checks) or real)

    def extract(self, sent: Sent, real: View) -> None:
        redactor, limits = self.session.redactor, self.session.limits
        extractor = Extractor(
            real, MaskedView(real, redactor), redactor, limits, self.for_agent, self.options.is_isolated
        )
        for name, source in sent.step.request.extract.items():
            self._extract(sent, extractor, name, source)

    def _check(self, sent: Sent, real: View) -> None:
        certificate = sent.reply.certificate if sent.reply else None
        evidence = Evidence(real, self.session.limits, self.locate, certificate, self.session.redactor)
        masked = MaskedView(real, self.session.redactor)  # anew, since extracting may have made more secret
        renderer = self.surroundings.renderer(sent.step, sent.turn.row, lenient=self.options.as_newman)
        examiner = Examiner(evidence, masked, renderer, self.for_agent)
        for check in sent.step.request.assertions:
            if check.enabled:
                sent.add_check(*examiner.run(check))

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
