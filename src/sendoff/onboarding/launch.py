"""How a client reaches Sendoff: by starting it, or at the address of a server that is running."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sendoff.processes import is_bundle, lasting_command
from sendoff.safety.secrets import confidential_variables

_INSTALLATION = ("PYTHON_KEYRING_BACKEND", "SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
SURROUNDINGS = (
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    *_PROXIES,
    *map(str.lower, _PROXIES),
)
"""How a process finds the keyring and a proxy. These may differ at the next login."""


@dataclass(frozen=True)
class Launch:
    command: str
    arguments: list[str]
    settled: dict[str, str]
    """What makes it this installation: its user folder, keyring and trusted certificates."""

    confidential: list[str]
    """The names of variables that hold secrets. Their values are never written into a snippet."""


@dataclass(frozen=True)
class Address:
    url: str
    token: str = field(repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


def launch_for(
    workspace: Path | None,
    readable_variables: Iterable[str] = (),
    *,
    minimal: bool = False,
    read_only: bool = False,
    allow_production: bool = False,
) -> Launch:
    """`readable_variables` are those that the workspace may read as `{{$env.NAME}}`."""
    command, *arguments = _command_for_clients()
    arguments += ["mcp-server", "-w", str(workspace)] if workspace else ["mcp-server"]
    if minimal:
        arguments += ["--profile", "minimal"]
    if read_only:
        arguments.append("--read-only")
    if allow_production:
        arguments.append("--allow-production")
    return Launch(
        command, arguments, _settled_variables(), sorted({*confidential_variables(), *readable_variables})
    )


def _command_for_clients() -> list[str]:
    """What started this process, in a form that works in any folder and with any PATH."""
    script = Path(sys.argv[0]).absolute()
    if sys.platform == "win32":
        script = script.with_suffix(".exe")
    is_command = script.stem == "sendoff" and script.is_file() and os.access(script, os.X_OK)
    return [str(script)] if is_command and not is_bundle() else lasting_command()


def _settled_variables() -> dict[str, str]:
    settled = {name: value for name in _INSTALLATION if (value := os.environ.get(name))}
    if home := os.environ.get("SENDOFF_HOME"):
        settled["SENDOFF_HOME"] = str(Path(home).resolve())
    elif data := os.environ.get("XDG_DATA_HOME"):
        settled["XDG_DATA_HOME"] = data
    if folders := [folder for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]:
        settled["PYTHONPATH"] = os.pathsep.join(str(Path(folder).absolute()) for folder in folders)
    return settled
