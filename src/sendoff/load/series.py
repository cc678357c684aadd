"""The course of a test in time. The longer it gets, the longer the stretch that each point stands for."""

from sendoff.model.load.results import Moment

MOST_MOMENTS = 240
_SLIVER_SECONDS = 0.5


class Series:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self._stretch = 1

    def add(self, moment: Moment) -> None:
        moments = self.moments
        is_sliver = moment.seconds < _SLIVER_SECONDS  # at the end, and too short to give a rate
        if moments and (is_sliver or moments[-1].seconds < self._stretch - _SLIVER_SECONDS):
            moments[-1] = _merged(moments[-1], moment)
            return

        if len(moments) == MOST_MOMENTS:
            moments[:] = map(_merged, moments[::2], moments[1::2])
            self._stretch *= 2
        moments.append(moment)


def _merged(first: Moment, second: Moment) -> Moment:
    def worst(*times: float | None) -> float | None:
        return max((time for time in times if time is not None), default=None)

    return Moment(
        at=second.at,
        seconds=round(first.seconds + second.seconds, 3),
        users=max(first.users, second.users),
        requests=first.requests + second.requests,
        failed=first.failed + second.failed,
        p50=worst(first.p50, second.p50),
        p95=worst(first.p95, second.p95),
        p99=worst(first.p99, second.p99),
    )
