"""Trust goes by content: a script is trusted wherever it stands, and only until it changes."""

import hashlib
from collections.abc import Iterable

from sendoff.safety.grants import Grants


def fingerprint(source: str) -> str:
    """Line endings are left out of it, since git may change them."""
    return hashlib.sha256(source.replace("\r\n", "\n").strip().encode()).hexdigest()


def trust(grants: Grants, fingerprints: Iterable[str]) -> None:
    if added := set(fingerprints):
        grants.edit(lambda granted: granted.replace(scripts=sorted({*granted.scripts, *added})))


def distrust(grants: Grants, fingerprints: Iterable[str]) -> None:
    removed = set(fingerprints)
    grants.edit(lambda granted: granted.replace(scripts=sorted(set(granted.scripts) - removed)))
