"""What the finder offers, and which offers fit what was typed."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.look.tokens import Token
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR

_PLACE_ICONS = {"collection": "stack", "folder": "folder"}
_FINDER_COMMANDS = (Command.PALETTE, Command.CANCEL)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Offer:
    title: str
    choose: Callable[[], object]
    detail: str = ""
    method: str = ""
    icon: str = ""
    keys: str = ""
    tone: Token = "text"
    keywords: str = ""


def ranked(offers: Iterable[Offer], query: str) -> list[Offer]:
    """Those that have every word, best first. Equals keep their order."""
    words = query.casefold().split()
    scored = ((_score(offer, words), offer) for offer in offers)
    return [offer for _, offer in sorted((pair for pair in scored if pair[0]), key=lambda pair: -pair[0])]


def _score(offer: Offer, words: list[str]) -> int:
    title = offer.title.casefold()
    score = 100 if title == " ".join(words) else 1
    for word in words:
        if word in title:
            score += 8 if title.startswith(word) else 6 if f" {word}" in title else 4
        elif word in f"{offer.method} {offer.detail} {offer.keywords}".casefold():
            score += 2
        elif title.startswith(word[0]) and word == "".join(part[0] for part in _WORD.findall(title)):
            score += 3  # its initials
        else:
            return 0
    return score


def items(backend: Backend, open_refs: list[Ref]) -> list[Offer]:
    """Requests, folders, collections and environments. Those in `open_refs` come first."""
    offers = {
        item.ref: Offer(
            item.name,
            partial(backend.go_to, item.ref),
            PATH_SEPARATOR.join(trail[:-1]),
            method=item.method if item.ref.kind == "request" else "",
            icon="warning" if item.problem else _PLACE_ICONS.get(item.ref.kind, ""),
            keywords=item.url,
        )
        for item, trail in backend.items()
    }
    for environment in backend.environments:
        choose = partial(backend.go_to, environment.ref)
        offers[environment.ref] = Offer(
            environment.name,
            choose,
            "Environment",
            icon="globe-simple",
            keywords=" ".join(environment.variables),
        )
    first = [offers.pop(ref) for ref in open_refs if ref in offers]
    return [*first, *offers.values()]


def commands(actions: Actions) -> list[Offer]:
    return [
        Offer(actions[command].text(), actions[command].trigger, keys=command.shortcut)
        for command in actions.available()
        if command not in _FINDER_COMMANDS
    ]


def environments(backend: Backend, prefix: str = "") -> Iterator[Offer]:
    def choosing(environment_id: str) -> Callable[[], None]:
        return lambda: dialogs.attempt(backend.window, backend.choose_environment(environment_id))

    for environment in backend.environments:
        notes = ("production" * environment.production, "active" * (environment.id == backend.environment_id))
        yield Offer(
            prefix + environment.name,
            choosing(environment.id),
            ", ".join(filter(None, notes)),
            icon="" if prefix else "globe-simple",
            tone="bad" if environment.production else "text",
        )
    if not prefix:
        yield Offer("No environment", choosing(""), icon="prohibit", tone="muted")
