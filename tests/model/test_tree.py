import pytest

from sendoff.model.documents import Folder, Request
from sendoff.model.errors import NotFoundError
from sendoff.model.tree import Branch, Leaf


def leaf(name):
    return Leaf(Request(name=name, url=""))


REFUNDS = Branch(Folder(id="f2", name="Refunds"), (leaf("Refund"),))
ORDERS = Branch(Folder(name="Orders"), (leaf("GET /orders"), REFUNDS))
SHOP = Branch(Folder(name="Shop"), (leaf("Health"), ORDERS, Branch(Folder(name="Empty"))))


@pytest.mark.parametrize(
    ("wanted", "selected"),
    [
        ((), ["Health", "GET /orders", "Refund"]),
        (("orders",), ["GET /orders", "Refund"]),
        (("Orders/Refunds",), ["Refund"]),
        (("Orders / GET /orders",), ["GET /orders"]),
        (("f2", "Health", "Refunds"), ["Health", "Refund"]),
        (("Empty",), []),
    ],
)
def test_a_selection_runs_once_and_in_the_collections_order(wanted, selected):
    assert [step.request.name for step in SHOP.select(wanted)] == selected


def test_one_unknown_folder_spoils_the_selection():
    with pytest.raises(NotFoundError, match="Ordres"):
        SHOP.select(("Health", "Ordres"))
