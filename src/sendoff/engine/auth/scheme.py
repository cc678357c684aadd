"""What every auth type provides."""

from abc import abstractmethod
from dataclasses import dataclass, field

from sendoff.model.base import Model


@dataclass(frozen=True)
class Credentials:
    """What to add to a request. None of it follows a redirect to another origin."""

    headers: dict[str, str] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)


class AuthScheme(Model):
    """The fields are the keys under `auth:`, with their variables already filled in."""

    @abstractmethod
    def credentials(self) -> Credentials: ...


class NoAuth(AuthScheme):
    """Send no credentials, whatever the folder or collection has."""

    def credentials(self) -> Credentials:
        return Credentials()
