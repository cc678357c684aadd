"""Figures and short texts, as every front end writes and reads them."""

import re
from datetime import date, datetime, timedelta

SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}

_OTHER_UNITS = {"ms": 0.001, "secs": 1, "mins": 60, "hr": 3600, "hrs": 3600}
_AMOUNT = r"\s*(\d{1,15}(?:\.\d+)?|\.\d+)\s*"
_AMOUNT_WITH_UNIT = rf"{_AMOUNT}([a-z]+)"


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


def local_time(stored: str) -> datetime:
    return datetime.fromisoformat(stored).astimezone()


def day_name(day: date) -> str:
    today = datetime.now().astimezone().date()
    if day in (today, today - timedelta(days=1)):
        return "Today" if day == today else "Yesterday"
    return f"{day:%A}, {day.day} {day:%B}" + (f" {day.year}" if day.year != today.year else "")


def moment(stored: str) -> str:
    """Short enough for the end of a row."""
    time, today = local_time(stored), datetime.now().astimezone().date()
    day = day_name(time.date()) if (today - time.date()).days in (0, 1) else f"{time.day} {time:%b}"
    return f"{day}, {time:%H:%M}"


def exact_moment(stored: str) -> str:
    time = local_time(stored)
    return f"{day_name(time.date())} at {time:%H:%M:%S}"


def read_duration(text: str, *, bare_unit: str) -> float | None:
    """The seconds in `500ms`, `1m30s`, `2 hours` or a bare number. None for any other text."""
    text = text.strip().lower()
    if re.fullmatch(_AMOUNT, text):
        text += bare_unit
    if not re.fullmatch(f"(?:{_AMOUNT_WITH_UNIT})+", text):
        return None

    seconds = 0.0
    for amount, unit in re.findall(_AMOUNT_WITH_UNIT, text):
        begun = (size for name, size in SECONDS_IN.items() if name.startswith(unit))
        if not (size := _OTHER_UNITS.get(unit) or next(begun, None)):
            return None
        seconds += float(amount) * size
    return seconds


def size_text(size: int) -> str:
    for unit, factor in (("GB", 1024**3), ("MB", 1024**2), ("KB", 1024)):
        if size >= factor:
            return f"{size / factor:.1f} {unit}"
    return f"{size} B"


def naming(names: list[str]) -> str:
    """How a message speaks of one item, or of several."""
    return f'"{names[0]}"' if len(names) == 1 else counted(len(names), "item")
