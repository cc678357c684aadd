"""Names that are used but not declared: security schemes, scopes, tags and servers' variables."""

from collections.abc import Iterator

from sendoff.model.errors import suggest
from sendoff.model.exact_json import Json, Location
from sendoff.openapi.linting.rules import Mistake
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, members, sequence, text
from sendoff.openapi.reading import TEMPLATE_VARIABLE


def mistakes(subject: Subject) -> Iterator[Mistake]:
    for rule in (_security, _tags, _servers):
        yield from rule(subject)


def _security(subject: Subject) -> Iterator[Mistake]:
    schemes, used = subject.definition.security_schemes, set()
    for part in subject.all("document", "operation"):
        for index, requirement in enumerate(sequence(part.node.get("security"))):
            for name, scopes in mapping(requirement).items():
                location = (*part.location, "security", index, name)
                used.add(name)
                if name in schemes:
                    yield from _scopes(location, schemes[name], sequence(scopes))
                elif subject.version < "3.2" or not {"/", "#"} & {*name}:  # which may give a URI
                    message = f'No security scheme is called "{name}". {suggest(name, schemes)}'
                    yield Mistake("unknown-security-scheme", location, message.strip())

    shelf = ("securityDefinitions",) if subject.version == "2.0" else ("components", "securitySchemes")
    for name in (it for it in schemes if it not in used and subject.definition.endpoints):
        yield Mistake("unused-component", (*shelf, name), f'No "security" names "{name}".')


def _scopes(location: Location, scheme: dict[str, Json], scopes: list[Json]) -> Iterator[Mistake]:
    if scheme.get("type") == "oauth2":
        known = {
            it
            for flow in members(scheme.get("flows")).values()
            for it in mapping(mapping(flow).get("scopes"))
        }
        for index, scope in enumerate(map(text, scopes)):
            if scope not in known:
                yield Mistake(
                    "unknown-scope", (*location, index), f'"{location[-1]}" has no scope "{scope}".'
                )


def _tags(subject: Subject) -> Iterator[Mistake]:
    seen = set()
    for index, tag in enumerate(subject.definition.tags):
        if tag.name in seen:
            yield Mistake("duplicate-tag", ("tags", index), f'The tag "{tag.name}" is declared twice.')
        seen.add(tag.name)

    for part in subject.parts["operation"] if seen else ():
        for index, name in enumerate(map(text, sequence(part.node.get("tags")))):
            if name not in seen:
                seen.add(name)
                message = f'"{name}" is not among the document\'s tags.'
                yield Mistake("undeclared-tag", (*part.location, "tags", index), message)


def _servers(subject: Subject) -> Iterator[Mistake]:
    if subject.definition.endpoints and not (subject.parts["server"] or subject.whole.get("host")):
        yield Mistake("no-servers", (), "The document does not say where the API is.")

    for _, location, server, _ in subject.parts["server"]:
        variables = mapping(server.get("variables"))
        for name in (it for it in TEMPLATE_VARIABLE.findall(text(server.get("url"))) if it not in variables):
            message = f'The server has no variable "{name}".'
            yield Mistake("undeclared-server-variable", (*location, "url"), message)
        for name, variable in variables.items():
            choices = sequence(mapping(variable).get("enum"))
            if choices and variable.get("default", choices[0]) not in choices:
                place = (*location, "variables", name, "default")
                yield Mistake("default-mismatch", place, "The default is not in the enum.")
