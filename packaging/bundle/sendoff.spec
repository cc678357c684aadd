"""PyInstaller's recipe for the one-folder bundle. build.py runs it."""

import sys
from pathlib import Path

sys.path += [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import icons
import notices
from layout import ICONS, NOTICES, REPOSITORY

from sendoff import __version__

ICON = {"win32": str(ICONS / "sendoff.ico"), "darwin": str(ICONS / "sendoff.icns")}.get(sys.platform)

icons.draw_all()
analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    hiddenimports=contents.modules(),
    datas=contents.data_files(),
    excludes=contents.UNWANTED_MODULES,
    noarchive=True,  # the executables then share one copy of the modules, and no start has to unpack any
)
contents.prune(analysis)
notices.write(contents.distributions(), analysis.binaries)
licences = [(NOTICES.name, str(NOTICES), "DATA"), ("LICENSE", str(REPOSITORY / "LICENSE"), "DATA")]


def executable(name, options=(), *, console):
    return EXE(
        PYZ(analysis.pure), analysis.scripts, list(options),
        name=name, console=console, icon=ICON, exclude_binaries=True, upx=False,
    )


# Only Windows tells the two kinds apart. There, a program with no console still has the pipes it is given.
executables = [
    executable("sendoff", console=sys.platform != "darwin"),
    # A bundle ignores PYTHONHASHSEED, without which a fuzzing seed would not give the same cases again.
    executable("sendoff-worker", [("hash_seed=0", None, "OPTION")], console=sys.platform == "linux"),
]
if sys.platform == "win32":
    executables.append(executable("sendoff-app", console=False))

folder = COLLECT(*executables, analysis.binaries, analysis.datas, licences, name="sendoff", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Sendoff.app",
        icon=ICON,
        version=__version__,
        bundle_identifier="example.sendoff",  # the format wants a domain, and the project has none
        info_plist={
            "CFBundleExecutable": "sendoff",
            "CFBundleURLTypes": [{"CFBundleURLName": "Sendoff link", "CFBundleURLSchemes": ["sendoff"]}],
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "Sendoff sends your requests to servers on your network.",
        },
    )
