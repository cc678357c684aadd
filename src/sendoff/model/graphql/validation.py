"""What is wrong with a document, before a server is asked."""

import re
from typing import NamedTuple

from graphql import GraphQLError, GraphQLSchema, parse, validate

from sendoff.model.templates import PLACEHOLDER

_STRING_OR_VARIABLE = re.compile(
    rf'"""(?:\\"""|.)*?"""|"(?:[^"\\\n]|\\.)*+"|({PLACEHOLDER.pattern})', re.DOTALL
)
_STAND_IN = "V"


class Flaw(NamedTuple):
    message: str
    position: int
    line: int


def flaws_in(query: str, schema: GraphQLSchema | None) -> list[Flaw]:
    """Without a schema, only its syntax is checked. A `{{variable}}` may stand for anything."""
    spans = [match.span() for match in _STRING_OR_VARIABLE.finditer(query) if match[1]]
    text = _STRING_OR_VARIABLE.sub(lambda match: _STAND_IN * len(match[0]) if match[1] else match[0], query)
    try:
        document = parse(text)
        errors = validate(schema, document) if schema else []
    except GraphQLError as error:
        errors = [error]
    except RecursionError:
        return [Flaw("It is nested too deeply.", 0, 1)]

    flaws = []
    for found in errors:
        position = min(found.positions or [0])
        if not any(start <= position < end for start, end in spans):
            message = found.message.replace("<EOF>", "the end")
            flaws.append(Flaw(message, position, query.count("\n", 0, position) + 1))
    return flaws
