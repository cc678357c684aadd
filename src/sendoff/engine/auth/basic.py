"""HTTP Basic auth (RFC 7617)."""

from base64 import b64encode

from sendoff.engine.auth.scheme import AuthScheme, Confidential, Credentials
from sendoff.model.base import Text


class BasicAuth(AuthScheme):
    label = "Basic"

    username: Text = ""
    password: Confidential = ""

    def credentials(self) -> Credentials:
        encoded = b64encode(f"{self.username}:{self.password}".encode()).decode()
        return Credentials(headers={"Authorization": f"Basic {encoded}"})
