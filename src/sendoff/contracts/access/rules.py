"""Who may do what: `access/NAME.yaml`, which is named after the API's document."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import BeforeValidator

from sendoff.contracts.apis import Api
from sendoff.contracts.trials import endpoints_called, is_pattern, refuse_unknown_parameters
from sendoff.model.base import Data, Document, Text
from sendoff.model.errors import NotFoundError
from sendoff.model.exact_json import Json

FOLDER = "access"


def _as_a_list(written: object) -> object:
    return [written] if isinstance(written, str) else written


Senders = Annotated[tuple[Text, ...], BeforeValidator(_as_a_list, json_schema_input_type=Text | list[Text])]


class Rule(Document):
    allow: Senders | None = None
    """Only these may."""

    deny: Senders = ()
    params: dict[str, Data] = {}
    body: Data = None
    send: bool | None = None
    """True chooses an endpoint that changes data. False leaves any out."""


class Rules(Document):
    params: dict[str, Data] = {}
    """For every endpoint that has a parameter of that name."""

    endpoints: dict[str, Rule] = {}
    """By an endpoint's name, `tag:Admin`, or a pattern such as `* /admin/*`."""


@dataclass
class Ruling:
    """All that the rules say of one endpoint."""

    allow: tuple[str, ...] | None = None
    deny: tuple[str, ...] = ()
    params: dict[str, Json] = field(default_factory=dict)
    body: Json = None
    send: bool | None = None

    @property
    def has_expectations(self) -> bool:
        return self.allow is not None or bool(self.deny)

    def follow(self, rule: Rule) -> None:
        if rule.allow is not None:
            self.allow, self.deny = rule.allow, ()
        self.deny += rule.deny
        self.params |= rule.params
        self.body = self.body if rule.body is None else rule.body
        self.send = self.send if rule.send is None else rule.send


def location_of(api: Api) -> str:
    """Many documents are called openapi.yaml, so their folders are part of the name."""
    name = str(PurePosixPath(api.spec.removeprefix("specs/")).with_suffix(""))
    return f"{FOLDER}/{name.replace('/', '-').lstrip('.-')}.yaml"


def rules_of(api: Api) -> Rules:
    store, location = api.session.workspace.store, location_of(api)
    return store.read(location, Rules) if store.path(location).exists() else Rules()


def rulings(api: Api, *layers: Rules) -> dict[str, Ruling]:
    """By endpoint. A later rule wins, but one for a single endpoint wins over any pattern of its layer."""
    found = {it.key: Ruling() for it in api.definition.endpoints}
    for rules in layers:
        refuse_unknown_parameters(api, rules.params)
        for ruling in found.values():
            ruling.params |= rules.params
        for name, rule in sorted(rules.endpoints.items(), key=lambda it: not is_pattern(it[0])):
            refuse_unknown_parameters(api, rule.params)
            for endpoint in endpoints_called(api, name):
                found[endpoint.key].follow(rule)
    return found


def change_rule(api: Api, name: str, changes: dict[str, Json] | None) -> Rules:
    """Set these keys of a rule, and leave its others. None removes it, also if its endpoint is gone."""
    store = api.session.workspace.store
    with store.lock():
        rules = rules_of(api)
        key = name if changes is None and name in rules.endpoints else _key_for(api, name, rules)
        rule = Rule.model_validate(dict(rules.endpoints.get(key, Rule())) | (changes or {}))
        refuse_unknown_parameters(api, rule.params)
        endpoints = rules.endpoints | {key: rule}
        if changes is None or rule == Rule():
            del endpoints[key]
        store.write(location_of(api), changed := rules.replace(endpoints=endpoints))
    return changed


def key_of(api: Api, name: str) -> str:
    """One spelling for all the names of an endpoint. One that the document lacks stays as it is."""
    with suppress(NotFoundError):
        return name if is_pattern(name) else api.endpoint(name).key
    return name


def _key_for(api: Api, name: str, rules: Rules) -> str:
    """The file may have the endpoint under another of its names."""
    endpoints_called(api, name)
    key = key_of(api, name)
    return next((it for it in rules.endpoints if key_of(api, it) == key), key)
