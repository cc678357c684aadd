"""Figures and short texts, as every front end writes and reads them."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def cut_after(text: str, most: int) -> str:
    """Unlike that of `shortened`, its ellipsis is not counted."""
    return text if len(text) <= most else f"{text[:most]}…"


def comma_separated(*texts: str) -> tuple[str, ...]:
    """The entries of lists that were typed with commas, without the empty ones."""
    return tuple(entry for text in texts for entry in map(str.strip, text.split(",")) if entry)


def duration_text(milliseconds: float) -> str:
    if milliseconds < 9.95:
        return f"{milliseconds:.1f} ms"
    return f"{milliseconds:.0f} ms" if milliseconds < 999.5 else f"{milliseconds / 1000:,.2f} s"


def duration_to_type(milliseconds: int | None) -> str:
    """Exactly, and as a field that takes a duration reads it."""
    if milliseconds is None:
        return ""
    return f"{milliseconds}ms" if milliseconds % 1000 else f"{milliseconds // 1000}s"


def size_text(size: int) -> str:
    for unit, factor in (("GB", 1024**3), ("MB", 1024**2), ("KB", 1024)):
        if size >= factor:
            return f"{size / factor:.1f} {unit}"
    return f"{size} B"


def naming(names: list[str]) -> str:
    """How a message speaks of one item, or of several."""
    return f'"{names[0]}"' if len(names) == 1 else counted(len(names), "item")
