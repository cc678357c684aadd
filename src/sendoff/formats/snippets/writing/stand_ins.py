"""Fill in a request's variables, but keep every secret's value out of the result."""

import re
from collections.abc import Collection
from secrets import token_hex

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.surroundings import ENV_PREFIX
from sendoff.engine.variables import Found, Scopes, Verbatim
from sendoff.formats.snippets.writing.portable import Lookup, Text, joined
from sendoff.model.templates import has_placeholder, placeholder_for
from sendoff.safety.names import CredentialNames
from sendoff.safety.secrets import PREFIX, key_for


class StandIns:
    """A secret is rendered as a word that no encoding changes, and that word is later cut out again."""

    def __init__(
        self, scopes: Scopes, names: CredentialNames, *, keeps_variables: bool, late: Collection[str] = ()
    ) -> None:
        """The `late` names get their values only as the code runs."""
        self.scopes = Scopes((), self._find)
        self.variables: dict[str, str] = {}
        """The environment variable that the code reads, for each name."""

        self._real_scopes = scopes
        self._late = late
        self._credential_names = names
        self._keeps_variables = keeps_variables
        self._prefix = f"x{token_hex(8)}x"
        self._names: dict[str, str] = {}

    def _find(self, name: str) -> Found | None:
        if name in self._late:
            return Found("snippet", Verbatim(self.word_for(name)))
        found = self._real_scopes.find(name)
        if found is None and name in DYNAMIC_VARIABLES:
            return None
        match found.value if found else None:
            case str() as template if has_placeholder(template):
                return found
            case str() | Verbatim() if name not in self._credential_names:
                return found
            case _:
                return Found("snippet", Verbatim(self.word_for(name)))

    def word_for(self, name: str) -> str:
        word = f"{self._prefix}{name.encode().hex()}x"
        self._names[word] = name
        return word

    def begins(self, text: str) -> bool:
        return text.startswith(self._prefix)

    def as_variables(self, text: str) -> str:
        return re.sub(f"{self._prefix}[0-9a-f]*x", lambda word: placeholder_for(word[0]), text)

    def as_words(self, text: str, added_names: list[str]) -> str:
        """Undo `as_variables`, and do the same for variables that were put in since."""
        text = re.sub(rf"\{{\{{({self._prefix}[0-9a-f]*x)\}}\}}", r"\1", text)
        for name in added_names:
            text = text.replace(placeholder_for(name), self.word_for(name))
        return text

    def named(self, text: str) -> str:
        """For a place where code cannot look a value up."""
        return re.sub(f"{self._prefix}[0-9a-f]*x", lambda word: placeholder_for(self._names[word[0]]), text)

    def cut(self, text: str) -> Text:
        if self._keeps_variables:
            return joined((self.named(text),))
        pieces = re.split(f"({self._prefix}[0-9a-f]*x)", text)
        return joined(tuple(self._lookup(piece) if piece in self._names else piece for piece in pieces))

    def _lookup(self, word: str) -> Lookup:
        name = self._names[word]
        if name in self._late:
            return Lookup(name, is_late=True)
        own = re.fullmatch(rf"{re.escape(ENV_PREFIX)}([A-Za-z_]\w*)", name, re.ASCII)
        self.variables[name] = own[1] if own else PREFIX + key_for(name)
        return Lookup(self.variables[name])
