from datetime import timedelta

import pytest

from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, SentRequest
from sendoff.model.runs import Run
from sendoff.model.settings import Limits
from sendoff.workspace.history import History, Record, timestamp


def record(name, *, days_ago=0, body="", run_id=None, status=200):
    request = SentRequest(method="GET", url="http://shop.test/100%")
    exchange = Exchange(
        history_id=name,
        name=name,
        outcome="passed",
        verdict="CLEAN",
        status=status,
        body=body,
        request=request,
    )
    return Record(exchange, "test", run_id, time=timestamp(timedelta(days=days_ago)))


def run(run_id, days_ago):
    started_at = timestamp(timedelta(days=days_ago))
    return Run(
        run_id=run_id, name="", state="finished", verdict="CLEAN", started_at=started_at, ref=Ref(kind="run")
    )


def names(page):
    return [entry.name for entry in page.entries]


def test_a_request_sent_meanwhile_shifts_no_page(workspace):
    history = workspace.history
    history.add([record(name) for name in "abcd"])

    first = history.search(limit=2)
    history.add([record("e")])
    second = history.search(limit=2, before=first.next_before)

    assert (names(first), first.total) == (["d", "c"], 4)
    assert (names(second), second.next_before) == (["b", "a"], None)


@pytest.mark.parametrize(
    ("text", "found"),
    [("über 404", ["Übersicht"]), ("GET 100%", ["Orders", "Übersicht"]), ("_", []), ("' OR 1 --", [])],
)
def test_a_search_needs_every_word_in_any_case(workspace, text, found):
    workspace.history.add([record("Übersicht", status=404), record("Orders", status=None)])
    assert names(workspace.history.search(text=text, limit=5)) == found


def test_an_exchange_comes_back_whole(workspace):
    records = [record("a", body="é\0"), record("b")]
    workspace.history.add(records)

    assert [workspace.history.exchange(name) for name in ("a", "last")] == [kept.exchange for kept in records]
    with pytest.raises(UsageError, match="no entry"):
        workspace.history.exchange("c")


def test_pruning_drops_what_is_too_old(workspace):
    workspace.history.add([record("old", days_ago=91), record("recent", days_ago=89)])
    workspace.runs.save(run("old", 91))
    workspace.runs.save(run("recent", 89))

    workspace.history.prune()

    assert names(workspace.history.search(limit=5)) == ["recent"]
    assert workspace.runs.get("recent").state == "finished"
    with pytest.raises(UsageError, match="no run"):
        workspace.runs.get("old")


def test_pruning_by_size_keeps_the_newest_exchanges_and_their_runs(workspace):
    history = History(workspace.database, Limits(history_bytes=500_000))
    history.add(
        [record(str(number), body="x" * 20_000, run_id=f"run{number // 50}") for number in range(100)]
    )
    workspace.runs.save(run("run0", 2))
    workspace.runs.save(run("run1", 1))

    history.prune()

    kept = history.search(limit=100)
    assert 10 < kept.total < 25
    assert names(kept) == [str(99 - number) for number in range(kept.total)]
    assert [row[0] for row in workspace.database.rows("SELECT run_id FROM runs")] == ["run1"]
