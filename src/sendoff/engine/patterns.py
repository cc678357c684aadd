"""Regular expressions that people write, run under a time limit."""

import regex

from sendoff.model.errors import LimitError, UsageError
from sendoff.model.settings import Limits


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, RecursionError, OverflowError) as error:
        hint = "Put a backslash before a character such as ( or [ to match it as it is."
        raise UsageError("invalid_regex", f"The regular expression is not valid: {error}.", hint) from None


def search(pattern: str, text: str, limits: Limits) -> "regex.Match[str] | None":
    try:
        return compile_pattern(pattern).search(text, timeout=limits.regex_seconds)
    except TimeoutError:
        raise LimitError("The regular expression's time", "regexSeconds", limits.regex_seconds) from None
