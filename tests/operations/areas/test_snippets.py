"""Snippets as tools, and for the window."""

import json

import pytest

from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.snippets import draft_from_snippet, snippet_from_draft
from tests.support import corpus
from tests.support.project import AGENT

WITH_CREDENTIALS = """curl 'https://shop.test/in?api_key=typed-1' -u ann:typed-2 -b 'sid=typed-3' --retry 2 \\
  -d 'user=ann&password=typed-4' -H 'Content-Length: 25' -x proxy.test -U me:typed-5 -E me.pem:typed-6"""


async def test_parsing_shows_credentials_as_variables(project):
    parsed = await project.call("parse_request_snippet", AGENT, snippet=WITH_CREDENTIALS)

    assert "typed-" not in json.dumps(parsed)
    assert (parsed["method"], parsed["url"]) == ("POST", "https://shop.test/in?api_key={{apiKey}}")
    assert parsed["auth"] == {"type": "basic", "username": "ann", "password": "{{password}}"}
    assert parsed["body"] == "user=ann&password={{password2}}"
    assert len(parsed["placeholders"]) == 6


async def test_saving_writes_no_credential_and_no_stale_length(project):
    saved = await project.call(
        "save_request", AGENT, collection="Shop", create=True, name="In", snippet=WITH_CREDENTIALS
    )

    text = project.read("collections/shop/in.yaml")
    assert "typed-" not in text
    assert "Content-Length" not in text
    assert (len(saved["placeholders"]), saved["notes"]) == (6, ["--retry was ignored."])


async def test_saved_braces_are_still_sent_as_text(project, api):
    snippet = f"curl {api.url} -d '{{{{ .Name }}}}'"
    await project.call("save_request", collection="Shop", create=True, name="One", snippet=snippet)

    await project.call("send_request", request="One")

    assert api.received[0].body == b"{{ .Name }}"


async def test_a_snippet_is_sent_as_typed_under_what_is_given_beside_it(project, api):
    snippet = f"curl {api.url} -H 'Authorization: Bearer typed-1' -H 'X-A: old' -o file"

    sent = await project.call("send_request", AGENT, snippet=snippet, headers={"X-A": "new"})

    assert (api.received[0].header("Authorization"), api.received[0].header("X-A")) == (
        "Bearer typed-1",
        "new",
    )
    assert sent["warnings"] == ["--output was ignored."]


async def test_an_agents_snippet_cannot_send_a_file_from_outside_the_workspace(project, api, tmp_path):
    (tmp_path / "private.txt").write_text("private")

    with pytest.raises(RefusedError):
        await project.call("send_request", AGENT, snippet=f"curl {api.url} -d @../private.txt")
    assert api.received == []


@pytest.mark.parametrize("tool", ["send_request", "save_request"])
async def test_a_url_beside_a_snippet_is_refused(project, tool):
    with pytest.raises(UsageError, match="Pass either"):
        await project.call(tool, collection="Shop", url="a.test", snippet="curl b.test")


async def test_an_agent_is_not_shown_productions_values(project):
    project.write(
        {
            "environments/live.yaml": {
                "name": "Live",
                "production": True,
                "variables": {"host": "live.test"},
            },
            "collections/shop/one.yaml": {"url": "https://{{host}}"},
        }
    )

    assert (
        "live.test" in (await project.call("request_snippet", request="one", environment="Live"))["snippet"]
    )
    with pytest.raises(RefusedError, match="production"):
        await project.call("request_snippet", AGENT, request="one", environment="Live")


async def test_a_pasted_draft_keeps_its_credential_and_a_copied_one_does_not(project):
    pasted = await project.run(draft_from_snippet, snippet="curl https://shop.test -H 'X-Api-Key: typed-1'")
    copied = await project.run(snippet_from_draft, draft=pasted.draft, language="python")

    assert pasted.draft.headers[0].value == "typed-1"
    assert "('X-Api-Key', os.environ['SENDOFF_SECRET_APIKEY'])" in copied.snippet


async def test_real_commands_are_read(project):
    folder = corpus("curl")
    for name, case in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if "expansion" not in case["warnings"]:
            parsed = await project.call("parse_request_snippet", snippet=(folder / name).read_text("utf-8"))
            assert parsed["method"].lower() == case["expected"]["method"].lower(), name
