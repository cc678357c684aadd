"""Commands, flags, tool arguments and result keys may be added to, and never broken."""

import runpy

import pytest

from tests.support import REPOSITORY

SCRIPT = runpy.run_path(REPOSITORY / "scripts/write_surface.py")
breaks = SCRIPT["breaks"]

TEXT = {"types": ["string"]}
OLD = {
    "tool find": {},
    "tool find > text": TEXT,
    "tool find > most": {"types": ["integer"], "maximum": 9},
    "tool find > kind": TEXT | {"choices": ["a", "b"]},
    "result of find": {},
    "result of find > name": TEXT | {"required": True},
}


def test_nothing_that_was_released_is_broken():
    recorded, present = SCRIPT["recorded_surface"](), SCRIPT["present_surface"]()

    assert {
        "sendoff run-collection > --bail",
        "result of run_collection > totals > checks",
    } <= recorded.keys()
    assert "sendoff run-collection > --reporter-junit-export" in present
    assert breaks(recorded, present) == []


@pytest.mark.parametrize(
    ("place", "facts", "said"),
    [
        ("tool find > text", None, "is gone"),
        ("tool find > text", {"types": ["integer"]}, "takes ['integer'], and took ['string']"),
        ("tool find > text", TEXT | {"required": True}, "is now required"),
        ("tool find > text", TEXT | {"choices": ["a"]}, "has fewer choices"),
        ("tool find > kind", TEXT | {"choices": ["a"]}, "has fewer choices"),
        ("tool find > most", {"types": ["integer"], "maximum": 8}, "has a lower maximum"),
        ("tool find > text", TEXT | {"default": "all"}, "has another default"),
        ("tool find > other", {"required": True}, "is new and required"),
        ("result of find > name", None, "is gone"),
        ("result of find > name", TEXT, "may now be left out"),
        ("result of find > name", {"required": True}, "gives anything, and gave ['string']"),
    ],
)
def test_a_break_is_named(place, facts, said):
    new = {key: value for key, value in (OLD | {place: facts}).items() if value is not None}

    assert breaks(OLD, new) == [f"{place} {said}"]


def test_additions_are_no_break():
    added = {
        "tool count": {},
        "tool count > text": {"required": True},
        "tool find > other": TEXT,
        "tool find > most": {"types": ["number"]},
        "tool find > kind": TEXT | {"choices": ["a", "b", "c"]},
        "result of find > id": {"required": True},
    }

    assert breaks(OLD, OLD | added) == []


def test_the_script_will_not_record_a_break(tmp_path, monkeypatch):
    (file := tmp_path / "surface.json").write_text(before := '{"tool old": {}}')
    monkeypatch.setitem(SCRIPT["main"].__globals__, "FILE", file)
    monkeypatch.setitem(SCRIPT["main"].__globals__, "present_surface", lambda: OLD)

    with pytest.raises(SystemExit, match="tool old is gone"):
        SCRIPT["main"]()
    assert file.read_text() == before
