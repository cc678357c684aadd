from sendoff.model.caller import Caller, NetworkPolicy
from tests.engine.protocols.realtime.talking import Watched, talk
from tests.engine.sending import failure, refusing, set_user_settings
from tests.support.brokers import PASSWORD, USER, SecureFront, kafka_cluster


async def test_it_reads_only_what_is_new_without_missing_its_own(project, cluster):
    cluster.produce("orders", b"old", partition=2)
    message = {"json": {"id": 1}, "key": "o-1", "partition": 2, "headers": {"source": "test"}}
    exchange = await talk(
        project, cluster.url, subscribe="orders", topic="orders", messages=[message], count=1
    )

    (record,) = exchange["received"]
    assert record.pop("timestamp") > 0
    assert record == {
        "topic": "orders",
        "data": {"id": 1},
        "key": "o-1",
        "partition": 2,
        "offset": 1,
        "headers": {"source": "test"},
    }


async def test_it_reads_every_partition_from_the_beginning_as_often_as_it_is_asked(project, cluster):
    for partition in range(4):
        cluster.produce("past", b"compressible " * 50 + bytes([48 + partition]), partition=partition)

    for _ in range(2):
        exchange = await talk(project, cluster.url, subscribe="past", fromBeginning=True, count=4)
        assert sorted(data[-1] for data in exchange["data"]) == ["0", "1", "2", "3"]


async def test_listening_creates_no_topic_and_mistakes_are_named(project, cluster):
    cluster.produce("invoices", b"x")
    missing = await talk(project, cluster.url, subscribe="invoice")
    misplaced = await talk(project, cluster.url, topic="invoices", messages=[{"text": "x", "partition": 9}])

    assert (missing["error"]["code"], missing["error"]["hint"]) == (
        "no_such_topic",
        'Did you mean "invoices"?',
    )
    assert "invoice" not in cluster.topics()
    assert misplaced["error"]["hint"] == "Its partitions are 0 to 3."
    with refusing() as address:
        assert (await failure(talk(project, f"kafka://{address}"))).code == "connection_refused"


async def test_an_oversized_record_names_the_limit(project, cluster, home):
    set_user_settings(home, limits={"messageBytes": 1000})
    cluster.produce("big", b"x" * 1001)
    exchange = await talk(project, cluster.url, subscribe="big", fromBeginning=True)

    assert "limits.messageBytes" in exchange["error"]["hint"]


async def test_each_broker_that_the_cluster_names_passes_the_network_guard(project, cluster):
    cluster.produce("guarded", b"x")
    only_the_first = NetworkPolicy(True, (f"127.0.0.1:{cluster.ports[0]}",))
    caller = Caller("agent", "test", network=only_the_first)
    result = await project.call("realtime_exchange", caller, url=cluster.url, subscribe="guarded")

    assert result["error"]["code"] == "private_network_blocked"
    assert any(str(port) in result["error"]["message"] for port in cluster.ports[1:])


async def test_it_logs_in_with_sasl_over_tls(project, servers, trusting):
    login = {"type": "basic", "username": USER, "password": PASSWORD}
    with kafka_cluster(brokers=1) as behind:
        url = SecureFront(servers, behind).url
        exchange = await talk(
            project, url, auth=login, settings=trusting, subscribe="new", topic="new", send="hi", count=1
        )
        refused = await talk(project, url, auth=login | {"password": "wrong"}, settings=trusting)
        untrusted = await failure(talk(project, url, auth=login))
        without_login = await failure(talk(project, url, sasl="SCRAM-SHA-256"))

    assert (exchange["data"], exchange["certificate"]["alternativeNames"]) == (["hi"], ["localhost"])
    assert (refused["status"], untrusted.code, without_login.code) == (401, "tls_certificate", "invalid_call")


async def test_subscribing_while_connected_works_and_a_cluster_that_dies_is_an_error(project):
    with kafka_cluster(brokers=1) as doomed:
        doomed.produce("live", b"old")
        async with Watched(project, doomed.url) as watched:
            await watched.say(subscribe="live")
            await watched.say(topic="live", key="gone")
            assert await watched.received(1) == [""]
            doomed.stop()
            await watched.ended

    assert watched.exchange.error.code == "connection_lost"
    assert '"tombstone":true' in watched.exchange.body
