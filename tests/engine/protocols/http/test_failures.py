import pytest

from tests.engine.protocols.http.servers import answering
from tests.engine.sending import failure, refusing, send


async def test_a_refused_connection_names_the_origin(project):
    with refusing() as address:
        problem = await failure(send(project, f"http://{address}/orders?key=1"))

    assert (problem.code, problem.message) == (
        "connection_refused",
        f"http://{address} refused the connection.",
    )
    assert "server is running" in problem.hint


async def test_a_host_that_is_not_found_is_looked_up_again_next_time(project, api, hosts):
    origin = f"http://new.test:{api.server_port}"

    problem = await failure(send(project, origin))
    hosts["new.test"] = ["127.0.0.1"]

    assert (problem.code, problem.message) == ("dns_failed", f"The host of {origin} could not be found.")
    assert "spelling" in problem.hint
    assert (await send(project, origin))["status"] == 200


@pytest.mark.parametrize(
    "answer",
    [
        b"",
        b"SSH-2.0-OpenSSH_9.6\r\n",
        b"\x00\xff\x01\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Le",
    ],
)
async def test_a_server_that_hangs_up_or_is_not_http_gives_no_response(project, listen, answer):
    address = await listen(answering(answer))

    problem = await failure(send(project, address))

    assert problem.message == f"http://{address} closed the connection early, or did not answer in HTTP."
    assert "server's log" in problem.hint


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b""])
async def test_https_to_a_plain_port_suggests_http(project, listen, answer):
    problem = await failure(send(project, f"https://{await listen(answering(answer))}"))

    assert problem.code == "tls_failed"
    assert "use http:// instead" in problem.hint


async def test_http_to_a_tls_port_suggests_https(project, secure_api):
    problem = await failure(send(project, secure_api.url.replace("https", "http")))

    assert "https://" in problem.hint
