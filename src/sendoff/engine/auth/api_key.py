"""An API key in a header, the query or a cookie."""

from typing import Literal

from pydantic import Field

from sendoff.engine.auth.scheme import AuthScheme, Credentials
from sendoff.model.base import Text


class ApiKeyAuth(AuthScheme):
    name: Text = "X-API-Key"
    value: Text = ""
    place: Literal["header", "query", "cookie"] = Field(default="header", alias="in")

    def credentials(self) -> Credentials:
        pair = {self.name: self.value}
        if self.place == "query":
            return Credentials(params=pair)
        return Credentials(cookies=pair) if self.place == "cookie" else Credentials(headers=pair)
