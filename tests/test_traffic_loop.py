"""From real traffic to a failing test, with every part in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.api import Reply
from tests.support.capture import needs_mitmproxy
from tests.support.drift import order, set_drift
from tests.support.process import COMMAND, sendoff
from tests.support.secure import Hosts

TOKEN = "the-callers-own-token"
ORDER = {"type": "object", "properties": {"id": {"type": "integer"}, "total": {"type": "number"}}}
ANSWERS = {"200": {"description": "An order", "content": {"application/json": {"schema": ORDER}}}}

CLIENT = """
import sys, time, httpx

url, manners, token = sys.argv[1:]
with httpx.Client(headers={"Authorization": f"Bearer {token}"}) as client:
    for attempt in range(3):
        response = client.get(url)
        if response.status_code < 500:
            break
        if manners == "patient":
            time.sleep(int(response.headers["Retry-After"]))
print(response.status_code)
"""


@pytest.fixture
def hosts() -> Iterator[Hosts]:
    with Hosts() as started:
        yield started


@contextmanager
def serving(*arguments: object) -> Iterator[dict]:
    """Gives what the command says once it listens."""
    command = [*COMMAND, *map(str, arguments), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            envelope = json.loads("".join(takewhile(lambda line: line != "}\n", process.stdout)) + "}")
            assert envelope["data"], envelope["errors"]
            yield envelope["data"]
        finally:
            process.terminate()


def output_of(*command: str, variables: dict[str, str]) -> str:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def curl(*urls: str, **variables: str) -> str:
    return output_of("curl", "-q", "-sS", "-H", f"Authorization: Bearer {TOKEN}", *urls, variables=variables)


def httpx_client(url: str, manners: str, **variables: str) -> str:
    return output_of(sys.executable, "-c", CLIENT, url, manners, TOKEN, variables=variables)


def test_a_providers_change_and_failure_end_as_a_test_of_the_client(project, api, hosts, monkeypatch):
    needs_mitmproxy()
    needs(shutil.which("curl"), "curl")
    monkeypatch.chdir(project.root)
    shop, latest = hosts.start(), "/orders/latest"
    document = {"openapi": "3.1.0", "info": {"title": "Shop"}, "servers": [{"url": shop.url}]}
    project.write({"specs/shop.yaml": document | {"paths": {latest: {"get": {"responses": ANSWERS}}}}})
    project.write({"shop-ca.pem": hosts.ca_pem})
    set_drift(project, warmupSamples=6, warmupHours=0)

    with serving("capture", "--https", "--ca-file", "shop-ca.pem") as proxy:
        through_proxy = proxy["variables"]
        shop.on(latest, lambda _: Reply(order(len(shop.received))))
        curl(*[shop.url + latest] * 6, f"{api.url}/plain", **through_proxy)

        shop.on(latest, Reply(order(7, total="10.00")))
        assert '"10.00"' in curl(shop.url + latest, **through_proxy)
        shop.on(latest, Reply({"error": "overloaded"}, 503, {"Retry-After": "1"}))
        assert httpx_client(shop.url + latest, "hasty", **through_proxy) == "503"

    # The capture has done the learning: nothing has asked about drift yet.
    attention = [it["message"] for it in sendoff("call", "what_needs_attention").data["items"]]
    assert attention == [
        "GET /orders/latest: It answered with 503.",
        "GET /orders/latest: $.total changed from number to string.",
    ]
    report = sendoff("drift", "list", "--json")
    found = {it["category"]: it for it in report.data["events"]}
    assert report.code == 1
    assert {category: (it["kind"], it["count"]) for category, it in found.items()} == {
        "drift": ("changed_type", 1),
        "divergence": ("wrong_type", 1),
        "incident": ("server_error", 3),
    }
    states = {it["endpoint"]: it["state"] for it in report.data["warmup"]["families"]}
    assert states == {"GET /orders/latest": "frozen", "GET /plain": "warming"}

    requests_so_far = len(shop.received)
    reproduction = sendoff("drift", "reproduce", found["incident"]["fingerprint"], "--json").data
    assert (reproduction["verdict"], reproduction["reproduced"]) == ("FINDINGS", True)

    verdicts = {}
    with serving("sandbox", "up", reproduction["spec"]) as sandbox:
        for manners in ("hasty", "patient"):
            assert sendoff("sandbox", "mode", "set", reproduction["scenario"]).code == 0
            httpx_client(sandbox["url"] + latest, manners)
            verdicts[manners] = sendoff("call", "mode_verify").data

    assert {it: result["verdict"] for it, result in verdicts.items()} == {
        "hasty": "FINDINGS",
        "patient": "CLEAN",
    }
    assert "Retry-After" in json.dumps(verdicts["hasty"])
    assert len(shop.received) == requests_so_far
    assert [
        file for file in Path().rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()
    ] == []
