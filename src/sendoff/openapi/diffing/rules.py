"""Each kind of change, and how grave it is in each direction."""

from typing import NamedTuple

from sendoff.openapi.severity import Severity


class Gravity(NamedTuple):
    sent: Severity
    """In what a client sends: a request, or its answer to a webhook."""

    received: Severity


_NARROWS = Gravity("error", "info")
_MAY_NARROW = Gravity("warning", "info")
_WIDENS = Gravity("info", "error")
_MAY_WIDEN = Gravity("info", "warning")
_BREAKS = Gravity("error", "error")
_MAY_BREAK = Gravity("warning", "warning")
_HARMLESS = Gravity("info", "info")

RULES = {
    "endpoint-added": _HARMLESS,
    "endpoint-removed": _BREAKS,
    "operation-id-changed": _HARMLESS,
    "servers-changed": _HARMLESS,
    # Promises
    "deprecated": _HARMLESS,
    "deprecated-endpoint-removed": _HARMLESS,
    "deprecated-parameter-removed": _HARMLESS,
    "promised-endpoint-removed": _BREAKS,
    "promised-parameter-removed": _BREAKS,
    "sunset-set": _HARMLESS,
    "sunset-withdrawn": _MAY_BREAK,
    "stability-raised": _HARMLESS,
    "stability-withdrawn": _MAY_BREAK,
    # Security
    "security-added": _NARROWS,
    "security-removed": _WIDENS,
    "security-option-added": _MAY_WIDEN,
    "security-option-removed": _NARROWS,
    "scope-added": _NARROWS,
    "scope-removed": _HARMLESS,
    "oauth-flow-removed": _NARROWS,
    "oauth-url-changed": _MAY_NARROW,
    # A member is a parameter, a header, a body or a property.
    "added": _HARMLESS,
    "required-added": _NARROWS,
    "removed": _MAY_BREAK,
    "required-removed": Gravity("warning", "error"),
    "refused": Gravity("error", "warning"),
    "became-required": _NARROWS,
    "undescribed-required": _HARMLESS,
    "marked-one-way": _HARMLESS,
    "required-unmarked-one-way": Gravity("error", "warning"),
    "became-optional": _WIDENS,
    "style-changed": _BREAKS,
    "media-type-added": _HARMLESS,
    "media-type-removed": _BREAKS,
    "status-added": _HARMLESS,
    "status-removed": _HARMLESS,
    "success-status-removed": _BREAKS,
    # Values
    "type-changed": _BREAKS,
    "type-narrowed": _NARROWS,
    "type-widened": _WIDENS,
    "became-nullable": _WIDENS,
    "became-not-nullable": _NARROWS,
    "format-changed": _BREAKS,
    "format-narrowed": _MAY_NARROW,
    "format-widened": _MAY_WIDEN,
    "enum-added": _NARROWS,
    "enum-removed": _MAY_WIDEN,
    "enum-value-added": _MAY_WIDEN,
    "enum-value-removed": _NARROWS,
    "bound-tightened": _NARROWS,
    "bound-loosened": _MAY_WIDEN,
    "bound-changed": Gravity("error", "warning"),
    "pattern-added": _NARROWS,
    "pattern-removed": _HARMLESS,
    "read-only-pattern-added": _MAY_NARROW,
    "pattern-changed": _MAY_BREAK,
    "default-changed": _MAY_NARROW,
    "default-added": _HARMLESS,
    "closed": _NARROWS,
    "opened": _HARMLESS,
    # Composition
    "choice-added": _WIDENS,
    "choice-removed": _NARROWS,
    "choices-may-overlap": _MAY_NARROW,
    "part-added": _MAY_NARROW,
    "part-removed": _MAY_BREAK,
    "discriminator-changed": _MAY_BREAK,
    "condition-added": _MAY_NARROW,
    "condition-removed": _MAY_WIDEN,
    "condition-changed": _MAY_BREAK,
}


class Difference(NamedTuple):
    """A change, before it is placed and judged."""

    rule: str
    message: str
    detail: str = ""
    """What tells it from others of its rule and place. It is in the fingerprint, and the wording is not."""

    step: str = ""
    """From the place that was compared to the one that changed, such as `.name`."""


def of_presence(was_required: bool | None, is_required: bool | None) -> list[Difference]:
    """For a member. None means that it is not there."""
    if was_required == is_required:
        return []
    if was_required is None:
        added = Difference("required-added", "was added, and is required")
        return [added if is_required else Difference("added", "was added")]
    if is_required is None:
        return [Difference("required-removed" if was_required else "removed", "was removed")]
    if is_required:
        return [Difference("became-required", "became required")]
    return [Difference("became-optional", "became optional")]


def of_deprecation(was_deprecated: bool, is_deprecated: bool) -> list[Difference]:
    return [Difference("deprecated", "was deprecated")] if is_deprecated and not was_deprecated else []
