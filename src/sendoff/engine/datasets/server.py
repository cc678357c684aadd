"""A database server, named by `env:NAME`: its secret URL, and the guards on the way to it."""

import os
import shlex
import socket
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from sendoff.engine.session import Session
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import NetworkError, RefusedError, UsageError
from sendoff.safety import network

PREFIX = "env:"
DRIVERS = {"postgres": "postgresql", "postgresql": "postgresql", "mysql": "mysql", "mariadb": "mysql"}
"""The module that serves each scheme."""


@dataclass(frozen=True)
class Server:
    name: str
    """`env:NAME`, which messages use in place of the URL."""

    url: SplitResult = field(repr=False)
    policy: NetworkPolicy

    def checked_address(self, host: str, port: int) -> str | None:
        """The address to connect to if the network guard applies, so that no second lookup can differ."""
        if not network.is_guarded(self.policy, host, port):
            return None
        is_local_socket = not host or host.startswith(("/", "@"))
        addresses = ["127.0.0.1"] if is_local_socket else self._look_up(host, port)
        network.refuse_private(addresses, f"The database of {self.name}")
        return addresses[0]

    def unreachable(self, cause: object) -> NetworkError:
        summary = str(cause).strip().partition("\n")[0].rstrip(".")
        hint = "Check that the database is running, and the host, user and password in its URL."
        return NetworkError("database_unreachable", f"Could not connect to {self.name}: {summary}.", hint)

    def unusable_option(self, hint: str) -> UsageError:
        message = f"The URL in {self.name} has an option after its ? that cannot be used."
        return UsageError("invalid_database_url", message, hint)

    def _look_up(self, host: str, port: int) -> list[str]:
        try:
            return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except (OSError, UnicodeError):
            raise self.unreachable("its host was not found") from None


def find_server(session: Session, name: str, policy: NetworkPolicy) -> Server:
    variable = name.removeprefix(PREFIX)
    if variable not in session.grants.read().environment_variables:
        message = f"{name} reads an environment variable that this workspace may not read."
        hint = f"A person can allow it with: sendoff allow env {shlex.quote(variable)}"
        raise RefusedError("variable_refused", message, hint)
    text = os.environ.get(variable, "").strip()
    if not text:
        message = f"{name} reads an environment variable that is not set."
        raise UsageError("unresolved_variable", message, f"Set {variable} and restart.")

    session.redactor.learn(text, slot=name)
    url = _parse(text, name)
    password = unquote(url.password or "") or dict(parse_qsl(url.query)).get("password", "")
    session.redactor.learn(password, slot=(name, "password"))
    return Server(name, url, policy)


def invalid_url(name: str) -> UsageError:
    hint = (
        "Write it like postgresql://LOGIN@HOST:PORT/DATABASE or mysql://…, where LOGIN is USER:PASSWORD, "
        "with %40, %2F, %3F, %23 and %25 for @, /, ?, # and % in the password."
    )
    return UsageError("invalid_database_url", f"{name} does not hold a usable database URL.", hint)


def _parse(text: str, name: str) -> SplitResult:
    try:
        url = urlsplit(text)
        _ = url.port  # raises unless it is a number
    except ValueError:
        raise invalid_url(name) from None

    scheme = url.scheme.partition("+")[0]  # SQLAlchemy's URLs also name a driver
    # A driver would take part of a badly escaped password for the host, and quote it in its error.
    is_ambiguous = text.count("@") != min(url.netloc.count("@"), 1)
    if scheme not in DRIVERS or is_ambiguous:
        raise invalid_url(name)
    return url._replace(scheme=scheme)
