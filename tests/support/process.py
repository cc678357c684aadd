"""The real `sendoff` command, in a process of its own."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

from tests.support import REPOSITORY
from tests.support.forking import Forker

COMMAND = [sys.executable, "-m", "sendoff"]

_TIMEOUT_SECONDS = 120
_UTF8 = {"PYTHONUTF8": "1"}
_USUAL_VARIABLES = os.environ | _UTF8 | {"PYTHONPATH": str(REPOSITORY)}
_READ_AT_START = re.compile(r"PYTHON[A-Z0-9]+|LANG|LC_\w+|LD_\w+|TZ")

_idle_forkers: list[Forker] = []


@dataclass(frozen=True)
class Done:
    code: int
    out: str
    err: str

    @property
    def envelope(self) -> dict[str, Any]:
        return json.loads(self.out)

    @property
    def data(self) -> dict[str, Any]:
        assert self.envelope["data"] is not None, self.envelope["errors"]
        return self.envelope["data"]


def sendoff(*arguments: object, stdin: str = "", **variables: str) -> Done:
    done = _run(list(map(str, arguments)), stdin, os.environ | _UTF8 | variables)
    assert "Traceback" not in done.stderr, done.stderr
    return Done(done.returncode, done.stdout, done.stderr)


def _run(arguments: list[str], stdin: str, variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    """A fork is quicker, but a variable that is read as Python starts would come too late for it."""
    is_usual = _read_at_start(variables) == _read_at_start(_USUAL_VARIABLES)
    if is_usual and sys.platform == "linux":
        forker = _idle_forkers.pop() if _idle_forkers else Forker(_USUAL_VARIABLES)
        done = forker.run(arguments, stdin, variables, _TIMEOUT_SECONDS)
        _idle_forkers.append(forker)
        return done

    return subprocess.run(
        [*COMMAND, *arguments],
        input=stdin,
        env=variables,
        capture_output=True,
        encoding="utf-8",
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )


def _read_at_start(variables: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if _READ_AT_START.fullmatch(name)}
