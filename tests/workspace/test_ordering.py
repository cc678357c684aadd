from hypothesis import given
from hypothesis import strategies as st

from sendoff.workspace.ordering import order_after, orders_for, sort_key


@given(st.lists(st.text("019azAZV.-! é", min_size=1, max_size=4)))
def test_a_new_key_sorts_after_whatever_was_written_by_hand(siblings):
    new = sort_key(order_after(siblings), "a")
    assert all(new > sort_key(order, "z") for order in siblings)


def test_beside_an_item_without_a_key_file_names_decide():
    assert order_after(["a0", ""]) == ""


def test_keys_for_many_items_are_in_order():
    keys = [sort_key(order, "") for order in orders_for(5000)]
    assert keys == sorted(set(keys))
