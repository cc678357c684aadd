"""PySide reads the source of every module that is imported after it, for `from __feature__ import`."""

import builtins

import PySide6.QtCore  # noqa: F401  (which installs the hook)


def remove_import_hook() -> None:
    """Sendoff uses no such feature, and the sources would stay in memory: 15 MB by the first window."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
