"""Whether what a person typed as the target of a send is an address, or the name of something saved."""

import re

_ADDRESS = re.compile(r"\w+://|\{\{|localhost(?:[:/]|$)|[\w-]+(?:\.[\w-]+)+[:/]|\d+(?:\.\d+){3}$")


def is_address(target: str) -> bool:
    """A bare `users.list` is more likely a saved request than a host, so a host needs a port or a path."""
    return _ADDRESS.match(target) is not None
