"""References that lead nowhere, and components that none leads to."""

from collections.abc import Iterator

from sendoff.model.errors import nearest
from sendoff.model.exact_json import Json, Location
from sendoff.model.targets import is_web_address
from sendoff.openapi.bundling import BUNDLED
from sendoff.openapi.linting.rules import Mistake
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, members, sequence
from sendoff.openapi.pointers import at_pointer, steps_of
from sendoff.openapi.references import mapped_choices, nodes_in, reference_in

_SHELVES_OF_SWAGGER = ("definitions", "parameters", "responses")
_OFTEN_BESIDE = ("$ref", "description", "summary", "title", "example")
_MOST_GUESSES = 20
"""Each looks through every name."""


def mistakes(subject: Subject) -> Iterator[Mistake]:
    yield from _broken(subject)
    yield from _with_siblings(subject)
    yield from _unused(subject)


def _broken(subject: Subject) -> Iterator[Mistake]:
    guesses: dict[str, str] = {}
    for location, reference in _references(subject):
        trail = [reference]
        while (
            further := reference_in(subject.definition.references.target(trail[-1]))
        ) and further not in trail:
            trail.append(further)

        if further == reference:
            yield Mistake("reference-loop", location, f'"{reference}" only leads back to itself.')
        elif subject.definition.references.target(reference) is not None:
            continue
        elif is_web_address(reference):
            yield Mistake("remote-reference", location, "It refers to a URL, which was not fetched.")
        else:
            if reference not in guesses and len(guesses) < _MOST_GUESSES:
                guesses[reference] = _guess(subject, reference)
            yield Mistake(
                "dangling-reference", location, f'"{reference}" leads nowhere.{guesses.get(reference, "")}'
            )


def _references(subject: Subject) -> Iterator[tuple[Location, str]]:
    for part in subject.all():
        if (reference := reference_in(part.node)) is not None:
            yield (*part.location, "$ref"), reference
        for key, choice in mapped_choices(part.node).items():
            yield (*part.location, "discriminator", "mapping", key), choice


def _guess(subject: Subject, reference: str) -> str:
    pointers = {f"#/{'/'.join(location)}": location[-1] for location in _components(subject)}
    wanted = reference.rpartition("/")[2]
    name = wanted if wanted in pointers.values() else nearest(wanted, pointers.values())
    return next((f' Did you mean "{pointer}"?' for pointer, it in pointers.items() if it == name), "")


def _with_siblings(subject: Subject) -> Iterator[Mistake]:
    for part in subject.all():
        may_have_them = part.kind == "path" or (part.kind == "schema" and subject.version >= "3.1")
        if reference_in(part.node) and not may_have_them:
            for key in (it for it in members(part.node) if it not in _OFTEN_BESIDE):
                cure = " Put the $ref in an allOf." * (part.kind == "schema")
                message = f'Beside a $ref, "{key}" is ignored by most tools.{cure}'
                yield Mistake("ignored-keyword", (*part.location, key), message)


def _components(subject: Subject) -> dict[tuple[str, ...], Json]:
    if subject.version == "2.0":
        shelves: dict[tuple[str, ...], Json] = {(it,): subject.whole.get(it) for it in _SHELVES_OF_SWAGGER}
    else:
        shelves = {("components", key): it for key, it in members(subject.whole.get("components")).items()}
    return {(*shelf, name): it for shelf, named in shelves.items() for name, it in mapping(named).items()}


def _unused(subject: Subject) -> Iterator[Mistake]:
    """One that only unused ones refer to is unused too. A document with no endpoints is a library of them."""
    if not (subject.definition.endpoints or subject.definition.webhooks):
        return
    components = _components(subject)
    unused = {location: it for location, it in components.items() if "securitySchemes" not in location[:2]}
    unused |= {(BUNDLED, name): it for name, it in mapping(subject.whole.get(BUNDLED)).items()}
    children = _children(subject, components)

    shelves = ("components", BUNDLED, *_SHELVES_OF_SWAGGER)
    reached: list[Json] = [{key: it for key, it in subject.whole.items() if key not in shelves}]
    for holder in reached:
        for node in nodes_in(holder):
            for reference in filter(None, (reference_in(node), *mapped_choices(node).values())):
                steps = _steps_of(reference)
                named = (steps[:2], steps[:3], *children.get(steps, ()))
                reached += (unused.pop(it) for it in named if it in unused)

    for location, component in unused.items():
        if location[0] != BUNDLED and not {"$id", "$anchor"} & mapping(component).keys():
            yield Mistake("unused-component", location, f'No endpoint uses "{location[-1]}".')


def _children(
    subject: Subject, components: dict[tuple[str, ...], Json]
) -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    """Whoever uses a schema that has a discriminator also uses those that extend it."""
    found: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for location, component in components.items():
        for parent in filter(None, map(reference_in, sequence(mapping(component).get("allOf")))):
            if "discriminator" in mapping(at_pointer(subject.whole, parent)):
                found.setdefault(_steps_of(parent), []).append(location)
    return found


def _steps_of(reference: str) -> tuple[str, ...]:
    return steps_of(reference.partition("#")[2])
