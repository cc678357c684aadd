"""Gather a collection or a folder for export: all that it needs of the workspace, and no credential."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from sendoff.engine.auth.providers import identity_of
from sendoff.engine.checks.credential_shapes import mask_shapes
from sendoff.engine.checks.examiner import claim_of
from sendoff.engine.session import Session
from sendoff.formats.cleaning import Cleaner
from sendoff.formats.credential_variables import used_as_credentials
from sendoff.formats.exporting import Exportable
from sendoff.formats.imported import Imported, note_about
from sendoff.formats.repeats import Repeats
from sendoff.model import exact_json
from sendoff.model.base import Model, as_data
from sendoff.model.documents import Auth, Check, Environment, Folder, Request
from sendoff.model.entries import Entry, values_of
from sendoff.model.errors import UsageError
from sendoff.model.templates import has_placeholder
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.fields import replace_fields
from sendoff.safety.names import is_literal
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import Secret
from sendoff.workspace import disk
from sendoff.workspace.files import read_data
from sendoff.workspace.outline import Node

M = TypeVar("M", bound=Model)
ItemT = TypeVar("ItemT", Folder, Request)

_IS_CODE = re.compile(r"""["'`]|\$\{""")
_NO_VALUES = "For an agent, variables are names with no value. A person gets them with `sendoff export`."
_FREE_TEXTS = ("pre_request_script", "test_script", "docs", "description")


def gather(
    session: Session, node: Node, environments: Sequence[Environment] = (), *, with_values: bool = True
) -> Exportable:
    """Without `with_values`, as for an agent, variables give only their names."""
    for problem in node.problems():
        raise UsageError(problem.code, f"Nothing was exported. {problem.message}", problem.hint)
    return _Gatherer(session, with_values=with_values).gather(node, environments)


class _Gatherer:
    def __init__(self, session: Session, *, with_values: bool) -> None:
        self._session = session
        self._with_values = with_values
        self._collections = session.workspace.collections
        self._manifest = session.workspace.manifest()
        self._credentials: set[str] = set()
        self._emptied: list[str] = []
        self._masked: list[str] = []
        self._first_senders: list[str] = []

    def gather(self, node: Node, environments: Sequence[Environment]) -> Exportable:
        collection = self._leading_to(node)
        self._credentials = used_as_credentials(collection, self._session.redactor.names)
        if self._credentials:
            collection = self._leading_to(node)  # this time without their values
        environments = list(map(self._environment, environments))
        text = _text_of(collection) + "".join(map(_written, environments))
        used = _used_in(text, self._manifest.variables)
        text += "".join(entry.value for entry in used)

        declared = list(dict.fromkeys(name for name, _ in self._session.declared_secrets()))
        found = Imported("", [collection], environments, self._shown(used))
        whole = self._without_typed_credentials(found, declared)
        self._learn_issued_secrets()

        secrets = tuple(
            dict.fromkeys((*(it for it in declared if _is_named(it, text)), *whole.secrets, *self._emptied))
        )
        masked = self._masked_branch(whole.collection)
        lineage = islice((masked.folder, *masked.folders()), len(node.lineage))
        whole = replace(
            whole,
            name=" - ".join(folder.name for folder in lineage),
            collection=masked,
            globals=tuple(self._mask(entry, entry.name) for entry in whole.globals),
            secrets=secrets,
            environments=tuple(self._mask(it, it.name) for it in whole.environments),
        )
        return replace(whole, notes=tuple(map(self._without_secrets, (*self._notes(whole), *whole.notes))))

    def _notes(self, whole: Exportable) -> list[str]:
        return [
            *note_about("Secrets are exported as names with no value", whole.all_secrets),
            *note_about(f"A credential in the text now reads {MASK} in", self._masked),
            *note_about("A variable chooses the sender, so the first was taken in", self._first_senders),
            *([] if self._with_values else [_NO_VALUES]),
        ]

    def _shown(self, variables: tuple[Entry, ...]) -> tuple[Entry, ...]:
        credentials = [it for it in variables if it.name in self._credentials and is_literal(it.value)]
        self._emptied += (entry.name for entry in credentials)
        return tuple(
            it if self._with_values and it not in credentials else it.replace(value="") for it in variables
        )

    def _environment(self, environment: Environment) -> Environment:
        values = values_of(environment.variables)
        credentials = [name for name in values if name in self._credentials and is_literal(values[name])]
        plain = tuple(entry for entry in environment.variables if entry.name not in credentials)
        return environment.replace(variables=self._shown(plain), secrets=(*environment.secrets, *credentials))

    def _leading_to(self, node: Node) -> Branch:
        branch = self._branch(node)
        for above in reversed(node.lineage[:-1]):
            branch = Branch(self._folder(above), (branch,))
        settings = self._manifest.settings.overlaid_with(branch.folder.settings)
        return replace(branch, folder=branch.folder.replace(settings=settings))

    def _branch(self, node: Node) -> Branch:
        children = (
            self._leaf(child) if child.kind == "request" else self._branch(child) for child in node.children
        )
        return Branch(self._folder(node), tuple(children))

    def _folder(self, node: Node) -> Folder:
        folder = self._collections.folder(node)
        return self._standing_alone(folder.replace(variables=self._shown(folder.variables)))

    def _leaf(self, node: Node) -> Leaf:
        request = self._collections.request(node)
        checks = tuple(map(self._with_its_file, request.assertions))
        request = request.replace(vars=self._shown(request.vars), assertions=checks)
        examples = (
            it.replace(request=it.request and it.request.replace(vars=(), assertions=()))
            for it in self._collections.examples(node)
        )
        return Leaf(self._standing_alone(request), tuple(examples))

    def _with_its_file(self, check: Check) -> Check:
        """A schema or a snapshot goes along inside its check. An agent could read any file this way."""
        key = "schema" if "schema" in check.options else "expected"
        named = check.options.get(key)
        if not (self._with_values and check.enabled and check.type in ("json-schema", "snapshot")):
            return check
        if not isinstance(named, str) or "{" in named or not (path := self._session.confine(named)).is_file():
            return check

        limits = self._session.limits
        content = read_data(disk.read_bytes(path, limits), named, limits)
        if check.type == "snapshot":
            content = exact_json.loads(self._session.redactor.body(exact_json.dumps(content)))
        return check.replace(name=check.name or claim_of(check), **{key: as_data(content)})

    def _standing_alone(self, item: ItemT) -> ItemT:
        if item.auth is None or item.auth.type not in ("inherit", "provider"):
            return item
        return item.replace(
            auth=self._provided(item.auth, item.name) if item.auth.type == "provider" else None
        )

    def _provided(self, auth: Auth, owner: str) -> Auth:
        provider, sender = (str(auth.options.get(key) or "") for key in ("name", "sender"))
        if has_placeholder(sender):
            self._first_senders.append(owner)
            sender = ""
        return identity_of(self._manifest, provider, sender).auth

    def _without_typed_credentials(self, found: Imported, declared: list[str]) -> Exportable:
        redactor = self._session.redactor
        cleaner = Cleaner(redactor, redactor.names, declared, found)
        variables = cleaner.variables(found.globals, "the workspace")
        cleaned = [cleaner.environment(environment) for environment in found.environments]
        collection = cleaner.collection(found.collections[0])

        # What was typed in one place may be repeated in any other.
        repeats = Repeats([*cleaner.shared_secrets, *(secret for _, own in cleaned for secret in own)])
        environments = (
            repeats.document(plain).replace(secrets=tuple(dict.fromkeys(original.secrets + plain.secrets)))
            for original, (plain, _) in zip(found.environments, cleaned, strict=True)
        )
        return Exportable(
            name="",
            collection=repeats.removed_from(collection),
            globals=tuple(map(repeats.document, variables)),
            secrets=tuple(secret.name for secret in cleaner.shared_secrets),
            environments=tuple(environments),
            notes=tuple(cleaner.notes()),
        )

    def _learn_issued_secrets(self) -> None:
        """A token that an earlier run extracted may have been pasted into a request since."""
        for environment in (None, *self._session.workspace.environments.usable()):
            for key, value in self._session.current_values.read(environment).items():
                if isinstance(value, Secret):
                    self._session.redactor.learn(
                        value.value, slot=("exported", environment and environment.id, key)
                    )

    def _masked_branch(self, branch: Branch) -> Branch:
        children = (
            self._masked_branch(child)
            if isinstance(child, Branch)
            else Leaf(
                self._masked_item(child.request),
                tuple(self._mask(example, child.request.name) for example in child.examples),
            )
            for child in branch.children
        )
        return Branch(self._masked_item(branch.folder), tuple(children))

    def _masked_item(self, item: ItemT) -> ItemT:
        """Prose and scripts have no fields to swap, so what is named like a credential there is masked."""
        texts = {key: text for key in _FREE_TEXTS if (text := getattr(item, key, ""))}
        names = self._session.redactor.names
        masked = {key: replace_fields(text, names, _unless_code) for key, text in texts.items()}
        if masked != texts:
            self._masked.append(item.name)
        return self._mask(item.replace(**masked), item.name)

    def _mask(self, document: M, owner: str) -> M:
        written = document.as_written()
        masked = exact_json.map_strings(written, self._without_secrets, keys=True)
        if exact_json.identical(masked, written):
            return document
        self._masked.append(owner)
        return document.model_validate(masked)

    def _without_secrets(self, text: str) -> str:
        return mask_shapes(self._session.redactor.values(text))


def _unless_code(name: str, value: str) -> str:
    return MASK if is_literal(value) and not _IS_CODE.search(value) else value


def _written(document: Model) -> str:
    return exact_json.dumps(document.as_written())


def _text_of(branch: Branch) -> str:
    inside = (_text_of(it) if isinstance(it, Branch) else _written(it.request) for it in branch.children)
    return _written(branch.folder) + "".join(inside)


def _is_named(name: str, text: str) -> bool:
    """In a template, or in quotes as a script would have it. `text` is JSON, whose own quotes are bare."""
    spelt = re.escape(exact_json.dumps(name)[1:-1])
    return bool(re.search(rf"""(?:\{{\{{\s*(?:vault:)?|\\"|['`]){spelt}(?:\s*\}}\}}|\\"|['`])""", text))


def _used_in(text: str, variables: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """Those that `text` names, and those that they name. A name that is built of others could be any."""
    enabled = [entry for entry in variables if entry.enabled]
    if re.search(r'\{\{[^{}"]*\{\{', text):
        return tuple(enabled)

    used: list[Entry] = []
    while added := [entry for entry in enabled if entry not in used and _is_named(entry.name, text)]:
        used += added
        text = "".join(map(_written, added))
    return tuple(entry for entry in enabled if entry in used)
