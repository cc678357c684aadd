"""The optional parts, whose libraries are installed only when they are asked for."""

from importlib import import_module
from types import ModuleType

from sendoff.model.errors import UsageError
from sendoff.processes import is_bundle


def import_extra(module: str, extra: str, needed_for: str) -> ModuleType:
    """`module` is one of Sendoff's own, which imports the extra's libraries."""
    try:
        return import_module(module)
    except ImportError:
        message = f"{needed_for} needs a library that is not installed."
        raise UsageError("missing_extra", message, how_to_install(extra)) from None


def how_to_install(extra: str) -> str:
    if is_bundle():
        return "This copy of Sendoff came with it, and so is damaged. Install Sendoff again."
    return f"Run: pip install 'sendoff[{extra}]'"
