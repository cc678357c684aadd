"""Names for tools and their arguments. A tool's does not depend on the scope, nor on the document's order."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from pydantic.alias_generators import to_snake

from sendoff.model.errors import UsageError
from sendoff.model.folding import fold
from sendoff.model.tool_names import LONGEST_NAME, folded
from sendoff.openapi.model import Endpoint

_LONGEST_PREFIX = 16
_PREFIX = re.compile(rf"(?:[a-z][a-z0-9_]{{0,{_LONGEST_PREFIX - 1}}})?")
_MARK_LENGTH = 6
_COMPARISONS = str.maketrans({"<": " lt ", ">": " gt "})


def snake_case(text: str) -> str:
    """Some APIs tell filters apart by signs alone, as in `DateSent<`."""
    words = re.sub(r"_(?=\d)", "", to_snake(text.replace("_", " "))).translate(_COMPARISONS)
    return "_".join(re.findall(r"[a-z0-9]+", fold(words)))


def usual_prefix(provider: str) -> str:
    word = next(iter(re.findall(r"[a-z][a-z0-9]*", fold(provider))), "api")
    return word[: _LONGEST_PREFIX - 2]  # which leaves room for a number


def checked_prefix(prefix: str) -> str:
    if not _PREFIX.fullmatch(prefix):
        hint = f"Use up to {_LONGEST_PREFIX} small letters, digits and _, starting with a letter."
        raise UsageError("invalid_arguments", f'"{prefix}" cannot start the name of a tool.', hint)
    return prefix.rstrip("_")


def tool_names(endpoints: Sequence[Endpoint], prefix: str) -> dict[str, str]:
    """By each endpoint's key. Of two that want one name neither gets it, so one never becomes the other."""
    wanted = {endpoint.key: _plain_name(endpoint, prefix) for endpoint in endpoints}
    claims = Counter(map(folded, wanted.values()))
    return {
        key: name if len(name) <= LONGEST_NAME and claims[folded(name)] == 1 else _marked(name, key)
        for key, name in wanted.items()
    }


def _plain_name(endpoint: Endpoint, prefix: str) -> str:
    own = snake_case(endpoint.short_id) or snake_case(endpoint.key.lower().replace("{", " by "))
    name = f"{prefix}_{own}" if prefix else own
    return name if name[:1].isalpha() else f"api_{name}"


def _marked(name: str, key: str) -> str:
    mark = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:_MARK_LENGTH]
    return f"{name[: LONGEST_NAME - _MARK_LENGTH - 1].rstrip('_')}_{mark}"
