import json

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.exporting import save_har
from tests.formats.exporting.everything import SECRETS
from tests.formats.exporting.peers import imported, node, text_of
from tests.support.project import AGENT

VALIDATE = """require("har-validator").har(given).then(() => [], (error) => error.errors)
  .then((errors) => console.log(JSON.stringify(errors)));"""


async def test_a_request_has_an_entry_for_each_example_and_imports_again(project, api, tmp_path):
    examples = [{"name": "Made", "status": 201, "body": '{"n": 1.10}'}, {"name": "Refused", "status": 422}]
    project.write(
        {
            "environments/local.yaml": {"variables": {"baseUrl": api.url}},
            "collections/shop/_collection.yaml": {"headers": {"X-Team": "a"}, "variables": {"sku": 'A"1'}},
            "collections/shop/Create.examples.yaml": {"examples": examples},
            "collections/shop/Create.yaml": {
                "method": "POST",
                "url": "{{baseUrl}}/orders/:shop",
                "pathParams": {"shop": "a b"},
                "params": {"q": "x&y"},
                "json": {"sku": "{{sku}}"},
            },
        }
    )
    text, _ = await text_of(project, "har", environments=["local"])
    (tmp_path / "again.har").write_text(text)
    (again,) = await imported(project, tmp_path / "again.har")

    await project.call("run_collection", collection="Shop", environment="local")
    await project.call("run_collection", collection=again)

    entries = json.loads(text)["log"]["entries"]
    assert node(VALIDATE, json.loads(text), tmp_path) == []
    assert [(it["comment"], it["response"]["status"]) for it in entries] == [
        ("Create: Made", 201),
        ("Create: Refused", 422),
    ]
    assert entries[0]["response"]["content"]["text"] == '{"n": 1.10}'
    assert len(api.received) > 1
    assert {(seen.target, seen.header("X-Team"), seen.body) for seen in api.received} == {
        ("/orders/a%20b?q=x%26y", "a", b'{"sku":"A\\"1"}')
    }


async def test_what_has_no_value_stays_a_placeholder_and_is_noted(shop):
    text, notes = await text_of(shop, "har", folder="auth")

    headers = [it["request"]["headers"] for it in json.loads(text)["log"]["entries"]]
    assert any({"name": "Authorization", "value": "Token {{apiKey}}"} in sent for sent in headers)
    assert "stay {{placeholders}}: baseUrl, apiKey." in notes
    assert "The basic auth is only worked out in a send" in notes


async def test_a_run_has_every_exchange_with_its_timings_and_no_secret(shop, api, tmp_path):
    run = await shop.call("run_collection", collection="Shop", environment="Local")

    report = await shop.run(save_har, run_id=run["runId"], output="-")

    entries = json.loads(report.text)["log"]["entries"]
    assert node(VALIDATE, json.loads(report.text), tmp_path) == []
    assert len(entries) == run["totals"]["requests"]
    assert [it["startedDateTime"] for it in entries] == sorted(it["startedDateTime"] for it in entries)
    for entry in entries:
        phases = (entry["timings"][name] for name in ("dns", "connect", "send", "wait", "receive"))
        assert 0 < entry["time"] == pytest.approx(sum(phases))
    (upload,) = (it["request"]["postData"] for it in entries if "multipart" in str(it["request"]))
    assert upload["params"] == [{"name": "a", "value": "gift"}, {"name": "f", "fileName": "up.txt"}]
    assert not any(secret in report.text for secret in (*SECRETS.values(), "issued-Ds6i-3", "session-Lu0c-4"))
    assert report.notes == [
        "The first request and the last response are one entry, without the redirects, in: followed."
    ]


async def test_an_agent_gets_chosen_entries_masked_with_what_is_known_by_now(project, api, monkeypatch):
    sent = await project.call("send_request", url=f"{api.url}/?a=later-Vo2t")
    await project.call("send_request", url=f"{api.url}/other")
    monkeypatch.setenv("SENDOFF_SECRET_LATER", "later-Vo2t")

    report = await project.call("export_har", AGENT, history_ids=[sent["historyId"]], output="one.har")

    assert report["files"] == [{"path": "one.har", "size": (project.root / "one.har").stat().st_size}]
    (entry,) = json.loads(project.read("one.har"))["log"]["entries"]
    assert entry["request"]["queryString"] == [{"name": "a", "value": "***"}]
    assert "later-Vo2t" not in project.read("one.har")


async def test_either_a_run_or_entries_must_be_named(project):
    with pytest.raises(SendoffError, match="either a run or entries"):
        await project.call("export_har")
