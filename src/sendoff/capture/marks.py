"""Marks: masks that remember which of them hide the same value.

A stored mask is followed by its field's name and a keyed fingerprint of its value. The key lives and dies
with one capture, in memory, so that nothing on the disk can confirm a guess. No mark is ever shown.
"""

import hashlib
import re
import secrets
from urllib.parse import unquote

from sendoff.formats.parts import variable_name
from sendoff.model.capture import Captured
from sendoff.safety.placeholders import unescaped_json
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import key_for

KNOWN = "_"
"""Starts the name of a mark that hides one of the workspace's secrets."""

MARK = re.compile(rf"{re.escape(MASK)}~(?P<name>[A-Za-z0-9_]{{0,40}})~(?P<fingerprint>[0-9a-f]{{16}})~")

_SENT_AS = {"accessToken": "token", "authToken": "token", "jwt": "token"}
"""What a login calls the value that then follows `Bearer`."""


class Marker:
    def __init__(self, redactor: Redactor | None = None) -> None:
        self._redactor = redactor or Redactor()
        self._key = secrets.token_bytes(32)

    def mark(self, name: str, value: str) -> str:
        """One value has one fingerprint, whether it was escaped for a URL, for JSON or not at all."""
        label = re.sub(r"[^A-Za-z0-9]", "", variable_name(re.sub(r"(?i)^x-", "", name)))[:40]
        # What came masked, as in a HAR file that Sendoff saved, can be told apart only by its name.
        by_name = _SENT_AS.get(label, label)
        plain = by_name if MASK in value else unquote(unescaped_json(value) if "\\" in value else value)
        digest = hashlib.blake2b(plain.encode(errors="replace"), key=self._key, digest_size=8)
        for slot in reversed(self._redactor.slots_of(plain)):
            if isinstance(slot, tuple) and len(slot) == 2:  # an environment, and a secret's name
                label = (KNOWN + key_for(str(slot[1])))[:40]
        return f"{MASK}~{label}~{digest.hexdigest()}~"


def unmarked(text: str) -> str:
    return MARK.sub(MASK, text)


def shown(exchange: Captured) -> Captured:
    return Captured.model_validate_json(unmarked(exchange.model_dump_json()))
