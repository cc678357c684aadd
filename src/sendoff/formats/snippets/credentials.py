"""Swap a snippet's credentials for variables, including those that only snippets bring."""

from sendoff.model.documents import Request
from sendoff.model.entries import Entry
from sendoff.safety.placeholders import Placeholders


def without_credentials(request: Request, placeholders: Placeholders) -> Request:
    def passphrase(typed: str) -> str:
        carrier = Request(name="the certificate", url="", params=(Entry(name="passphrase", value=typed),))
        return placeholders.request(carrier).params[0].value

    swapped, settings = placeholders.request(request), request.settings
    if settings.proxy:
        settings = settings.replace(
            proxy=placeholders.request(Request(name="the proxy", url=settings.proxy)).url
        )
    if certificates := settings.client_certificates:
        settings = settings.replace(
            client_certificates=tuple(
                one.replace(passphrase=passphrase(one.passphrase)) for one in certificates
            )
        )

    # A length that was copied along would no longer be that of the body.
    is_resized = swapped.body != request.body
    headers = (
        header for header in swapped.headers if not is_resized or header.name.lower() != "content-length"
    )
    return swapped.replace(headers=tuple(headers), settings=settings)
