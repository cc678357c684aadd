"""Write YAML by changing only what changed, so comments, quoting and key order stay as they were."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from sendoff.model import exact_json
from sendoff.model.base import Spelling
from sendoff.model.entries import as_rows
from sendoff.model.exact_json import Json, Number, identical

Style = Callable[[str], Any]

_NEEDS_ESCAPES = re.compile(r"[^\n\t\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\U00010000-\U0010ffff]")
_INDENTED_KEY = re.compile(r"^\w.*:[ \t]*(?:#.*)?\n( +)[^\s#-]", re.MULTILINE)
_FIRST_DASH = re.compile(r"^\w.*:[ \t]*(?:#.*)?\n( *)- ", re.MULTILINE)


def renditions(original: str, old: dict[str, Json], new: dict[str, Json]) -> Iterator[str]:
    """Texts for `new`, from the one closest to `original` down to the plainest.

    `old` is the data that `original` stands for. The caller takes the first text that reads back
    as `new`, so a quirk of the emitter can cost some formatting but never a value.
    """
    for style in (_readable, DoubleQuotedScalarString):
        yaml = _yaml_like(original)
        try:
            tree = yaml.load(original)
            untouched = _dump(yaml, tree) if tree else ""
            edited = _dump(yaml, _patch(tree, old, new, style))
        except YAMLError:
            continue
        if not tree:
            yield original + edited  # a file that is new, or holds only comments
        else:
            yield _splice(original, untouched, edited)
        yield edited
    yield _dump(_yaml_like(""), _build(new, DoubleQuotedScalarString))


class _Verbatim(str):
    """A number, date, boolean or null that is written back exactly as it was read."""

    __slots__ = ()


class _Constructor(RoundTripConstructor):
    def construct_verbatim(self, node: ScalarNode) -> _Verbatim | None:
        return _Verbatim(node.value) if node.value else None


class _Representer(RoundTripRepresenter):
    def represent_verbatim(self, text: _Verbatim) -> ScalarNode:
        tag = self.dumper.resolver.resolve(ScalarNode, str(text), (True, False))
        return ScalarNode(tag, str(text))


for _kind in ("int", "float", "bool", "null", "timestamp"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_kind}", _Constructor.construct_verbatim)
_Representer.add_representer(_Verbatim, _Representer.represent_verbatim)


def _yaml_like(original: str) -> YAML:
    yaml = YAML()
    yaml.Constructor = _Constructor
    yaml.Representer = _Representer
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    yaml.explicit_start = original.startswith("---")

    key, dash = _INDENTED_KEY.search(original), _FIRST_DASH.search(original)
    offset = len(dash[1]) if dash else 2
    yaml.indent(mapping=len(key[1]) if key else 2, sequence=offset + 2, offset=offset)
    return yaml


def _dump(yaml: YAML, tree: Any) -> str:
    output = StringIO()
    yaml.dump(tree, output)
    return output.getvalue()


def _readable(text: str) -> Any:
    if _NEEDS_ESCAPES.search(text) or text.startswith("{{"):
        return DoubleQuotedScalarString(text)
    return LiteralScalarString(text) if "\n" in text else text


def _build(value: Json, style: Style) -> Any:
    match value:
        case dict():
            return CommentedMap((key, _build(item, style)) for key, item in value.items())
        case list() | tuple():
            return CommentedSeq(_build(item, style) for item in value)
        case Number():
            return _Verbatim(value.text)
        case Spelling():
            return _Verbatim(value)
        case str():
            return style(value)
        case None:
            return _Verbatim("null")
        case _:
            return value


def _patch(node: Any, old: Json, new: Json, style: Style) -> Any:
    """`node`, which stands for `old`, changed to stand for `new`."""
    if node is not None and identical(old, new):
        return node
    if isinstance(node, list) and isinstance(old, dict):
        old, new = as_rows(old), as_rows(new)  # entries that the person chose to write as a list

    if isinstance(node, CommentedMap) and isinstance(old, dict) and isinstance(new, dict):
        _patch_mapping(node, old, new, style)
    elif isinstance(node, CommentedSeq) and _is_list(old) and _is_list(new) and len(node) == len(old):
        _patch_list(node, old, new, style)
    else:
        return _build(new, style)
    return node


def _is_list(value: Json) -> bool:
    return isinstance(value, list | tuple)


def _patch_mapping(node: CommentedMap, old: dict[str, Json], new: dict[str, Json], style: Style) -> None:
    # A file with its keys in an order of its own keeps that order, and new keys go last.
    follows_data = [key for key in node if key in old] == [key for key in old if key in node]

    for key in old.keys() - new.keys():
        node.pop(key, None)
    for key, value in new.items():
        if key not in old or not identical(old[key], value):
            node[key] = _patch(node.get(key) if key in old else None, old.get(key), value, style)

    slots = list(node)
    wanted = iter([key for key in new if key in node])
    ordered = [next(wanted) if key in new else key for key in slots]
    if follows_data and ordered != slots:
        for key in ordered:
            node.move_to_end(key)


def _patch_list(node: CommentedSeq, old: list[Json], new: list[Json], style: Style) -> None:
    before, after = ([exact_json.dumps(item) for item in side] for side in (old, new))
    for _, start, end, new_start, new_end in reversed(SequenceMatcher(None, before, after).get_opcodes()):
        paired = min(end - start, new_end - new_start)
        for index in reversed(range(start + paired, end)):
            del node[index]
        for item in reversed(new[new_start + paired : new_end]):
            node.insert(start + paired, _build(item, style))
        for offset in range(paired):
            index = start + offset
            node[index] = _patch(node[index], old[index], new[new_start + offset], style)


def _splice(original: str, untouched: str, edited: str) -> str:
    """Apply the edit to the original lines, since ruamel respaces even those it was not asked to change."""
    source, before, after = (text.removesuffix("\n").split("\n") for text in (original, untouched, edited))
    spelling = _original_spelling(source, before)

    lines: list[str] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag == "equal":
            lines += [line for index in range(start, end) for line in spelling[index]]
        else:
            # ruamel ties a comment to the value above it, and drops the two together.
            orphans = [line for line in before[start:end] if line.startswith("#") and line not in after]
            lines += after[new_start:new_end] + orphans
    return "\n".join(lines) + "\n"


def _original_spelling(source: list[str], respaced: list[str]) -> list[list[str]]:
    """For each line that ruamel writes, the lines of the source that it came from."""
    spelling: list[list[str]] = [[line] for line in respaced]
    matcher = SequenceMatcher(None, _without_spaces(respaced), _without_spaces(source), autojunk=False)
    for _, start, end, source_start, source_end in matcher.get_opcodes():
        if end - start == source_end - source_start:
            spelling[start:end] = [[line] for line in source[source_start:source_end]]
        elif end - start == 1:
            spelling[start] = source[source_start:source_end]
    return spelling


def _without_spaces(lines: list[str]) -> list[str]:
    return ["".join(line.split()) for line in lines]
