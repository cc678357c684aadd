from dataclasses import replace

from sendoff.engine.plan import Plan, Shard
from sendoff.model.documents import Folder, Request
from sendoff.model.tree import Step

ROOT, ORDERS = Folder(name="Shop"), Folder(name="Orders")
PLAN = Plan(
    "Shop",
    [
        Step(Request(name="login", url="x", test_script="pm.environment.set('a', 1)"), (ROOT,)),
        Step(Request(name="get", url="x"), (ROOT, ORDERS)),
        Step(Request(name="get", url="x"), (ROOT, ORDERS)),
        Step(Request(name="logout", url="x", test_script="pm.environment.set('a', 0)"), (ROOT,)),
    ],
)


def course(**changes):
    plan = replace(PLAN, **changes)
    found = {turn.number: list(positions) for turn, positions in plan.each_iteration()}
    assert plan.request_count == sum(map(len, found.values()))
    return found


def test_shards_share_out_iterations():
    assert [list(course(iterations=5, shard=Shard(number, 2))) for number in (1, 2)] == [[1, 3, 5], [2, 4]]


def test_shards_of_one_iteration_keep_a_folder_whole():
    assert [course(shard=Shard(number, 2)) for number in (1, 2)] == [{1: [0, 3]}, {1: [1, 2]}]


def test_a_rerun_tells_apart_requests_of_one_name_and_can_repeat_the_set_up_before_them():
    failed = {2: {PLAN.keys[2]}}

    assert course(iterations=3, only=failed) == {2: [2]}
    assert course(iterations=3, only=failed, repeats_set_up=True) == {2: [0, 2]}
