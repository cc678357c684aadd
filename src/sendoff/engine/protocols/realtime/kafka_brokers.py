"""Every connection that aiokafka makes, also to a broker that the cluster names, passes the guards here.

aiokafka has no argument for that. So the function with which it connects is replaced by one that knows
a `Brokers` when it is given as the TLS context, which aiokafka hands along untouched.
"""

import asyncio
import logging
import ssl
from dataclasses import dataclass
from typing import Any

import aiokafka.client
from aiokafka import errors
from aiokafka.abc import AbstractTokenProvider
from aiokafka.conn import AIOKafkaConnection, CloseReason, create_conn

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.realtime.dialling import dial, explain_broker_failure
from sendoff.engine.protocols.realtime.line import too_large
from sendoff.model.calls.connection import Connection
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.origins import origin_of
from sendoff.model.results import Certificate

FETCH_BYTES = 1024 * 1024

_REFUSED_LOGINS = (
    errors.SaslAuthenticationFailed,
    errors.UnsupportedSaslMechanismError,
    errors.IllegalSaslStateError,
)


class LoginRefusedError(NetworkError):
    pass


class Brokers:
    """The first failure of any of them ends the conversation, where aiokafka would retry for ever."""

    def __init__(self, errand: Errand, call: Connection) -> None:
        self._errand = errand
        self._origin = origin_of(errand.outgoing.url) or ""
        self._login = _login_of(errand, call)
        self._failure: SendoffError | None = None
        self._has_failed = asyncio.Event()
        self.certificate: Certificate | None = None

    def fail(self, error: SendoffError) -> None:
        self._failure = self._failure or error
        self._has_failed.set()

    async def failure(self) -> None:
        """Wait for it, and raise it."""
        await self._has_failed.wait()
        assert self._failure
        raise self._failure

    async def connect(self, host: str, port: int, **options: Any) -> AIOKafkaConnection:
        address = f"{self._origin.partition(':')[0]}://{f'[{host}]' if ':' in host else host}:{port}"
        is_first = origin_of(address) == self._origin
        server = self._errand.server if is_first else f"The broker {address}, which the cluster names,"
        try:
            return await self._connect(None if is_first else address, options)
        except SendoffError as error:
            self.fail(error)
        except _REFUSED_LOGINS as error:
            message = f"{server} refused the login ({type(error).__name__})."
            self.fail(LoginRefusedError("login_refused", message, "Check its auth, and sasl."))
        except (OSError, ValueError, errors.KafkaError) as error:
            self.fail(explain_broker_failure(error, server))
        raise errors.KafkaConnectionError

    async def _connect(self, address: str | None, options: dict[str, Any]) -> AIOKafkaConnection:
        way = await self._errand.way(address)
        context = _NamingContext(way.context, way.route.host) if way.context else None
        security = ("SASL_" if self._login else "") + ("SSL" if context else "PLAINTEXT")
        on_close = options.pop("on_close", None)
        options |= {"ssl_context": context, "security_protocol": security, **self._login}

        connection = await dial(way, lambda at: create_conn(at, way.route.port, **options))
        self._watch(connection, on_close)
        if context and context.connection and not self.certificate:
            self.certificate = tls.describe_peer(context.connection, verified=way.route.tls.verify)
        return connection

    def _watch(self, connection: AIOKafkaConnection, on_close: Any) -> None:
        read = connection._reader.readexactly

        async def read_within_limit(size: int) -> Any:
            if size > self._errand.limits.message_bytes + 2 * FETCH_BYTES:
                self.fail(too_large(self._errand))
                raise ConnectionAbortedError
            return await read(size)

        def closed(_: AIOKafkaConnection, reason: CloseReason | None) -> None:
            if (
                reason in (CloseReason.CONNECTION_BROKEN, CloseReason.CONNECTION_TIMEOUT)
                and not self._failure
            ):
                self.fail(self._errand.lost())
            if on_close:
                on_close(connection, reason)

        connection._reader.readexactly, connection._on_close_cb = read_within_limit, closed


@dataclass
class _NamingContext:
    """Checks the certificate against the broker's name, though aiokafka is given only its address."""

    context: ssl.SSLContext
    name: str
    connection: ssl.SSLObject | None = None

    def wrap_bio(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO, **_: object) -> ssl.SSLObject:
        self.connection = self.context.wrap_bio(incoming, outgoing, server_hostname=self.name)
        return self.connection


class _Token(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, value: str) -> None:
        self._value = value

    async def token(self) -> str:
        return self._value


def _login_of(errand: Errand, call: Connection) -> dict[str, object]:
    mechanism = {"sasl_mechanism": call.sasl.upper()}
    scheme, _, token = (errand.outgoing.header("authorization") or "").partition(" ")
    if call.sasl == "oauthbearer" and scheme.lower() == "bearer":
        return {**mechanism, "sasl_oauth_token_provider": _Token(token)}
    if call.sasl != "oauthbearer" and (login := errand.login):
        return {**mechanism, "sasl_plain_username": login[0], "sasl_plain_password": login[1]}
    if call.sasl == "plain":
        return {}
    wanted = "bearer or oauth2" if call.sasl == "oauthbearer" else "basic"
    raise UsageError("invalid_call", f"SASL {call.sasl} has no login.", f"Give it auth of the type {wanted}.")


async def _create_connection(host: str, port: int, **options: Any) -> AIOKafkaConnection:
    brokers = options.get("ssl_context")
    connect = brokers.connect if isinstance(brokers, Brokers) else create_conn
    return await connect(host, port, **options)


aiokafka.client.create_conn = _create_connection
logging.getLogger("aiokafka").addHandler(logging.NullHandler())  # it would print what is also raised
