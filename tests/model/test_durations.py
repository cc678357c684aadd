import pytest
from pydantic import TypeAdapter

from sendoff.model.errors import UsageError
from sendoff.model.load.shape import Seconds
from sendoff.model.monitors import seconds_in
from sendoff.model.settings import Milliseconds
from sendoff.model.wording import read_duration
from sendoff.operations.traffic_arguments import Recent


def seconds_by_each_reader(written: str) -> tuple[float, float, float]:
    in_milliseconds = TypeAdapter(Milliseconds).validate_python(written)
    return in_milliseconds / 1000, TypeAdapter(Seconds).validate_python(written), seconds_in(written)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("15000 MS", 15), (" 1m 30s ", 90), (".5h", 1800), ("1.5 Hours", 5400), ("5 mins", 300), ("1d", 86_400)],
)
def test_a_timeout_a_load_and_a_schedule_take_the_same_durations(written, seconds):
    assert seconds_by_each_reader(written) == (seconds,) * 3


def test_a_bare_number_is_in_the_unit_of_its_key():
    assert seconds_by_each_reader("500") == (0.5, 500, 30_000)


@pytest.mark.parametrize("written", ["", "s", "-1s", "1m30", "1,5s", "2 months", "1e3s", "9" * 400 + "s"])
def test_other_text_is_no_duration(written):
    assert read_duration(written, bare_unit="s") is None


def test_how_long_ago_is_read_as_any_duration_is_and_a_bare_number_as_a_date():
    assert Recent(since="2 hours").start < Recent(since="1h30m").start < Recent(since="0s").start
    assert Recent(since="20260301").start == Recent(since="2026-03-01").start
    for no_time in ("5", "999999999999999d"):
        with pytest.raises(UsageError, match="is not a time"):
            Recent(since=no_time).query()
