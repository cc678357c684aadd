import base64
import hmac
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.api import Reply

KEY = "a shared secret of thirty-two bytes"
TOKEN = "type: jwt, path: $.token"


def signed(**claims):
    return jwt.encode(claims, KEY)


async def test_claims_time_and_signature_are_judged(api, expect):
    token = signed(role="admin", aud=["shop", "mail"], apiKey="inner", exp=int(time.time()) + 3600)
    headers = {"Authorization": f"Bearer {token}", "Set-Cookie": f"visit={token}; Path=/"}
    api.on("/", Reply({"token": token, "lasting": signed(), "other": "a.b.c"}, headers=headers))

    await expect(
        {
            f"{{{TOKEN}, claims: {{role: admin, aud: shop}}, min: 60, key: {KEY}}}": "passed",
            "{type: jwt, header: authorization}": "passed",
            "{type: jwt, cookie: visit}": "passed",
            f"{{{TOKEN}, claims: {{role: user, sub: 1}}}}": 'role is "admin"; no claim sub',
            f"{{{TOKEN}, claims: {{apiKey: other}}}}": 'apiKey is "***"',
            f"{{{TOKEN}, key: wrong}}": "a signature that the key does not verify",
            "{type: jwt, path: $.lasting, min: 1}": "no expiry",
            "{type: jwt, path: $.other}": "a value that is not a JWT",
            "{type: jwt, cookie: absent}": "nothing",
        }
    )


@pytest.mark.parametrize(
    ("token", "options", "told"),
    [
        (signed(exp=1), "", "a token that expired"),
        (signed(exp=4102444800), ", min: 4102444800", " s left"),
        (signed(nbf=4102444800), "", "not valid until 2100-01-01"),
        (signed(exp="tomorrow"), "", "an exp that is not a time"),
        (jwt.encode({}, None, "none"), "", "without a signature"),
        (signed(), ", key: '{{blank}}'", "error: The key cannot verify"),
    ],
)
async def test_a_token_that_should_not_be_accepted_does_not_pass(api, outcome, token, options, told):
    api.on("/", Reply({"token": token}))

    assert told in await outcome(f"{{{TOKEN}{options}}}", blank="")


async def test_a_public_key_verifies_and_never_serves_as_a_shared_secret(api, expect):
    private = ec.generate_private_key(ec.SECP256R1())
    pem = private.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    message = signed().rpartition(".")[0]
    signature = base64.urlsafe_b64encode(hmac.digest(pem, message.encode(), "sha256")).decode().rstrip("=")
    api.on("/", Reply({"token": jwt.encode({}, private, "ES256"), "forged": f"{message}.{signature}"}))

    await expect(
        {
            "{type: jwt, path: $.token, key: '{{pem}}'}": "passed",
            "{type: jwt, path: $.forged, key: '{{pem}}'}": "a signature that the key does not verify",
        },
        pem=pem.decode(),
    )


async def test_a_masked_token_tells_an_agent_nothing_and_a_person_the_cause(api, project, statuses):
    api.on("/", Reply({"token": signed(role="admin")}))
    checks = [{"type": "jwt", "path": "$.token", "claims": {"role": role}} for role in ("admin", "user")]

    assert await statuses(*checks) == ["unverified", "unverified"]

    passed, failed = (await project.call("send_request", collection="api", request="request"))["checks"]
    assert (passed["status"], failed["actual"]) == ("passed", 'role is "admin"')
