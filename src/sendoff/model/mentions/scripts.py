"""The variables that a script names, from its syntax alone."""

from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from sendoff.model.mentions.mention import ANYTHING, Form, Mention, Use
from sendoff.model.mentions.templates import mentions_in_template

_STORES = {
    "variables": "local",
    "environment": "environment",
    "collectionVariables": "collection",
    "globals": "globals",
    "iterationData": "data",
    "vault": "vault",
    "baseEnvironment": "collection",
    "baseGlobals": "globals",
}
_HOPPSCOTCH_STORES = {("pw", "env"): "local", ("hopp", "env"): "local"}
_INNER_STORES = {"active": "environment", "global": "globals"}
_JETBRAINS_STORES = {
    ("client", "global"): "environment",
    ("request", "variables"): "local",
    ("request", "environment"): "local",
}
_METHODS: dict[str, Use] = {
    **dict.fromkeys(("get", "getRaw", "getResolve"), "reads"),
    "has": "tests",
    "set": "sets",
    **dict.fromkeys(("unset", "delete"), "unsets"),
}
_NAME_NO_VARIABLE = ("replaceIn", "resolve", "clear", "name")
_LEGACY_CALLS: dict[str, tuple[Use, str]] = {
    "getEnvironmentVariable": ("reads", "environment"),
    "setEnvironmentVariable": ("sets", "environment"),
    "clearEnvironmentVariable": ("unsets", "environment"),
    "getGlobalVariable": ("reads", "globals"),
    "setGlobalVariable": ("sets", "globals"),
    "clearGlobalVariable": ("unsets", "globals"),
}
_BRUNO_STORES = {
    "": "local",
    "Env": "environment",
    "GlobalEnv": "globals",
    "Collection": "collection",
    "Folder": "local",
    "Request": "local",
    "Secret": "vault",
}
_BRUNO_VERBS: dict[str, Use] = {"get": "reads", "has": "tests", "set": "sets", "delete": "unsets"}
_CALLS = _LEGACY_CALLS | {
    f"{verb}{word}Var": (use, store)
    for verb, use in _BRUNO_VERBS.items()
    for word, store in _BRUNO_STORES.items()
}
_READ_WHOLE = {f"getAll{word}Vars": store for word, store in _BRUNO_STORES.items()}
_LEGACY_OBJECTS = {"environment": "environment", "globals": "globals", "data": "data"}

_QUERY = """
(member_expression object: (identifier) @_pm (#any-of? @_pm "pm" "tp" "postman" "bru" "insomnia")) @member
(member_expression object: (identifier) @_hopp (#any-of? @_hopp "pw" "hopp")) @hoppscotch
(member_expression
  object: [(identifier) (member_expression object: (identifier))] @_client
  (#any-of? @_client "client" "request" "jetbrains.client" "jetbrains.request")) @jetbrains
(variable_declarator
  name: (object_pattern) @unpacked
  value: (identifier) @_from (#any-of? @_from "pm" "tp" "insomnia"))
[
  (variable_declarator name: (identifier) @declared)
  (formal_parameters (identifier) @declared)
  (arrow_function parameter: (identifier) @declared)
  (assignment_expression left: (identifier) @declared)
  (for_in_statement left: (identifier) @declared)
  (pair_pattern value: (identifier) @declared)
  (shorthand_property_identifier_pattern) @declared
]
(identifier) @identifier
(string_fragment) @fragment
"""


@cache
def _grammar() -> tuple[Language, Query]:
    language = Language(tree_sitter_javascript.language())
    return language, Query(language, _QUERY)


@lru_cache(maxsize=16_384)
def mentions_in_script(source: str) -> tuple[Mention, ...]:
    """In the order in which they take effect, as far as reading from top to bottom tells."""
    return tuple(mention for _, mention in sorted(_Script(source).mentions(), key=lambda pair: pair[0]))


def syntax_error_in(source: str) -> int | None:
    """The line of the first one."""
    node = Parser(_grammar()[0]).parse(source.encode(errors="replace")).root_node
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point.row + 1


_Timed = tuple[int, Mention]


class _Script:
    def __init__(self, source: str) -> None:
        language, query = _grammar()
        self._source = source
        self._bytes = source.encode(errors="replace")
        self._nodes = QueryCursor(query).captures(Parser(language).parse(self._bytes).root_node)
        self._aliases: dict[str, str] = {}

    def mentions(self) -> Iterator[_Timed]:
        for member in self._nodes.get("member", ()):
            yield from self._of_member(member)
        yield from self._of_dialect("hoppscotch", _HOPPSCOTCH_STORES)
        if "jetbrains" in self._source:  # in any other script, these are everyday names
            yield from self._of_dialect("jetbrains", _JETBRAINS_STORES)
        for pattern in self._nodes.get("unpacked", ()):
            self._note_unpacked(pattern)
        yield from self._of_identifiers()
        for fragment in self._nodes.get("fragment", ()):
            yield from self._of_fragment(fragment)

    def _of_member(self, member: Node) -> Iterator[_Timed]:
        name = _text(member.child_by_field_name("property"))
        if name in _CALLS:
            yield self._of_call(member, *_CALLS[name])
        elif name in _READ_WHOLE:
            yield member.end_byte, self._mention(ANYTHING, "reads", member, _READ_WHOLE[name])
        elif name in _STORES:
            yield from self._of_store_or_alias(member, _STORES[name])

    def _of_dialect(self, capture: str, stores: dict[tuple[str, str], str]) -> Iterator[_Timed]:
        for member in self._nodes.get(capture, ()):
            owner, name = (_text(member.child_by_field_name(field)) for field in ("object", "property"))
            if store := stores.get((owner.removeprefix("jetbrains."), name)):
                yield from self._of_store_or_alias(member, store)

    def _of_store_or_alias(self, member: Node, store: str) -> Iterator[_Timed]:
        holder = member.parent
        is_declared = holder and holder.type == "variable_declarator"
        alias = holder.child_by_field_name("name") if holder and is_declared else None
        if alias and alias.type == "identifier":
            self._aliases[_text(alias)] = store
        else:
            yield from self._of_store(member, store)

    def _note_unpacked(self, pattern: Node) -> None:
        """`const { environment, globals: shared } = pm`."""
        for part in pattern.named_children:
            key, alias = part.child_by_field_name("key") or part, part.child_by_field_name("value") or part
            if _text(key) in _STORES:
                self._aliases[_text(alias)] = _STORES[_text(key)]

    def _of_identifiers(self) -> Iterator[_Timed]:
        declarations = self._nodes.get("declared", [])
        declared = set(map(_text, declarations))
        for identifier in self._nodes.get("identifier", ()):
            name = _text(identifier)
            if name in self._aliases and identifier not in declarations:
                yield from self._of_store(identifier, self._aliases[name])
            elif name in _LEGACY_OBJECTS and name not in declared:
                yield self._of_legacy_object(identifier, _LEGACY_OBJECTS[name])

    def _of_store(self, store_node: Node, store: str) -> Iterator[_Timed]:
        """A store that is handed on, or read whole, may give up any variable."""
        access = _access_to(store_node)
        method = _text(access.child_by_field_name("property")) if access else ""
        if access and method in _METHODS:
            yield self._of_call(access, _METHODS[method], store)
        elif access and method == "clear" and _arguments_of(access):  # JetBrains' takes a name
            yield self._of_call(access, "unsets", store)
        elif access and method in _INNER_STORES:
            yield from self._of_store(access, _INNER_STORES[method])
        elif method not in _NAME_NO_VARIABLE:
            yield store_node.end_byte, self._mention(ANYTHING, "reads", access or store_node, store)

    def _of_call(self, function: Node, use: Use, store: str) -> _Timed:
        given = _arguments_of(function) or [function]
        return given[-1].end_byte + 1, self._named_by(given[0], use, store)  # after what they read

    def _of_legacy_object(self, identifier: Node, store: str) -> _Timed:
        access = _access_to(identifier)
        if access and (key := access.child_by_field_name("property")):
            return key.end_byte, self._mention(_text(key), "reads", key, store, "property")
        index = access.child_by_field_name("index") if access else None
        return identifier.end_byte, self._named_by(index or identifier, "reads", store)

    def _named_by(self, expression: Node, use: Use, store: str) -> Mention:
        name = _value_of(expression)
        if ANYTHING not in name and expression.named_child_count == 1 and "string" in expression.type:
            return self._mention(name, use, expression.named_children[0], store)
        return self._mention(name if ANYTHING in name else name + ANYTHING, use, expression, store)

    def _of_fragment(self, fragment: Node) -> Iterator[_Timed]:
        """A placeholder in a string is filled in when the string is sent, stored or given to `replaceIn`."""
        text = _text(fragment)
        if "hoppscotch" in self._nodes:
            text = text.replace("<<", "{{").replace(">>", "}}")
        if "{{" not in text:
            return
        offset = self._offset(fragment.start_byte)
        is_certain = "visualizer" not in self._source or _is_filled_in(fragment)
        for found in mentions_in_template(text):
            span = found.span[0] + offset, found.span[1] + offset
            yield fragment.end_byte, found._replace(span=span, form=found.form if is_certain else "uncertain")

    def _mention(self, name: str, use: Use, node: Node, store: str, form: Form = "string") -> Mention:
        return Mention(name, use, (self._offset(node.start_byte), self._offset(node.end_byte)), form, store)

    def _offset(self, byte: int) -> int:
        return byte if len(self._bytes) == len(self._source) else len(self._bytes[:byte].decode())


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _access_to(node: Node) -> Node | None:
    """The `node.key` or `node[key]` around it."""
    parent = node.parent
    return parent if parent and parent.child_by_field_name("object") == node else None


def _arguments_of(function: Node) -> list[Node]:
    """None at all if it is not called."""
    call = function.parent
    if not (call and call.type == "call_expression" and call.child_by_field_name("function") == function):
        return []
    arguments = call.child_by_field_name("arguments")
    return [node for node in (arguments.named_children if arguments else ()) if node.type != "comment"]


def _value_of(expression: Node) -> str:
    """Its text as far as strings and their sums give it."""
    pieces, pending = [], [expression]
    while pending:
        node = pending.pop()
        is_sum = node.type == "binary_expression" and _text(node.child_by_field_name("operator")) == "+"
        if is_sum or node.type in ("string", "template_string"):
            pending += reversed(node.named_children)
        else:
            pieces.append(_text(node) if node.type == "string_fragment" else ANYTHING)
    return "".join(pieces)


def _is_filled_in(node: Node) -> bool:
    """Whether the nearest call around it is one that takes Sendoff's placeholders."""
    call = node.parent
    while call and call.type != "call_expression":
        call = call.parent
    function = call.child_by_field_name("function") if call else None
    return _text(function).endswith((".replaceIn", ".sendRequest", ".interpolate"))
