"""GraphQL against a real server: as a tool, a saved item, a step and a command."""

import json
import subprocess

import pytest
from websockets.asyncio.server import serve

from sendoff.model.caller import Caller
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.operations.areas.secrets import set_secret
from tests.engine.sending import failure, set_user_settings
from tests.support.process import COMMAND, sendoff
from tests.support.project import AGENT

SUBPROTOCOLS = ("graphql-transport-ws", "graphql-ws")
PLACE = 'mutation { place(note: "tea") { id } }'
SECRET = "s3cret-value-9f2c"
UNLOCKED = Caller("agent", "test agent", production_unlocked=True)


def subscribe(project, server, arguments="", **more):
    query = f"subscription {{ ticks{arguments} }}"
    return project.call("graphql_subscribe", AGENT, url=server.url, query=query, **{"wait_ms": 30_000} | more)


def ticks_in(result):
    return [json.loads(event)["data"]["ticks"] for event in result["events"]]


async def test_an_agent_explores_builds_and_sends_without_guessing(project, server):
    def ask(**arguments):
        return project.call("graphql_operation", AGENT, url=server.url, **arguments)

    listed, defined, built = await ask(), await ask(type_name="Order"), await ask(field="place")
    sent = await project.call("graphql_send", AGENT, url=server.url, **built)

    assert "order(id: ID!): Order!" in [field["signature"] for field in listed["fields"]]
    assert "status: Status!" in defined["definition"]
    assert json.loads(sent["body"]) == {"data": {"place": {"id": "o-1", "status": "PAID", "note": "string"}}}
    with pytest.raises(NotFoundError, match="root field"):
        await ask(field="ordr")


async def test_a_document_is_checked_against_the_schema_and_not_run(project, server):
    query = "mutation {\n  place(note: {{note}}) { idd }\n}"

    checked = await project.call("graphql_operation", AGENT, url=server.url, query=query)

    assert [(it["line"], it["message"][:24]) for it in checked["flaws"]] == [(2, "Cannot query field 'idd'")]
    assert server.placed == []


async def test_a_server_without_introspection_says_so_and_a_file_takes_its_place(project, api):
    project.write({"specs/shop.graphql": "type Query { version: String }"})

    problem = await failure(project.call("graphql_operation", AGENT, url=api.url))
    built = await project.call("graphql_operation", AGENT, schema_file="specs/shop.graphql", field="version")

    assert (problem.code, "SDL file" in problem.hint) == ("no_schema", True)
    assert built["query"].split() == ["query", "Version", "{", "version", "}"]


@pytest.mark.parametrize("subprotocol", SUBPROTOCOLS)
async def test_a_subscription_ends_at_its_count_or_when_the_server_completes_it(project, server, subprotocol):
    counted = await subscribe(project, server, count=3, subprotocol=subprotocol, connection_params={"a": 1})
    completed = await subscribe(project, server, "(most: 2)", subprotocol=subprotocol)

    assert (ticks_in(counted), ticks_in(completed)) == ([0, 1, 2], [0, 1])
    assert server.greetings[0] == {"a": 1}


@pytest.mark.parametrize("subprotocol", SUBPROTOCOLS)
async def test_a_subscription_that_is_refused_or_fails_gives_the_errors(project, server, subprotocol):
    refused = await subscribe(project, server, subprotocol=subprotocol, connection_params={"token": "wrong"})
    invalid = await subscribe(project, server, "(nope: 1)", subprotocol=subprotocol)
    failed = await subscribe(project, server, '(most: 1, then: "fail")', subprotocol=subprotocol)

    assert (refused["status"], bool(refused["errors"])) == (403, True)
    assert "Unknown argument 'nope'" in invalid["errors"][0]["message"]
    assert failed["errors"][0]["message"] == "The feed broke"


@pytest.mark.parametrize("subprotocol", SUBPROTOCOLS)
async def test_a_dropped_connection_is_an_error_that_keeps_what_came(project, server, subprotocol):
    result = await subscribe(project, server, '(most: 2, then: "vanish")', subprotocol=subprotocol)

    assert (result["verdict"], result["error"]["code"], ticks_in(result)) == (
        "ERROR",
        "connection_lost",
        [0, 1],
    )


async def test_a_query_travels_over_a_websocket_if_that_is_the_address(project, server):
    url = server.url.replace("http", "ws")

    sent = await project.call("graphql_send", AGENT, url=url, query="{ order(id: 7) { id } }")

    assert json.loads(sent["body"]) == {"data": {"order": {"id": "7"}}}


async def test_steps_pass_values_on_and_their_checks_know_graphql(project, server):
    project.write(
        {
            "tests/orders.yaml": f"""
            defaults: {{vars: {{api: "{server.url}", braces: "a \\"b\\""}}}}
            tests:
              - endpoint: "{{{{api}}}}"
                query: "mutation($note: String!) {{ place(note: $note) {{ id }} }}"
                variables: {{note: "{{{{braces}}}}"}}
                extract: {{orderId: $.data.place.id}}
                assertions: [{{type: graphql-no-errors}}]
              - endpoint: "{{{{api}}}}"
                query: '{{ order(id: "{{{{orderId}}}}") {{ id }} me }}'
                assertions: [{{type: graphql-errors, code: UNAUTHENTICATED, expected: Log in, count: 1}}]
              - endpoint: "{{{{api}}}}"
                query: "subscription {{ ticks }}"
                count: 2
                wait: 30s
                assertions:
                  - {{type: graphql-no-errors}}
                  - {{type: equals, path: "$.events[1].data.ticks", expected: 1}}
            """
        }
    )

    run = await project.call("run_tests", AGENT)

    assert (run["verdict"], run["totals"]["checks"], server.placed) == ("CLEAN", 4, ['a "b"'])


@pytest.mark.parametrize(
    ("keys", "check", "actual"),
    [
        ({"query": "{ me }"}, {"type": "graphql-no-errors"}, '"Log in first" (UNAUTHENTICATED)'),
        ({"query": "{ me }"}, {"type": "graphql-errors", "code": "FORBIDDEN"}, "UNAUTHENTICATED"),
        ({"query": "{ __typename }"}, {"type": "graphql-errors"}, "no errors"),
        ({"query": "subscription { ticks(most: 0) }"}, {"type": "graphql-no-errors"}, "no event"),
    ],
)
async def test_a_failed_check_shows_what_was_there(project, server, keys, check, actual):
    project.write({"collections/shop/a.yaml": {"endpoint": server.url, **keys, "assertions": [check]}})

    (result,) = (await project.call("send_request", AGENT, request="a"))["checks"]

    assert (result["status"], actual in result["actual"]) == ("failed", True)


async def test_a_body_that_is_no_graphql_result_does_not_pass(project, api):
    checks = [{"type": "graphql-no-errors"}, {"type": "graphql-errors", "count": 0}]
    project.write({"collections/shop/a.yaml": {"endpoint": api.url, "query": "{ a }", "assertions": checks}})

    sent = await project.call("send_request", AGENT, request="a")

    assert [check["status"] for check in sent["checks"]] == ["failed", "failed"]


@pytest.mark.parametrize(
    ("query", "suffix", "is_write"),
    [
        ("{ __typename }", "", False),
        (PLACE, "", True),
        (f"query A {{ __typename }} {PLACE}", "", True),
        ("{ broken", "", True),
        ("{ __typename }", "?query=mutation", True),
    ],
)
@pytest.mark.parametrize("as_body", [False, True])
async def test_only_a_query_is_a_read_in_production(project, server, query, suffix, is_write, as_body):
    url, body = server.url + suffix, {"type": "graphql", "query": query}
    saved = {"method": "POST", "url": url, "body": body} if as_body else {"endpoint": url, "query": query}
    project.write({"environments/live.yaml": "production: true", "collections/shop/a.yaml": saved})

    try:
        outcome = (await project.call("send_request", UNLOCKED, request="a", environment="live"))["status"]
    except SendoffError as error:
        outcome = error.problem.code

    assert (outcome, server.placed) == ("production_write_refused" if is_write else 200, [])


async def test_a_secret_goes_only_to_its_origin_by_either_way_and_is_never_shown(project, server):
    project.write({"environments/staging.yaml": {"variables": {"api": server.url}, "secrets": ["phrase"]}})
    await project.run(set_secret, name="phrase", value=SECRET, environment="staging")
    carrying = {"connection_params": {"a": "{{phrase}}"}, "environment": "staging", "count": 1}
    asking = {"query": "{ me }", "auth": {"type": "bearer", "token": "{{phrase}}"}, "environment": "staging"}

    asked = await project.call("graphql_send", AGENT, url="{{api}}", **asking)
    heard = await subscribe(project, server, **carrying)
    elsewhere = server.url.replace("127.0.0.1", "localhost")
    refused = await failure(
        project.call("graphql_subscribe", AGENT, url=elsewhere, query="subscription { ticks }", **carrying)
    )

    assert server.greetings == [{"a": SECRET}]
    assert json.loads(asked["body"]) == {"data": {"me": "Bearer ***"}}
    assert refused.code == "secret_origin_refused"
    assert SECRET not in json.dumps(
        [heard, await project.call("read_response", history_id=heard["historyId"])]
    )


async def test_a_past_operation_becomes_a_test_that_passes(project, server):
    query = "query($id: ID!) { order(id: $id) { id } }"
    sent = await project.call("graphql_send", url=server.url, query=query, query_variables={"id": 7})

    saved = await project.call("save_test", ref={"kind": "history", "historyId": sent["historyId"]})

    assert "endpoint:" in project.read(saved["path"])
    assert (await project.call("run_tests"))["verdict"] == "CLEAN"


def test_the_command_sends_subscribes_and_prints_the_schema(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    failed = sendoff("graphql", "send", server.url, "-", stdin="{ me }")
    heard = sendoff("graphql", "send", server.url, "subscription { ticks }", "-n", 2)
    schema = sendoff("graphql", "schema", server.url)

    assert (failed.code, json.loads(failed.out)["errors"][0]["message"]) == (1, "Log in first")
    assert (heard.code, [json.loads(line)["data"]["ticks"] for line in heard.out.splitlines()]) == (
        0,
        [0, 1],
    )
    assert "enum Status" in schema.out


async def test_a_secret_is_bound_to_a_saved_subscriptions_own_address(project, server):
    saved = {
        "endpoint": server.url.replace("127.0.0.1", "localhost"),
        "subscriptionEndpoint": server.url,
        "query": "subscription { ticks(most: 1) }",
        "connectionParams": {"token": "{{phrase}}"},
    }
    project.write({"collections/shop/ticks.yaml": saved, "environments/test.yaml": {"secrets": ["phrase"]}})
    await project.run(set_secret, name="phrase", value=SECRET, environment="test")

    await project.call("send_request", AGENT, request="ticks", environment="test")

    assert server.greetings == [{"token": SECRET}]


async def test_a_password_among_a_mutations_arguments_is_neither_kept_nor_saved(project, server):
    query = 'mutation {\n  place(note: "tea"\npassword: "typed-password") { id } }'
    project.write({"collections/shop/_collection.yaml": {"name": "Shop"}})

    await project.call("graphql_send", AGENT, url=server.url, query=query)
    keys = {"endpoint": server.url, "query": query}
    saved = await project.call("save_call", AGENT, collection="Shop", name="Place", keys=keys)

    assert [it["name"] for it in saved["placeholders"]] == ["password"]
    assert not any(b"typed-password" in it.read_bytes() for it in project.root.rglob("*") if it.is_file())


async def test_an_operations_variables_in_the_wrong_argument_are_not_silently_left_out(project, server):
    query = "query ($id: ID) { order(id: $id) { id } }"

    problem = await failure(
        project.call("graphql_send", AGENT, url=server.url, query=query, variables={"id": "1"})
    )

    assert "query_variables" in problem.hint


async def test_a_test_saved_from_history_looks_for_errors(project, server):
    await project.call("graphql_send", url=server.url, query="{ order(id: 1) { id } }")

    saved = await project.call("save_test", ref="history:last")

    assert "graphql-no-errors" in project.read(saved["path"])


def test_a_reader_that_has_had_enough_ends_a_subscription_quietly(server):
    command = [*COMMAND, "graphql", "send", server.url, "subscription { ticks }"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        process.stdout.close()
        said = process.stderr.read()

    assert (json.loads(first), process.returncode) == ({"data": {"ticks": 0}}, 0), said


async def test_an_error_in_an_event_that_a_flood_drops_is_still_reported(project, home):
    set_user_settings(home, limits={"loggedMessages": 6})

    async def flood(connection):
        await connection.send('{"type": "connection_ack"}')
        for number in range(20):
            payload = {"errors": [{"message": "Lost"}]} if number == 10 else {"data": {}}
            await connection.send(json.dumps({"type": "next", "payload": payload}))
        await connection.send('{"type": "complete"}')
        await connection.wait_closed()

    async with serve(flood, "127.0.0.1", 0, subprotocols=SUBPROTOCOLS) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        result = await project.call("graphql_subscribe", url=url, query="subscription { a }", wait_ms=30_000)

    assert "Lost" not in "".join(result["events"])
    assert result["errors"] == [{"message": "Lost"}]
