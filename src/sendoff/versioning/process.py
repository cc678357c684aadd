"""Running git so that it can neither wait for an answer nor outlive the call that wanted it."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import NamedTuple, TypeVar, cast

from sendoff.model.errors import SendoffError
from sendoff.processes import NO_WINDOW
from sendoff.safety.secrets import confidential_variables
from sendoff.versioning.failures import failure, git_is_missing, too_slow

T = TypeVar("T")

_GLANCE_SECONDS = 0.05
_GRACE_SECONDS = 1
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",  # being set, it also keeps git from core.askPass and SSH_ASKPASS
    "SSH_ASKPASS": "false",  # for OpenSSH before 8.4, which lacks the next
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_EDITOR": "true",
    "GIT_PAGER": "cat",
    "GPG_TTY": "",
    "GIT_OPTIONAL_LOCKS": "0",  # a look at the status must not get in the way of the user's own git
}


class Done(NamedTuple):
    code: int
    out: bytes
    err: bytes

    def failure(self, command: str) -> SendoffError:
        return failure(command, (self.err + self.out).decode(errors="replace"))


class Git:
    """Its methods block. `in_background` keeps them off the event loop, and ends them with its task."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self.folder = folder
        self._seconds = seconds
        self._is_cancelled = threading.Event()
        self._is_shielded = False

    async def in_background(self, work: Callable[[], T]) -> T:
        running = asyncio.get_running_loop().run_in_executor(None, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            self._is_cancelled.set()
            await asyncio.gather(running, return_exceptions=True)
            raise

    @contextmanager
    def to_the_end(self) -> Iterator[None]:
        """For steps that belong together, which a cancel waits for."""
        self._is_shielded = True
        try:
            yield
        finally:
            self._is_shielded = False

    def text(self, *arguments: str, feed: bytes = b"", index: Path | None = None) -> str:
        return os.fsdecode(self.output(*arguments, feed=feed, index=index)).removesuffix("\n")

    def records(self, *arguments: str, index: Path | None = None) -> list[str]:
        """Of a command that was given `-z`."""
        return os.fsdecode(self.output(*arguments, index=index)).split("\0")[:-1]

    def answer(self, *arguments: str) -> str | None:
        """For a command whose failure only means no."""
        done = self.attempt(*arguments)
        return None if done.code else os.fsdecode(done.out).removesuffix("\n")

    def output(self, *arguments: str, feed: bytes = b"", index: Path | None = None) -> bytes:
        done = self.attempt(*arguments, feed=feed, index=index)
        if done.code:
            raise done.failure(_command_in(arguments))
        return done.out

    def attempt(self, *arguments: str, feed: bytes = b"", index: Path | None = None) -> Done:
        """`index` stands in for the repository's own."""
        self._stop_if_cancelled()
        variables = _UNATTENDED | dict.fromkeys(confidential_variables(), "")  # a hook has no use for secrets
        if index:
            variables["GIT_INDEX_FILE"] = str(index)

        with _started(self.folder, arguments, variables, feed) as process:
            if done := self._wait_for(process):
                return done
            raise too_slow(_command_in(arguments), self._seconds)

    def _wait_for(self, process: "subprocess.Popen[bytes]") -> Done | None:
        """What a hook leaves running may keep the pipes open, so their end is not awaited for long."""
        deadline, has_ended = monotonic() + self._seconds, False
        while True:
            try:
                out, err = process.communicate(timeout=_GRACE_SECONDS if has_ended else _GLANCE_SECONDS)
                return Done(process.returncode, out, err)
            except subprocess.TimeoutExpired as waiting:
                if has_ended:
                    return Done(process.returncode, waiting.stdout or b"", waiting.stderr or b"")
            has_ended = process.poll() is not None
            self._stop_if_cancelled()
            if monotonic() > deadline and not has_ended:
                return None

    def _stop_if_cancelled(self) -> None:
        if self._is_cancelled.is_set() and not self._is_shielded:
            raise SendoffError("cancelled", "Stopped before the end.", "Try again.")


def _command_in(arguments: tuple[str, ...]) -> str:
    pairs = pairwise(("", *arguments))
    return next(word for before, word in pairs if not word.startswith("-") and before not in ("-c", "-C"))


@contextmanager
def _started(
    folder: Path, arguments: tuple[str, ...], variables: Mapping[str, str], feed: bytes
) -> Iterator["subprocess.Popen[bytes]"]:
    """In a session of its own, git and what it starts have no terminal to ask at, and can be ended as one."""
    try:
        import git  # it is slow to import, and raises where git is not installed
    except ImportError:
        raise git_is_missing() from None

    with TemporaryFile() as source:
        source.write(feed)
        source.seek(0)
        command = [git.Git.GIT_PYTHON_GIT_EXECUTABLE or "git", "-C", str(folder), *arguments]
        try:
            handle = git.Git().execute(
                command, as_process=True, istream=source, env=variables, start_new_session=True
            )
        except git.GitCommandNotFound:
            raise git_is_missing() from None
        process = cast("subprocess.Popen[bytes]", handle.proc)
        try:
            yield process
        except BaseException:
            _end(process)
            raise


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Gently at first, so that git removes its lock files."""
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=False, creationflags=NO_WINDOW
        )
    else:
        for manner in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, manner)
                process.wait(_GRACE_SECONDS)
