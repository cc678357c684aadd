import base64

import pytest

from tests.support.api import Reply

SECRET = "QX7PLANTED9ZK4WM"
KNOWN = "a known secret in the body"


@pytest.fixture(autouse=True)
def secret(home, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_PLANTED", SECRET)


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (Reply({"password": "****", "token": "", "nextPageToken": "abc", "note": "at 10:30:00"}), "passed"),
        (Reply("", headers={"Set-Cookie": "session=abcdefgh"}), "passed"),
        (Reply({"debug": base64.b64encode(SECRET.encode()).decode()}), KNOWN),
        (Reply({"debug": f"AKIA{SECRET}"}), KNOWN),
        (Reply({"users": [{"password": "a"}, {"password": "b"}]}), 'the field "password" in the body'),
        (Reply({"note": "key:\nAKIA" + "A" * 16}), "an AWS access key in the body"),
        (Reply("-----BEGIN RSA PRIVATE KEY-----\nabc"), "a private key in the body"),
        (Reply("Error\n    at pay (/srv/app.js:10:5)"), "a stack trace in the body"),
        (Reply("", headers={"X-Debug": SECRET}), "a known secret in the header X-Debug"),
        (Reply("", headers={"X-Api-Key": SECRET}), "a known secret in the header X-Api-Key"),
        (Reply("", headers={"X-Api-Key": "abc"}), "a credential in the header X-Api-Key"),
    ],
)
async def test_a_leak_is_placed_and_never_quoted_and_an_agent_gets_the_same(
    api, outcome, statuses, reply, told
):
    api.on("/", reply)

    assert await outcome("{type: no-leak}") == told
    assert await statuses({"type": "no-leak"}) == ["passed" if told == "passed" else "failed"]


async def test_only_the_allowed_field_may_hold_a_credential(api, outcome):
    api.on("/", Reply({"accessToken": SECRET}))
    assert await outcome("{type: no-leak, allow: accessToken}") == "passed"

    api.on("/", Reply({"accessToken": SECRET, "again": SECRET}))
    assert await outcome("{type: no-leak, allow: accessToken}") == KNOWN


async def test_a_value_at_one_of_the_workspaces_paths_is_a_leak(project, api, outcome):
    project.write({"workspace.json": {"format": 1, "id": "test", "redact": {"paths": ["$.people[*].card"]}}})

    api.on("/", Reply({"people": [{"card": None}, {"card": "****"}], "card": 4111}))
    assert await outcome("{type: no-leak}") == "passed"

    api.on("/", Reply({"people": [{"card": 4111}]}))
    assert await outcome("{type: no-leak}") == "a value at $.people[*].card in the body"
    assert await outcome("{type: no-leak, allow: card}") == "passed"
