"""Numbers and dates as a sheet shows them, for the common format codes of ECMA-376, section 18.8.31."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|.', re.IGNORECASE)
_DIGITS = re.compile(r"(?P<whole>[#0]+(?:,[#0]+)*)(?:\.(?P<fraction>0*#*))?")
_UNSUPPORTED = re.compile(r"\[[<>=]|[eE][-+]|\?/|General|@")  # conditions, exponents, fractions, no format
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)

# A workbook stores these as "the reader's own short date", so there is no one way that they are shown.
_REGIONAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def show_number(number: float, code: str) -> str:
    """A code that is not understood gives the plain number, with all its digits."""
    value = Decimal(number if isinstance(number, int) else f"{number:.15g}")  # a sheet shows 15 digits
    sections = code.split(";")
    index = 1 if value < 0 else 2 if value == 0 else 0
    has_own_section = index < len(sections)
    section = sections[index if has_own_section else 0]

    tokens = _TOKEN.findall(section)
    places = [position for position, token in enumerate(tokens) if token in ("0", "#")]
    if not places or _UNSUPPORTED.search(section) or not value.is_finite():
        return f"{value:f}"

    before, digits, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    shown = _digits(abs(value) * 100 ** tokens.count("%"), digits)
    if shown is None or after[:1] == [","] or before[-1:] == ["."]:
        return f"{value:f}"
    sign = "" if has_own_section or value >= 0 else "-"
    return sign + "".join([*map(_literal, before), shown, *map(_literal, after)]).strip()


def _digits(value: Decimal, tokens: list[str]) -> str | None:
    pattern = _DIGITS.fullmatch("".join(tokens))
    if pattern is None:
        return None if "." in tokens or "," in tokens else _into_mask(value, tokens)

    decimals = pattern["fraction"] or ""
    rounded = value.quantize(Decimal(10) ** -len(decimals), context=_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = f"{int(whole):,}" if "," in tokens else whole.zfill(pattern["whole"].count("0"))
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{whole}.{fraction}" if fraction else whole


def _into_mask(value: Decimal, tokens: list[str]) -> str:
    """Fill a mask such as `000-00-0000` from the right."""
    digits = list(f"{value.quantize(Decimal(1), context=_ROUNDING):f}")
    pieces = [
        (digits.pop() if digits else token.strip("#")) if token in ("0", "#") else _literal(token)
        for token in reversed(tokens)
    ]
    return "".join([*digits, *reversed(pieces)])


def show_moment(value: date | time | timedelta, code: str) -> str:
    tokens = _TOKEN.findall(_REGIONAL.get(code, code).split(";")[0])
    codes = [token.lower() for token in tokens]
    if not any(code[0] in "ymdhs[" for code in codes):
        return str(value)

    fields = _fields(value, is_twelve_hour="am/pm" in codes)
    return "".join(
        fields.get(f"minute {code}" if _means_minutes(codes, index) else code) or _literal(tokens[index])
        for index, code in enumerate(codes)
    )


def _means_minutes(codes: list[str], index: int) -> bool:
    """`m` is the month, unless it follows the hours or comes before the seconds."""
    if codes[index] not in ("m", "mm"):
        return False
    units = [code.lstrip("[")[:1] for code in codes]
    before = [unit for unit in units[:index] if unit.isalpha()]
    after = [unit for unit in units[index + 1 :] if unit.isalpha()]
    return before[-1:] == ["h"] or after[:1] == ["s"]


def _fields(value: date | time | timedelta, *, is_twelve_hour: bool) -> dict[str, str]:
    moment = _as_datetime(value)
    month, day = _MONTHS.split()[moment.month - 1], _DAYS.split()[moment.weekday()]
    hour = (moment.hour % 12 or 12) if is_twelve_hour else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "minute m": moment.minute, "s": moment.second}

    fields = {"yyyy": f"{moment.year:04}", "yy": f"{moment.year % 100:02}"}
    fields |= {"mmmmm": month[0], "mmmm": month, "mmm": month[:3], "dddd": day, "ddd": day[:3]}
    fields["am/pm"] = "AM" if moment.hour < 12 else "PM"
    for code, number in numbers.items():
        fields |= {code: str(number), code + code[-1]: f"{number:02}"}
    for places in (1, 2, 3):
        fields["ss." + "0" * places] = f"{moment:%S.%f}"[: len("ss.") + places]
    if isinstance(value, timedelta):
        for unit, seconds in _SECONDS_IN.items():
            elapsed = int(value.total_seconds() / seconds)
            fields |= {f"[{unit}]": str(elapsed), f"[{unit}{unit}]": f"{elapsed:02}"}
    return fields


def _as_datetime(value: date | time | timedelta) -> datetime:
    match value:
        case datetime():
            return value
        case date():
            return datetime.combine(value, time.min)
        case time():
            return datetime.combine(date.min, value)
        case _:
            return datetime.combine(date.min, time.min) + abs(value)


def _literal(token: str) -> str:
    """What a part of a code that is not a placeholder shows. Padding and colours show nothing."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]  # a currency's symbol, then its region
    if token.startswith(("[", "_", "*")):
        return ""
    return token[1:] if token.startswith("\\") else token.strip('"')
