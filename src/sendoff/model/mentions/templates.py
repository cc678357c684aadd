"""The variables that a template reads."""

from collections.abc import Iterator

from sendoff.model.mentions.mention import ANYTHING, Mention
from sendoff.model.templates import PLACEHOLDER, VAULT_PREFIX


def mentions_in_template(text: str, start: int = 0, end: int | None = None) -> Iterator[Mention]:
    """Sendoff's own names, which start with `$`, are left out."""
    for match in PLACEHOLDER.finditer(text, start, len(text) if end is None else end):
        inside = match[0][2:-2].rstrip()
        name = inside.lstrip().removeprefix(VAULT_PREFIX)
        span = match.start() + 2 + len(inside) - len(name), match.start() + 2 + len(inside)
        if "{{" in name:
            yield from mentions_in_template(text, *span)
            name = PLACEHOLDER.sub(ANYTHING, name)
        if name and not name.startswith("$"):
            yield Mention(name, "reads", span, "placeholder")
