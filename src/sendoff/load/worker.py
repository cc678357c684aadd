"""A process that sends its share of a load test, and reports each second. It ends when its stdin closes."""

import asyncio
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import floor
from threading import Thread
from time import perf_counter
from typing import BinaryIO, NoReturn

from sendoff.engine.protocols.http.swift import SwiftTransport
from sendoff.engine.provisions import Provisions
from sendoff.engine.surroundings import Surroundings
from sendoff.load.briefing import Briefing
from sendoff.load.collection_user import CollectionUser, Repertoire
from sendoff.load.constancy import constant_steps
from sendoff.load.messages import LENGTH, Batch, Word, framed
from sendoff.load.meter import Meter
from sendoff.load.pacing import Pacer
from sendoff.load.scenario import scenario_of
from sendoff.load.users import Stage, User
from sendoff.model.errors import SendoffError, unexpected

_STEPS_AT_ONCE = 8
_OPEN_FILES = 10_240  # the most that macOS grants

Say = Callable[[object], None]


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for Sendoff, which then says stop
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no library can print into the channel
    say = partial(_say, channel)
    try:
        briefing = _heard()
        assert isinstance(briefing, Briefing)
        _allow_many_sockets()
        with asyncio.Runner(loop_factory=_fastest_loop) as runner:
            runner.run(_work(briefing, say))
    except Exception as error:
        problem = (error if isinstance(error, SendoffError) else unexpected(error)).problem
        say(Batch(problem=problem, is_last=True))
    os._exit(0)  # a thread is still reading stdin


async def _work(briefing: Briefing, say: Say) -> None:
    meter, is_started = Meter(briefing.setup.shape), asyncio.Event()
    hear = {Word.GO: is_started.set, Word.STOP: meter.stop}
    Thread(target=_listen, args=(asyncio.get_running_loop(), hear), daemon=True).start()

    session = await briefing.open_session()
    session.transport = transport = SwiftTransport(session.limits)
    provisions = Provisions(session, briefing.caller_in_worker(), briefing.options)
    surroundings = Surroundings(session, briefing.options.environment)
    surroundings.lay_over(briefing.options)
    scenario = scenario_of(session, briefing.setup, briefing.choices)
    users = _users(Stage(briefing, scenario, meter, provisions, surroundings))
    gc.freeze()  # a collection that searched all this would show as latency

    say(Word.READY)
    await is_started.wait()
    meter.start()
    chores = [asyncio.create_task(meter.watch_lag()), asyncio.create_task(_report(meter, say))]
    await Pacer(briefing, meter, users, session.limits.load_grace_seconds).run()
    for chore in chores:
        chore.cancel()

    last = meter.take_batch()
    last.is_last = True
    await provisions.aclose()
    await transport.shut_down()
    say(last)


def _users(stage: Stage) -> list[User]:
    briefing, scenario, session = stage.briefing, stage.scenario, stage.provisions.session
    numbers = briefing.share.among(briefing.setup.shape.users)
    columns = {name for row in briefing.rows for name in row}
    repertoire = Repertoire(constant_steps(session, stage.surroundings, scenario, columns))
    if any(step.request.protocol == "grpc" for step in scenario.steps):
        from sendoff.engine.protocols.grpc.speaker import require_grpc

        require_grpc()
    if scenario.program is None:
        return [CollectionUser(stage, repertoire) for _ in numbers]

    from sendoff.flows.data import Datasets
    from sendoff.load.flow_user import FlowUser

    datasets = Datasets(session, scenario.programs.files, briefing.caller.network)
    # Steps that run together must not take an agent past its number of users.
    places = asyncio.Semaphore(len(numbers) * (1 if briefing.caller.is_agent else _STEPS_AT_ONCE))
    return [FlowUser(stage, scenario.program, datasets, places) for _ in numbers]


async def _report(meter: Meter, say: Say) -> None:
    second = 0
    while True:
        second = max(second + 1, floor(perf_counter() - meter.began) + 1)
        await asyncio.sleep(meter.began + second - perf_counter())
        say(meter.take_batch())


def _listen(loop: asyncio.AbstractEventLoop, hear: dict[Word, Callable[[], None]]) -> None:
    """On a thread, since Windows cannot wait for stdin in the loop."""
    while isinstance(word := _heard(), Word):
        loop.call_soon_threadsafe(hear[word])


def _heard() -> object:
    header = sys.stdin.buffer.read(LENGTH.size)
    if len(header) < LENGTH.size:
        os._exit(1)
    return pickle.loads(sys.stdin.buffer.read(LENGTH.unpack(header)[0]))


def _say(channel: BinaryIO, message: object) -> None:
    try:
        channel.write(framed(message))
        channel.flush()
    except OSError:
        os._exit(1)


def _fastest_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def _allow_many_sockets() -> None:
    """Each user needs one, and a shell often allows a process only 256 or 1,024 files."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else most
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, wanted), most))
