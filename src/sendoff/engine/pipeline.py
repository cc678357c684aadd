"""The one way a request is sent, whoever asks.

inherit → resolve → guards → cookies → transport → extract → checks → redact → record
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sendoff.engine import response
from sendoff.engine.checks.assertion import Evidence
from sendoff.engine.checks.examiner import Examiner
from sendoff.engine.current_values import CurrentValue, issued_secret
from sendoff.engine.destinations import destinations_of
from sendoff.engine.extraction import Extractor
from sendoff.engine.production import production_origins
from sendoff.engine.protocols.http.client import HttpClient, Journey
from sendoff.engine.protocols.http.cookies import Jar
from sendoff.engine.protocols.http.outgoing import SAFE_METHODS, resolve
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.response import MaskedView, View
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Renderer, Verbatim
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError, StorageError, UsageError
from sendoff.model.origins import with_scheme
from sendoff.model.results import CheckResult
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.safety.guards import OriginGuard, ProductionGuard
from sendoff.workspace.history import Record


@dataclass(frozen=True)
class SendOptions:
    environment: Environment | None = None
    allow_production: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """Runtime variables, for this send or run only."""

    globals: Mapping[str, str] = field(default_factory=dict)
    settings: HttpSettings = field(default_factory=HttpSettings)
    as_newman: bool = False
    """A person is running a Postman file: unknown variables go as typed, and its files may be anywhere."""

    chosen_files: tuple[str, ...] = ()
    """Files that a person named for this send, which need not be in the workspace."""

    run_id: str | None = None


class Pipeline:
    """Sends requests for one caller under one environment. Call `save` to keep what they left behind."""

    def __init__(self, session: Session, caller: Caller, options: SendOptions) -> None:
        environment = options.environment
        self._session = session
        self._caller = caller
        self._options = options
        self._environment_id = environment.id if environment else ""

        self._surroundings = Surroundings(session, environment)
        self._surroundings.globals.update(options.globals)
        self._surroundings.runtime.update(options.variables)

        guarded = production_origins(session, session.workspace.environments.guarded())
        self._production = ProductionGuard(caller, environment, guarded, allowed=options.allow_production)
        self._jar = Jar(session.cookies.read(self._environment_id), session.redactor)
        origins = OriginGuard(caller, session.grants, environment)
        self._client = HttpClient(
            session, caller.network, self._production, origins, self._jar, options.settings
        )

        self._unsaved_records: list[Record] = []
        self._unsaved_values: dict[str, CurrentValue | None] = {}

    async def admit(self, steps: Sequence[Step]) -> None:
        """Settle production for a whole run, as far as its addresses are known, before any is sent."""
        for step in steps if self._production.is_relevant else ():
            destinations = []
            with suppress(SendoffError):
                url = self._surroundings.renderer(step, lenient=True).masked_text(step.request.url)
                destinations = destinations_of(with_scheme(url), (), HttpSettings(), proxy="")
            await self._production.admit(destinations, changes_data=step.request.method not in SAFE_METHODS)

    async def send(self, step: Step, row: Mapping[str, str] | None = None) -> Sent:
        """Send one request. What goes wrong is reported in the result, not raised."""
        environment, session = self._options.environment, self._session
        sent = Sent(
            step,
            environment.name if environment else None,
            session.redactor,
            session.limits.history_body_bytes,
        )
        renderer = self._surroundings.renderer(step, row, lenient=self._options.as_newman)
        try:
            if step.problem:
                raise UsageError(step.problem.code, step.problem.message, step.problem.hint)
            outgoing = resolve(self._surroundings.inherit(step), renderer, self._locate)
            sent.journey = Journey(outgoing)
            await self._client.travel(sent.journey)
        except SendoffError as error:
            sent.error = error

        for name in dict.fromkeys(renderer.unresolved):
            sent.warnings.append(f"{{{{{name}}}}} is not defined, and was left as typed.")
        if sent.journey and sent.journey.arrival:
            self._judge(sent, sent.journey, sent.journey.arrival, renderer)

        self._unsaved_records.append(Record(sent.exchange, self._caller.name, self._options.run_id))
        return sent

    def save(self) -> list[str]:
        """Write history, current values and cookies. A failure to is a warning: the requests did go out."""
        records, self._unsaved_records = self._unsaved_records, []
        values, self._unsaved_values = self._unsaved_values, {}
        session = self._session
        try:
            if not self._options.as_newman:
                session.current_values.write(values, self._options.environment)
                session.cookies.write(self._jar.take_changes(), self._environment_id)
            session.workspace.history.add(records)
        except StorageError as error:
            return [f"History and current values were not saved. {error} {error.problem.hint}"]
        warning = session.workspace.database.warning
        return [warning] if warning else []

    def _locate(self, path: str) -> Path:
        is_chosen = self._options.as_newman or path in self._options.chosen_files
        return Path(path) if is_chosen else self._session.confine(path)

    def _judge(self, sent: Sent, journey: Journey, arrival: Arrival, renderer: Renderer) -> None:
        request, session = sent.step.request, self._session
        if not request.extract and not request.assertions:
            return

        content_type = response.content_type_of(arrival.headers)
        elapsed_ms = journey.stopwatch.elapsed_ms
        real = View(
            arrival.status,
            arrival.headers,
            elapsed_ms,
            lambda: response.decode(arrival.body.read(), content_type),
        )

        if request.extract:
            masked = MaskedView(real, session.redactor)
            extractor = Extractor(real, masked, session.redactor, session.limits, self._caller.is_agent)
            for name, source in request.extract.items():
                self._extract(sent, extractor, name, source, journey.issuer)

        # Masked anew, since extracting may have made more values secret.
        masked = MaskedView(real, session.redactor)
        examiner = Examiner(
            Evidence(real, session.limits, self._locate), masked, renderer, self._caller.is_agent
        )
        for check in request.assertions:
            if check.enabled:
                result, masked_result = examiner.run(check)
                sent.checks.append(result)
                sent.masked_checks.append(masked_result)

    def _extract(self, sent: Sent, extractor: Extractor, name: str, source: str, issuer: str) -> None:
        value: CurrentValue | None = None
        failure = CheckResult(type="extract", name=f"extract {name}", status="failed", passed=False)
        try:
            found = extractor.extract(source)
            failure = failure.replace(message=f"Nothing in the response matches {source}.")
        except SendoffError as error:
            found = None
            failure = failure.replace(status="error", message=f"{error} {error.problem.hint}")

        if found is None:
            sent.checks.append(failure)
            sent.masked_checks.append(failure)
        elif (
            found.is_secret
            or name in self._session.redactor.names
            or self._surroundings.is_declared_secret(name)
        ):
            value = sent.extracted[name] = issued_secret(name, found.text, self._options.environment, issuer)
        else:
            value = sent.extracted[name] = Verbatim(found.text)

        # When nothing was found the old value goes too, or later requests could pass on stale data.
        self._surroundings.set(name, value)
        self._unsaved_values[name] = value


async def send_once(session: Session, caller: Caller, options: SendOptions, step: Step) -> Sent:
    pipeline = Pipeline(session, caller, options)
    try:
        sent = await pipeline.send(step)
    finally:
        warnings = pipeline.save()
    if not caller.is_agent and session.current_values.has_volatile_secrets:
        names = [name for name, value in sent.extracted.items() if not isinstance(value, Verbatim)]
        warnings += [f"With no keyring, {name} is kept only until this process ends." for name in names]
    sent.warn(warnings)
    return sent
