"""Work out the value of a JavaScript expression from its syntax alone."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from time import thread_time
from urllib.parse import quote

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Point

from sendoff.formats.snippets.reading.draft import Draft, form_encoded, unreadable
from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json

_PARSING_SECONDS = 0.5
_BYTES_THAT_DOUBLE_IT = 25_000  # valid code takes a small part of that
_SLICE_BYTES = 256
_ESCAPE = re.compile(r"(?s)\\(?:u\{([\da-fA-F]{1,6})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")
_LETTERS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_ENVIRONMENT = re.compile(r"""(?:process|import\.meta)\.env(?:\.(\w+)|\[["'](\w+)["']\])""")


@dataclass
class Pairs:
    """A `Headers`, `URLSearchParams` or `FormData`."""

    kind: str
    items: list[tuple[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        return "&".join(form_encoded(self.items))


def _text_of(value: Json) -> str:
    return str(value) if isinstance(value, Pairs) else exact_json.text_of(value)


def pairs_in(value: Json) -> list[tuple[str, str]]:
    if isinstance(value, Pairs):
        return list(value.items)
    rows = list(value.items()) if isinstance(value, dict) else value or []
    if not isinstance(rows, list) or not all(isinstance(row, list | tuple) and len(row) == 2 for row in rows):
        raise unreadable("The snippet's headers or fields are not names with values.", "Write them out.")
    return [(exact_json.text_of(name), exact_json.text_of(item)) for name, item in rows]


def source_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def children_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _parse(source: bytes) -> Node:
    """tree-sitter recovers from errors in quadratic time, so a trial with a deadline comes first."""
    parser = Parser(Language(tree_sitter_javascript.language()))
    deadline = thread_time() + _PARSING_SECONDS * (1 + len(source) / _BYTES_THAT_DOUBLE_IT)

    def read(offset: int, _: Point) -> bytes:
        return source[offset : offset + _SLICE_BYTES] if thread_time() < deadline else b""

    parser.parse(read)
    if thread_time() >= deadline:
        raise unreadable("The snippet is not valid JavaScript.")
    return parser.parse(source).root_node


class Program:
    def __init__(self, text: str, draft: Draft) -> None:
        self._root = _parse(text.encode())
        self._draft = draft
        self._nodes = list(_descendants(self._root))
        if broken := next((node for node in self._nodes if node.is_error or node.is_missing), None):
            raise unreadable(f"The snippet is not valid JavaScript, from line {broken.start_point[0] + 1}.")

    def calls(self, pattern: str) -> list[Node]:
        return [
            node
            for node in self._nodes
            if node.type == "call_expression"
            and re.fullmatch(pattern, source_of(node.child_by_field_name("function")))
        ]

    def arguments(self, call: Node) -> list[Node]:
        return children_of(call.child_by_field_name("arguments"))

    def members(self, node: Node) -> dict[str, Node]:
        """An object's members, not yet worked out, so that one which is not needed cannot fail."""
        if node.type == "identifier" and (declared := self._declaration(node)):
            self._draft.count_expansion(source_of(declared))
            return self.members(declared)
        if node.type != "object":
            raise self._needs_running(node)

        members: dict[str, Node] = {}
        for member in children_of(node):
            if member.type == "pair":
                key, value = children_of(member)
                members[source_of(key) if key.type == "property_identifier" else self.text(key)] = value
            elif member.type == "spread_element":
                members |= self.members(children_of(member)[0])
            else:
                members[source_of(member)] = member
        return members

    def text(self, node: Node) -> str:
        value = self.value(node)
        if isinstance(value, dict | list):
            raise self._needs_running(node)
        return _text_of(value)

    def value(self, node: Node) -> Json:
        evaluate = {
            "string": self._string,
            "template_string": self._string,
            "number": self._number,
            "unary_expression": self._number,
            "identifier": self._variable,
            "shorthand_property_identifier": self._variable,
            "member_expression": self._environment_variable,
            "subscript_expression": self._environment_variable,
            "binary_expression": self._sum,
            "call_expression": self._call,
            "new_expression": self._instance,
            "object": self._object,
        }.get(node.type)
        if evaluate:
            return evaluate(node)
        if node.type == "array":
            return [self.value(child) for child in children_of(node)]
        if node.type in ("parenthesized_expression", "computed_property_name"):
            return self.value(children_of(node)[0])
        if node.type in _CONSTANTS:
            return _CONSTANTS[node.type]
        raise self._needs_running(node)

    def _object(self, node: Node) -> Json:
        members = self.members(node).items()
        return {name: self.value(member) for name, member in members if member.type != "undefined"}

    def _string(self, node: Node) -> str:
        pieces = (
            self.text(children_of(child)[0])
            if child.type == "template_substitution"
            else _ESCAPE.sub(_unescaped, source_of(child))
            for child in node.named_children
        )
        return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _number(self, node: Node) -> Json:
        try:
            return exact_json.loads(source_of(node).replace("_", ""))
        except ValueError:
            raise self._needs_running(node) from None

    def _sum(self, node: Node) -> str:
        left, right = map(self.value, children_of(node))
        is_joining = source_of(node.child_by_field_name("operator")) == "+"
        if not is_joining or not (type(left) is str or type(right) is str):
            raise self._needs_running(node)
        return _text_of(left) + _text_of(right)

    def _environment_variable(self, node: Node) -> str:
        if variable := _ENVIRONMENT.fullmatch(source_of(node)):
            return self._draft.variable(variable[1] or variable[2])
        raise self._needs_running(node)

    def _declaration(self, use: Node) -> Node | None:
        """The value of the nearest declaration that ends before the name's use, so none can be its own."""
        for node in reversed(self._nodes):
            is_earlier = node.type == "variable_declarator" and node.end_byte <= use.start_byte
            if is_earlier and source_of(node.child_by_field_name("name")) == source_of(use):
                return node.child_by_field_name("value")
        return None

    def _variable(self, node: Node) -> Json:
        name = source_of(node)
        if (declared := self._declaration(node)) is None:
            return self._draft.variable(name)
        if any(_assigns_to(name, other) and other.end_byte <= node.start_byte for other in self._nodes):
            raise self._needs_running(node)

        value = self.value(declared)
        self._draft.count_expansion(value)
        for call in self.calls(rf"{re.escape(name)}\.(?:append|set)") if isinstance(value, Pairs) else ():
            if call.end_byte <= node.start_byte:
                self._change(value, call)
        return value

    def _change(self, pairs: Pairs, call: Node) -> None:
        if len(arguments := self.arguments(call)) != 2:
            raise self._needs_running(call)
        name, value = map(self.text, arguments)
        if source_of(call.child_by_field_name("function")).endswith(".set"):
            pairs.items = [item for item in pairs.items if item[0] != name]
        pairs.items.append((name, value))

    def _call(self, node: Node) -> str:
        function = node.child_by_field_name("function")
        match source_of(function), self.arguments(node):
            case "JSON.stringify", [argument, *_] if not isinstance(value := self.value(argument), Pairs):
                return exact_json.dumps(value)
            case "encodeURIComponent", [argument]:
                return quote(self.text(argument), safe="!'()*{}")
            case "btoa", [argument] if (text := self.text(argument)).isascii() and "{{" not in text:
                return b64encode(text.encode()).decode()
            case name, [] if name.endswith(".toString"):
                return self.text(children_of(function)[0])
            case _:
                raise self._needs_running(node)

    def _instance(self, node: Node) -> Json:
        kind, arguments = source_of(node.child_by_field_name("constructor")), self.arguments(node)
        if kind == "URL" and len(arguments) == 1 and ".searchParams" not in source_of(self._root):
            return self.text(arguments[0])
        if kind not in ("Headers", "URLSearchParams", "FormData"):
            raise self._needs_running(node)
        return Pairs(kind, pairs_in(self.value(arguments[0])) if arguments else [])

    def _needs_running(self, node: Node) -> UsageError:
        return unreadable(
            f"Line {node.start_point[0] + 1} of the snippet has a value that only running it would give.",
            "Put the value itself, or a {{variable}}, in its place.",
        )


def _assigns_to(name: str, node: Node) -> bool:
    target = source_of(node.child_by_field_name("left")) if "assignment_expression" in node.type else ""
    return re.split(r"[.\[]", target)[0] == name


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    return chr(min(int(digits, 16), 0x10FFFF)) if digits else _LETTERS.get(escape[4], escape[4])


def _descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)
