"""Where a value is in a JSON document: the JSONPath that leads to it, and the name that it goes by."""

import json
import re

from sendoff.model.exact_json import Location

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def path_to(location: Location) -> str:
    return "$" + "".join(map(_step, location))


def last_key(location: Location) -> str:
    """An item of a list goes by the list's name."""
    return next((key for key in reversed(location) if isinstance(key, str)), "")


def _step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    if _PLAIN_KEY.fullmatch(key):
        return f".{key}"
    escaped = json.dumps(key, ensure_ascii=False)[1:-1].replace('\\"', '"').replace("'", "\\'")
    return f"['{escaped}']"
