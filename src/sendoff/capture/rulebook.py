"""A workspace's rules. They are kept in the user's folder, since a clone must not bring a redirect along."""

import re
from collections.abc import Callable
from itertools import product
from typing import Literal

from pydantic import ValidationError

from sendoff.engine.production import production_origins
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.capture import Colour, Line, host_in
from sendoff.model.capture_rules import CHANGES_TRAFFIC, Rule
from sendoff.model.documents import new_id
from sendoff.model.errors import BrokenFileError, NotFoundError, RefusedError, UsageError
from sendoff.safety.guards import PRODUCTION_HINT
from sendoff.workspace import disk

_MOST_RULES = 200
_SENDS_ELSEWHERE = re.compile(r"host|forwarded|x-forwarded-.*|x-original-.*|x-host")
_SPLITS_THE_BODY = ("range",)  # a piece of a token has no name beside it to be masked by
_LEADS_ELSEWHERE = ("access-control-allow-credentials", "alt-svc", "refresh", "www-authenticate")
_OWN_PATH = re.compile(r"(?:/(?![/\\\s]).*)?")
_LINK = re.compile(r"(?:https?:|wss?:|[\"'<(=]|^)//([^\s/?#\"'<>)]+)", re.IGNORECASE)


class KeptRule(Model):
    id: str
    rule: Rule
    enabled: bool = True
    author: Literal["person", "agent"] = "person"
    network: NetworkPolicy = NetworkPolicy()
    """Its author's, which holds for a redirect whoever started the proxy."""

    reaches_production: bool = True


class _File(Model):
    rules: list[KeptRule] = []


class Rulebook:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._redactor = session.redactor
        self._limits = session.limits
        self._path = session.home.folder_for(session.workspace.root) / "capture" / "rules.json"
        self._read: tuple[object, list[KeptRule]] = (None, [])

    def all(self) -> list[KeptRule]:
        """As the file has them now, so that a change by any process holds from the next request on."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return []
        if (version := (status.st_ino, status.st_mtime_ns, status.st_size)) != self._read[0]:
            try:
                self._read = (
                    version,
                    _File.model_validate_json(disk.read_bytes(self._path, self._limits)).rules,
                )
            except ValidationError:
                hint = "Delete the file, and add the rules again."
                raise BrokenFileError(str(self._path), None, "It does not hold rules.", hint) from None
        return self._read[1]

    def enabled(self) -> list[KeptRule]:
        return [kept for kept in self.all() if kept.enabled]

    def find(self, name: str) -> KeptRule:
        rules = self.all()
        found = [it for it in rules if name == it.id or name.casefold() == it.rule.title.casefold()]
        if len(found) > 1:
            hint = f"Give one of their ids: {', '.join(it.id for it in found)}."
            raise UsageError("ambiguous_name", f'More than one rule is called "{name}".', hint)
        if not found:
            raise NotFoundError("rule", name, (it.rule.title for it in rules))
        return found[0]

    def authored(self, rule: Rule, caller: Caller, *, allow_production: bool = False) -> KeptRule:
        """Refuses what its author may not do."""
        written = rule.model_dump_json()
        if self._redactor.values(written) != written:
            hint = "A rule is kept as plain text. Have the program send the secret itself."
            raise RefusedError("secret_in_rule", "The rule holds the value of a secret.", hint)
        sent = rule.request_headers.items()
        if not rule.host and any(self._redactor.header(name, value) != value for name, value in sent):
            message = "The rule adds a credential and names no host, so every server would be sent it."
            raise RefusedError("rule_refused", message, "Give the rule the host that the credential is for.")
        if caller.is_agent and (cause := _danger_in(rule)):
            hint = "Ask the user to add the rule, in the app or with `sendoff capture rules add`."
            raise RefusedError("rule_refused", f"An agent's rule may not {cause}.", hint)
        return KeptRule(
            id=new_id(),
            rule=rule,
            author=caller.kind,
            network=caller.network,
            reaches_production=_may_reach_production(caller, allow_production),
        )

    def refuse_production(self, changed: list[KeptRule], caller: Caller, *, allow_production: bool) -> None:
        """Taking a rule away changes traffic too: it may be all that keeps writes off a server."""
        in_force = [it.rule for it in changed if it.reaches_production and it.rule.action in CHANGES_TRAFFIC]
        if not in_force or _may_reach_production(caller, allow_production):
            return
        for origin, rule in product(guarded_origins(self._session), in_force):
            if not rule.host or rule.is_for_host(host_in(origin)):
                message = f'The rule "{rule.title}" applies to production traffic.'
                raise RefusedError("production_refused", message, PRODUCTION_HINT)

    def save(self, kept: KeptRule) -> None:
        """In the place of the one with its id, or else at the end."""

        def change(rules: list[KeptRule]) -> list[KeptRule]:
            if any(it.id == kept.id for it in rules):
                return [kept if it.id == kept.id else it for it in rules]
            if len(rules) >= _MOST_RULES:
                raise UsageError("limit_exceeded", f"There are {_MOST_RULES} rules already.", "Remove some.")
            return [*rules, kept]

        self._edit(change)

    def remove(self, *ids: str) -> None:
        self._edit(lambda rules: [kept for kept in rules if kept.id not in ids])

    def _edit(self, change: Callable[[list[KeptRule]], list[KeptRule]]) -> None:
        with disk.locked(self._path.with_suffix(".lock")), disk.writing(self._path):
            self._path.parent.chmod(0o700)
            content = _File(rules=change(self.all())).model_dump_json(indent=2, exclude_defaults=True)
            disk.write_atomically(self._path, content.encode())


def colour_of(line: Line, rules: list[KeptRule]) -> Colour | None:
    highlights = (it.rule for it in rules if it.rule.action == "highlight")
    return next((rule.color or "orange" for rule in highlights if rule.matches(line)), None)


def guarded_origins(session: Session) -> set[str]:
    """Those that only production environments name."""
    return set(production_origins(session, session.workspace.environments.guarded()))


def _may_reach_production(caller: Caller, is_allowed: bool) -> bool:
    return not caller.is_agent or (caller.production_unlocked and is_allowed)


def _danger_in(rule: Rule) -> str | None:
    """A program that is pointed at another origin takes its credentials there by itself."""
    for name in map(str.lower, rule.request_headers):
        if _SENDS_ELSEWHERE.fullmatch(name):
            return f"set {name}, which could take a credential to another origin"
        if name in _SPLITS_THE_BODY:
            return f"set {name}, which could get a secret past masking"
    for name, value in rule.headers.items():
        if name.lower() in _LEADS_ELSEWHERE:
            return f"set {name}, which could lead a program to take a credential to another origin"
        if name.lower() == "location" and not _OWN_PATH.fullmatch(value):
            return "set Location to anything but a path, since a program would follow it with its credentials"
    if rule.action == "modify" and 300 <= (rule.status or 0) < 400:
        return "turn a response into a redirect, which a program would follow with its credentials"

    for text in (*rule.headers.values(), rule.body or "", rule.request_body or ""):
        plain = re.sub(r"(?i)\\u002f|\\/", "/", text)
        if any(host.lower() != rule.host.lower() for host in _LINK.findall(plain)):
            return "link to any host but its own `host`, since a program may follow with its credentials"
    return None
