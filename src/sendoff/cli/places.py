"""Places in a workspace's files, and the previews of edits to them, as a terminal shows them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Line, Styled, say, write
from sendoff.insight.excerpts import Place
from sendoff.insight.judging import Judged

P = TypeVar("P", bound=Place)


def show_places(places: Iterable[P], describe: Callable[[P], Line]) -> None:
    """Under a heading for each item."""

    def lines() -> Iterator[Line]:
        for (item, file), group in groupby(places, key=lambda place: (place.item, place.file)):
            yield [(item, "bold"), (f"  {file}" if file and file != item else "", "dim")]
            yield from (["  ", *describe(place)] for place in group)

    write(lines(), is_result=True)


def quoted(place: Place, replacement: str | None = None) -> list[Styled]:
    """Its field and its line. A change is marked as git marks words, so that it shows without colour."""
    if place.excerpt is None:
        return [(place.field, "dim")]
    text, start, end = place.excerpt.text, place.excerpt.start, place.excerpt.end
    found: list[tuple[str, str]] = [(text[start:end], "bold cyan")]
    if replacement is not None:
        found = [(f"[-{text[start:end]}-]", "red"), (f"{{+{replacement}+}}", "green")]
    parts = [(f"{place.field}: ", "dim"), (text[:start], ""), *found, (text[end:], "")]
    return [(part.replace("\r", "").replace("\n", "↵"), style) for part, style in parts]


def show_judged(judged: Judged, summary: str) -> None:
    say(styled_verdict(judged.verdict), f"  {summary}", f" {judged.reason}" if judged.reason else "")
