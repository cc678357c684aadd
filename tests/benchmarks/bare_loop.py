"""The benchmark's peer: the same requests through httpx alone, with no checks. Prints the loop's seconds."""

import asyncio
import sys
from time import perf_counter

import httpx


async def loop(base_url: str, requests: int) -> float:
    async with httpx.AsyncClient(trust_env=False) as client:
        began = perf_counter()
        for number in range(requests):
            await client.get(f"{base_url}/orders/{number}", headers={"Accept": "application/json"})
        return perf_counter() - began


print(asyncio.run(loop(sys.argv[1], int(sys.argv[2]))))
