"""Follow `$ref`s inside one document."""

from collections.abc import Iterator
from functools import cached_property

from sendoff.model.exact_json import Json, Location
from sendoff.openapi.loose import mapping, text
from sendoff.openapi.pointers import at_pointer

_DATA_KEYS = ("example", "x-example", "value", "dataValue", "const", "enum")
_MAPS_OF_NAMES = (
    "properties",
    "schemas",
    "definitions",
    "$defs",
    "parameters",
    "responses",
    "headers",
    "examples",
)


class References:
    def __init__(self, document: Json) -> None:
        self.document = document
        self.dangling: dict[str, None] = {}
        """The references that were followed so far, and led nowhere."""

    def follow(self, node: Json) -> dict[str, Json]:
        """What `node` stands for, or an empty mapping. Keys beside a `$ref` are laid over it."""
        seen: set[str] = set()
        while (reference := reference_in(node)) is not None:
            beside = {key: value for key, value in node.items() if key != "$ref"}
            target = None if reference in seen else self.target(reference)
            seen.add(reference)
            if target is None:
                self.dangling[reference] = None
            node = (target | beside if beside else target) if isinstance(target, dict) else beside
        return node if isinstance(node, dict) else {}

    def along(self, location: Location) -> Iterator[dict[str, Json]]:
        """Each mapping on the way there from the top, followed."""
        node = mapping(self.document)
        for key in location:
            node = self.follow(node.get(str(key)))
            yield node

    def target(self, reference: str) -> Json:
        """One step: it may be a reference again. None if there is nothing."""
        address, _, fragment = reference.partition("#")
        start = self.identified.get(address) if address else self.document
        return (
            self.identified.get(f"#{fragment}")
            if fragment[:1] not in ("", "/")
            else at_pointer(start, fragment)
        )

    def dead_end(self, reference: str) -> str | None:
        """The reference that leads nowhere, if this one or one that it leads to does."""
        seen: set[str] = set()
        while reference not in seen:
            seen.add(reference)
            if (target := self.target(reference)) is None:
                break
            if (following := reference_in(target)) is None:
                return None
            reference = following
        return reference

    @cached_property
    def identified(self) -> dict[str, Json]:
        """The schemas that name themselves with `$id` or `$anchor`, as those of 3.1 may."""
        return {
            f"{mark}{node[key]}": node
            for node in nodes_in(self.document)
            for key, mark in (("$id", ""), ("$anchor", "#"))
            if isinstance(node.get(key), str)
        }


def reference_in(node: Json) -> str | None:
    """A schema may also have a property that is called `$ref`."""
    found = node.get("$ref") if isinstance(node, dict) else None
    return found if isinstance(found, str) else None


def mapped_choices(schema: dict[str, Json]) -> dict[str, str]:
    """The reference for each value in a discriminator's mapping, which may also give just a schema's name."""
    choices = {
        key: text(it) for key, it in mapping(mapping(schema.get("discriminator")).get("mapping")).items()
    }
    return {
        key: it if {"/", "#"} & {*it} else f"#/components/schemas/{it}" for key, it in choices.items() if it
    }


def nodes_in(document: Json) -> Iterator[dict[str, Json]]:
    """Every mapping but those inside examples, where a `$ref` is only data."""
    waiting = [("", document)]
    while waiting:
        name, node = waiting.pop()
        if isinstance(node, list):
            waiting += (("", item) for item in node if isinstance(item, dict | list))
        elif isinstance(node, dict):
            yield node
            has_names = name in _MAPS_OF_NAMES
            waiting += (
                ("" if has_names else key, item)
                for key, item in reversed(node.items())
                if isinstance(item, dict | list) and (has_names or key not in _DATA_KEYS)
            )
