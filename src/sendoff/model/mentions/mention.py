"""One place in a text that names a variable."""

import re
from typing import Literal, NamedTuple

Use = Literal["defines", "sets", "reads", "tests", "unsets", "quotes"]
"""To test is to ask whether it has a value. A quotation, as in docs, does nothing."""

Form = Literal["placeholder", "string", "property", "identifier", "whole", "uncertain"]
"""How it is written. What is uncertain looks like a placeholder, and may be a visualizer's instead."""

ANYTHING = "\0"
"""Stands in a name for a part that is known only when it runs."""


class Mention(NamedTuple):
    name: str
    use: Use
    span: tuple[int, int]
    """Of the name alone."""

    form: Form
    store: str = ""
    """Which of a script's stores it goes through, such as `collection`."""

    @property
    def is_computed(self) -> bool:
        return ANYTHING in self.name

    @property
    def is_read(self) -> bool:
        return self.use in ("reads", "tests")

    def may_mean(self, name: str) -> bool:
        first, *rest = self.name.split(ANYTHING)
        if not rest:
            return name == first
        pieces = "".join(f"(?>.*?{re.escape(piece)})" for piece in rest[:-1])
        return re.fullmatch(f"{re.escape(first)}{pieces}.*{re.escape(rest[-1])}", name) is not None
