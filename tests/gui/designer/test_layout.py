from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from sendoff.gui.designer.diagram import card_at
from sendoff.gui.designer.layout import positions_of
from sendoff.model.flows.edits import read_step
from sendoff.model.flows.graph import Graph


def graph_of(**waits: list[str]) -> Graph:
    return Graph([read_step({"id": key, "ms": 1, "dependsOn": names}) for key, names in waits.items()])


@settings(max_examples=30, deadline=None)
@given(st.lists(st.lists(st.integers(0, 19), max_size=3), max_size=20), st.booleans())
def test_no_card_covers_another_even_with_a_cycle(links: list[list[int]], is_one_placed: bool):
    graph = graph_of(**{f"s{number}": [f"s{it}" for it in names] for number, names in enumerate(links)})

    positions = positions_of(graph, {"s0": (12, 30)} if is_one_placed else {})

    assert positions.keys() == graph.nodes.keys()
    assert not any(
        card_at(one).intersects(card_at(other)) for one, other in combinations(positions.values(), 2)
    )


def test_links_do_not_cross_for_the_order_of_the_file():
    positions = positions_of(graph_of(a=[], b=[], after_b=["b"], after_a=["a"]), {})

    assert [positions[key][1] for key in ("after_a", "after_b")] == [positions[key][1] for key in "ab"]


def test_a_long_chain_wraps():
    chain = Graph([read_step({"ms": 1})] * 100)

    positions = positions_of(chain, {}).values()

    assert len({x for x, _ in positions}) == len({y for _, y in positions}) == 10
