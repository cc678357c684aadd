"""Which program a connection to the proxy comes from."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import psutil

from sendoff.model.capture import Program

_LIKELY = 2


class Programs:
    def __init__(self, proxy_port: int) -> None:
        self._proxy_port = proxy_port
        self._wanted: dict[int, asyncio.Future[Program | None]] = {}
        self._looking: asyncio.Task[None] | None = None
        self._regulars = deque[int](maxlen=_LIKELY)

    def at(self, port: int) -> "asyncio.Future[Program | None]":
        """One look at the system's sockets serves all the connections that came during the last."""
        found = self._wanted.setdefault(port, asyncio.get_running_loop().create_future())
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        return found

    async def _look(self) -> None:
        while self._wanted:
            wanted, self._wanted = self._wanted, {}
            owners: dict[int, Program] = {}
            with suppress(psutil.Error, OSError):
                owners = await asyncio.to_thread(self._owners, set(wanted))
            for port, found in wanted.items():
                if not found.done():
                    found.set_result(owners.get(port))

    def _owners(self, ports: set[int]) -> dict[int, Program]:
        owners: dict[int, Program] = {}
        for port, pid in self._connections():
            if port in ports and (program := _program(pid)):
                owners[port] = program
                if pid not in self._regulars:
                    self._regulars.append(pid)
                if len(owners) == len(ports):
                    break
        return owners

    def _connections(self) -> Iterator[tuple[int, int]]:
        """Ports and their processes. Asking a process that came before is much quicker than asking all."""
        for pid in list(self._regulars):
            yield from self._connections_of(pid)
        try:
            sockets = psutil.net_connections("tcp")
        except psutil.AccessDenied:  # macOS tells only of one process at a time
            for pid in reversed(psutil.pids()):
                yield from self._connections_of(pid)
        else:
            yield from (
                (it.laddr[1], it.pid) for it in sockets if it.pid and it.laddr and self._is_ours(it.raddr)
            )

    def _connections_of(self, pid: int) -> list[tuple[int, int]]:
        with suppress(psutil.Error):
            sockets = psutil.Process(pid).net_connections("tcp")
            return [(it.laddr[1], pid) for it in sockets if it.laddr and self._is_ours(it.raddr)]
        return []

    def _is_ours(self, address: tuple[object, ...]) -> bool:
        return address[1:2] == (self._proxy_port,)


def _program(pid: int) -> Program | None:
    """Its arguments are left alone, since they often hold credentials."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return Program(
            name=process.name().encode(errors="replace").decode(), pid=pid, account=process.username()
        )
    return None
