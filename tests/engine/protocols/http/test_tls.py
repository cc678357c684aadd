import hashlib
import ssl
import sys
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from tests.engine.protocols.http.servers import server_context
from tests.engine.sending import failure, send, set_user_settings

TRUSTING = {"caFiles": ["ca.pem"]}


async def test_an_unknown_authority_is_refused_with_the_cure(project, secure_api):
    problem = await failure(send(project, secure_api.url))

    assert (problem.code, secure_api.received) == ("tls_certificate", [])
    assert problem.message.startswith(f"The certificate of {secure_api.url} is not trusted")
    assert "settings.caFiles" in problem.hint


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can a process choose the system's store")
async def test_the_systems_store_is_trusted_also_beside_extra_authorities(project, secure_api, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(project.root / "ca.pem"))
    project.write({"other.pem": trustme.CA().cert_pem.bytes()})

    assert (await send(project, secure_api.url))["certificate"]["verified"]
    assert (await send(project, secure_api.url, settings={"caFiles": ["other.pem"]}))["status"] == 200


async def test_extra_authorities_and_refusals_are_the_same_through_truststore(
    project, secure_api, monkeypatch
):
    """As on macOS and Windows, where OpenSSL has no file of its own."""
    monkeypatch.setenv("SSL_CERT_FILE", "no such file")

    assert (await send(project, secure_api.url, settings=TRUSTING))["certificate"]["verified"]
    assert (await failure(send(project, secure_api.url))).code == "tls_certificate"


async def test_a_person_can_trust_an_authority_everywhere(project, secure_api, home, tmp_path):
    set_user_settings(home, http={"caFiles": [str((project.root / "ca.pem").rename(tmp_path / "ca.pem"))]})

    assert (await send(project, secure_api.url))["status"] == 200


async def test_a_corrected_ca_file_is_read_without_a_restart(project, secure_api, authority):
    project.write({"ca.pem": trustme.CA().cert_pem.bytes()})
    assert (await failure(send(project, secure_api.url, settings=TRUSTING))).code == "tls_certificate"

    project.write({"ca.pem": authority.cert_pem.bytes()})

    assert (await send(project, secure_api.url, settings=TRUSTING))["status"] == 200


async def test_the_servers_certificate_is_described(project, authority, start_secure_api):
    expiry = datetime.now(UTC).replace(microsecond=0) + timedelta(days=10, hours=1)
    issued = authority.issue_cert("shop.test", "127.0.0.1", common_name="Shop", not_after=expiry)
    server = start_secure_api(server_context(issued))

    exchange = await send(project, f"https://shop.test:{server.server_port}", settings=TRUSTING)

    certificate = exchange["certificate"]
    encoded = ssl.PEM_cert_to_DER_cert(issued.cert_chain_pems[0].bytes().decode())
    assert "CN=Shop" in certificate["subject"]
    assert certificate["alternativeNames"] == ["shop.test", "127.0.0.1"]
    assert (certificate["notAfter"], certificate["daysLeft"]) == (expiry.isoformat(), 10)
    assert (certificate["protocol"], certificate["verified"]) == ("TLSv1.3", True)
    assert certificate["sha256"] == hashlib.sha256(encoded).hexdigest()


async def test_turning_verification_off_holds_for_that_request_alone(project, secure_api):
    exchange = await send(project, secure_api.url, settings={"verifyTls": False})

    assert (exchange["status"], exchange["certificate"]["verified"]) == (200, False)
    assert (await failure(send(project, secure_api.url))).code == "tls_certificate"


async def test_a_connection_verified_for_one_name_does_not_serve_another(project, secure_api):
    await send(project, f"https://shop.test:{secure_api.server_port}", settings=TRUSTING)

    problem = await failure(send(project, f"https://localhost:{secure_api.server_port}", settings=TRUSTING))

    assert (
        problem.message
        == f"The certificate of https://localhost:{secure_api.server_port} is for another host."
    )


async def test_an_expired_certificate_is_called_that(project, authority, start_secure_api):
    issued = authority.issue_cert("127.0.0.1", not_after=datetime.now(UTC) - timedelta(days=1))
    server = start_secure_api(server_context(issued))

    problem = await failure(send(project, server.url, settings=TRUSTING))

    assert problem.message == f"The certificate of {server.url} has expired."


@pytest.fixture
def guarded_api(project, authority, start_secure_api):
    """Wants a client certificate. The workspace has one, in each form that people keep them in."""
    client = authority.issue_cert("client.test")
    key = serialization.load_pem_private_key(client.private_key_pem.bytes(), None)
    encryption = serialization.BestAvailableEncryption(b"open-sesame")
    project.write(
        {
            "both.pem": client.private_key_and_cert_chain_pem.bytes(),
            "cert.pem": client.cert_chain_pems[0].bytes(),
            "key.pem": client.private_key_pem.bytes(),
            "locked.pem": key.private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
            ),
        }
    )
    context = server_context(authority.issue_cert("127.0.0.1", "shop.test"))
    context.verify_mode = ssl.CERT_REQUIRED
    authority.configure_trust(context)
    return start_secure_api(context)


def presenting(**certificate: str) -> dict[str, object]:
    return TRUSTING | {"clientCertificates": [{"host": "shop.test", "cert": "cert.pem"} | certificate]}


@pytest.mark.parametrize(
    "settings",
    [
        presenting(cert="both.pem", host="*.TEST"),
        presenting(key="key.pem"),
        presenting(key="locked.pem", passphrase="{{word}}"),
    ],
)
async def test_a_client_certificate_is_presented(project, guarded_api, monkeypatch, settings):
    monkeypatch.setenv("SENDOFF_SECRET_WORD", "open-sesame")

    exchange = await send(project, f"https://shop.test:{guarded_api.server_port}", settings=settings)

    assert exchange["status"] == 200


@pytest.mark.parametrize("host", ["other.test", "shop.test:1"])
async def test_a_client_certificate_goes_to_its_own_host_alone(project, guarded_api, host):
    settings = presenting(cert="both.pem", host=host)

    problem = await failure(send(project, f"https://shop.test:{guarded_api.server_port}", settings=settings))

    assert guarded_api.received == []
    assert "client certificate" in problem.hint


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        (presenting(key="locked.pem"), "could not be parsed or decrypted"),
        (presenting(key="locked.pem", passphrase="wrong"), "could not be parsed or decrypted"),
        (presenting(key="gone.pem"), "gone.pem: No such file"),
        ({"caFiles": ["gone.pem"]}, "gone.pem: No such file"),
        ({"caFiles": ["workspace.json"]}, "workspace.json: it could not be parsed"),
        ({"caFiles": ["../ca.pem"]}, "is outside the workspace"),
    ],
)
async def test_a_certificate_file_that_cannot_be_used_is_named(project, guarded_api, settings, said):
    problem = await failure(send(project, f"https://shop.test:{guarded_api.server_port}", settings=settings))

    assert said in problem.message
    assert problem.hint
