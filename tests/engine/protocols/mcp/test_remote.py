import ssl
from contextlib import aclosing

import pytest
import trustme

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.calls.mcp import McpCall
from sendoff.model.entries import entries_of
from sendoff.model.errors import LimitError, NetworkError, RefusedError, UsageError
from sendoff.model.tree import Step
from sendoff.operations.areas.mcp_calling import mcp_call_from_terminal
from tests.support.api import Reply
from tests.support.mcp_servers import HttpPeer
from tests.support.project import PERSON


def pipeline_of(project):
    return aclosing(Pipeline(project.dispatcher.session, PERSON, SendOptions()))


async def send(pipeline, server, tool, **keys):
    return (await pipeline.send(Step(McpCall(server=server, tool=tool, **keys)))).exchange


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
async def test_a_connection_dropped_in_a_call_says_so_and_the_next_call_connects_anew(project, remote, path):
    async with pipeline_of(project) as pipeline:
        dropped = await send(pipeline, remote.origin + path, "die")
        after = await send(pipeline, remote.origin + path, "echo")

    assert dropped.error.code == "connection_lost"
    assert "notifications/message" in [message.topic for message in dropped.messages]
    assert after.status == 200


async def test_a_session_lasts_for_a_run_is_renewed_if_forgotten_and_is_ended(project, remote):
    async with pipeline_of(project) as pipeline:
        for trace in "ab":
            await send(pipeline, remote.url, "echo", headers=entries_of({"X-Trace": trace}))
        assert len(remote.sessions) == 1
        assert [seen["x-trace"] for seen in remote.headers[-2:]] == ["a", "b"]

        remote.sessions.clear()
        renewed = await send(pipeline, remote.url, "order", headers=entries_of({"X-Trace": "c"}))

    assert renewed.status == 200
    assert remote.peer.called == ["echo", "echo", "order"]
    assert not remote.sessions


async def test_a_header_may_have_any_letters_but_does_not_replace_the_transports_own(project, remote):
    headers = {"Content-Type": "text/xml", "X-Who": "Åsa"}

    await project.call("mcp_call_tool", server=remote.url, tool="echo", headers=headers)

    assert remote.headers[-1]["content-type"] == "application/json"
    assert remote.headers[-1]["x-who"].encode("latin-1").decode() == "Åsa"


async def test_a_refusal_in_http_keeps_its_status_and_auth_gets_past_it(project, remote):
    remote.token = "let-me-in"

    refused = await project.call("mcp_call_tool", server=remote.url, tool="echo")
    bearer = {"type": "bearer", "token": "let-me-in"}
    admitted = await project.call("mcp_call_tool", server=remote.url, tool="echo", auth=bearer)

    assert (refused["status"], admitted["status"]) == (401, 200)
    with pytest.raises(NetworkError, match="HTTP 401") as error:
        await project.call("mcp_server_tools", server=remote.url)
    assert "credentials" in error.value.problem.hint


async def test_what_is_no_mcp_server_is_told_from_one_that_is_not_there(project, api):
    api.on("/page", Reply(b"<html>", headers=[("Content-Type", "text/html")]))
    with HttpPeer() as gone:
        pass

    for url, code in ((f"{api.url}/page", "not_mcp"), (gone.url, "connection_refused")):
        with pytest.raises(NetworkError) as error:
            await project.call("mcp_server_tools", server=url)
        assert error.value.problem.code == code


async def test_a_redirect_to_another_origin_is_followed_without_the_credentials(project, api, remote):
    api.on("/old", Reply(status=307, headers=[("Location", remote.url)]))
    headers = {"Authorization": "Bearer for-the-first"}

    answer = await project.call("mcp_call_tool", server=f"{api.url}/old", tool="echo", headers=headers)

    assert answer["status"] == 200
    assert not any("authorization" in seen for seen in remote.headers)


async def test_a_message_past_the_limit_names_it(project, remote, home):
    (home / "settings.yaml").write_text("limits: {messageBytes: 2000}")

    for path in ("/mcp", "/sse"):
        with pytest.raises(LimitError, match="messageBytes"):
            await project.call(
                "mcp_call_tool", server=remote.origin + path, tool="echo", arguments={"a": "x" * 3000}
            )


async def test_private_networks_are_blocked_but_for_an_allowed_host(project, remote):
    blocked = Caller("agent", "test", network=NetworkPolicy(block_private=True))
    allowed = Caller("agent", "test", network=NetworkPolicy(True, (f"localhost:{remote.server_port}",)))
    by_name = remote.url.replace("127.0.0.1", "localhost")

    with pytest.raises(RefusedError, match="private networks are blocked"):
        await project.call("mcp_server_tools", blocked, server=by_name)
    assert remote.headers == []

    await project.call("mcp_server_tools", allowed, server=by_name)
    assert remote.headers[0]["host"] == f"localhost:{remote.server_port}"


async def test_a_certificate_is_checked_as_the_settings_say(project):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    with HttpPeer(context) as secure:
        with pytest.raises(NetworkError, match="is not trusted"):
            await project.call("mcp_server_tools", server=secure.url)
        unchecked = await project.run(mcp_call_from_terminal, server=secure.url, tool="echo", insecure=True)

        manifest = {"format": 1, "id": "test", "settings": {"caFiles": ["ca.pem"]}}
        project.write({"ca.pem": authority.cert_pem.bytes(), "workspace.json": manifest})
        async with pipeline_of(project) as pipeline:
            checked = await send(pipeline, secure.url, "echo")

    assert unchecked.status == 200
    assert checked.certificate.verified


async def test_arguments_as_text_take_a_variable_for_a_number_and_must_be_json(project, remote):
    project.write({"workspace.json": {"format": 1, "id": "test", "variables": {"count": "3"}}})

    async with pipeline_of(project) as pipeline:
        good = await send(pipeline, remote.url, "echo", arguments='{"count": {{count}} }')
        bad = await send(pipeline, remote.url, "echo", arguments="{count}")

    assert '"structuredContent":{"count":3}' in good.body
    assert "not valid JSON" in bad.error.message
    with pytest.raises(UsageError, match="one of tool, resource and prompt"):
        await project.call("mcp_call_tool", server=remote.url)
