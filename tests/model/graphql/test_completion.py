import pytest
from graphql import build_schema

from sendoff.model.graphql.completion import completions
from sendoff.model.graphql.validation import flaws_in

SCHEMA = build_schema("""
enum Status { OPEN PAID }
input Filter { status: Status, statuses: [Status!], rush: Boolean }
type Order { id: ID!, customer: Customer, old: Int @deprecated }
type Customer { name: String }
union Found = Order | Customer
type Query { orders(first: Int, filter: Filter): [Order!], search: [Found!] }
type Mutation { place: Order }
""")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mu|", "mutation"),
        ("{ |", "orders search __typename"),
        ("mutation Place($a: Int = 1) { p|", "place"),
        ("query { mine: orders(first: 1) @include(if: true) { |", "id customer __typename"),
        ("{ orders { customer { name } i| } }", "id"),
        ("{ orders { id } } mutation { |", "place __typename"),
        ("{ orders(first: {{size}}, fil|", "filter"),
        ("{ orders(filter: { status: OPEN, r|", "rush"),
        ("{ orders(filter: { status: |", "OPEN PAID"),
        ("{ orders(filter: { statuses: [OPEN, P|", "PAID"),
        ("{ search { ... on |", "Order Customer"),
        ("{ search { ... on Customer { n|", "name"),
        ("{ orders { ...|} } fragment Brief on Order { id }", "on Brief"),
        ("fragment Brief on Order { c|", "customer"),
        ("query ($f: Fi|", "Filter"),
        ("query ($size: Int) { orders(first: $|", "$size"),
        ("{ orders @sk|", "@skip"),
        ("{ orders @skip(|", "if"),
        ("{ # o|", ""),
        ('{ orders(first: "o|', ""),
        ("{ unknown { |", ""),
    ],
)
def test_what_is_offered_at_the_caret(typed, offered):
    assert [it.text for it in completions(SCHEMA, *typed.split("|")).choices] == offered.split()


def test_a_variable_of_sendoff_may_stand_anywhere_and_flaws_keep_their_place():
    assert flaws_in("{ orders(first: {{size}}) { {{more}} } }", SCHEMA) == []
    assert flaws_in("{ orders(first: {{size}}) {\n nme } }", SCHEMA)[0][1:] == (29, 2)
    assert flaws_in("{ orders {", None)[0].message.endswith("found the end.")
