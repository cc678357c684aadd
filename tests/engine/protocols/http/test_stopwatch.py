import asyncio

import pytest

from tests.engine.sending import send


async def test_a_new_connection_has_every_phase_and_a_reused_one_skips_three(project, secure_api):
    url, settings = f"https://shop.test:{secure_api.server_port}", {"caFiles": ["ca.pem"]}

    new = (await send(project, url, settings=settings))["timing"]
    reused = (await send(project, url, settings=settings))["timing"]

    assert all(new.values())
    assert new.pop("totalMs") == pytest.approx(sum(new.values()), abs=0.01)
    assert [phase for phase, spent in reused.items() if not spent] == ["dnsMs", "connectMs", "tlsMs"]


@pytest.mark.parametrize(("before_pause", "phase"), [(0, "waitMs"), (-1, "downloadMs")])
async def test_a_pause_is_counted_in_the_phase_where_it_falls(project, listen, before_pause, phase):
    answer = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"

    async def pause(reader, writer):
        await reader.read(65536)
        writer.write(answer[:before_pause])
        await asyncio.sleep(0.02)  # the server shares the client's loop, which now reads that much
        await asyncio.sleep(0.1)
        writer.write(answer[before_pause:])

    timing = (await send(project, await listen(pause)))["timing"]

    assert timing[phase] >= 90
