"""Swap typed-in credentials for `{{variables}}`, before an item is saved, imported or shown to an agent."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar
from urllib.parse import unquote_plus

from sendoff.model import exact_json
from sendoff.model.bodies import Body, FormBody, GraphqlBody, MultipartBody, TextBody
from sendoff.model.calls.base import Call
from sendoff.model.documents import Auth, Check, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import placeholder_for, spelt_by
from sendoff.safety.fields import replace_fields
from sendoff.safety.names import CredentialNames, is_literal, split_scheme
from sendoff.safety.secrets import key_for
from sendoff.workspace.naming import distinct

EntryT = TypeVar("EntryT", bound=Entry)

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")
_COOKIE = re.compile(r"([^=;\s]+)=([^;]+)")


@dataclass(frozen=True)
class Placeholder:
    name: str
    found_in: str
    value: str = field(repr=False)


class Placeholders:
    """Collects what it takes out. One value gets one name, however often it appears."""

    def __init__(self, names: CredentialNames, taken: Iterable[str] = ()) -> None:
        self._names = names
        self._names_in_use = taken
        self._by_value: dict[str, Placeholder] = {}
        self._spared: set[str] = set()

    @cached_property
    def _taken(self) -> set[str]:
        return set(map(key_for, self._names_in_use))

    @property
    def found(self) -> list[Placeholder]:
        return list(self._by_value.values())

    def request(self, request: Request) -> Request:
        where = request.name or "the request"
        if isinstance(request, Call):
            request = self._call(request, f"the message of {where}")
        return request.replace(
            url=self._text(request.url, f"the URL of {where}", unquote_plus),
            path_params=self._entries(request.path_params, f"a path variable of {where}"),
            params=self._entries(request.params, f"a parameter of {where}"),
            headers=self._headers(request.headers, f"a header of {where}"),
            cookies=tuple(self._entry(cookie, f"a cookie of {where}") for cookie in request.cookies),
            auth=self._auth(request.auth, f"the auth of {where}"),
            body=self._body(request.body, f"the body of {where}"),
            json_body=self._data(request.json_body, "", f"the body of {where}"),
            vars=self.variables(request.vars, where),
            assertions=tuple(self._check(check, f"a check of {where}") for check in request.assertions),
            settings=self.settings(request.settings, where),
        )

    def folder(self, folder: Folder) -> Folder:
        return folder.replace(
            variables=self.variables(folder.variables, folder.name),
            headers=self._headers(folder.headers, f"a header of {folder.name}"),
            auth=self._auth(folder.auth, f"the auth of {folder.name}"),
            settings=self.settings(folder.settings, folder.name),
        )

    def settings(self, settings: HttpSettings, owner: str) -> HttpSettings:
        where = f"the settings of {owner}"
        if settings.proxy:
            settings = settings.replace(proxy=self._text(settings.proxy, where, unquote_plus))
        if settings.client_certificates:
            certificates = tuple(
                each.replace(passphrase=self._swap("passphrase", each.passphrase, where))
                for each in settings.client_certificates
            )
            settings = settings.replace(client_certificates=certificates)
        return settings

    def variables(self, variables: tuple[Entry, ...], owner: str) -> tuple[Entry, ...]:
        """A credential variable is left empty, which defers to the secret of the same name."""
        swapped = self._entries(variables, f"a variable of {owner}", keep_name=True)
        return tuple(
            entry.replace(value="") if entry.value == placeholder_for(entry.name) else entry
            for entry in swapped
        )

    def data(self, values: dict[str, Json], owner: str) -> dict[str, Json]:
        return {name: self._data(value, name, owner) for name, value in values.items()}

    def take(self, value: str, where: str) -> str:
        """A credential that is in no field named like one. Returns what stands for it."""
        return self._swap("token", value, where)

    def spare(self, found: Iterable[Placeholder]) -> None:
        """Leave these as they are typed."""
        self._spared |= {placeholder.value for placeholder in found}

    def _swap(self, name: str, value: str, where: str, *, keep_name: bool = False) -> str:
        scheme, credential = ("", value) if keep_name else split_scheme(value)
        if not is_literal(credential) or spelt_by(credential) in self._spared:
            return value
        if credential not in self._by_value:
            wanted = name if keep_name else _variable_name("token" if scheme else name)
            suffix = distinct(key_for(wanted), self._taken, "")[len(key_for(wanted)) :]
            self._taken.add(key_for(wanted + suffix))
            self._by_value[credential] = Placeholder(wanted + suffix, where, spelt_by(credential))
        return scheme + placeholder_for(self._by_value[credential].name)

    def _entry(self, entry: EntryT, where: str, *, keep_name: bool = False) -> EntryT:
        return entry.replace(value=self._swap(entry.name, entry.value, where, keep_name=keep_name))

    def _entries(
        self, entries: tuple[EntryT, ...], where: str, *, keep_name: bool = False
    ) -> tuple[EntryT, ...]:
        return tuple(
            self._entry(entry, where, keep_name=keep_name) if entry.name in self._names else entry
            for entry in entries
        )

    def _headers(self, headers: tuple[Entry, ...], where: str) -> tuple[Entry, ...]:
        def swap_cookie(match: re.Match[str]) -> str:
            return f"{match[1]}={self._swap(match[1], match[2], where)}"

        by_cookie = tuple(
            header.replace(value=_COOKIE.sub(swap_cookie, header.value))
            if header.name.lower() == "cookie"
            else header
            for header in headers
        )
        return self._entries(by_cookie, where)

    def _auth(self, auth: Auth | None, where: str) -> Auth | None:
        if auth is None:
            return None
        options = self._data(auth.options, "", where)
        if auth.type == "apikey" and options.get("value") is not None:
            options["value"] = self._swap("apiKey", exact_json.text_of(options["value"]), where)
        return auth.replace(**options)

    def _call(self, call: Call, where: str) -> Call:
        """Its own keys are data, in which a string may be JSON or GraphQL in turn."""

        def swap_inside(text: str) -> str:
            has_fields = text.lstrip().startswith(("{", "[")) or text == getattr(call, "query", None)
            return self._text(text, where, unescaped_json) if has_fields else text

        written = call.model_dump(include={*call.own_fields(), *call.unsent}, exclude_defaults=True)
        swapped = exact_json.map_strings(self._data(written, "", where), swap_inside)
        return call if swapped == written else type(call).model_validate(call.as_written() | swapped)

    def _check(self, check: Check, where: str) -> Check:
        """The key of a `jwt` check is a shared secret, unless it is a public one."""
        key = check.options.get("key") if check.type == "jwt" else None
        if not isinstance(key, str) or "PUBLIC KEY" in key or "CERTIFICATE" in key:
            return check
        return check.replace(key=self._swap("signingKey", key, where))

    def _body(self, body: Body | None, where: str) -> Body | None:
        match body:
            case str():
                return self._text(body, where, unescaped_json)
            case TextBody():
                return body.replace(text=self._text(body.text, where, unescaped_json))
            case FormBody():
                return body.replace(fields=self._entries(body.fields, where))
            case MultipartBody():
                return body.replace(parts=self._entries(body.parts, where))
            case GraphqlBody():
                query, variables = (
                    self._text(it, where, unescaped_json) for it in (body.query, body.variables)
                )
                return body.replace(query=query, variables=variables)
            case _:
                return body

    def _text(self, text: str, where: str, decode: Callable[[str], str]) -> str:
        def swap(name: str, value: str) -> str:
            swapped = self._swap(name, decode(value), where) if is_literal(value) else value
            return value if swapped == decode(value) else swapped

        return replace_fields(text, self._names, swap)

    def _data(self, value: Json, name: str, where: str) -> Json:
        if isinstance(value, dict):
            return {key: self._data(item, key, where) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item, name, where) for item in value]
        if name in self._names and value is not None and not isinstance(value, bool):
            swapped = self._swap(name, exact_json.text_of(value), where)
            return value if swapped == exact_json.text_of(value) else swapped
        return value


def _variable_name(field_name: str) -> str:
    """`X-API-Key` as `apiKey`, and `client_secret` as `clientSecret`."""
    words: list[str] = WORD.findall(re.sub(r"(?i)^x-", "", field_name)) or ["secret"]
    return words[0].lower() + "".join(word.capitalize() for word in words[1:])


def unescaped_json(text: str) -> str:
    with suppress(ValueError):
        return str(json.loads(f'"{text}"'))
    return text
