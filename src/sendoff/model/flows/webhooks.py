"""The path that a file's `webhook` block answers at, and whether it can."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from sendoff.model.flows.files import Webhook
from sendoff.model.flows.graph import Flaw
from sendoff.model.templates import has_placeholder

_PATH = re.compile(r"(?:/(?!\.\.?(?:/|$))[^/?#%{}\\\x00-\x1f\x7f]+)+")


def path_of(webhook: Webhook, location: str) -> str:
    """By default `/hooks/` and the file's place under `tests/`, without its suffix."""
    own = PurePosixPath(location.removeprefix("tests/"))
    return "/" + (webhook.path.strip() or f"hooks/{own.with_suffix('')}").strip("/")


def is_literal(secret: str) -> bool:
    return bool(secret) and not has_placeholder(secret)


def flaws_of_path(webhook: Webhook, location: str, webhooks: Mapping[str, Webhook]) -> Iterator[Flaw]:
    """`webhooks` are by file. Of two that want one path, neither gets it."""
    path, place = path_of(webhook, location), ("webhook", "path") if webhook.path else ("webhook",)
    rivals = [other for other, its in webhooks.items() if other != location and path_of(its, other) == path]
    if not _PATH.fullmatch(path):
        hint = "Write one such as /hooks/orders, with no query, variable or percent sign."
        yield Flaw("webhook-path", place, f'"{path}" cannot be the path of a webhook.', hint)
    elif rivals:
        yield Flaw("webhook-path", place, f"{rivals[0]} answers at {path} too.", "Give one another path.")


def flaws_of_webhook(webhook: Webhook, location: str, webhooks: Mapping[str, Webhook]) -> Iterator[Flaw]:
    yield from flaws_of_path(webhook, location, webhooks)
    if is_literal(webhook.secret):
        hint = 'Write "{{webhookSecret}}", and give it its value with `sendoff secret set webhookSecret`.'
        yield Flaw("webhook-secret", ("webhook", "secret"), "The webhook's secret is in the file.", hint)
