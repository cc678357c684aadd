"""Every colour in the app, and what each one means."""

from typing import Literal

from sendoff.model.calls import CALL_LABELS
from sendoff.model.results import Outcome, Verdict

Token = Literal[
    "canvas", "panel", "raised", "hover", "selected", "border", "outline",
    "text", "muted", "faint",
    "accent", "accent_fill", "accent_hover", "on_fill", "highlight",
    "good", "bad", "warning", "blue", "violet",
    "bad_fill", "bad_wash", "warning_wash",
    "paper", "ink",
]  # fmt: skip

_LIGHT_AND_DARK: dict[Token, tuple[str, str]] = {
    "canvas": ("#ffffff", "#1a1a1e"),
    "panel": ("#f7f7f8", "#141417"),
    "raised": ("#ffffff", "#232328"),
    "hover": ("#efeff2", "#27272d"),
    "selected": ("#e7e7ec", "#303038"),
    "border": ("#e6e6ea", "#2b2b32"),
    "outline": ("#d3d3da", "#3c3c45"),
    "text": ("#1d1d22", "#e8e8ec"),
    "muted": ("#63636e", "#a0a0ab"),
    "faint": ("#9595a0", "#6d6d78"),
    "accent": ("#5548e0", "#9790ff"),
    "accent_fill": ("#5b4fe6", "#6459ec"),
    "accent_hover": ("#4c40d4", "#7469f5"),
    "on_fill": ("#ffffff", "#ffffff"),
    "highlight": ("#dbd8fb", "#3d3a73"),
    "good": ("#12793b", "#5fcf8a"),
    "bad": ("#cb2733", "#ff7d82"),
    "warning": ("#a25a00", "#eeb255"),
    "blue": ("#1b5fcc", "#78b0ff"),
    "violet": ("#8a37c4", "#cf9cf5"),
    "bad_fill": ("#cb2733", "#cb3540"),
    "bad_wash": ("#fdeeee", "#382024"),
    "warning_wash": ("#fdf5e4", "#322a1a"),
    "paper": ("#ffffff", "#ffffff"),
    "ink": ("#1d1d22", "#1d1d22"),
}
LIGHT = {token: light for token, (light, _) in _LIGHT_AND_DARK.items()}
DARK = {token: dark for token, (_, dark) in _LIGHT_AND_DARK.items()}

_METHOD_TONES: dict[str, Token] = {
    "GET": "good",
    "POST": "warning",
    "PUT": "blue",
    "PATCH": "violet",
    "DELETE": "bad",
    **dict.fromkeys(CALL_LABELS, "accent"),
}
VERDICT_TONES: dict[Verdict, Token] = {
    Verdict.CLEAN: "good",
    Verdict.FINDINGS: "bad",
    Verdict.UNVERIFIABLE: "warning",
    Verdict.ERROR: "bad",
}
OUTCOME_MARKS: dict[Outcome, tuple[str, Token]] = {
    Outcome.PASSED: ("check-circle", "good"),
    Outcome.FAILED: ("x-circle", "bad"),
    Outcome.ERROR: ("warning-circle", "bad"),
    Outcome.UNVERIFIED: ("question", "warning"),
    Outcome.UNCHECKED: ("minus-circle", "faint"),
    Outcome.SKIPPED: ("skip-forward-circle", "faint"),
}
"""An icon and its colour."""


def method_tone(method: str) -> Token:
    return _METHOD_TONES.get(method, "muted")


def short_method(method: str) -> str:
    """A method's name as it fits a narrow column."""
    return method if len(method) <= 5 else method[:3]


def status_tone(status: int | None) -> Token:
    if status is None or status >= 400:
        return "bad"
    return "good" if status < 300 else "warning"
