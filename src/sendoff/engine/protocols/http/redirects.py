"""The request that follows a redirect."""

from dataclasses import replace
from urllib.parse import urljoin

from sendoff.engine.auth.scheme import Credentials
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.model.errors import NetworkError
from sendoff.model.origins import origin_of
from sendoff.safety.known_values import KnownValue
from sendoff.safety.names import CredentialNames
from sendoff.safety.secrets import Secret

REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})

_ORIGIN_HEADERS = frozenset({"host", "x-forwarded-host"})


def redirected(
    outgoing: Outgoing, status: int, location: str, names: CredentialNames, *, keep_method: bool
) -> Outgoing:
    url = _target(outgoing.url, location)

    # RFC 9110, section 15.4: a 303 asks for GET, and after a 301 or 302 browsers turn POST into GET.
    becomes_get = outgoing.method != "HEAD" if status == 303 else status < 303 and outgoing.method == "POST"
    following = replace(outgoing, url=url, headers=list(outgoing.headers))
    if becomes_get and not keep_method:
        headers = [header for header in outgoing.headers if not _describes_body(header[0])]
        following = replace(following, method="GET", headers=headers, payload=None, body_secrets=[])

    if origin_of(url) == origin_of(outgoing.url):
        return following

    auth_headers = {name.lower() for name in outgoing.credentials.headers}
    kept_headers = [
        (name, value)
        for name, value in following.headers
        if name not in names
        and name.lower() not in _ORIGIN_HEADERS | auth_headers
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


def _target(base: str, location: str) -> str:
    try:
        url = urljoin(base, location.strip())
    except ValueError:
        url = ""
    if not url.lower().startswith(("http://", "https://")) or not origin_of(url):
        hint = "Set settings.followRedirects to false to see the redirect itself."
        raise NetworkError(
            "bad_redirect", "The server redirected to something that is not an HTTP address.", hint
        )
    return url


def _describes_body(header_name: str) -> bool:
    return header_name.lower().startswith("content-") or header_name.lower() == "transfer-encoding"


def _is_in(text: str, secret: Secret) -> bool:
    return any(KnownValue(secret.value).spans(text, text.lower()))
