"""Make each format from the bundle. build.py runs this in its venv."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path
from string import Template

from layout import BUILD, BUNDLE, DIST, HERE, ICONS, NOTICES, REPOSITORY, run

from sendoff import __version__
from sendoff.gui.requirements import Library, system_libraries

_COMPILERS_LIBRARIES = [
    Library("libstdc++.so.6", "libstdc++6", "libstdc++"),
    Library("libgcc_s.so.1", "libgcc-s1", "libgcc"),
    Library("libz.so.1", "zlib1g", "zlib"),
]
_LIBRARIES = [*_COMPILERS_LIBRARIES, *system_libraries()]
_COMPLETIONS = {
    "bash": "bash-completion/completions/sendoff",
    "fish": "fish/vendor_completions.d/sendoff.fish",
}


def deb() -> Path:
    root = _linux_tree("deb", zsh_folder="vendor-completions")
    architecture = _output("dpkg", "--print-architecture").strip()
    control = _filled_in(
        "linux/control",
        architecture=architecture,
        depends=", ".join(dict.fromkeys(library.apt for library in _LIBRARIES)),
        kilobytes=str(sum(file.lstat().st_size for file in root.rglob("*")) // 1024),
    )
    _write(root / "DEBIAN/control", control)
    shutil.copy(HERE / "linux/prerm", root / "DEBIAN")
    (root / "DEBIAN/prerm").chmod(0o755)
    package = DIST / f"sendoff_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--build", "--root-owner-group", "-Zzstd", "-z12", root, package)
    return package


def rpm() -> Path:
    """It requires libraries by their files, since the packages that hold them differ between systems."""
    root = _linux_tree("rpm", zsh_folder="site-functions")
    requires = " ".join(f"{library.file}()(64bit)" for library in _LIBRARIES)
    spec = BUILD / "rpmbuild/sendoff.spec"
    _write(
        spec, _filled_in("linux/rpm.spec", requires=requires, tree=str(root), prerm=str(HERE / "linux/prerm"))
    )
    package = DIST / f"sendoff-{__version__}-1.{platform.machine()}.rpm"
    macros = {"_topdir": spec.parent, "_rpmdir": DIST, "_rpmfilename": package.name}
    run("rpmbuild", "--quiet", "-bb", *(f"--define={name} {value}" for name, value in macros.items()), spec)
    return package


def appimage() -> Path:
    root = _linux_tree("Sendoff.AppDir", zsh_folder="site-functions")
    shutil.copy(HERE / "linux/AppRun", root)
    shutil.copy(HERE / "linux/sendoff.desktop", root)
    shutil.copy(ICONS / "256.png", root / "sendoff.png")
    package = DIST / f"Sendoff-{__version__}-{platform.machine()}.AppImage"
    run("appimagetool", "--no-appstream", root, package)
    return package


def installer() -> Path:
    package = DIST / f"Sendoff-{__version__}-setup.exe"
    values = {
        "VERSION": __version__,
        "BUNDLE": BUNDLE,
        "ICON": ICONS / "sendoff.ico",
        "LICENCE": REPOSITORY / "LICENSE",
        "OUTPUT": package,
    }
    run(
        "makensis",
        "-V2",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "windows/installer.nsi",
    )
    return package


def dmg() -> Path:
    root = _empty_folder("dmg")
    run("ditto", BUNDLE, root / BUNDLE.name)  # which keeps its signature
    (root / "Applications").symlink_to("/Applications")
    package = DIST / f"Sendoff-{__version__}-{platform.machine()}.dmg"
    run("hdiutil", "create", "-volname", "Sendoff", "-srcfolder", root, "-format", "UDZO", "-ov", package)
    return package


def _linux_tree(name: str, zsh_folder: str) -> Path:
    """The files as they are to be installed."""
    root = _empty_folder(name)
    shutil.copytree(BUNDLE, root / "opt/sendoff", symlinks=True)
    (root / "usr/bin").mkdir(parents=True)
    (root / "usr/bin/sendoff").symlink_to("../../opt/sendoff/sendoff")

    share = root / "usr/share"
    _copy(HERE / "linux/sendoff.desktop", share / "applications/sendoff.desktop")
    _copy(REPOSITORY / "LICENSE", share / "doc/sendoff/copyright")
    _copy(NOTICES, share / "doc/sendoff" / NOTICES.name)
    for icon in ICONS.glob("*.png"):
        _copy(icon, share / f"icons/hicolor/{icon.stem}x{icon.stem}/apps/sendoff.png")
    for shell, file in (_COMPLETIONS | {"zsh": f"zsh/{zsh_folder}/_sendoff"}).items():
        _write(share / file, _output(BUNDLE / "sendoff", "completion", shell))

    run("chmod", "-R", "u+rwX,go=rX", root)  # whatever the builder's umask is
    return root


def _filled_in(template: str, **values: str) -> str:
    """The bundle needs the C library that it was built with, or a later one."""
    shared = {"version": __version__, "summary": metadata("sendoff")["Summary"].rstrip(".")}
    text = (HERE / template).read_text(encoding="utf-8")
    return Template(text).substitute(shared, glibc=platform.libc_ver()[1], **values)


def _empty_folder(name: str) -> Path:
    shutil.rmtree(BUILD / name, ignore_errors=True)
    (BUILD / name).mkdir()
    return BUILD / name


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, encoding="utf-8")


if __name__ == "__main__":
    makers = {maker.__name__: maker for maker in (deb, rpm, appimage, installer, dmg)}
    DIST.mkdir(exist_ok=True)
    print(BUNDLE)
    for wanted in sys.argv[1:]:
        print(makers[wanted]())
