"""A proposal adds no origin and no code, whoever applies it. A response in its prompt may have asked to."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from sendoff.ai.proposals.edits import Assignment
from sendoff.ai.verifying.badges import Remark, badge_of
from sendoff.ai.verifying.candidates import Prospect, Written
from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.model import exact_json
from sendoff.model.bodies import TextBody
from sendoff.model.documents import Request
from sendoff.model.entries import values_of
from sendoff.model.flows.expressions import without_strings
from sendoff.model.flows.requests import request_of
from sendoff.model.flows.steps import FlowStep
from sendoff.model.origins import origin_of
from sendoff.model.proposals import Badge
from sendoff.model.templates import PLACEHOLDER, has_placeholder, name_in, names_in, placeholder_for
from sendoff.model.tree import Step
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import MASK
from sendoff.workspace.flow_requests import FlowRequests

OPEN_KEYS = frozenset((
    "id", "name", "order", "description", "request", "method", "url", "pathParams", "params", "headers",
    "json", "body", "extract", "assertions", "dependsOn", "finally", "until", "retries", "timeout",
    "skip", "if",
))  # fmt: skip
"""Scripts, auth, settings and variables are not among them. `strength` objects to `skip` and `if`."""

OPEN_CHECKS = frozenset((
    "status", "header", "cookie", "latency", "is-json", "no-error", "exists", "not-exists", "equals",
    "not-equals", "contains", "not-contains", "regex", "not-regex", "type", "length", "greater-than",
    "less-than", "json-schema", "graphql-no-errors", "grpc-status",
))  # fmt: skip
"""Those that ask no model, and write no file."""

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?[^/?#]*", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]*://[^\s\"'<>]+", re.IGNORECASE)
_ROUTING_HEADER = re.compile(r"host|forwarded|method-override|http-method", re.IGNORECASE)
_COMPARISON = re.compile(r"(?:[=!]==?|[<>]=?(?![<>=])|&&|\|\||[\w$.\[\]\s()!-])*+")
_CALL = re.compile(r"[\w$.\])]\s*\(|--")


def address_of(url: str) -> str:
    """As it is written, up to its path: `{{baseUrl}}`, or `https://api.example.com`."""
    match = _ADDRESS.match(url.strip())
    return match[0] if match else ""


def guard(prospect: Prospect) -> Badge:
    return badge_of("safety", _Guard(prospect).remarks(), "It adds no origin, script or credential.")


class _Guard:
    def __init__(self, prospect: Prospect) -> None:
        self._prospect = prospect
        self._session = prospect.session
        self._workspace = prospect.session.workspace

    def remarks(self) -> Iterator[Remark]:
        if isinstance(edit := self._prospect.candidate.edit, Assignment):
            yield from (Remark("failed", text) for text in self._against_assignment(edit))
        for written, step in self._prospect.changed:
            objections = (*self._against_keys(written), *self._against_texts(written, step))
            yield from (Remark("failed", text) for text in objections)
            for name in sorted(self._new_names(written) & self._secrets):
                yield Remark("flagged", f"It puts the secret {placeholder_for(name)} in a new place.")

    def _against_keys(self, new: Written) -> Iterator[str]:
        old, keys = self._prospect.old, self._prospect.keys_changed_in(new)
        if closed := keys - OPEN_KEYS:
            yield f"A model may not set {', '.join(sorted(closed))}."
        if "body" in keys and not isinstance(getattr(new, "body", None), str | TextBody):
            yield "A model may write a body only as text or JSON."
        for check in new.assertions:
            if check.type not in OPEN_CHECKS and not (old and check in old.assertions):
                yield f'A model may not add a check of the type "{check.type}".'
        for condition in new.conditions.values() if isinstance(new, FlowStep) else ():
            is_known = isinstance(old, FlowStep) and condition in old.conditions.values()
            if not (is_known or _only_compares(condition)):
                yield "A model's condition may only compare values. This one is code."

    def _against_texts(self, written: Written, step: Step) -> Iterator[str]:
        old = self._prospect.old
        before, after = _request_in(old) if old else Request(url=""), _request_in(written)
        if after.url != before.url and not self._is_known(address := address_of(after.url)):
            yield f"It would send to {address or 'no host'}, which this workspace does not use."
        for header in set(after.headers) - set(before.headers):
            if _ROUTING_HEADER.search(header.name) or has_placeholder(header.name):
                yield f"The header {header.name} could reroute it."
        for name, source in after.extract.items():
            if before.extract.get(name) != source and name in self._address_variables:
                yield f"It would let a response set {placeholder_for(name)}, which is part of an address."
        for name in sorted(self._new_names(written)):
            if name.startswith(("$env.", "vault:")):
                yield f"A model may not read {placeholder_for(name)}."

        old_text, new_text = (exact_json.dumps(it.as_written()) for it in (before, after))
        if new_text.count(MASK) > old_text.count(MASK):
            yield f"It would write {MASK}, which only stands for a masked value."
        elif self._typed_in(after) - self._typed_in(before):
            yield f'It types a credential into "{step.request.name}", where a variable belongs.'

    def _against_assignment(self, edit: Assignment) -> Iterator[str]:
        environment, name = self._prospect.environment, placeholder_for(edit.name)
        values = values_of(environment.variables) if environment else {}
        if environment and environment.production:
            yield "A proposal may not change a production environment."
        if edit.name in self._secrets or MASK in masked_field(edit.name, edit.value, self._session.redactor):
            yield f"{name} is a credential, which only a person sets."
        if set(names_in(edit.value)) - DYNAMIC_VARIABLES.keys():
            yield f"The value of {name} may not be made of other variables."

        # A secret is first bound to the origins that its environment's variables name.
        named = [edit.value] if edit.name in self._address_variables else _URL.findall(edit.value)
        own = {address_of(value) for value in values.values() if origin_of(value)}
        if any(address_of(url) not in own for url in named):
            yield f"It would point {name} at an origin that this environment does not have."

    def _is_known(self, address: str) -> bool:
        if address in self._addresses:
            return True
        if PLACEHOLDER.fullmatch(address):
            values = [value for name, value in self._variables if name == name_in(address)]
            return bool(values) and all(map(origin_of, values))
        return any(address == address_of(value) for _, value in self._variables if origin_of(value))

    def _new_names(self, written: Written) -> set[str]:
        return names_used_by(written) - (names_used_by(self._prospect.old) if self._prospect.old else set())

    def _typed_in(self, request: Request) -> set[str]:
        placeholders = Placeholders(self._session.redactor.names)
        placeholders.request(request)
        return {it.value for it in placeholders.found}

    @cached_property
    def _secrets(self) -> set[str]:
        return {name for name, _ in self._session.declared_secrets()}

    @cached_property
    def _steps(self) -> list[Step]:
        collections = self._workspace.collections
        return [*collections.steps(), *FlowRequests(collections).sent_by(self._workspace.tests.files())]

    @cached_property
    def _addresses(self) -> set[str]:
        return {address_of(step.request.url) for step in self._steps} - {""}

    @cached_property
    def _variables(self) -> set[tuple[str, str]]:
        workspace = self._workspace
        lists = (
            self._session.home.settings.variables,
            workspace.manifest().variables,
            *(environment.variables for environment in workspace.environments.usable()),
            *(folder.variables for step in self._steps for folder in step.ancestors),
            *(step.request.vars for step in self._steps),
        )
        return {(entry.name, entry.value) for entries in lists for entry in entries}

    @cached_property
    def _address_variables(self) -> set[str]:
        """Those that decide where a request, its token request or its proxy is, also by way of another."""
        texts = [*self._addresses, *(address_of(step.request.url) for _, step in self._prospect.changed)]
        texts += (text for step in self._steps for text in _other_addresses(step))
        names = {name for text in texts for name in names_in(text)}
        names |= {name for name, value in self._variables if origin_of(value)}
        while (
            nested := {
                inner
                for name, value in self._variables
                if name in names
                for inner in names_in(address_of(value))
            }
            - names
        ):
            names |= nested
        return names


def _other_addresses(step: Step) -> Iterable[str]:
    options = step.auth.options if step.auth else {}
    return (
        *(address_of(str(value)) for key, value in options.items() if "url" in key.lower()),
        *(header.value for header in step.headers if _ROUTING_HEADER.search(header.name)),
        *(item.settings.proxy or "" for item in step.lineage),
    )


def _request_in(written: Written) -> Request:
    return written if isinstance(written, Request) else request_of(written)


def names_used_by(written: Written) -> set[str]:
    texts = exact_json.strings_in(written.as_written(), keys=True)
    return {name for text in texts for name in names_in(text)}


def _only_compares(condition: str) -> bool:
    """A condition is JavaScript. Without a call, a template or an assignment, it can only look."""
    bare = without_strings(condition)
    return "`" not in condition and bool(_COMPARISON.fullmatch(bare)) and not _CALL.search(bare)
