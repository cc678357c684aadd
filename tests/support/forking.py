"""Runs of `sendoff`, each in a process of its own, forked from one that has loaded the libraries.

That spares a command half its time. Sendoff's own modules are imported after the fork, in their real order.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

_LIBRARIES = (
    "anyio._backends._asyncio",
    "click",
    "filelock",
    "h2.connection",
    "httpcore",
    "httpx",
    "jsonpath_rfc9535",
    "keyring",
    "platformdirs",
    "pydantic.fields",
    "pydantic.main",
    "pydantic.type_adapter",
    "regex",
    "rich.console",
    "rich.table",
    "ruamel.yaml",
    "sqlite3",
    "yaml",
)
_STREAMS = ("stdin", "stdout", "stderr")


class Forker:
    """Runs one command at a time."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=variables,
            encoding="utf-8",
        )
        atexit.register(self._process.communicate)

    def run(
        self, arguments: Sequence[str], stdin: str, variables: Mapping[str, str], timeout: int
    ) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as folder:
            streams = [Path(folder, name) for name in _STREAMS]
            streams[0].write_text(stdin, encoding="utf-8")
            order = [list(arguments), dict(variables), str(Path.cwd()), folder, timeout]
            print(json.dumps(order), file=self._process.stdin, flush=True)

            code = int(self._process.stdout.readline())
            out, err = (stream.read_text(encoding="utf-8") for stream in streams[1:])
        if code == -signal.SIGALRM:
            raise subprocess.TimeoutExpired(arguments, timeout, out, err)
        return subprocess.CompletedProcess(arguments, code, out, err)


def _serve() -> None:
    sys.modules["httpx._main"] = None  # as the command has it
    for name in _LIBRARIES:
        import_module(name)
    gc.freeze()  # a search would make each child copy every page

    for line in sys.stdin:
        if child := os.fork():
            _, status = os.waitpid(child, 0)
            os.write(sys.stdout.fileno(), b"%d\n" % os.waitstatus_to_exitcode(status))
        else:
            _become_sendoff(*json.loads(line))
            return


def _become_sendoff(
    arguments: list[str], variables: dict[str, str], cwd: str, folder: str, timeout: int
) -> None:
    for descriptor, name in enumerate(_STREAMS):
        with Path(folder, name).open("ab" if descriptor else "rb") as stream:
            os.dup2(stream.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    sys.path.insert(0, cwd)
    sys.argv[1:] = arguments
    signal.alarm(timeout)
    runpy.run_module("sendoff", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
