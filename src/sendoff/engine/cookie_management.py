"""What a person does with the cookies in a jar: list them, and set one."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import format_datetime
from http.cookiejar import Cookie

from sendoff.engine.protocols.http.cookies import Jar, host_of, is_http_only, issuer_of, key_of
from sendoff.engine.session import Session
from sendoff.model.cookies import CookieFields
from sendoff.model.errors import UsageError
from sendoff.model.origins import origin_of, origin_pattern, with_scheme

_NAME = re.compile(r"[!-:<>-~]+")
_TEXT = re.compile(r"(?! )[ -:<-~]*(?<! )")
"""Printable ASCII without the semicolon, which would start an attribute (RFC 6265, section 4.1.1)."""


def cookies_in(session: Session, scope: str) -> dict[str, Cookie]:
    """Those that have not expired, by key."""
    jar = Jar(session.cookies.read(scope), session.redactor)
    ordered = sorted(jar, key=lambda cookie: (host_of(cookie), cookie.name, cookie.path))
    return {key_of(cookie): cookie for cookie in ordered if not cookie.is_expired()}


def fields_of(cookie: Cookie) -> CookieFields:
    expires = ""
    with suppress(ValueError, OverflowError, OSError):  # past the year 9999 is as good as never
        expires = datetime.fromtimestamp(cookie.expires, UTC).isoformat() if cookie.expires else ""
    return CookieFields(
        name=cookie.name,
        domain=host_of(cookie),
        path=cookie.path,
        expires=expires,
        secure=cookie.secure,
        http_only=is_http_only(cookie),
        subdomains=cookie.domain_specified,
    )


def put_cookie(
    session: Session, scope: str, fields: CookieFields, value: str, replaced: Cookie | None
) -> None:
    """Keep it as if its host had just set it."""
    if not (fields.name and fields.domain):
        raise UsageError("invalid_cookie", "A cookie needs a name and a domain.")
    address = fields.domain.strip().removeprefix(".")
    origin = origin_of(with_scheme(address))
    if origin is None:
        hint = "Write it like api.example.com or localhost."
        raise UsageError("invalid_cookie", f'"{fields.domain}" is not a domain.', hint)

    host = re.sub(r"^.*//|:\d+$", "", origin)
    issuer = issuer_of(replaced) if replaced and host_of(replaced) == address else origin_pattern(address)
    jar = Jar({}, session.redactor)
    jar.receive(origin, [("Set-Cookie", _header(fields, host, value))], issuer)
    if not (stored := jar.as_stored()):
        hint = "Check its domain, or keep it for that host alone."
        raise UsageError("invalid_cookie", f"{host} could not set such a cookie.", hint)
    session.cookies.write({**dict.fromkeys([key_of(replaced)] if replaced else []), **stored}, scope)


def _header(fields: CookieFields, host: str, value: str) -> str:
    if not _NAME.fullmatch(fields.name):
        hint = "Use ASCII without spaces, semicolons or equals signs."
        raise UsageError("invalid_cookie", f'"{fields.name}" cannot be the name of a cookie.', hint)
    if not _TEXT.fullmatch(value):
        message = "A cookie's value is ASCII on one line, with no semicolon and no space at either end."
        raise UsageError("invalid_cookie", message, "Percent-encode the rest, as a server would.")
    if not (fields.path.startswith("/") and _TEXT.fullmatch(fields.path)):
        raise UsageError("invalid_cookie", f'"{fields.path}" is not a path.', "Write it like / or /admin.")

    attributes = (
        f"Path={fields.path}",
        f"Domain={host}" if fields.subdomains else "",
        f"Expires={format_datetime(_expiry(fields.expires), usegmt=True)}" if fields.expires else "",
        "Secure" if fields.secure else "",
        "HttpOnly" if fields.http_only else "",
    )
    return "; ".join((f"{fields.name}={value}", *filter(None, attributes)))


def _expiry(text: str) -> datetime:
    hint = "Write a time to come, like 2035-01-31 or 2035-01-31 18:00, or leave it out."
    try:
        moment = datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise UsageError("invalid_cookie", f'"{text}" is not a date.', hint) from None
    if moment <= datetime.now(UTC):
        raise UsageError("invalid_cookie", f"{text} has passed, so the cookie would be gone at once.", hint)
    return moment
