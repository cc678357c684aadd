"""The check that a response gives nothing away.

It reads the real response for agents too. That tells them no more than the masks do: it takes no text or
path to look for, and it reports where a secret is and never what it is.
"""

import re
from collections.abc import Iterator

from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, TextList, listed
from sendoff.engine.checks.credential_shapes import mask_shapes, shapes_in
from sendoff.engine.response import View
from sendoff.safety.fields import credential_fields, replace_fields
from sendoff.safety.names import CredentialNames, split_scheme
from sendoff.safety.redaction import MASK, Redactor

_ALREADY_HIDDEN = re.compile(r"[*•\s]*|\[(?:redacted|filtered|hidden)\]", re.IGNORECASE)
_STACK_TRACE = re.compile(
    r"Traceback \(most recent call last\)"  # Python
    r"|at [\w.$<>]{1,200}\(\w+\.(?:java|kt|scala):\d+\)"
    r"|at [^\n]{1,300}\.[cm]?[jt]s:\d+:\d+"
    r"|\.cs:line \d+|\.rb:\d+:in |#\d+ \S{1,200}\.php\(\d+\)|goroutine \d+ \[running\]"
)


class NoLeak(Assertion):
    """The response holds no secret, credential or stack trace, but in fields and headers named in `allow`."""

    example = "{type: no-leak, allow: [accessToken]}"

    allow: TextList = []

    @property
    def subject(self) -> str:
        return "response"

    @property
    def expectation(self) -> str:
        return "leaks nothing"

    def examine(self, evidence: Evidence) -> Finding:
        response, redactor = evidence.unmasked or evidence.response, evidence.redactor
        leaks = [*self._in_body(response.text, redactor), *self._in_headers(response, redactor)]
        return Finding(not leaks, mask_shapes(redactor.values(listed(dict.fromkeys(leaks)))))

    def _in_body(self, text: str, redactor: Redactor) -> Iterator[str]:
        for path, location, value in redactor.listed_in(text):
            is_blank = value in (None, [], {}) or (isinstance(value, str) and _is_hidden(value))
            if not is_blank and not any(self._allows(str(name)) for name in location):
                yield f"a value at {path} in the body"

        if self.allow:
            names = CredentialNames(self.allow)
            text = replace_fields(text, names, lambda name, value: MASK if self._allows(name) else value)
        yield from (f"{leak} in the body" for leak in _leaks_in(text, redactor))

    def _in_headers(self, response: View, redactor: Redactor) -> Iterator[str]:
        for name, value in response.headers:
            if self._allows(name) or name.lower() == "set-cookie":  # handing out a secret is its purpose
                continue
            if name in redactor.names and not _is_hidden(redactor.values(value)):
                yield f"a credential in the header {name}"
            else:
                yield from (f"{leak} in the header {name}" for leak in _leaks_in(value, redactor))

    def _allows(self, name: str) -> bool:
        return any(name.casefold() == allowed.casefold() for allowed in self.allow)


def _leaks_in(text: str, redactor: Redactor) -> Iterator[str]:
    """Each step sees only what the last left unmasked, so an echoed secret cannot be tested for a form."""
    rest = redactor.values(text)
    if rest != text:
        yield "a known secret"
    for field in credential_fields(rest, redactor.names):
        if not _is_hidden(rest[field.start : field.end]):
            yield f'the field "{field.name}"'

    rest = redactor.text(rest)
    yield from shapes_in(rest)
    if _STACK_TRACE.search(rest):
        yield "a stack trace"


def _is_hidden(value: str) -> bool:
    return bool(_ALREADY_HIDDEN.fullmatch(split_scheme(value)[1]))
