import json

import jwt
import pytest

from tests.engine.sending import failure
from tests.support.project import AGENT

KEY = "a shared secret of thirty-two bytes"
INNER = jwt.encode({"sub": "inner"}, KEY)
TOKEN = jwt.encode({"sub": 12345678901234567890, "exp": 60, "apiKey": "hidden", "act": INNER}, KEY)


@pytest.mark.parametrize("token", [TOKEN, f"Bearer {TOKEN}", "{{session}}", "Bearer {{session}}"])
async def test_a_token_is_read_and_no_part_of_it_comes_back(project, monkeypatch, token):
    monkeypatch.setenv("SENDOFF_SECRET_SESSION", TOKEN)

    result = await project.call("decode_jwt", AGENT, token=token)

    assert result["claims"] == {"sub": 12345678901234567890, "exp": 60, "apiKey": "***", "act": "***"}
    assert (result["expiresAt"], result["expired"]) == ("1970-01-01T00:01:00+00:00", True)
    assert [part for part in TOKEN.split(".") if part in json.dumps(result)] == []


@pytest.mark.parametrize(
    ("secret", "token", "code"),
    [
        ("opaque-value", "{{session}}", "not_a_jwt"),
        (jwt.encode({"sub": "a"}, None, "none"), "{{session}}", "unsigned_token"),
        (TOKEN.split(".")[1], TOKEN.split(".")[0] + ".{{session}}.c2ln", "invalid_arguments"),
        (TOKEN.rpartition(".")[0] + ".", "{{session}}c2ln", "invalid_arguments"),
    ],
)
async def test_what_would_give_a_secret_away_is_refused(project, monkeypatch, secret, token, code):
    monkeypatch.setenv("SENDOFF_SECRET_SESSION", secret)

    assert (await failure(project.call("decode_jwt", AGENT, token=token))).code == code
