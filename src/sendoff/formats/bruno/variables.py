"""Bruno's `{{templates}}` and environments."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from sendoff.formats.bruno import schema
from sendoff.formats.bruno.requests import entries
from sendoff.formats.parts import flattened
from sendoff.formats.remarks import Remarks
from sendoff.model import exact_json
from sendoff.model.documents import WHAT_IS_SENT, Environment, Folder, Request
from sendoff.model.entries import Entry, entries_of, values_of
from sendoff.model.exact_json import Json
from sendoff.model.templates import names_in, placeholder_for
from sendoff.model.tree import Branch

DocumentT = TypeVar("DocumentT", Request, Folder, Environment)

_WITH_TEMPLATES = {*WHAT_IS_SENT, "vars", "variables", "assertions", "settings", "saved_messages", "message"}
_OWN_FORM = re.compile(
    r"""\{\{\s*(?:process\.env(?:\.|\[["'])(?P<process>[^{}"'\]\s]+)(?:["']\])?"""
    r"|\?(?P<prompt>[^{}\"\n]+)|\$secrets\.(?P<secret>[^{}\"\s]+)|\$oauth2\.(?P<oauth2>[^{}\"\s]+))\s*\}\}"
)
_REMARKS = {
    "process": "These are read from the process's environment, and not from a .env file, "
    "once a person allows each with `sendoff allow env`",
    "prompt": "Sendoff does not prompt. These are now variables, to be given a value before a send",
    "secret": "Sendoff reads no secret manager. Supply these with `sendoff secret set`",
    "oauth2": "A token of OAuth 2 auth is not a variable in Sendoff. Use that auth where these are read",
}


class Templates:
    def __init__(self, remarks: Remarks) -> None:
        self.used: dict[str, None] = {}
        """The variables that the documents read, in order, but for those that have a remark of their own."""

        self.defined: set[str] = set()
        self._remarks = remarks

    def translated(self, document: DocumentT) -> DocumentT:
        written = document.model_dump(include=_WITH_TEMPLATES, exclude_defaults=True)
        changed = exact_json.map_strings(written, self._text, keys=True)
        return document if changed == written else document.model_validate(document.as_written() | changed)

    def completed(self, variables: tuple[Entry, ...]) -> tuple[Entry, ...]:
        """Bruno reads `{{user.id}}` from an object. In Sendoff that is a variable of its own."""
        values = values_of(variables)
        members = {
            name: exact_json.text_of(member)
            for variable in values.items()
            for name, member in _members(*variable)
            if name in self.used and name not in values
        }
        self.defined.update(values, members)
        return variables + entries_of(members)

    def completed_branch(self, branch: Branch) -> Branch:
        children = tuple(
            self.completed_branch(child)
            if isinstance(child, Branch)
            else replace(child, request=child.request.replace(vars=self.completed(child.request.vars)))
            for child in branch.children
        )
        return Branch(branch.folder.replace(variables=self.completed(branch.folder.variables)), children)

    def _text(self, text: str) -> str:
        if "{{" not in text:
            return text
        self.used |= dict.fromkeys(
            name for name in names_in(_OWN_FORM.sub("", text)) if not name.startswith("$")
        )
        return _OWN_FORM.sub(self._placeholder, text)

    def _placeholder(self, match: re.Match[str]) -> str:
        form = match.lastgroup or ""
        name = match[form].strip()
        self._remarks.add(_REMARKS[form], name)
        return placeholder_for(f"$env.{name}" if form == "process" else name)


def _members(name: str, text: str) -> Iterable[tuple[str, Json]]:
    try:
        return flattened(exact_json.loads(text), name) if text.startswith(("{", "[")) else ()
    except ValueError:
        return ()


def environment(
    source: schema.Environment, others: list[schema.Environment], remarks: Remarks
) -> Environment:
    """Bruno keeps a secret's value outside the collection, so there is usually only its name."""
    rows = [row for row in _rows(source, others, remarks, (source.name,)) if row.name]
    secrets = {row.name: row.value for row in rows if row.secret and row.enabled}
    for name in (name for name, value in secrets.items() if not value):
        remarks.add(
            "Bruno's files have no value for these secrets. Supply them with `sendoff secret set`", name
        )
    variables = tuple(it for it in entries(rows) if it.enabled or it.value)
    return Environment(name=source.name, variables=variables, secrets=tuple(secrets))


def _rows(
    source: schema.Environment, others: list[schema.Environment], remarks: Remarks, within: tuple[str, ...]
) -> list[schema.Row]:
    external = [row.replace(secret=True, value="") for row in source.external_secrets.variables]
    rows = [*source.variables, *external]
    for name in reversed(source.extends):
        parent = next((other for other in others if other.name == name and name not in within), None)
        if parent is None:
            remarks.add("An environment extends one that is not here, and lacks its variables", source.name)
            continue
        remarks.add("These environments got a copy of the variables of those that they extend", source.name)
        own = {row.name for row in rows if row.enabled}
        rows = [*(it for it in _rows(parent, others, remarks, (*within, name)) if it.name not in own), *rows]
    return rows
