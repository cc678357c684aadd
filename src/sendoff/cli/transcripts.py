"""The messages of a conversation, for reading."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Thread

import click

from sendoff.cli.display import Line, is_terminal, write
from sendoff.model import exact_json
from sendoff.model.events import MessagePassed, RunEvent
from sendoff.model.messages import Message

_ARROWS = {"sent": ("→", "green"), "received": ("←", "cyan"), "note": ("·", "dim")}
_READ_BYTES = 64 * 1024


@dataclass
class Narrator:
    """Prints the messages of a conversation as they pass."""

    show: Callable[[Message], None]
    is_silent: bool
    has_shown_result: bool = False

    def hear(self, event: RunEvent) -> None:
        if self.is_silent or not isinstance(event, MessagePassed):
            return
        self.has_shown_result |= event.message.direction == "received"
        try:
            self.show(event.message)
        except BrokenPipeError:  # as after `| head`, which has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            signal.raise_signal(signal.SIGINT)


def show_received(message: Message) -> None:
    """For a stream of results, one to a line."""
    if message.direction != "received":
        return
    if is_terminal():
        write([[message.data]], is_result=True)
    else:
        click.echo(message.data.encode(errors="replace"))


def show_message(message: Message) -> None:
    """A pipe gets the data of what was received, and nothing else."""
    is_received = message.direction == "received"
    if is_received and not is_terminal():
        click.echo(message.data.encode(errors="replace"))
    else:
        write([_line_of(message)], is_result=is_received)


def _line_of(message: Message) -> Line:
    time = datetime.fromtimestamp(message.time, UTC).astimezone().time().isoformat("milliseconds")
    start: Line = [(f"{time} ", "dim"), _ARROWS[message.direction], " "]
    if message.direction == "note":
        return [*start, (message.data, "dim")]
    details = [f"{name}={exact_json.text_of(it)}" for name, it in message.details.items() if it is not False]
    remarks = " ".join(["base64", *details] if message.is_binary else details)
    topic = f"{message.topic} " if message.topic else ""
    return [*start, (topic, "bold"), message.data, (f"  {remarks}" if remarks else "", "dim")]


async def lines_of_input() -> AsyncIterator[str]:
    """Those that are not empty. Nothing is read while one is being sent, so a question can be answered."""
    unfinished, has_ended = b"", False
    while not has_ended:
        chunk = await _read_input()
        has_ended = not chunk
        *lines, unfinished = (unfinished + (chunk or b"\n")).split(b"\n")
        for line in lines:
            if text := line.decode("utf-8-sig", errors="surrogateescape").removesuffix("\r"):
                yield text


async def _read_input() -> bytes:
    """On a daemon thread, and past the lock of `sys.stdin`, since either would otherwise hold up the exit."""
    read = Future[bytes]()
    read.set_running_or_notify_cancel()

    def read_once() -> None:
        try:
            read.set_result(os.read(sys.stdin.fileno(), _READ_BYTES))
        except OSError:
            read.set_result(b"")

    Thread(target=read_once, daemon=True).start()
    return await asyncio.wrap_future(read)
