"""The benchmark's peer: the same requests through httpx alone, with no checks. Prints the loop's seconds.

Its arguments are the server's address, the number of requests, and perhaps the number of workers.
"""

import asyncio
import ssl
import sys
from collections.abc import Iterator
from time import perf_counter

import httpx


async def work(client: httpx.AsyncClient, base_url: str, numbers: Iterator[int]) -> None:
    async with client:
        for number in numbers:
            await client.get(f"{base_url}/orders/{number}", headers={"Accept": "application/json"})


async def loop(base_url: str, requests: int, workers: int = 1) -> float:
    """Each worker has a client of its own, which is httpx at its fastest."""
    context, numbers = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), iter(range(requests))
    clients = [httpx.AsyncClient(trust_env=False, verify=context) for _ in range(workers)]
    began = perf_counter()
    await asyncio.gather(*(work(client, base_url, numbers) for client in clients))
    return perf_counter() - began


print(asyncio.run(loop(sys.argv[1], *map(int, sys.argv[2:]))))
