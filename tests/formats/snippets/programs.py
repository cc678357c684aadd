"""The real programs that snippets are for, and what they put on the wire."""

import json
import os
import shutil
import subprocess
import sys
from email import message_from_bytes
from pathlib import Path

from tests.support import needs
from tests.support.api import Seen

_RUNNERS = {
    "curl": ("curl", ["bash"], "snippet.sh"),
    "httpie": ("http", ["bash"], "snippet.sh"),
    "python": (sys.executable, [sys.executable], "snippet.py"),
    "fetch": ("node", ["node"], "snippet.mjs"),
    "powershell": ("pwsh", ["pwsh", "-NoProfile", "-NonInteractive", "-File"], "snippet.ps1"),
}
_QUIET = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
_CLIENTS_OWN = {
    "accept", "accept-encoding", "accept-language", "connection", "content-length", "content-type", "host",
    "sec-fetch-mode", "user-agent", "expect",
}  # fmt: skip


def run(language: str, code: str, folder: Path, **variables: str) -> None:
    program, command, name = _RUNNERS[language]
    needs(shutil.which(program) and shutil.which(command[0]), program)
    (folder / name).write_bytes(code.encode())
    (folder / "config.json").write_text('{"disable_update_warnings": true}')  # or HTTPie calls home

    done = subprocess.run(
        [*command, name],
        cwd=folder,
        env=os.environ | _QUIET | {"HTTPIE_CONFIG_DIR": str(folder)} | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=100,
        check=False,
    )
    assert done.returncode == 0, f"{done.stderr.decode()}\n{code}"


def essence(seen: Seen, *, exact: bool = True) -> tuple[object, ...]:
    """A request without what each client chooses for itself. Unless `exact`, that includes JSON's layout."""
    headers = [(name.lower(), value) for name, value in seen.headers if name.lower() not in _CLIENTS_OWN]
    kind = seen.header("Content-Type") or ""
    body: object = seen.body
    if kind.startswith("multipart/"):
        parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + seen.body).get_payload()
        kind = "multipart"
        body = [
            (
                part.get_param("name", header="Content-Disposition"),
                part.get_filename(),
                part.get_payload(decode=True),
            )
            for part in parts
        ]
    elif "json" in kind and seen.body and not exact:
        body = json.loads(seen.body)
    return seen.method, seen.target, sorted(headers), kind, body
