"""Telling a Linux desktop that Sendoff opens `sendoff://` links."""

import re
import shutil
import subprocess
from pathlib import Path

import platformdirs

from sendoff.model.errors import SendoffError
from sendoff.processes import lasting_command

_FILE_NAME = "sendoff-links.desktop"  # as sendoff.desktop, it would hide a package's entry from the menu
_LINK_TYPE = "x-scheme-handler/sendoff"
_ENTRY = """[Desktop Entry]
Type=Application
Name=Sendoff
Exec={command} open -- %u
MimeType={link_type};
NoDisplay=true
"""


def register_links() -> Path:
    """Returns the desktop entry that it wrote."""
    xdg_mime = shutil.which("xdg-mime")
    if xdg_mime is None:
        hint = "On Linux, install xdg-utils. Elsewhere, pass a link to `sendoff open`."
        raise SendoffError("no_desktop", "There is no xdg-mime here to register links with.", hint)

    entry = platformdirs.user_data_path("applications") / _FILE_NAME
    command = " ".join(map(_quoted, lasting_command()))
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(_ENTRY.format(command=command, link_type=_LINK_TYPE), encoding="utf-8")
        subprocess.run([xdg_mime, "default", _FILE_NAME, _LINK_TYPE], check=True, stdin=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError) as error:
        hint = f"Check that you may write to {entry.parent}."
        raise SendoffError("write_failed", f"Links could not be registered: {error}", hint) from error
    return entry


def _quoted(argument: str) -> str:
    """As the Desktop Entry Specification has it: escaped once as an argument, and again as a string."""
    if re.fullmatch(r"[\w/.+-]+", argument):
        return argument  # xdg-open's own reader does not understand quotes
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
