"""The dictionary: real values for tools' arguments, in Specmatic's form."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sendoff.mcp_testing.tools import ListedTool
from sendoff.model.base import as_data
from sendoff.model.errors import BrokenFileError, suggest
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.openapi.loose import sequence
from sendoff.safety.redaction import Redactor
from sendoff.workspace import disk
from sendoff.workspace.files import read_data

Dictionary = dict[str, dict[str, Json]]
"""By tool, and then by argument. A list holds several choices, unless the argument is itself a list."""

_SHAPE = 'Write it as {"tool": {"argument": "value"}}.'


def read_dictionary(path: Path, name: str, limits: Limits) -> Dictionary:
    """From JSON or YAML. `name` is what messages call it."""
    return as_dictionary(as_data(read_data(disk.read_bytes(path, limits), name, limits)), name)


def as_dictionary(data: Json, name: str) -> Dictionary:
    if not isinstance(data, dict):
        raise BrokenFileError(name, None, "It does not map tools' names to their arguments.", _SHAPE)
    for tool, values in data.items():
        if not isinstance(values, dict | None):
            raise BrokenFileError(name, None, f'"{tool}" does not map arguments to values.', _SHAPE)
    return {tool: values for tool, values in data.items() if values is not None}


def slips_in(dictionary: Dictionary, tools: Sequence[ListedTool]) -> Iterator[str]:
    """A warning for each name that the server does not know."""
    by_name = {tool.name: tool for tool in tools}
    for name, values in dictionary.items():
        if name not in by_name:
            yield f'The dictionary names "{name}", which is no tool of the server. {suggest(name, by_name)}'
        elif declared := by_name[name].input.properties:
            for key in (it for it in values if it not in declared):
                yield f'The dictionary gives {name} "{key}", which it does not list. {suggest(key, declared)}'


def learn_credentials(given: Json, redactor: Redactor, name: str = "") -> None:
    """A value under a name such as `apiKey` is masked from now on, wherever it turns up."""
    if isinstance(given, str) and name in redactor.names:
        redactor.learn(given)
    for key, inner in given.items() if isinstance(given, dict) else ((name, it) for it in sequence(given)):
        learn_credentials(inner, redactor, key)
