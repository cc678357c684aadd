import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sendoff.workspace.naming import distinct_stems, free_path, slug


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Create order", "create-order"),
        ("GET /a/{id}?b=1", "get-a-id-b-1"),
        ("Größe 注文", "grösse-注文"),
        ("..", "untitled"),
        ("NUL", "nul-item"),
        ("com¹", "com1-item"),
        ("_folder", "folder"),
    ],
)
def test_a_file_is_named_after_its_item(name, stem):
    assert slug(name) == stem


@given(st.lists(st.text(max_size=300) | st.sampled_from(["a", "A", "a 2", "𠀀" * 99]), max_size=6))
def test_any_names_give_distinct_files_that_all_three_systems_accept(names):
    stems = distinct_stems(names)

    assert len({unicodedata.normalize("NFD", stem.casefold()) for stem in stems}) == len(names)
    for stem in stems:
        assert re.fullmatch(r'[^\0-\x20<>:"/\\|?*.]+', stem)
        assert len(f"{stem}.examples.yaml".encode()) <= 255


@pytest.mark.parametrize("present", ["CAFÉ.yaml", "cafe\u0301.yaml", "café.examples.yaml", "café"])
def test_a_name_is_taken_whatever_its_case_accent_or_suffix(tmp_path, present):
    (tmp_path / present).touch()
    assert free_path(tmp_path, "Café", ".yaml").name == "café-2.yaml"
