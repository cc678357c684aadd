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

from tests.engine.sending import save_requests, send
from tests.support.api import Reply
from tests.support.process import sendoff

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


def pem_of(key):
    encoding = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return key.private_bytes(*encoding).decode()


def is_digest(seen):
    given = header_fields(seen)
    user, target = sha256(f"ada:shop:{KEY}".encode()), sha256(f"{seen.method}:{seen.target}".encode())
    proof = f"{user}:n1:{given.get('nc')}:{given.get('cnonce')}:auth:{target}"
    return given.get("response") == sha256(proof.encode())


def oauth1_base_and_signature(seen):
    in_header = [(name, unquote(value)) for name, value in header_fields(seen).items()]
    pairs = [*query(seen), *parse_qsl(seen.body.decode()), *in_header]
    signed = canonical(pair for pair in pairs if pair[0] != "oauth_signature")
    base = "&".join(map(escape, (seen.method, f"http://{seen.header('Host')}{seen.path}", signed)))
    return base.encode(), b64decode(dict(pairs)["oauth_signature"])


def is_oauth1(seen):
    base, signature = oauth1_base_and_signature(seen)
    return signature == hmac.digest(f"{escape(KEY)}&".encode(), base, "sha1")


def is_hawk(seen):
    given = header_fields(seen)
    payload = f"hawk.1.payload\n{seen.header('Content-Type') or ''}\n{seen.body.decode()}\n"
    lines = ["hawk.1.header", given["ts"], given["nonce"], seen.method, seen.target]
    lines += [*seen.header("Host").split(":"), b64encode(hashlib.sha256(payload.encode()).digest()).decode()]
    text = "\n".join([*lines, "", ""])
    return given["mac"] == b64encode(hmac.digest(KEY.encode(), text.encode(), "sha256")).decode()


def is_aws(seen):
    given = header_fields(seen) or {name.removeprefix("X-Amz-"): value for name, value in query(seen)}
    date = seen.header("X-Amz-Date") or given["Date"]
    scope = given["Credential"].partition("/")[2]
    headers = "".join(f"{name}:{seen.header(name)}\n" for name in given["SignedHeaders"].split(";"))
    path = seen.path if "/s3/" in scope else quote(seen.path)
    signed_query = canonical(pair for pair in query(seen) if pair[0] != "X-Amz-Signature")
    payload = "UNSIGNED-PAYLOAD" if "/s3/" in scope and "Date" in given else sha256(seen.body)
    request = [seen.method, path, signed_query, headers, given["SignedHeaders"], payload]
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
        (AWS | {"in": "query"}, is_aws),
        (AWS | {"in": "query", "service": "s3", "sessionToken": "session-1"}, is_aws),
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


async def test_digest_covers_the_body_and_keeps_a_nonce_until_it_is_stale(project, api):
    nonces = iter(["n1", "n1", "n1", "n2", "n2"])

    def answer(seen):
        given, nonce = header_fields(seen), next(nonces)
        user = sha256(f'ada:the "shop":{KEY}'.encode())
        target = sha256(f"POST:{given.get('uri')}:{sha256(seen.body)}".encode())
        proof = f"{user}:{nonce}:{given.get('nc')}:{given.get('cnonce')}:auth-int:{target}"
        if (given.get("response"), given.get("qop")) == (sha256(proof.encode()), "auth-int"):
            return Reply()
        challenge = rf'Digest Realm="the \"shop\"", nonce="{nonce}", qop = "auth-int", algorithm=SHA-256'
        return Reply(status=401, headers={"WWW-Authenticate": challenge})

    api.on("/", answer)
    save_requests(project, {"a": {"url": api.url, "method": "POST", "body": "{{$guid}}", "auth": DIGEST}})

    run = await project.call("run_collection", collection="api", iterations=3)

    counts = [header_fields(seen).get("nc") for seen in api.received]
    assert [result["status"] for result in run["results"]] == [200] * 3
    assert counts == [None, "00000001", "00000002", "00000003", "00000001"]
    assert r'realm="the \"shop\""' in api.received[1].header("Authorization")


@pytest.mark.parametrize(("is_inherited", "requests"), [(True, 3), (False, 4)])
def test_a_postman_file_is_challenged_as_often_as_in_newman(api, tmp_path, is_inherited, requests):
    api.on("/", guarded_by(is_digest))
    auth = {"auth": {"type": "digest", "digest": {"username": "ada", "password": KEY}}}
    item = {"name": "a", "request": {"url": api.url} | ({} if is_inherited else auth)}
    (tmp_path / "c.json").write_text(json.dumps({"info": {"name": "c"}, "item": [item]} | auth))

    assert sendoff("run-collection", "c.json", "-n", 2, "--json").data["totals"]["requests"] == requests


async def test_aws_is_told_the_hash_of_a_body(project, api):
    await send(project, api.url, method="POST", body="text", auth=AWS | {"service": "aoss"})

    assert api.received[0].header("X-Amz-Content-Sha256") == sha256(b"text")


@pytest.mark.parametrize("hash_type", [hashes.SHA1, hashes.SHA256, hashes.SHA512])
async def test_oauth1_signs_with_an_rsa_key_that_was_put_on_one_line(project, api, hash_type):
    key = rsa.generate_private_key(65537, 2048)
    auth = {
        "signatureMethod": f"RSA-{hash_type.name.upper()}",
        "privateKey": pem_of(key).replace("\n", r"\n"),
    }

    await send(project, api.url + TARGET, auth=OAUTH1 | auth)

    base, signature = oauth1_base_and_signature(api.received[0])
    assert key.public_key().verify(signature, base, padding.PKCS1v15(), hash_type()) is None


@pytest.mark.parametrize("algorithm", ["HS256", "RS256", "ES256"])
async def test_a_jwt_is_signed_and_then_masked(project, api, algorithm):
    key = (
        rsa.generate_private_key(65537, 2048)
        if algorithm == "RS256"
        else ec.generate_private_key(ec.SECP256R1())
    )
    auth = {
        "type": "jwt",
        "algorithm": algorithm,
        "secret": KEY,
        "privateKey": pem_of(key),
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
