"""`sendoff://open` links, which bring the app to an item.

A link names its workspace by id and not by path, so that it works in a colleague's clone.
"""

from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

from pydantic import ValidationError

from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref

SCHEME = "sendoff:"
_OPEN = "sendoff://open"
_WORKSPACE = "workspace"


class Link(NamedTuple):
    ref: Ref
    workspace_id: str


def link_to(ref: Ref, workspace_id: str) -> str:
    fields = ref.model_dump(exclude_none=True) | ({_WORKSPACE: workspace_id} if workspace_id else {})
    return f"{_OPEN}?{urlencode(fields, quote_via=quote)}"


def is_link(text: str) -> bool:
    return text.strip().lower().startswith(SCHEME)


def read_link(text: str) -> Link:
    action, _, query = text.strip().partition("?")
    fields = dict(parse_qsl(query))
    workspace_id = fields.pop(_WORKSPACE, "")
    refusal = UsageError(
        "invalid_link", "That link names no item.", f"A link looks like {_OPEN}?kind=request&collectionId=…"
    )
    if action.lower().rstrip("/") != _OPEN:  # Windows adds the slash
        raise refusal
    try:
        return Link(Ref.model_validate(fields), workspace_id)
    except ValidationError:
        raise refusal from None
