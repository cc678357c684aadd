"""What one script may see, and which secrets it has seen."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from sendoff.engine.response import MaskedView, View
from sendoff.safety.known_values import SHORTEST
from sendoff.safety.names import is_literal, split_scheme
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import Secret

# As JavaScript and chai write them: `password: 'abc'`, `secret = "abc"`.
_ASSIGNMENT = re.compile(
    r"""(?P<before>\b(?P<name>[\w-]{1,80})['"]? ?[:=] ?)"""
    r"""(?P<quote>['"`])(?P<value>(?:\\.|(?!(?P=quote)).)*+)(?P=quote)"""
)
_LARGEST_SEARCHED = 8 * 1024 * 1024


@dataclass
class Clearance:
    redactor: Redactor
    is_trusted: bool
    is_direct: bool
    """A person is running a Postman file. Its scripts may use what that run brought in or was issued."""

    held_to: list[Secret]
    """The secrets that the request's scripts have read. The request, and what they set, stay with these."""

    was_denied: bool = False
    _responses: list["_Seen"] = field(default_factory=list)

    def may_read(self, secret: Secret) -> bool:
        return self.is_trusted or self._is_the_runs_own(secret)

    def read(self, secret: Secret) -> bool:
        """Whether the script is given this value. If it is, that is remembered."""
        if not self.may_read(secret):
            self.was_denied = True
            return False
        if not self._is_the_runs_own(secret):
            self.held_to += [source for source in secret.held_to or (secret,) if source not in self.held_to]
        return True

    def sees_as_is(self, carried: list[Secret]) -> bool:
        """Whether the script gets an exchange that carried these secrets without any mask."""
        return self.is_trusted or (self.is_direct and all(map(self.may_read, carried)))

    def masked(self, text: str) -> str:
        masked = self.redactor.values(text)
        self.was_denied |= masked != text
        return masked

    def note_response(self, response: View) -> None:
        self._responses.append(_Seen(response, self.redactor))

    def is_secret(self, text: str) -> bool:
        """Whether a value that the script set has to be kept as a secret, whatever its name."""
        if self.held_to or len(text) < SHORTEST:
            return bool(self.held_to)
        return self.presentable(text) != text or any(seen.hides(text) for seen in self._responses)

    def presentable(self, text: str) -> str:
        """A script's own words, without the credentials that it may have quoted from a response."""
        text = _ASSIGNMENT.sub(self._masked_if_credential, self.redactor.text(text))
        for seen in self._responses:
            for credential in seen.credentials:
                text = text.replace(credential, MASK)
        return text

    def behind_mask(self) -> str | None:
        """The secret that was masked in the script's responses, if there was only one."""
        known = {
            value
            for seen in self._responses
            for value in seen.credentials
            if self.redactor.values(value) == MASK
        }
        return known.pop() if len(known) == 1 else None

    def _masked_if_credential(self, assignment: re.Match[str]) -> str:
        before, name, quote, value = assignment.group("before", "name", "quote", "value")
        is_credential = name in self.redactor.names and is_literal(value)
        return f"{before}{quote}{MASK}{quote}" if is_credential else assignment[0]

    def _is_the_runs_own(self, secret: Secret) -> bool:
        return self.is_direct and secret.source == "issued" and not secret.held_to


class _Seen:
    """A response that a script was given. Its credentials are looked for only once that matters."""

    def __init__(self, response: View, redactor: Redactor) -> None:
        self._real = response
        self._redactor = redactor

    @cached_property
    def credentials(self) -> list[str]:
        in_headers = (
            split_scheme(value)[1] for name, value in self._real.headers if name in self._redactor.names
        )
        found = {*in_headers, *self._redactor.hidden_in(self._real.text[:_LARGEST_SEARCHED])}
        return sorted((value for value in found if len(value) >= SHORTEST), key=len, reverse=True)

    def hides(self, text: str) -> bool:
        """Whether `text` is, or is part of, something that masking takes out of the response."""
        if any(text in credential for credential in self.credentials if len(text) * 2 > len(credential)):
            return True
        return text in self._real.text and text not in self._masked.text

    @cached_property
    def _masked(self) -> View:
        return MaskedView(self._real, self._redactor)
