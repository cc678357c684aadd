import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.model.address import Query, address_of, path_variables_in, rows_of, with_address, with_rows
from sendoff.model.entries import Entry

PROPERTY = settings(max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
texts = st.lists(st.sampled_from([*"ab?&=#+% é", "{{a&b}}", "%20"]), max_size=8).map("".join)
queries = st.builds(
    Query,
    texts,
    st.lists(st.builds(Entry, name=texts, value=texts, enabled=st.booleans()), max_size=3).map(tuple),
)


@PROPERTY
@given(queries, texts)
def test_the_address_is_what_was_typed_and_rows_that_are_off_stay(query: Query, typed: str):
    edited = with_address(query, typed)

    assert address_of(edited) == typed
    assert [row for row in edited.params if not row.enabled] == [
        row for row in query.params if not row.enabled
    ]


@PROPERTY
@given(queries)
def test_an_untouched_table_changes_nothing(query: Query):
    filled = query._replace(params=tuple(row for row in query.params if row.name or row.value))

    assert address_of(with_rows(filled, rows_of(filled))) == address_of(filled)


def test_an_edit_in_either_view_leaves_each_parameter_where_the_file_has_it():
    page = Entry(name="page", value="1", description="Which page")
    query = Query("/orders?flag&q=a+b#top", (page,))
    flag, words, _ = rows_of(query)

    assert with_address(query, "/orders?flag&q=a+b&page=2#top") == (query.url, (page.replace(value="2"),))
    assert with_rows(query, [flag, words.replace(value="c&d"), page]) == ("/orders?flag&q=c%26d#top", (page,))


def test_a_parameter_that_is_turned_off_leaves_the_url_and_keeps_its_meaning():
    query = Query("/orders?q=a+b", ())

    edited = with_rows(query, [rows_of(query)[0].replace(enabled=False)])

    assert edited == ("/orders", (Entry(name="q", value="a%20b", enabled=False),))


@pytest.mark.parametrize(
    ("url", "names"), [("http://host:8080/:shop/orders/:id?at=/:no", ["shop", "id"]), ("/orders:cancel", [])]
)
def test_path_variables_are_found_in_the_path_alone(url: str, names: list[str]):
    assert path_variables_in(url) == names
