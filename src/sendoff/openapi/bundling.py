"""Make one document of several. What it refers to elsewhere is copied in, so circular references survive."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import PurePosixPath
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping
from sendoff.openapi.pointers import at_pointer
from sendoff.openapi.references import References, nodes_in, reference_in
from sendoff.workspace.naming import distinct, slug

BUNDLED = "x-bundled"

Load = Callable[[str], Json]
"""Gives the document at an absolute URL, or None if there is none."""


def bundled(document: dict[str, Json], url: str, load: Load) -> dict[str, Json] | None:
    """`document`, which lies at `url`, with no reference to another. None if it had none."""
    identified = References(document).identified
    outside = (reference.partition("#")[0] for _, _, reference in _references_in(document))
    if all(not address or address in identified for address in outside):
        return None

    bundle = _Bundle(deepcopy(document), url, load, set(identified))
    return bundle.finished()


class _Bundle:
    def __init__(self, document: dict[str, Json], url: str, load: Load, own_ids: set[str]) -> None:
        self._document = document
        self._url = url
        self._load = load
        self._own_ids = own_ids
        self._parts = dict(mapping(document.get(BUNDLED)))
        self._names: dict[str, str] = {}
        self._waiting: list[tuple[Json, str]] = [(document, url)]

    def finished(self) -> dict[str, Json]:
        while self._waiting:
            part, base = self._waiting.pop()
            for holder, key, reference in _references_in(part):
                if reference.partition("#")[0] not in self._own_ids:
                    holder[key] = self._local(base, reference) or reference
        return self._document | {BUNDLED: self._parts}

    def _local(self, base: str, reference: str) -> str | None:
        """The reference that takes the place of one in the document at `base`. None if it leads nowhere."""
        try:
            target = urljoin(base, reference)
        except ValueError:
            return None
        address, fragment = urldefrag(target)
        if address == self._url:
            return f"#{fragment}"

        if target not in self._names:
            part = deepcopy(at_pointer(self._load(address), fragment))
            if part is None:
                return None
            title = fragment.rpartition("/")[2] or PurePosixPath(urlsplit(address).path).stem
            self._names[target] = name = distinct(slug(unquote(title)), self._parts, "-")
            self._parts[name] = part
            self._waiting.append((part, address))
        return f"#/{BUNDLED}/{self._names[target]}"


def _references_in(document: Json) -> list[tuple[dict[str, Json], str, str]]:
    """Each with its mapping and its key there. YAML's aliases can put one mapping in several places."""
    found: dict[tuple[int, str], tuple[dict[str, Json], str, str]] = {}
    for node in nodes_in(document):
        if (reference := reference_in(node)) is not None:
            found[id(node), "$ref"] = node, "$ref", reference

        choices = mapping(mapping(node.get("discriminator")).get("mapping"))
        for key, choice in choices.items():
            if isinstance(choice, str) and ("/" in choice or "#" in choice):  # or else it is a schema's name
                found[id(choices), key] = choices, key, choice
    return list(found.values())
