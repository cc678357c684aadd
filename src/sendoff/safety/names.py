"""Which header, field and variable names hold a credential."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sendoff.model.templates import OPEN_BRACES, PLACEHOLDER

_ENDINGS = (
    "accesskey", "apikey", "authkey", "authorization", "cookie", "credential", "credentials", "devicecode",
    "functionskey", "jwt", "passcode", "passphrase", "passwd", "password", "passwordconfirmation",
    "privatekey", "pwd", "secret", "secretkey", "sessid", "sessionid", "sessionkey", "signature",
    "subscriptionkey", "token", "verifier",
)  # fmt: skip
_NOT_SECRET = re.compile(
    r"(?:page|paging|pagination|next|continuation|cursor|sync|progress)token$|allowcredentials$"
)
_AUTH_SCHEME = re.compile(
    r"(?:AWS4-HMAC-SHA256|Basic|Bearer|Bot|Digest|Hawk|Negotiate|NTLM|OAuth|Token|ApiKey) +", re.IGNORECASE
)


class CredentialNames:
    """The built-in names, judged by how they end, and a workspace's own. Case and punctuation are ignored."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        self._extra = frozenset(map(_letters, extra))

    def __contains__(self, name: str) -> bool:
        return _is_built_in(name) or (bool(self._extra) and _letters(name) in self._extra)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


@lru_cache(maxsize=4096)
def _is_built_in(name: str) -> bool:
    letters = _letters(name)
    return letters.endswith(_ENDINGS) and not _NOT_SECRET.search(letters)


def split_scheme(value: str) -> tuple[str, str]:
    """`Bearer abc` as `Bearer ` and `abc`. The first is empty when the value names no scheme."""
    scheme = _AUTH_SCHEME.match(value)
    return (scheme[0], value[scheme.end() :]) if scheme else ("", value)


def is_literal(value: str) -> bool:
    """Whether a credential's value was typed out, rather than left empty or taken from a variable."""
    return bool(value.strip()) and not PLACEHOLDER.search(value.replace(OPEN_BRACES, ""))
