"""The optional parts, whose libraries are installed only when they are asked for."""

from importlib import import_module
from types import ModuleType

from sendoff.model.errors import UsageError


def import_extra(module: str, extra: str, needed_for: str) -> ModuleType:
    """`module` is one of Sendoff's own, which imports the extra's libraries."""
    try:
        return import_module(module)
    except ImportError:
        message = f"{needed_for} needs a library that is not installed."
        raise UsageError("missing_extra", message, f"Run: pip install 'sendoff[{extra}]'") from None
