"""An API key in a header, the query or a cookie."""

from typing import Self

from pydantic import Field, model_validator

from sendoff.engine.auth.scheme import AuthScheme, Confidential, Credentials, Place
from sendoff.model.base import Text


class ApiKeyAuth(AuthScheme):
    label = "API key"

    name: Text = "X-API-Key"
    value: Confidential = ""
    place: Place = Field(default="header", alias="in", title="Add to")

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        if self.value and not self.name:
            raise ValueError("give the name of the header, parameter or cookie that carries the key")
        return self

    def credentials(self) -> Credentials:
        pair = {self.name: self.value} if self.name else {}
        if self.place == "query":
            return Credentials(params=pair)
        return Credentials(cookies=pair) if self.place == "cookie" else Credentials(headers=pair)
