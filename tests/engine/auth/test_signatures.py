"""Each server here checks a signature from its specification, without the library that made it."""

import hashlib
import hmac
import json
import re
import struct
import threading
from base64 import b64decode, b64encode, urlsafe_b64decode
from urllib.parse import parse_qsl, quote, unquote

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils

from tests.engine.sending import send
from tests.support.api import Reply

KEY = "k+y/é-0123456789"
TARGET = "/a b?z=1&tag=é x&tag=[2]"


def header_fields(seen):
    return dict(re.findall(r'(\w+)="?([^",]*)', seen.header("Authorization") or ""))


def query(seen):
    return parse_qsl(seen.target.partition("?")[2], keep_blank_values=True)


def escape(text):
    return quote(text, safe="")


def canonical(pairs):
    return "&".join(map("=".join, sorted((escape(name), escape(value)) for name, value in pairs)))


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def is_digest(seen):
    given = header_fields(seen)
    user, target = sha256(f"ada:shop:{KEY}".encode()), sha256(f"{seen.method}:{seen.target}".encode())
    proof = f"{user}:n1:{given.get('nc')}:{given.get('cnonce')}:auth:{target}"
    return given.get("response") == sha256(proof.encode())


def is_oauth1(seen):
    in_header = [(name, unquote(value)) for name, value in header_fields(seen).items()]
    pairs = [*query(seen), *parse_qsl(seen.body.decode()), *in_header]
    signed = canonical(pair for pair in pairs if pair[0] != "oauth_signature")
    base = "&".join(map(escape, (seen.method, f"http://{seen.header('Host')}{seen.path}", signed)))
    expected = b64encode(hmac.digest(f"{escape(KEY)}&".encode(), base.encode(), "sha1")).decode()
    return dict(pairs)["oauth_signature"] == expected


def is_hawk(seen):
    given = header_fields(seen)
    payload = f"hawk.1.payload\n{seen.header('Content-Type') or ''}\n{seen.body.decode()}\n"
    lines = ["hawk.1.header", given["ts"], given["nonce"], seen.method, seen.target]
    lines += [*seen.header("Host").split(":"), b64encode(hashlib.sha256(payload.encode()).digest()).decode()]
    text = "\n".join([*lines, "", ""])
    return given["mac"] == b64encode(hmac.digest(KEY.encode(), text.encode(), "sha256")).decode()


def is_aws(seen):
    given, date = header_fields(seen), seen.header("X-Amz-Date")
    scope = given["Credential"].partition("/")[2]
    headers = "".join(f"{name}:{seen.header(name)}\n" for name in given["SignedHeaders"].split(";"))
    path = seen.path if "/s3/" in scope else quote(seen.path)
    request = [seen.method, path, canonical(query(seen)), headers, given["SignedHeaders"], sha256(seen.body)]
    digest = sha256("\n".join(request).encode())
    key = f"AWS4{KEY}".encode()
    for part in (*scope.split("/"), f"AWS4-HMAC-SHA256\n{date}\n{scope}\n{digest}"):
        key = hmac.digest(key, part.encode(), "sha256")
    return given["Signature"] == key.hex()


def guarded_by(is_signed):
    challenge = {
        "WWW-Authenticate": 'Basic realm="x", Digest realm="shop", nonce="n1", qop="auth", algorithm=SHA-256'
    }
    return lambda seen: Reply() if is_signed(seen) else Reply(status=401, headers=challenge)


DIGEST = {"type": "digest", "username": "ada", "password": KEY}
OAUTH1 = {"type": "oauth1", "consumerKey": "shop", "consumerSecret": KEY}
AWS = {"type": "awsv4", "accessKey": "AKID", "secretKey": KEY}
SIGNERS = pytest.mark.parametrize(
    ("auth", "is_signed"),
    [
        (DIGEST, is_digest),
        (OAUTH1, is_oauth1),
        (OAUTH1 | {"in": "query"}, is_oauth1),
        (OAUTH1 | {"in": "body"}, is_oauth1),
        ({"type": "hawk", "authId": "ada", "authKey": KEY, "includePayloadHash": True}, is_hawk),
        (AWS, is_aws),
        (AWS | {"service": "s3", "sessionToken": "session-1"}, is_aws),
    ],
)


@SIGNERS
async def test_a_signature_is_right_also_after_a_redirect_within_the_origin(project, api, auth, is_signed):
    api.on("/old", Reply(status=307, headers={"Location": quote(TARGET, safe="/?=&[]")}))
    api.on("/a%20b", guarded_by(is_signed))
    form = {"type": "form", "fields": {"note": "a b&c"}}

    for target in (TARGET, "/old"):
        assert (await send(project, api.url + target, method="POST", body=form, auth=auth))["status"] == 200


@SIGNERS
async def test_a_signature_does_not_follow_a_redirect_out_of_its_origin(
    project, api, start_api, auth, is_signed
):
    other = start_api()
    api.on("/", lambda seen: Reply(status=302, headers={"Location": other.url + seen.target}))

    await send(project, f"{api.url}/?page=2", auth=auth)

    assert other.received[0].target == "/?page=2"
    assert not [name for name, _ in other.received[0].headers if re.match("(?i)authorization|x-amz", name)]


@pytest.mark.parametrize(
    ("known", "challenges"),
    [({}, 1), ({"realm": "shop", "nonce": "n1", "qop": "auth", "algorithm": "SHA-256"}, 0)],
)
async def test_a_digest_challenge_counts_as_a_request_unless_it_is_known(project, api, known, challenges):
    api.on("/", guarded_by(is_digest))

    result = await send(project, api.url, auth=DIGEST | known)

    assert (result["status"], len(result["sideRequests"]), len(api.received)) == (
        200,
        challenges,
        challenges + 1,
    )


@pytest.mark.parametrize("algorithm", ["HS256", "RS256", "ES256"])
async def test_a_jwt_is_signed_and_then_masked(project, api, algorithm):
    key = (
        rsa.generate_private_key(65537, 2048)
        if algorithm == "RS256"
        else ec.generate_private_key(ec.SECP256R1())
    )
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    auth = {
        "type": "jwt",
        "algorithm": algorithm,
        "secret": KEY,
        "privateKey": pem.decode(),
        "name": "X-Pass",
    }

    result = await send(project, api.url, auth=auth | {"payload": '{"id": {{id}}}'}, vars={"id": "7"})

    signed, _, encoded = api.received[0].header("X-Pass").removeprefix("Bearer ").encode().rpartition(b".")
    signature = urlsafe_b64decode(encoded + b"==")
    if algorithm == "HS256":
        assert signature == hmac.digest(KEY.encode(), signed, "sha256")
    elif algorithm == "RS256":
        key.public_key().verify(signature, signed, padding.PKCS1v15(), hashes.SHA256())
    else:
        der = utils.encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
        key.public_key().verify(der, signed, ec.ECDSA(hashes.SHA256()))
    assert json.loads(urlsafe_b64decode(signed.split(b".")[1] + b"==")) == {"id": 7}
    assert encoded.decode() not in json.dumps(result)


@pytest.mark.parametrize(("password", "status"), [("Password", 200), ("wrong", 401)])
async def test_ntlm_logs_in_a_connection_that_no_other_request_uses(project, api, password, status):
    nt_hash, nonce = bytes.fromhex("a4f49c406510bdcab6824ee7c30fd852"), b"8 bytes!"  # MS-NLMP 4.2.2.1.2
    challenge = struct.pack("<8sIHHII8s8xHHI4x", b"NTLMSSP", 2, 0, 0, 48, 0xE0888235, nonce, 4, 4, 48)
    connection = threading.local()  # the server has a thread for each

    def answer(seen):
        message = b64decode((seen.header("Authorization") or "").removeprefix("NTLM "))
        if message[8:9] == b"\1":
            connection.nonce = nonce
            return Reply(status=401, headers={"WWW-Authenticate": f"NTLM {b64encode(challenge).decode()}"})
        if message:
            size, _, start = struct.unpack_from("<HHI", message, 20)
            proof, blob = message[start : start + 16], message[start + 16 : start + size]
            key = hmac.digest(nt_hash, "ADAShop".encode("utf-16-le"), "md5")
            connection.is_known = proof == hmac.digest(key, connection.nonce + blob, "md5")
        is_known = getattr(connection, "is_known", False)
        return Reply() if is_known else Reply(status=401, headers={"WWW-Authenticate": "NTLM"})

    api.on("/", answer)
    auth = {"type": "ntlm", "username": "ada", "domain": "Shop", "password": password}

    assert (await send(project, api.url, auth=auth))["status"] == status
    assert (await send(project, api.url))["status"] == 401
