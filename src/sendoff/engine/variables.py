"""Variable scopes, and the rendering of `{{templates}}` against them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.model import exact_json
from sendoff.model.errors import LimitError, UsageError, nearest
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.model.templates import PLACEHOLDER, has_placeholder, name_in
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import Secret

_LARGEST_EXACT = 2**53
_PIECE_COST = 256  # so that variables which multiply into nothing but empty text still reach the limit


class TypedText(str):
    """A value's text, which remembers the number, list or object that a script should be given for it."""

    __slots__ = ("data",)
    data: Json

    @classmethod
    def of(cls, text: str, data: Json) -> str:
        if isinstance(data, str) and data == text:
            return text
        typed = cls(text)
        typed.data = data
        return typed


def typed_text(value: Json) -> str:
    """An integer of which JavaScript would lose digits stays text, since it is most likely an id."""
    text = exact_json.text_of(value)
    return text if type(value) is int and abs(value) > _LARGEST_EXACT else TypedText.of(text, value)


@dataclass(frozen=True)
class Verbatim:
    """A value that is data, such as one from a response or a data file. Braces in it mean nothing."""

    text: str


@dataclass(frozen=True)
class Unavailable:
    """A name that is declared but has no usable value, and what to do about that."""

    reason: str
    hint: str


Value = str | Verbatim | Secret | Unavailable
"""A plain `str` is a template, and may use other variables."""


class Scope(NamedTuple):
    name: str
    values: Mapping[str, Value]


class Found(NamedTuple):
    scope: str
    value: Value


@dataclass(frozen=True)
class Scopes:
    layers: Sequence[Scope]
    """Weakest first."""

    outside: Callable[[str], Found | None] = lambda name: None
    """Looks up what the process's environment supplies without any file declaring it."""

    def find(self, name: str) -> Found | None:
        defined = [Found(scope, values[name]) for scope, values in reversed(self.layers) if name in values]
        if defined and defined[0].value != "":
            return defined[0]

        # An empty variable is a slot that a secret of the same name fills.
        secret = next((found for found in defined if isinstance(found.value, Secret | Unavailable)), None)
        return secret or self.outside(name) or next(iter(defined), None)

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for scope in self.layers for name in scope.values))


class Piece(NamedTuple):
    text: str
    is_value: bool = False
    """Whether a variable supplied it, rather than its being typed around one."""

    secret: Secret | None = None


class Renderer:
    """Fills in templates for one request, and notes which secrets that request then carries."""

    def __init__(self, scopes: Scopes, redactor: Redactor, limits: Limits, *, lenient: bool = False) -> None:
        """A `lenient` renderer leaves an unknown variable as typed, and lists it in `unresolved`."""
        self.secrets: list[Secret] = []
        self.unresolved: list[str] = []
        self.lenient = lenient
        self.escapes_values = False
        """Whether every value inside a string of a JSON text is escaped, and not only a secret."""

        self._scopes = scopes
        self._redactor = redactor
        self._limits = limits
        self._budget = limits.variable_bytes

    def fresh(self) -> "Renderer":
        """A renderer of the same scopes, for text that is not sent."""
        return Renderer(self._scopes, self._redactor, self._limits, lenient=self.lenient)

    def text(self, template: str) -> str:
        if "{{" not in template:
            return template
        return "".join(piece.text for piece in self.pieces(template))

    def masked_text(self, template: str) -> str:
        """As `text`, with a mask wherever a secret would be, however short."""
        if "{{" not in template:
            return template
        return "".join(MASK if piece.secret else piece.text for piece in self.pieces(template))

    def data(self, value: Json) -> Json:
        return exact_json.map_strings(value, self.text, keys=True)

    def pieces(self, template: str, within: tuple[str, ...] = ()) -> Iterator[Piece]:
        position = 0
        for match in PLACEHOLDER.finditer(template):
            yield Piece(template[position : match.start()])
            yield from self._variable(match[0], within)
            position = match.end()
        yield Piece(template[position:])

    def _variable(self, placeholder: str, within: tuple[str, ...]) -> Iterator[Piece]:
        name = self._name(placeholder, within)
        found = self._scopes.find(name)
        if found is None and name in DYNAMIC_VARIABLES:
            found = Found("dynamic", Verbatim(str(DYNAMIC_VARIABLES[name]())))

        match found.value if found else None:
            case Secret() as secret:
                self.secrets.append(secret)
                yield self._counted(Piece(secret.value, True, secret))
            case str() as template if has_placeholder(template):
                self._check_depth(name, within)
                self._counted(Piece(template))
                yield from self.pieces(template, (*within, name))
            case (str() as text) | Verbatim(text):
                if name in self._redactor.names:
                    self._redactor.learn(text)
                yield self._counted(Piece(text, True))
            case _ if self.lenient:
                self.unresolved.append(name)
                yield Piece(placeholder)
            case Unavailable(reason, hint):
                raise UsageError("unresolved_variable", f"{placeholder} {reason}.", hint)
            case _:
                raise self._unresolved(name)

    def _name(self, placeholder: str, within: tuple[str, ...]) -> str:
        name = name_in(placeholder)
        if "{{" not in name:
            return name
        pieces = list(self.pieces(name, within))
        if any(piece.secret for piece in pieces):
            message = f"{placeholder} builds a variable's name from a secret."
            raise UsageError("secret_in_name", message, "Use a plain variable for that part of the name.")
        return "".join(piece.text for piece in pieces)

    def _check_depth(self, name: str, within: tuple[str, ...]) -> None:
        if name in within:
            cycle = " → ".join((*within[within.index(name) :], name))
            raise UsageError(
                "variable_cycle", f"Variables refer to each other: {cycle}.", "Give one a value."
            )
        if len(within) >= self._limits.nesting:
            raise LimitError("The nesting of variables", "nesting", self._limits.nesting)

    def _counted(self, piece: Piece) -> Piece:
        self._budget -= len(piece.text) + _PIECE_COST
        if self._budget < 0:
            raise LimitError(
                "The text that variables expand to", "variableBytes", self._limits.variable_bytes
            )
        return piece

    def _unresolved(self, name: str) -> UsageError:
        searched = ", ".join(dict.fromkeys(scope.name for scope in reversed(self._scopes.layers)))
        likely = nearest(name, DYNAMIC_VARIABLES if name.startswith("$") else self._scopes.names())
        guess = f"Did you mean {{{{{likely}}}}}? " if likely else ""
        return UsageError(
            "unresolved_variable",
            f"{{{{{name}}}}} is not defined. Searched: {searched}.",
            f"{guess}Choose an environment that defines it, add it to one, or first send the request "
            "that extracts it. A secret is saved with `sendoff secret set`.",
        )
