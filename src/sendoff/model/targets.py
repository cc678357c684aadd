"""Telling an address from what else may stand in its place: the name of something saved, a path or text."""

import re

_ADDRESS = re.compile(r"\w+://|\{\{|localhost(?:[:/]|$)|[\w-]+(?:\.[\w-]+)+[:/]|\d+(?:\.\d+){3}$")


def is_address(target: str) -> bool:
    """A bare `users.list` is more likely a saved request than a host, so a host needs a port or a path."""
    return _ADDRESS.match(target) is not None


def is_web_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))
