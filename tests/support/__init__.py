"""What tests share: loopback servers, workspaces, and real `sendoff` processes."""

import os
from importlib import import_module
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]

_IS_STRICT = bool(os.environ.get("SENDOFF_TESTS_SKIP_NOTHING"))
_CORPUS = Path(os.environ.get("SENDOFF_CORPUS") or REPOSITORY.parent / "shared" / "corpus").resolve()


def needs(is_present: object, what: str) -> None:
    """Skip a test for want of a program. CI installs them all, so there it fails instead."""
    if not is_present:
        (pytest.fail if _IS_STRICT else pytest.skip)(f"needs {what}")


def corpus(name: str) -> Path:
    """A folder of other people's real files, which cannot be kept in this repository."""
    if not (_CORPUS / name).is_dir():
        pytest.skip(f"needs the {name} corpus; set SENDOFF_CORPUS to the folder that holds it")
    return _CORPUS / name


def qt_loads() -> bool:
    try:
        import_module("PySide6.QtWidgets")
    except ImportError:
        return False
    return True
