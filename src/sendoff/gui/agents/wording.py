"""What a card says."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from sendoff.gui.look.tokens import method_tone
from sendoff.gui.widgets.sheet import Fact
from sendoff.model.approval import Card, FileChange, Sending, Widening, Writing
from sendoff.model.wording import counted, cut_after

_INVISIBLE = ("Cc", "Cf", "Zl", "Zp")
_FILES_NAMED = 4
_LONGEST_LINE = 200
_REVISED = "The files changed since you allowed it, so here it is again."


class Wording(NamedTuple):
    title: str
    facts: list[Fact]
    details: str = ""
    language: str = ""
    caution: str = ""


def agent_title(caller: str) -> str:
    return visible(caller.removeprefix("agent").strip()) or "An agent"


def visible(text: str, *, kept: str = "") -> str:
    """Spell out what has no shape or turns text round, since an agent could hide something behind it."""
    hidden = {
        character for character in set(text) - set(kept) if unicodedata.category(character) in _INVISIBLE
    }
    return (
        text.translate({ord(character): ascii(character)[1:-1] for character in hidden}) if hidden else text
    )


def wording_of(card: Card) -> Wording:
    match card.proposal:
        case Sending():
            wording = _sending(card.proposal)
        case Writing():
            wording = _writing(card.proposal)
        case Widening():
            wording = _widening(card.proposal)

    title = f"{agent_title(card.connection.agent)} wants to {visible(wording.title)}"
    facts = [fact._replace(value=visible(fact.value)) for fact in wording.facts if fact.value]
    details = visible(wording.details.replace("\r\n", "\n"), kept="\n\t")

    # A long text would push the rest out of sight, so it is given whole where it can be scrolled.
    long = [text for text in (title, *(fact.value for fact in facts)) if len(text) > _LONGEST_LINE]
    return wording._replace(
        title=cut_after(title, _LONGEST_LINE),
        facts=[fact._replace(value=cut_after(fact.value, _LONGEST_LINE)) for fact in facts],
        details="\n\n".join(filter(None, (*long, details))),
    )


def _cautions(cautions: dict[str, bool]) -> str:
    return " ".join(text for text, applies in cautions.items() if applies)


def _sending(request: Sending) -> Wording:
    environment = request.environment or "None"
    _, after_user, host = urlsplit(request.url).netloc.rpartition("@")
    facts = [
        Fact(request.method, request.url, method_tone(request.method)),
        Fact("Host", host if after_user else "", "warning"),  # a user name can pass for one
        Fact("Also to", ", ".join(request.also_reaches), "warning"),
        Fact("Load test", request.load and f"Repeated by {request.load}", "warning"),
        Fact("Request", request.name),
        Fact("Environment", f"{environment} (production)" if request.is_production else environment),
        Fact("Identity", request.identity or "No auth"),
        Fact("Secrets", ", ".join(request.secrets)),
        Fact("Files", ", ".join(request.files)),
    ]
    headers = "\n".join(f"{header.name}: {header.value}" for header in request.headers)
    return Wording(
        "follow a redirect"
        if request.is_redirect
        else "send a request of a run"
        if request.run_id
        else "send a request",
        facts,
        "\n\n".join(filter(None, (headers, request.body))),
        caution=_cautions(
            {"This can change data in production.": not request.is_routine, _REVISED: request.is_revised}
        ),
    )


def _writing(change: Writing) -> Wording:
    files = change.changes
    facts = [Fact(name, value) for name, value in change.facts.items()]
    facts += [Fact(file.kind.capitalize(), _place_of(file)) for file in files[:_FILES_NAMED]]
    if len(files) > _FILES_NAMED:
        facts.append(Fact("And", counted(len(files) - _FILES_NAMED, "more file")))

    caution = _cautions(
        {"This changes a production environment.": change.is_production, _REVISED: change.is_revised}
    )
    lines = list(_diff_of(files, is_named=len(files) > 1 or bool(change.outgoing)))
    if change.outgoing:
        incoming = ["Coming in", *lines, ""] if files else []
        lines = [*incoming, "Going out", *_diff_of(change.outgoing, is_named=True)]
    return Wording(change.action, facts, "\n".join(lines), "diff", caution)


def _diff_of(files: list[FileChange], *, is_named: bool) -> Iterator[str]:
    for number, file in enumerate(files):
        if is_named:
            heading = f"{file.kind.capitalize()}: {visible(_place_of(file))}"
            yield f"\n{heading}" if number else heading
        if file.diff:
            yield file.diff


def _place_of(file: FileChange) -> str:
    return f"{file.former_location} → {file.location}" if file.former_location else file.location


def _widening(widening: Widening) -> Wording:
    facts = [
        Fact("Secret", widening.secret),
        Fact("Environment", widening.environment or "The whole workspace"),
        Fact("New origin", widening.origin, "warning"),
    ]
    caution = "Whoever runs that server will see the secret. If you allow it, it may go there from now on."
    return Wording("send a secret somewhere new", facts, caution=caution)
