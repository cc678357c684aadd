"""From a verifier's remarks to its one badge."""

from collections.abc import Iterable
from typing import NamedTuple

from sendoff.model.proposals import Badge, Standing, Verifier, standing_of

_MOST_TOLD = 4


class Remark(NamedTuple):
    standing: Standing
    text: str


def badge_of(verifier: Verifier, remarks: Iterable[Remark], otherwise: str) -> Badge:
    """It is as good as its worst remark, which it tells first. With no remark it has passed."""
    badges = [Badge(verifier=verifier, standing=it.standing, detail=it.text) for it in dict.fromkeys(remarks)]
    if not badges:
        return Badge(verifier=verifier, standing="passed", detail=otherwise)
    worst = standing_of(badges)
    told = sorted(badges, key=lambda badge: badge.standing != worst)[:_MOST_TOLD]
    return Badge(verifier=verifier, standing=worst, detail=" ".join(badge.detail for badge in told))
