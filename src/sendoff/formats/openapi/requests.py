"""One endpoint as a request that can be sent as it is."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from http.client import responses
from textwrap import shorten
from typing import Any
from urllib.parse import quote

from sendoff.formats.imported import note_about
from sendoff.formats.openapi.bodies import BodyMaker, preferred, written
from sendoff.formats.openapi.security import Security
from sendoff.formats.openapi.values import NOTHING_GIVEN, Given, Values
from sendoff.model import exact_json
from sendoff.model.documents import Check, Example, Request
from sendoff.model.entries import Entry, entries_of
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder, literal, placeholder_for
from sendoff.model.tree import Leaf
from sendoff.openapi import styles
from sendoff.openapi.model import IGNORED_HEADERS, Definition, Endpoint, Parameter, Server
from sendoff.openapi.reading import TEMPLATE_VARIABLE
from sendoff.workspace.naming import distinct

BASE_URL = "baseUrl"

"""OpenAPI has a header parameter with one of these names ignored."""

_PATH_PARAMETER_NAME = re.compile(r"[\w-]+")
_FOREIGN_VARIABLE = re.compile(r"\{\{([^{}]+)\}\}|(?<=/):([\w-]+)")
_LONGEST_NAME, _LONGEST_REMARK = 100, 200


class RequestMaker:
    def __init__(
        self, definition: Definition, security: Security, address_of: Callable[[Server], str]
    ) -> None:
        self._security = security
        self._address_of = address_of
        self._shared_address = address_of(next(iter(definition.servers), Server("/")))
        self._values = Values(definition.references)
        self._bodies = BodyMaker(definition.references, self._values)
        self._own_servers: list[str] = []

    def leaf(self, endpoint: Endpoint) -> Leaf:
        return Leaf(self.request(endpoint), tuple(_examples(endpoint)))

    def request(self, endpoint: Endpoint, given: Given = NOTHING_GIVEN) -> Request:
        name = " ".join((endpoint.summary or endpoint.operation_id or endpoint.key).split())[:_LONGEST_NAME]
        credentials = self._security.of(endpoint)
        address = self._address(endpoint, name, given)
        body, content_type = self._bodies.make(endpoint, name, given.body)

        def entries(*places: str) -> tuple[Entry, ...]:
            wanted = (it for it in endpoint.parameters if it.place in places and not credentials.supply(it))
            own = (entry for parameter in wanted for entry in self._entries(parameter, given))
            return (*own, *(entry for place in places for entry in credentials.extras.get(place, ())))

        media_types = {"Accept": _accepted(endpoint), "Content-Type": content_type}
        return Request(
            name=name,
            description="\n\n".join(
                filter(None, ("**Deprecated.**" * endpoint.deprecated, endpoint.description))
            ),
            operation=endpoint.key,
            method=endpoint.method,
            params=entries("query", "querystring"),
            headers=(
                *entries_of({key: literal(value) for key, value in media_types.items() if value}),
                *entries("header"),
            ),
            cookies=entries("cookie"),
            auth=credentials.auth,
            **address,
            **body,
            assertions=(Check(type="openapi"),) if endpoint.responses else (),
        )

    def notes(self) -> list[str]:
        return [
            *note_about(f"These have a server of their own, and do not use {BASE_URL}", self._own_servers),
            *self._bodies.notes(),
        ]

    def _value(self, parameter: Parameter, given: Given) -> Json:
        key = parameter.place, parameter.name
        return given.parameters[key] if key in given.parameters else self._values.of(parameter)

    def _address(self, endpoint: Endpoint, name: str, given: Given) -> dict[str, Any]:
        """A value that starts a step of the path is a path variable. Any other is one of the request."""
        declared = {it.name: it for it in endpoint.parameters if it.place == "path"}
        path_params: dict[str, Entry] = {}
        variables: dict[str, str] = {}

        def fill(match: re.Match[str]) -> str:
            key = match[1]
            parameter = declared.get(key) or Parameter(key, "path", "simple", explode=False)
            value = self._value(parameter, given)
            spell = partial(styles.joined, key, value, parameter.style, explode=parameter.explode)

            is_step = match.string[: match.start()].endswith("/") and not _PATH_PARAMETER_NAME.match(
                match.string, match.end()
            )
            if (
                is_step
                and _PATH_PARAMETER_NAME.fullmatch(key)
                and parameter.style == "simple"
                and not isinstance(value, dict)
            ):
                path_params[key] = Entry(name=key, value=spell() or "1", description=_remark(parameter))
                return f":{key}"

            own = distinct(re.sub(r"[^\w.-]", "", key) or "value", (BASE_URL, *self._security.variables), "")
            # An empty variable would give way to a secret of the same name.
            variables[own] = spell(encode=lambda it: it if has_placeholder(it) else quote(it, safe="")) or "1"
            return placeholder_for(own)

        def respell(match: re.Match[str]) -> str:
            """A document that was made from Postman's or Express's paths may keep their spelling."""
            return f"{{{match[1] or match[2]}}}" if match[1] or match[2] in declared else match[0]

        path = TEMPLATE_VARIABLE.sub(fill, _FOREIGN_VARIABLE.sub(respell, endpoint.path.partition("#")[0]))
        base = self._address_of(endpoint.servers[0]) if endpoint.servers else self._shared_address
        if base != self._shared_address:
            self._own_servers.append(name)
        start = placeholder_for(BASE_URL) if base == self._shared_address else base
        url = start + ("" if path.startswith("/") else "/") + path
        return {"url": url, "path_params": tuple(path_params.values()), "vars": entries_of(variables)}

    def _entries(self, parameter: Parameter, given: Given) -> Iterator[Entry]:
        """What is optional is there, but turned off."""
        if parameter.place == "header" and parameter.name.lower() in IGNORED_HEADERS:
            return

        name, value = literal(parameter.name), self._value(parameter, given)
        is_given = (parameter.place, parameter.name) in given.parameters
        if parameter.media_type and parameter.place != "querystring":
            pairs = [(name, exact_json.text_of(value))]
        elif parameter.place == "header":
            pairs = [(name, styles.joined(name, value, "simple", explode=parameter.explode))]
        else:
            pairs = styles.pairs(name, value, parameter.style, explode=parameter.explode) or [(name, "")]

        for number, (key, text) in enumerate(pairs):
            yield Entry(
                name=key,
                value=text,
                enabled=value is not None if is_given else parameter.required,
                description="" if number else _remark(parameter),
            )


def _remark(parameter: Parameter) -> str:
    return shorten(parameter.description, _LONGEST_REMARK, placeholder="…")


def _accepted(endpoint: Endpoint) -> str:
    offered = [content for it in endpoint.responses if it.status.startswith("2") for content in it.contents]
    content = preferred(offered)
    return content.media_type if content and "*" not in content.media_type else ""


def _examples(endpoint: Endpoint) -> Iterator[Example]:
    """Only what the document spells out. A made-up response would pass for one that was seen."""
    taken: list[str] = []
    for response in endpoint.responses:
        status = int(response.status) if re.fullmatch("[0-9]{3}", response.status) else None
        for content in response.contents:
            for example in content.examples:
                taken.append(
                    distinct(
                        example.name
                        or " ".join(response.description.split())[:_LONGEST_NAME]
                        or response.status,
                        taken,
                    )
                )
                yield Example(
                    name=taken[-1],
                    status=status,
                    status_text=responses.get(status or 0, ""),
                    headers=entries_of({"Content-Type": content.media_type}),
                    body=written(example.value),
                )
