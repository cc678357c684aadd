"""The check of a JSON Web Token in a response."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Self

from pydantic import model_validator

from sendoff.engine.checks.assertion import Count, Evidence, Finding, listed, show
from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.checks.selection import SelectionCheck
from sendoff.engine.checks.value import is_expected
from sendoff.engine.checks.web_token import WebToken, load_key
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json
from sendoff.model.base import Text
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import Redactor


class Jwt(SelectionCheck):
    """The value is a JWT that is valid now, with any given `claims`, `min` seconds left and signing `key`."""

    example = "{type: jwt, path: $.accessToken, claims: {role: admin}, min: 60}"
    masks_its_finding = True

    header: Text = ""
    cookie: Text = ""
    claims: dict[str, Json] = {}
    min: Count | None = None
    key: Text | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(map(bool, (self.path, self.header, self.cookie))) > 1:
            raise ValueError("give only one of path, header and cookie")
        return self

    @property
    def subject(self) -> str:
        if self.header or self.cookie:
            return f"header {self.header}" if self.header else f"cookie {self.cookie}"
        return super().subject

    @property
    def expectation(self) -> str:
        wanted = [f"the claims {show(self.claims)}"] if self.claims else []
        wanted += [f"at least {self.min} s left"] if self.min is not None else []
        wanted += ["the key's signature"] if self.key is not None else []
        return f"is a current JWT with {' and '.join(wanted)}" if wanted else "is a current JWT"

    def verify(self) -> None:
        super().verify()
        if self.key is not None:
            load_key(self.key)

    def examine(self, evidence: Evidence) -> Finding:
        if not self.header and not self.cookie:
            if self.path and evidence.response.json is NOT_JSON:
                return Finding(False, "a body that is not JSON")  # which must not be quoted unmasked
            return super().examine(evidence)
        response = evidence.response
        values = response.header(self.header) if self.header else response.cookie(self.cookie)
        return self.judge(values, evidence) if values else Finding(False, "nothing")

    def holds_for(self, value: Json, evidence: Evidence) -> bool:
        return not any(self._faults(value, evidence.redactor))

    def describe(self, value: Json, evidence: Evidence) -> str:
        return listed(self._faults(value, evidence.redactor))

    def _faults(self, value: Json, redactor: Redactor) -> Iterator[str]:
        token = WebToken.parse(value) if isinstance(value, str) else None
        if token is None:
            yield "a value that is not a JWT"
        elif not token.has_signature:
            yield "a token without a signature"
        else:
            if self.key is not None and not token.is_signed_with(load_key(self.key)):
                yield "a signature that the key does not verify"
            yield from self._faults_of_time(token)
            yield from self._faults_of_claims(token, redactor)

    def _faults_of_time(self, token: WebToken) -> Iterator[str]:
        for claim in ("exp", "nbf"):
            if claim in token.claims and token.moment(claim) is None:
                yield f"an {claim} that is not a time in seconds"
        if (start := token.moment("nbf")) and start > datetime.now(UTC):
            yield f"a token that is not valid until {start.isoformat()}"

        left = token.seconds_left()
        if left is None:
            if self.min is not None:
                yield "no expiry"
        elif left <= 0:
            yield f"a token that expired {int(-left)} s ago"
        elif left < (self.min or 0):
            yield f"{int(left)} s left"

    def _faults_of_claims(self, token: WebToken, redactor: Redactor) -> Iterator[str]:
        for name, expected in self.claims.items():
            if name not in token.claims:
                yield f"no claim {redactor.values(name)}"
                continue
            value = token.claims[name]
            audiences = value if name == "aud" and isinstance(value, list) else []  # RFC 7519, 4.1.3
            if not any(is_expected(candidate, expected) for candidate in (value, *audiences)):
                text = exact_json.text_of(value)
                masked = masked_field(name, text, redactor)
                yield f"{name} is {show(value if masked == text else masked)}"
