"""Bearer tokens (RFC 6750)."""

from sendoff.engine.auth.scheme import AuthScheme, Confidential, Credentials
from sendoff.model.base import Text


class BearerAuth(AuthScheme):
    label = "Bearer token"

    token: Confidential = ""
    prefix: Text = "Bearer"

    def credentials(self) -> Credentials:
        if not self.token:
            return Credentials()
        return Credentials(headers={"Authorization": f"{self.prefix} {self.token}".strip()})
