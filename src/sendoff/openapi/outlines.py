"""A schema as a short text, such as `{id: integer, tags?: string[]}`, for a reader and not for a program."""

import re
from weakref import WeakKeyDictionary, proxy

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.dialect import NOT_SENT_IN, Direction
from sendoff.openapi.loose import mapping, one_or_more, sequence, text
from sendoff.openapi.references import References, reference_in
from sendoff.openapi.schemas import choices_of, flattened, type_of

_DEEPEST = 3
_LONGEST = 1500
_MOST_CHOICES = 12
_PLAIN_NAME = re.compile(r"[\w$.-]+")
_LIMITS = {"minimum": "maximum", "minLength": "maxLength", "minItems": "maxItems"}


_outliners = WeakKeyDictionary[References, dict[Direction, "_Outliner"]]()


def outline_of(schema: Json, references: References, direction: Direction) -> str:
    """As deep as fits. Below that, an object goes by its name."""
    by_direction = _outliners.setdefault(references, {})
    if direction not in by_direction:
        by_direction[direction] = _Outliner(proxy(references), NOT_SENT_IN[direction])
    outliner = by_direction[direction]
    outline = outliner.of(schema, 1)
    for depth in range(2, _DEEPEST + 1):
        if len(deeper := outliner.of(schema, depth)) > _LONGEST or deeper == outline:
            break
        outline = deeper
    return outline


class _Outliner:
    def __init__(self, references: References, left_out: str) -> None:
        self._references = references
        self._left_out = left_out
        self._known: dict[tuple[str, int], str] = {}

    def of(self, written: Json, depth: int, above: tuple[str, ...] = ()) -> str:
        """A document uses its few named schemas over and over."""
        if not (reference := reference_in(written)):
            return self._made(written, "", depth, above)
        name = reference.rpartition("/")[2]
        if name in above:
            return name
        key = exact_json.dumps(written), depth
        if key not in self._known:
            self._known[key] = self._made(written, name, depth, (*above, name))
        return self._known[key]

    def _made(self, written: Json, name: str, depth: int, above: tuple[str, ...]) -> str:
        schema = self._references.follow(written)
        choices = choices_of(schema)
        if choices and "properties" not in schema:
            kinds = _some([self.of(it, depth, above) for it in choices[: _MOST_CHOICES + 1]])
        else:
            schema = flattened(written, self._references)
            kinds = self._kinds(schema, name, depth, above)
        is_nullable = schema.get("nullable") is True or schema.get("x-nullable") is True
        return " | ".join(dict.fromkeys((*kinds, *["null"] * is_nullable)))

    def _kinds(self, schema: dict[str, Json], name: str, depth: int, above: tuple[str, ...]) -> list[str]:
        if values := [schema["const"]] if "const" in schema else sequence(schema.get("enum")):
            return _some([exact_json.dumps(value) for value in values[: _MOST_CHOICES + 1]])

        kinds = []
        for kind in map(text, one_or_more(schema.get("type")) or [type_of(schema)]):
            if kind == "object":
                kinds.append(self._object(schema, depth, above) if depth else name or "object")
            elif kind == "array":
                item = self.of(schema.get("items"), depth, above)
                is_bare = " | " not in item or (item[0], item[-1]) == ("{", "}")
                kinds.append(f"{item if is_bare else f'({item})'}[]{_rules(schema)}")
            else:
                kinds.append("null" if kind == "null" else (kind or "any") + _rules(schema))
        return kinds

    def _object(self, schema: dict[str, Json], depth: int, above: tuple[str, ...]) -> str:
        required, members = sequence(schema.get("required")), []
        for name, member in mapping(schema.get("properties")).items():
            if not self._references.follow(member).get(self._left_out):
                key = name if _PLAIN_NAME.fullmatch(name) else exact_json.dumps(name)
                members.append(f"{key}{'' if name in required else '?'}: {self.of(member, depth - 1, above)}")
        if others := mapping(schema.get("additionalProperties")):
            members.append(f"[name]: {self.of(others, depth - 1, above)}")
        return f"{{{', '.join(members)}}}" if members else "object"


def _some(choices: list[str]) -> list[str]:
    return [*choices[:_MOST_CHOICES], "…"] if len(choices) > _MOST_CHOICES else choices


def _rules(schema: dict[str, Json]) -> str:
    rules = [text(schema.get("format"))]
    for least, most in _LIMITS.items():
        if least in schema or most in schema:
            rules.append(f"{text(schema.get(least))}..{text(schema.get(most))}")
    if pattern := text(schema.get("pattern")):
        rules.append(f"/{pattern}/")
    return f"({said})" if (said := ", ".join(filter(None, rules))) else ""
