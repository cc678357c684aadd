"""Variables that stand in for what other tools write inside a template: a response's value, or a formula."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sendoff.formats.parts import variable_name
from sendoff.model.templates import placeholder_for
from sendoff.workspace.naming import folded_name

WHOLE_BODY = "regex:(?s).*"
NEEDS_ORDER = "These use a value that another request now extracts, so that one has to be sent first"


class StandIns:
    def __init__(self, taken: Iterable[str]) -> None:
        """`taken` are the source's own variables."""
        self.extracts: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """The `extract` that each request needs, by whatever the source knows the request by."""

        self._taken = set(map(folded_name, taken))
        self._repeats = Counter[str]()
        self._names: dict[tuple[str, str], str] = {}
        self._lines: dict[str, None] = {}

    def extracted(self, request: str, title: str, source: str) -> str:
        """Its name ends as the field's does, so that a token is still known for a credential."""
        field = "body" if source == WHOLE_BODY else (re.findall(r"[^\W\d][\w-]*", source) or ["body"])[-1]
        name = self._name((request, source), variable_name(title, field))
        self.extracts[request][name] = source
        return placeholder_for(name)

    def computed(self, wanted: str, expression: str) -> str:
        """`expression` is JavaScript, for the script that `with_formulas` gives next."""
        name = self._name(("", expression), wanted)
        self._lines[f'pm.variables.set("{name}", {expression});'] = None
        return placeholder_for(name)

    def with_formulas(self, script: str) -> str:
        """A pre-request script, followed by all that was computed since the last call."""
        lines, self._lines = self._lines, {}
        return "\n".join(filter(None, (script.rstrip(), *lines))) if lines else script

    def _name(self, key: tuple[str, str], wanted: str) -> str:
        if key not in self._names:
            name = wanted
            while folded_name(name) in self._taken:
                self._repeats[wanted] += 1
                name = f"{wanted}{self._repeats[wanted] + 1}"
            self._taken.add(folded_name(name))
            self._names[key] = name
        return self._names[key]


def unfilled(tag: str) -> str:
    """A variable that nothing defines. It keeps the tag's text, and stops the send until it is replaced."""
    return placeholder_for(" ".join(re.sub(r"[{}]", " ", tag).replace('"', "'").split()) or "empty")
