"""The Sendoff under test, with a user's folder of its own and no Python's folder on its PATH."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from sendoff.demo.shop import PASSWORD

PATIENCE_SECONDS = 120
_NOT_PASSED_ON = ("PYTHON", "VIRTUAL_ENV", "SENDOFF_", "LD_", "QT_PLUGIN", "XDG_")


class Installed:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.home = folder / "home"
        self.demo = self.home / "demo"
        self.worker = shutil.which("sendoff-worker", path=program.resolve().parent)
        """Only a bundle has one."""

        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_PASSED_ON)}
        self.variables = inherited | {
            "PATH": os.environ["PATH"] if sys.platform == "win32" else "/usr/bin:/bin",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "SENDOFF_HOME": str(self.home),
            "SENDOFF_SECRET_LOCAL_PASSWORD": PASSWORD,
            "XDG_CONFIG_HOME": str(folder / "config"),
            "XDG_DATA_HOME": str(folder / "data"),
        }

    @property
    def api(self) -> str:
        """The address of the demo's API."""
        return re.findall(r"http://127[\d.:]+", (self.demo / "environments/local.yaml").read_text())[0]

    def attempt(
        self, *command: object, stdin: str = "", **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            list(map(str, command)),
            input=stdin, capture_output=True, encoding="utf-8", errors="replace", check=False,
            cwd=self.folder, env=self.variables | variables, timeout=PATIENCE_SECONDS,
        )  # fmt: skip

    def run(self, *command: object, stdin: str = "", **variables: str) -> str:
        done = self.attempt(*command, stdin=stdin, **variables)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def __call__(self, *arguments: object, **variables: str) -> str:
        return self.run(self.program, *arguments, **variables)

    def envelope(self, *arguments: object, **variables: str) -> dict[str, Any]:
        """Of a command in the demo's workspace, whether or not it succeeds."""
        done = self.attempt(self.program, "-w", self.demo, *arguments, "--json", **variables)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def data(self, *arguments: object, **variables: str) -> dict[str, Any]:
        envelope = self.envelope(*arguments, **variables)
        assert not envelope["errors"], envelope["errors"]
        return envelope["data"]

    @contextmanager
    def running(self, *command: object, output: IO[bytes] | None = None) -> Iterator[psutil.Popen]:
        """It is ended afterwards, with all that it started."""
        process = psutil.Popen(list(map(str, command)), stdout=output, cwd=self.folder, env=self.variables)
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in (*process.children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()


@contextmanager
def serving_demo(sendoff: Installed) -> Iterator[None]:
    said = sendoff.folder / "demo.txt"
    with (
        said.open("wb") as output,
        sendoff.running(sendoff.program, "demo", "--serve", output=output) as server,
    ):
        wait_until(server, said.read_bytes)  # it is silent until it serves
        yield


def wait_until(process: psutil.Popen, is_ready: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_ready():
        assert process.poll() is None, f"{process.args} ended with {process.returncode}"
        assert time.monotonic() < deadline, f"{process.args} never became ready"
        time.sleep(0.5)
