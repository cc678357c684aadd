"""Runs a server's command, and ends all that it started once the server or Sendoff is gone.

This is a program of its own, at the head of a new process group, and uses only the standard library.
Its arguments are Sendoff's process id, the most bytes in a line of output, and the command.
Windows has job objects, and does without it.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread

OVERRUN = "It was ended for a message that is too large."

_SET_CHILD_SUBREAPER = 36
_PAUSE_SECONDS = 0.2
_GRACE_SECONDS = 1


class _WokenError(Exception):
    """A signal came."""


def main(owner: int, longest: int, command: list[str]) -> None:
    _adopt_orphans()
    reading, writing = os.pipe()
    output = [(os.POSIX_SPAWN_DUP2, writing, 1)]
    # Python ignores SIGPIPE, and the server would inherit that.
    try:
        server = os.posix_spawn(
            command[0], command, os.environ, file_actions=output, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        _say(f"It could not be started: {error.strerror}.")
        return

    os.close(writing)
    relay = Thread(target=_relay, args=(reading, longest), daemon=True)
    try:
        _watch(server, owner, relay)
    except _WokenError:
        pass
    finally:
        _end_the_rest(relay)


def _relay(source: int, longest: int) -> None:
    """The SDK would gather a line without end, so it is only given those that have one."""
    signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGALRM))
    with suppress(BrokenPipeError), open(source, "rb") as lines:
        while line := lines.readline(longest + 1):
            if len(line) > longest and not line.endswith(b"\n"):
                _say(OVERRUN)
                os.kill(os.getpid(), signal.SIGTERM)
                return
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()


def _adopt_orphans() -> None:
    """On Linux, a descendant that leaves the group still comes back to this process when its parent ends."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _watch(server: int, owner: int, relay: Thread) -> None:
    def wake(*_: object) -> None:
        raise _WokenError

    def check_owner(*_: object) -> None:
        if os.getppid() != owner:
            raise _WokenError

    signal.signal(signal.SIGTERM, wake)
    signal.signal(signal.SIGALRM, check_owner)
    relay.start()
    signal.setitimer(signal.ITIMER_REAL, _PAUSE_SECONDS, _PAUSE_SECONDS)
    while (ended := os.wait())[0] != server:
        pass
    code = os.waitstatus_to_exitcode(ended[1])
    _say(f"It exited with code {code}." if code >= 0 else f"It was ended by signal {-code}.")


def _end_the_rest(relay: Thread) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(os.getpid(), signal.SIGTERM)

    deadline = time.monotonic() + _GRACE_SECONDS
    while _has_children() and time.monotonic() < deadline:
        time.sleep(0.01)
    while _has_children() and _kill_children():
        time.sleep(0.01)
    if relay.is_alive():  # the last answer may still be on its way
        relay.join(_GRACE_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _kill_children() -> bool:
    """Whether any could be found and killed. Only Linux lists them."""
    has_killed = False
    for name in os.listdir("/proc") if sys.platform == "linux" else ():
        try:
            with open(f"/proc/{int(name)}/stat", "rb") as status:
                parent = int(status.read().rpartition(b")")[2].split()[1])
            if parent == os.getpid():
                os.kill(int(name), signal.SIGKILL)
                has_killed = True
        except (OSError, ValueError, IndexError):
            continue
    return has_killed


def _say(text: str) -> None:
    os.write(2, f"{text}\n".encode())


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
