"""Sign a webhook: as Standard Webhooks does, and also in any signature header that its document declares."""

import hmac
from base64 import b64decode, b64encode
from contextlib import suppress
from time import time

from sendoff.openapi.model import Endpoint, Parameter

_PREFIX = "whsec_"


def signed_headers(event: Endpoint, message_id: str, body: bytes, secret: str) -> dict[str, str]:
    """The time is the real one, since receivers refuse an old one."""
    now = str(int(time()))
    signature = hmac.digest(_key_in(secret), f"{message_id}.{now}.".encode() + body, "sha256")
    standard = {
        "webhook-id": message_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }

    headers = dict(standard)
    for header in (it for it in event.parameters if it.place == "header"):
        name = header.name.lower()
        if like_standard := standard.get(name.replace("svix-", "webhook-")):
            headers[name] = like_standard
        elif "signature" in name or "hmac" in name:
            headers[name] = _in_its_own_way(header, now, body, secret.encode())
        elif "timestamp" in name:
            headers[name] = now
        elif name.endswith(("-id", "-delivery")):
            headers[name] = message_id
        elif name.endswith(("-event", "-topic", "-type")) and name != "content-type":
            headers[name] = event.path
    return headers


def _key_in(secret: str) -> bytes:
    with suppress(ValueError):
        if secret.startswith(_PREFIX):
            return b64decode(secret.removeprefix(_PREFIX), validate=True)
    return secret.encode()


def _in_its_own_way(header: Parameter, now: str, body: bytes, key: bytes) -> str:
    """OpenAPI has no word for a signature's form, so its name, description and examples have to tell."""
    told = f"{header.name} {header.description} {[it.value for it in header.examples]}".lower()
    if "stripe" in told or "v1=" in told:
        return f"t={now},v1={hmac.digest(key, f'{now}.'.encode() + body, 'sha256').hex()}"
    digest = hmac.digest(key, body, "sha256")
    if "hub-signature-256" in told or "sha256=" in told:
        return f"sha256={digest.hex()}"
    return b64encode(digest).decode() if "base64" in told or "shopify" in told else digest.hex()
