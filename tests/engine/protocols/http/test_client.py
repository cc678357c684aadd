import asyncio

import pytest

from tests.engine.sending import failure, send, set_user_settings


@pytest.mark.parametrize("timeout", [50, "50ms", "0.05s"])
async def test_a_silent_server_times_out(project, api, timeout):
    api.stall("/")

    problem = await failure(send(project, api.url, settings={"timeout": timeout}))

    assert problem.message == f"{api.url} did not finish answering within 50 ms."
    assert "settings.timeout" in problem.hint


async def test_the_timeout_covers_a_body_that_never_ends(project, listen):
    async def drip(reader, writer):
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            writer.write(b"a")
            await asyncio.sleep(0.005)

    assert (await failure(send(project, await listen(drip), settings={"timeout": 100}))).code == "timeout"


async def test_the_timeout_covers_all_redirects_together(project, listen):
    async def dawdle(reader, writer):
        await reader.read(65536)
        await asyncio.sleep(0.05)
        writer.write(b"HTTP/1.1 302 Found\r\nLocation: /\r\nConnection: close\r\n\r\n")

    assert (await failure(send(project, await listen(dawdle), settings={"timeout": 200}))).code == "timeout"


async def test_a_timeout_of_zero_lifts_the_persons_own(project, listen, home):
    async def dawdle(reader, writer):
        await reader.read(65536)
        await asyncio.sleep(0.05)
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")

    set_user_settings(home, http={"timeout": 10})
    address = await listen(dawdle)

    assert (await failure(send(project, address))).code == "timeout"
    assert (await send(project, address, settings={"timeout": 0}))["status"] == 204


async def test_cancelling_hangs_up_and_leaves_the_engine_usable(project, api, listen):
    arrived, hung_up = asyncio.Event(), asyncio.Event()

    async def wait(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        arrived.set()
        await reader.read()
        hung_up.set()

    sending = asyncio.create_task(send(project, await listen(wait)))
    await arrived.wait()
    sending.cancel()

    await asyncio.wait_for(hung_up.wait(), 10)
    assert sending.cancelled()
    assert (await send(project, api.url))["status"] == 200
