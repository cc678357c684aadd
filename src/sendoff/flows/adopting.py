"""Saved requests as steps that name them, each with the extracts that its saved examples suggest."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sendoff.model import exact_json
from sendoff.model.documents import Example
from sendoff.model.exact_json import Json, Location
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.locations import path_to
from sendoff.model.templates import names_in
from sendoff.model.tree import Step
from sendoff.safety.placeholders import WORD
from sendoff.workspace.flow_mentions import name_for_request
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.outline import Node
from sendoff.workspace.workspace import Workspace

_DEEPEST_FIELD = 3


def steps_naming(workspace: Workspace, requests: Sequence[Node]) -> list[HttpStep]:
    lookup = Lookup(workspace.collections.outline())
    for node in requests:
        node.refuse_if_broken()
    return [HttpStep(name=node.name, request=name_for_request(node, lookup)) for node in requests]


def steps_with_extracts(workspace: Workspace, requests: Sequence[Node], taken: set[str]) -> list[HttpStep]:
    """`taken` are the variables that the flow sets or uses already, which keep their meaning."""
    steps = steps_naming(workspace, requests)
    saved = [workspace.collections.step(node) for node in requests]
    uses = list(map(variables_used_by, saved))
    taken = taken.union(*(it.request.extract for it in saved))

    suggested = []
    for position, (step, node) in enumerate(zip(steps, requests, strict=True)):
        taken |= uses[position]
        wanted = set[str]().union(*uses[position + 1 :])
        found = _extracts(saved[position], workspace.collections.examples(node), wanted)
        extract = {name: source for name, source in found.items() if name not in taken}
        taken |= extract.keys()
        suggested.append(step.replace(extract=extract))
    return suggested


def names_taken_by(flow: Flow) -> set[str]:
    assigned = (name for step in flow.tests for name in step.assigns)
    return {*names_in(exact_json.dumps(flow.as_written())), *assigned}


def variables_used_by(step: Step) -> set[str]:
    sent = step.request.replace(auth=step.auth, headers=step.headers, description="")
    texts = exact_json.strings_in(sent.as_written(), keys=True)
    return {name for text in texts for name in names_in(text)}


def _extracts(saved: Step, examples: Sequence[Example], wanted: set[str]) -> dict[str, str]:
    """What a later request uses, wherever it is, and any id or token at the top."""
    spellings = {_words_of(name): name for name in sorted(wanted)}
    extracts: dict[str, str] = {}
    for location in sorted(_fields(_body_of(examples), ()), key=len):
        words = _words_of(str(location[-1]))
        if words == ("id",):
            words = (*_subject_of(location, saved.request.url), "id")
        is_notable = len(location) == 1 and words[-1:] in (("id",), ("token",))
        source = path_to(location)
        if (words in spellings or is_notable) and source not in saved.request.extract.values():
            extracts.setdefault(spellings.get(words) or words[0] + "".join(map(str.title, words[1:])), source)
    return extracts


def _body_of(examples: Sequence[Example]) -> Json:
    for example in examples:
        with suppress(ValueError):
            if 200 <= (example.status or 200) < 300:
                return exact_json.loads(example.body)
    return None


def _fields(value: Json, place: Location) -> Iterator[Location]:
    """Of a list, only those in its first item."""
    if isinstance(value, dict | list) and len(place) < _DEEPEST_FIELD:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from _fields(inner, (*place, key))
    elif place and isinstance(place[-1], str) and isinstance(value, str | int | float):
        yield place


def _subject_of(location: Location, url: str) -> tuple[str, ...]:
    """What an `id` is of: the object around it, or else what the address ends in."""
    around = [
        key for key in location[:-1] if isinstance(key, str) and key not in ("data", "items", "results")
    ]
    segments = [part for part in url.partition("?")[0].split("/")[1:] if re.fullmatch(r"[A-Za-z_-]+", part)]
    *first, last = _words_of([*segments, *around][-1] if segments or around else "") or ("item",)
    return (*first, re.sub(r"ies$", "y", last) if last.endswith("ies") else re.sub(r"(?<![su])s$", "", last))


def _words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in WORD.findall(name))
