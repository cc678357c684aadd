"""Whether a window can open here. Qt aborts the process when it cannot, so this is asked first."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from sendoff.model.errors import SendoffError

_USE_THE_TERMINAL = "Everything also works in the terminal: see `sendoff --help`."


class Library(NamedTuple):
    file: str
    apt: str
    dnf: str


_FOR_EVERY_PLATFORM = (
    Library("libEGL.so.1", "libegl1", "libglvnd-egl"),
    Library("libGL.so.1", "libgl1", "libglvnd-glx"),
    Library("libX11.so.6", "libx11-6", "libX11"),
    Library("libbrotlidec.so.1", "libbrotli1", "libbrotli"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus-libs"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libfreetype.so.6", "libfreetype6", "freetype"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5-libs"),
    Library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libzstd.so.1", "libzstd1", "libzstd"),
)
_FOR_PLATFORM = {
    "xcb": (
        Library("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb"),
        Library("libxcb.so.1", "libxcb1", "libxcb"),
        Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
        Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
        Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
        Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
        Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
        Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
        Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
        Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
        Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
        Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
        Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
        Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
        Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
        Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
    ),
    "wayland": (
        Library("libwayland-client.so.0", "libwayland-client0", "libwayland-client"),
        Library("libwayland-cursor.so.0", "libwayland-cursor0", "libwayland-cursor"),
    ),
}


def system_libraries() -> list[Library]:
    """What a Linux package has to depend on, for a window on any desktop."""
    return [*_FOR_EVERY_PLATFORM, *_FOR_PLATFORM["xcb"], *_FOR_PLATFORM["wayland"]]


def has_display() -> bool:
    return not _is_linux() or bool(_platforms())


def check_window_can_open() -> None:
    """Raise, with the cure, where Qt would abort."""
    if not has_display():
        raise SendoffError("no_display", "There is no display to open the app on.", _USE_THE_TERMINAL)

    # Qt tries each platform in turn, so one that works is enough.
    obstacles = [_obstacle_to(platform) for platform in _platforms()] if _is_linux() else []
    if obstacles and obstacles[0] and all(obstacles):
        raise obstacles[0]


def _is_linux() -> bool:
    return sys.platform == "linux"


def _platforms() -> list[str]:
    """The platform plugins that Qt will try."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [entry.partition(":")[0] for entry in chosen.split(";")]
    announced_by = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    return [platform for platform, variable in announced_by.items() if os.environ.get(variable)]


def _obstacle_to(platform: str) -> SendoffError | None:
    for pattern in (f"plugins/platforms/libq{platform}*.so", "lib/libQt6Network.so.6"):
        file = _file_of_qt(pattern)
        if file and (complaint := _loader_complaint(str(file))):
            return _missing_libraries(platform, complaint)

    if platform == "xcb" and not _x_server_answers():
        message = f'The display "{os.environ.get("DISPLAY", "")}" does not answer.'
        return SendoffError("no_display", message, f"Check the DISPLAY variable. {_USE_THE_TERMINAL}")
    return None


def _file_of_qt(pattern: str) -> Path | None:
    """None for a Qt that came from the system, whose package manager has seen to its libraries."""
    package = find_spec("PySide6")
    if package is None or package.origin is None:
        return None
    return min((Path(package.origin).parent / "Qt").glob(pattern), default=None)


def _loader_complaint(file: str) -> str | None:
    try:
        ctypes.CDLL(file)
    except OSError as error:
        return str(error)
    return None


def _missing_libraries(platform: str, complaint: str) -> SendoffError:
    """The loader stops at the first library that it lacks, so each one is tried by itself."""
    needed = (*_FOR_EVERY_PLATFORM, *_FOR_PLATFORM.get(platform, ()))
    missing = [library for library in needed if _loader_complaint(library.file)]
    if not missing:
        hint = f"Install the package that provides that library. {_USE_THE_TERMINAL}"
        return SendoffError("missing_library", f"The app cannot load Qt: {complaint}", hint)

    files = ", ".join(library.file for library in missing)
    apt = " ".join(dict.fromkeys(library.apt for library in missing))
    dnf = " ".join(dict.fromkeys(library.dnf for library in missing))
    return SendoffError(
        "missing_library",
        f"The app needs system libraries that are not installed: {files}.",
        f"Run `sudo apt install {apt}` on Debian or Ubuntu, or `sudo dnf install {dnf}` on Fedora.",
    )


def _x_server_answers() -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return False

    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        xcb.xcb_disconnect(connection)
        return False
    # It stays open: a bare X server resets when its last client leaves, and would turn Qt away meanwhile.
    return True
