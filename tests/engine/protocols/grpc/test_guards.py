import json
from datetime import UTC, datetime

import pytest
import trustme

from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.calls.grpc import GrpcCall
from sendoff.operations.areas.secrets import set_secret
from tests.engine.protocols.grpc.calling import ORDERS, by_tool, call
from tests.engine.sending import failure
from tests.support.project import AGENT

SECRET = "s3cret-value-9f2c"


@pytest.mark.parametrize(
    ("target", "tls", "meant"),
    [
        ("a:1", None, "grpc://a:1"),
        ("a:443", None, "grpcs://a:443"),
        ("a:443", False, "grpc://a:443"),
        ("grpc://a:1", True, "grpcs://a:1"),
        ("grpcs://a:1", False, "grpcs://a:1"),
    ],
)
def test_whatever_asks_for_tls_is_heeded(target, tls, meant):
    assert GrpcCall(tls=tls).with_scheme(target) == meant


async def test_a_secret_reaches_only_its_origin_and_is_never_shown(project, server):
    project.write(
        {
            "environments/staging.yaml": {
                "variables": {"host": f"grpc://{server.target}"},
                "secrets": ["phrase"],
            }
        }
    )
    await project.run(set_secret, name="phrase", value=SECRET, environment="staging")
    carrying = {"message": {"note": "{{phrase}}"}, "environment": "staging"}

    refused = await failure(by_tool(project, target=f"localhost:{server.port}", method="Get", **carrying))
    assert (refused.code, server.heard) == ("secret_origin_refused", [])

    made = [await by_tool(project, target="{{host}}", method=it, **carrying) for it in ("Get", "Chat")]
    kept = await project.call("read_response", AGENT, history_id=made[1]["response"]["historyId"])
    assert [order.note for order in server.heard] == [SECRET, SECRET]
    assert SECRET not in json.dumps([made, kept])
    assert not any(SECRET.encode() in file.read_bytes() for file in project.root.rglob("*") if file.is_file())


async def test_in_production_only_a_method_without_side_effects_is_free(project, server):
    project.write({"environments/live.yaml": {"production": True}})
    person, where = Caller("person", "test"), {"target": server.target, "environment": "live"}

    assert (await by_tool(project, person, **where))["methods"]
    for method in ("Place", "Chat"):
        assert "production" in (await failure(by_tool(project, person, **where, method=method))).code
    assert server.heard == []

    await by_tool(project, person, **where, method="Get")
    await by_tool(project, person, **where, method="Place", allow_production=True)
    assert len(server.heard) == 2


async def test_the_network_guard_holds_and_grpcio_picks_no_proxy(project, server, api, monkeypatch):
    guarded = Caller("agent", "test", network=NetworkPolicy(True))
    monkeypatch.setenv("grpc_proxy", api.url)

    assert (await failure(by_tool(project, guarded, target=server.target))).code == "private_network_blocked"
    assert (await call(project, f"localhost:{server.port}", "Get"))["status"] == 200
    proxied = call(project, server.target, "Get", settings={"proxy": api.url, "noProxy": ""})
    assert (await failure(proxied)).code == "proxy_failed"


async def test_a_server_that_is_not_grpc_or_not_tls_is_told_apart(project, server, api):
    assert "not answer in gRPC" in (await failure(call(project, api.url, "Get", protos=[ORDERS]))).message
    assert "tls" in (await failure(call(project, server.target, "Get", tls=True))).hint


def secure_shop(key, chain, clients=None):
    from tests.support.grpc_server import Shop, grpc

    return Shop(credentials=grpc.ssl_server_credentials([(key, chain)], clients, clients is not None))


async def test_tls_uses_the_workspaces_authority_and_client_certificate(project):
    authority = trustme.CA()
    own, client = authority.issue_cert("localhost"), authority.issue_cert("client.test")
    project.write(
        {"ca.pem": authority.cert_pem.bytes(), "me.pem": client.private_key_and_cert_chain_pem.bytes()}
    )
    trusting = {"caFiles": ["ca.pem"]}
    known = trusting | {"clientCertificates": [{"host": "localhost", "cert": "me.pem"}]}

    with secure_shop(
        own.private_key_pem.bytes(), own.cert_chain_pems[0].bytes(), authority.cert_pem.bytes()
    ) as shop:
        target = f"grpcs://localhost:{shop.port}"
        untrusted = await failure(call(project, target, "Get"))
        nameless = await failure(call(project, target, "Get", settings=trusting))
        misnamed = await failure(call(project, shop.target, "Get", tls=True, settings=known))
        made = await call(project, target, "Get", settings=known)

    assert untrusted.code == misnamed.code == "tls_certificate"
    assert "client certificate" in nameless.hint
    assert (made["status"], made["certificate"]["alternativeNames"]) == (200, ["localhost"])


async def test_without_verifying_a_certificate_of_another_name_and_issuer_will_do(project):
    own = trustme.CA().issue_cert("other.test")

    with secure_shop(own.private_key_pem.bytes(), own.cert_chain_pems[0].bytes()) as shop:
        made = await call(project, shop.target, "Get", tls=True, settings={"verifyTls": False})

    assert (made.get("error"), made["certificate"]["verified"]) == (None, False)


async def test_a_certificate_that_has_expired_is_refused_even_so(project):
    own = trustme.CA().issue_cert("localhost", not_after=datetime(2020, 1, 1, tzinfo=UTC))

    with secure_shop(own.private_key_pem.bytes(), own.cert_chain_pems[0].bytes()) as shop:
        problem = await failure(call(project, shop.target, "Get", tls=True, settings={"verifyTls": False}))

    assert "it must be in date" in problem.hint


@pytest.mark.parametrize(
    "carrying", [{"message": {"blob": "{{phrase}}AAA"}}, {"headers": {"x-bin": "{{plain}}"}}]
)
async def test_bytes_cannot_respell_a_secret_past_the_mask(project, server, carrying):
    environment = {"variables": {"host": f"grpc://{server.target}"}, "secrets": ["phrase", "plain"]}
    project.write({"environments/staging.yaml": environment})
    for name, value in (("phrase", SECRET), ("plain", "abcDEFghiJz")):
        await project.run(set_secret, name=name, value=value, environment="staging")

    refused = await failure(
        by_tool(project, target="{{host}}", method="Get", environment="staging", **carrying)
    )

    assert (refused.code, server.heard) == ("secret_recoded", [])


async def test_a_test_saved_from_history_checks_the_grpc_code(project, server):
    project.write({"environments/staging.yaml": {"variables": {"host": server.target}}})
    await by_tool(
        project, target="{{host}}", method="Get", message={"note": "missing"}, environment="staging"
    )

    written = project.read((await project.call("save_test", ref="history:last"))["path"])

    assert all(part in written for part in ("{{host}}", "grpc-status", "NOT_FOUND"))
