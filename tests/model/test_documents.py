import pytest

from sendoff.model.bodies import text_body
from sendoff.model.documents import Request
from sendoff.model.entries import values_of, with_values
from sendoff.model.settings import HttpSettings


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ([{"name": "A", "value": 1}, {"name": "B"}], {"A": "1", "B": ""}),
        ([{"name": "A"}, {"name": "A"}], [{"name": "A"}, {"name": "A"}]),
        ([{"name": "A", "enabled": False}], [{"name": "A", "enabled": False}]),
    ],
)
def test_entries_are_written_as_a_mapping_when_that_loses_nothing(given, written):
    assert Request(url="a", method="get", headers=given).as_written() == {"url": "a", "headers": written}


def test_setting_entries_keeps_their_places_and_turns_them_on():
    entries = Request(url="", vars=[{"name": "a", "enabled": False}, {"name": "b", "value": "2"}]).vars

    assert values_of(entries) == {"b": "2"}
    assert list(values_of(with_values(entries, {"c": "3", "a": "1"})).values()) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [(' {"a": 1}', "json"), ("[1]", "json"), ("<a/>", "xml"), ("{{all}}", "text"), ("", "text")],
)
def test_a_bare_body_is_known_by_its_first_character(text, kind):
    assert text_body(text).type == kind


@pytest.mark.parametrize(
    ("written", "milliseconds"), [(250, 250), ("250ms", 250), ("1.5 S", 1500), ("2m", 120_000)]
)
def test_a_duration_may_have_a_unit(written, milliseconds):
    assert HttpSettings(timeout=written).timeout == milliseconds


def test_nearer_settings_win_only_where_they_are_set():
    overlaid = HttpSettings(timeout=1, http2=True).overlaid_with(HttpSettings(timeout=0, http2=None))
    assert overlaid.as_written() == {"timeout": 0, "http2": True}
