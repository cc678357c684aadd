"""The request that follows a redirect."""

from dataclasses import replace
from urllib.parse import urljoin, urlsplit, urlunsplit

from sendoff.engine.auth.scheme import Credentials
from sendoff.engine.destinations import ROUTING_HEADERS
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.model.errors import NetworkError
from sendoff.model.origins import origin_of, over_http
from sendoff.model.settings import HttpSettings
from sendoff.model.targets import is_web_address
from sendoff.safety.known_values import KnownValue
from sendoff.safety.names import CredentialNames
from sendoff.safety.secrets import Secret

REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})


def redirected(
    outgoing: Outgoing, status: int, location: str, names: CredentialNames, settings: HttpSettings
) -> Outgoing:
    url = _target(outgoing.url, location)
    following = replace(outgoing, url=url, headers=list(outgoing.headers))
    if settings.referer_on_redirect and not outgoing.has_secret_address:
        others = [header for header in outgoing.headers if header[0].lower() != "referer"]
        following.headers = [*others, ("Referer", _referer(outgoing.url, url))]
    if _becomes_get(outgoing.method, status, settings.keep_method_on_redirect):
        headers = [header for header in following.headers if not _describes_body(header[0])]
        following = replace(following, method="GET", headers=headers, payload=None, body_secrets=[])

    if origin_of(url) == origin_of(outgoing.url):
        return following

    auth_headers = {name.lower() for name in outgoing.credentials.headers}
    kept_headers = [
        (name, value)
        for name, value in following.headers
        if name not in names
        and name.lower() not in (*ROUTING_HEADERS, *auth_headers)
        and not any(secret.value.strip() in f"{name}: {value}" for secret in outgoing.secrets)
    ]
    in_url = [secret for secret in outgoing.secrets if _is_in(url, secret)]
    return replace(
        following,
        headers=kept_headers,
        credentials=Credentials(),
        signer=None,
        secrets=list(dict.fromkeys(following.body_secrets + in_url)),
        has_secret_address=False,
    )


def _becomes_get(method: str, status: int, keep_method: bool | None) -> bool:
    """A 303 asks for GET. After a 301 or 302 browsers change only POST (RFC 9110, 15.4), and Postman all."""
    if keep_method or status > 303 or method == "HEAD":
        return False
    return status == 303 or method == "POST" or keep_method is False


def _referer(previous: str, following: str) -> str:
    """As in a browser, another origin learns nothing of the path or the query."""
    origin, parts = origin_of(previous), urlsplit(previous)
    rest = urlunsplit(("", "", parts.path, parts.query, "")) if origin == origin_of(following) else "/"
    return f"{origin}{rest}"


def _target(base: str, location: str) -> str:
    try:
        url = urljoin(over_http(base), over_http(location.strip()))
    except ValueError:
        url = ""
    if not is_web_address(url) or not origin_of(url):
        hint = "Set settings.followRedirects to false to see the redirect itself."
        raise NetworkError(
            "bad_redirect", "The server redirected to something that is not an HTTP address.", hint
        )
    return url


def _describes_body(header_name: str) -> bool:
    return header_name.lower().startswith("content-") or header_name.lower() == "transfer-encoding"


def _is_in(text: str, secret: Secret) -> bool:
    return any(KnownValue(secret.value).spans(text, text.lower()))
