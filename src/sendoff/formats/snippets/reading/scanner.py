"""A position in a script, moved on by patterns."""

import re

from sendoff.formats.snippets.reading.draft import unreadable
from sendoff.model.errors import UsageError


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    @property
    def is_done(self) -> bool:
        return self.position >= len(self.text)

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.position)

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := self.sees(pattern):
            self.position = match.end()
        return match

    def expect(self, pattern: str, complaint: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise self.error(complaint)

    def error(self, complaint: str, hint: str = "Check that the whole snippet was copied.") -> UsageError:
        line = self.text.count("\n", 0, self.position) + 1
        return unreadable(f"{complaint}, at line {line} of the snippet.", hint)
