"""A running capture: it answers the addon's questions, and stores what the addon reports."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Self
from urllib.parse import urlsplit

from sendoff.capture import wire
from sendoff.capture.authority import Authority
from sendoff.capture.bodies import MARGIN
from sendoff.capture.child import HOST, Child
from sendoff.capture.directing import Director
from sendoff.capture.presence import Presence
from sendoff.capture.programs import Programs
from sendoff.capture.recorder import REFUSED, Recorder
from sendoff.capture.rulebook import Rulebook, guarded_origins
from sendoff.capture.store import TrafficStore
from sendoff.engine.session import Session
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.capture import USUAL_PORT, Program, Running
from sendoff.model.capture_rules import CHANGES_TRAFFIC
from sendoff.model.errors import RefusedError, SendoffError, unexpected
from sendoff.model.origins import DEFAULT_PORTS
from sendoff.model.settings import MEGABYTE
from sendoff.safety import network
from sendoff.workspace.history import timestamp

_TICK_SECONDS = 0.1
_REFRESH_SECONDS = 2
_BETWEEN_NOTICES = 500
_PATIENCE_FOR_A_NAME = 1
_TRUST_VARIABLES = (
    "SSL_CERT_FILE",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
    "GIT_SSL_CAINFO",
    "NODE_EXTRA_CA_CERTS",
)


@dataclass(frozen=True)
class Choices:
    port: int = USUAL_PORT
    """The system chooses one if it is 0."""

    decrypts_https: bool = False
    ca_files: tuple[str, ...] = ()
    """Trusted for servers, beside those of the user's settings."""


@dataclass
class _Client:
    """One connection to the proxy."""

    program: "asyncio.Future[Program | None]"
    policies: dict[tuple[str, int], NetworkPolicy] = field(default_factory=dict)
    """Those of the rules that redirected it, by their target."""

    @property
    def known_program(self) -> Program | None:
        return self.program.result() if self.program.done() else None


class Proxy:
    def __init__(
        self,
        session: Session,
        caller: Caller,
        child: Child,
        running: Running,
        on_stored: Callable[[], object],
        production: set[str],
    ) -> None:
        self.running = running
        self.child = child
        self._session = session
        self._network = caller.network
        self._on_stored = on_stored
        self._presence, self._rulebook, self._recorder = (
            Presence(session),
            Rulebook(session),
            Recorder(session),
        )
        self._programs = Programs(child.port)
        self._clients: dict[str, _Client] = {}
        self._answering: set[asyncio.Task[None]] = set()
        self._production = production
        self._unnoticed = 0

    @classmethod
    async def start(
        cls, session: Session, caller: Caller, choices: Choices, on_stored: Callable[[], object] = tuple
    ) -> Self:
        """Returns once it listens, and `serve` follows. `on_stored` is called before any pruning."""
        presence, authority = Presence(session), Authority(session.home)
        warning = session.workspace.kept(TrafficStore).warning
        ca_files = (*(session.home.settings.http.ca_files or ()), *choices.ca_files)
        most = session.limits.captured_body_bytes + MARGIN

        production = guarded_origins(session)

        presence.claim()
        try:
            await asyncio.to_thread(authority.certificate)
            options: dict[str, object] = {"confdir": authority.folder, "sendoff_body_bytes": most}
            variables = {}
            if choices.decrypts_https:
                trusted = await asyncio.to_thread(authority.bundle, ca_files)
                options |= {"sendoff_decrypts": "true", "ssl_verify_upstream_trusted_ca": trusted}
                own = await asyncio.to_thread(authority.bundle, (*ca_files, authority.certificate_file))
                variables = dict.fromkeys(_TRUST_VARIABLES, str(own))
            child = await Child.start(choices.port, options, longest_line=3 * most + 64 * MEGABYTE)
        except BaseException:
            presence.withdraw()
            raise

        url = f"http://{HOST}:{child.port}"
        running = Running(
            url=url,
            decrypts_https=choices.decrypts_https,
            blocks_private_networks=caller.network.block_private,
            started_at=timestamp(),
            started_by=caller.name,
            variables=_proxy_variables(url) | variables,
            problem=warning,
        )
        presence.announce(running)
        return cls(session, caller, child, running, on_stored, production)

    async def serve(self) -> None:
        """Until it is cancelled, or any process asks it to stop. What is under way then is stored too."""
        listening = asyncio.create_task(self._listen())
        try:
            refreshed = monotonic()
            while not self._presence.is_asked_to_stop:
                if (await asyncio.wait([listening], timeout=_TICK_SECONDS))[0]:
                    listening.result()
                    raise SendoffError(
                        "proxy_ended", "mitmproxy ended by itself.", "Start the capture again."
                    )
                if monotonic() - refreshed > _REFRESH_SECONDS:
                    await self._refresh()
                    refreshed = monotonic()
        finally:
            try:
                await self.child.end()
                await asyncio.wait([listening])
                self._give_notice()
            finally:
                self._presence.withdraw()

    async def _refresh(self) -> None:
        """Secrets and environments may be changed by any process."""
        with self._carrying_on():
            await self._session.learn_secrets()
            self._production = guarded_origins(self._session)
        self._give_notice()

    def _give_notice(self) -> None:
        if self._unnoticed:
            self._unnoticed = 0
            with self._carrying_on():
                self._on_stored()

    async def _listen(self) -> None:
        async for said in self.child.messages():
            match said:
                case wire.Arrived():
                    self._clients[said.client] = _Client(self._programs.at(said.port))
                case wire.Left():
                    self._clients.pop(said.client, None)
                case wire.AsksDirections():
                    self._answer(said.number, self._directions(said.request), wire.Directions(fails=True))
                case wire.AsksToConnect():
                    self._answer(said.number, self._clearance(said), wire.Clearance(refusal=REFUSED))
                case wire.Report():
                    self._record(said)
                    await asyncio.sleep(0)  # a flood must leave room for this process's other work

    def _answer(self, number: int, work: Awaitable[wire.Answer], on_failure: wire.Answer) -> None:
        async def reply() -> None:
            answer = on_failure
            with self._carrying_on():
                answer = await work
            self.child.reply(number, answer)

        task = asyncio.create_task(reply())
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _directions(self, request: wire.Request) -> wire.Directions:
        # A program such as curl is gone the moment that it has its answer, so it is looked for first.
        client = self._clients.get(request.client)
        if client and not client.program.done():
            await asyncio.wait([client.program], timeout=_PATIENCE_FOR_A_NAME)
        rules = [kept for kept in self._rulebook.enabled() if kept.rule.action in CHANGES_TRAFFIC]
        if not rules:
            return wire.Directions()

        real = self._recorder.request(request, client.known_program if client else None)
        directions, redirecting = Director(real, self._recorder.masked(real), self._production).direct(rules)
        if client and redirecting and redirecting.network.block_private:
            target = urlsplit(directions.url or "")
            client.policies[target.hostname or "", target.port or DEFAULT_PORTS[target.scheme]] = (
                redirecting.network
            )
        return directions

    async def _clearance(self, asked: wire.AsksToConnect) -> wire.Clearance:
        host, port = asked.host.lower(), asked.port
        if (client := self._clients.get(asked.client)) is None:
            return wire.Clearance(refusal=REFUSED)
        policies = (self._network, client.policies.get((host, port), self._network))
        is_guarded = any(network.is_guarded(policy, host, port) for policy in policies)
        if not is_guarded and port != self.child.port:
            return wire.Clearance()

        try:
            found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, ValueError):
            return wire.Clearance(refusal=f"The host {host} could not be found.")
        addresses = [
            str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)
        ]
        # This also stops a web page that reaches the proxy by a name of its own.
        if port == self.child.port and any(map(network.is_local, addresses)):
            return wire.Clearance(refusal=f"{REFUSED} That is the proxy itself. Set it as a program's proxy.")
        try:
            network.refuse_private(addresses if is_guarded else (), host)
        except RefusedError as error:
            return wire.Clearance(refusal=f"{REFUSED} {error}")
        return wire.Clearance(address=addresses[0])

    def _record(self, report: wire.Report) -> None:
        client = self._clients.get(report.request.client)
        with self._carrying_on():
            program = client.known_program if client else None
            self._unnoticed += self._recorder.record(report, program, self._rulebook.enabled())
        if self._unnoticed >= min(_BETWEEN_NOTICES, self._session.limits.captured_exchanges):
            self._give_notice()

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """A full disk or a broken file is for the status to tell, and must not cut programs off."""
        try:
            yield
        except Exception as error:
            known = error if isinstance(error, SendoffError) else unexpected(error)
            problem = self._session.redactor.text(f"{known} {known.problem.hint}")
            if problem != self.running.problem:
                self.running = self.running.replace(problem=problem)
                with suppress(SendoffError):
                    self._presence.announce(self.running)


def _proxy_variables(url: str) -> dict[str, str]:
    """In both cases, since curl reads only http_proxy and others only HTTP_PROXY."""
    lower = {"http_proxy": url, "https_proxy": url, "no_proxy": ""}
    return lower | {name.upper(): value for name, value in lower.items()} | {"NODE_USE_ENV_PROXY": "1"}
