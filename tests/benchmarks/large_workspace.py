"""A workspace as large as a big team's: 5,000 requests, and 100,000 sends in its history."""

import json
import random
import uuid
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from sendoff.model.refs import Ref
from sendoff.model.results import CheckResult, Exchange, Header, SentRequest, Timing
from sendoff.model.runs import RequestResult, Run
from sendoff.model.settings import Limits
from sendoff.workspace.history import Record, timestamp
from sendoff.workspace.workspace import Workspace
from tests.benchmarks.scale import SCALE

REQUESTS = 5000 * SCALE
SENDS = 100_000 * SCALE
SENDS_IN_A_RUN = 50
DAYS = 60

RARE = "zanzibar"
"""One request has this word, and its twenty sends."""

SECRETS = {
    "SENDOFF_SECRET_ACCESSTOKEN": "Zk3qT9vLw2Xc7RbN5mYp",
    "SENDOFF_SECRET_APIKEY": "pk_8Hs2Lq0Vn4Dx7Ft1",
}

_AREAS = [
    "Billing", "Catalog", "Checkout", "Identity", "Inventory", "Loyalty", "Partner", "Returns", "Shipping",
    "Support"
]  # fmt: skip
_REGIONS = [
    f"{name}{number or ''}"
    for number in range(SCALE)
    for name in ("Europe", "America", "Asia", "Africa", "Oceania")
]
_THINGS = [
    "order", "invoice", "customer", "address", "product", "coupon", "refund", "parcel", "ticket", "review"
]  # fmt: skip
_ACTIONS = {
    "Get": "GET", "List": "GET", "Export": "GET", "Audit": "GET", "Create": "POST", "Approve": "POST",
    "Cancel": "POST", "Update": "PUT", "Flag": "PATCH", "Delete": "DELETE",
}  # fmt: skip
_REQUEST = """\
id: {id}
name: {name}
description: |
  {name}, for a signed-in member of staff. It answers 404 when the {thing} belongs to another tenant,
  and 409 while an earlier change is still being applied.
method: {method}
url: "{{{{baseUrl}}}}{path}/{{{{{thing}Id}}}}?expand=lines"
headers: {{ Accept: application/json, X-Request-Id: "{{{{$guid}}}}", X-Tenant: "{{{{tenant}}}}" }}
assertions:
  - {{ type: status, expected: 200 }}
  - {{ type: exists, path: $.{thing}.id }}
testScript: |
  const body = pm.response.json();
  pm.test("has lines", () => pm.expect(body.{thing}.lines).to.be.an("array"));
"""
_BODY = "json: { reference: A-1042, currency: EUR, lines: [{ sku: TEA-250, quantity: 2 }], note: Café }\n"
_TYPED_CREDENTIAL = "auth: { type: bearer, token: typed-into-the-file }\n"


class Saved(NamedTuple):
    ref: Ref
    name: str
    method: str
    path: str
    file: Path


def write_files(root: Path, *, is_one_collection: bool) -> list[Saved]:
    """Fifty collections of ten folders each, or one collection with no folder at all."""
    _write(root / "workspace.json", json.dumps({"format": 1, "id": "large", "name": "Large"}))
    for name in ("local", "staging", "preview"):
        variables = {f"{thing}Id": "1042" for thing in _THINGS} | {"baseUrl": f"https://{name}.shop.test"}
        environment = {"name": name.title(), "variables": variables, "secrets": ["accessToken", "apiKey"]}
        _write(root / f"environments/{name}.yaml", json.dumps(environment))
        _write(root / f"datasets/{name}.csv", "sku,quantity\n" + "TEA-250,2\n" * 200)

    saved = []
    for number, (area, region, thing, action) in enumerate(product(_AREAS, _REGIONS, _THINGS, _ACTIONS)):
        collection = "Shop" if is_one_collection else f"{area} {region}"
        folder = root / "collections" / collection.lower()
        _write(folder / "_collection.yaml", f"id: {collection.lower()}\nname: {collection}\n")

        name = f"{action} {area} {thing} in {RARE.title() if number == 1234 else region}"
        path = f"/v2/{region}/{area}/{thing}s".lower()
        file = (folder if is_one_collection else folder / f"{thing}s") / f"{name.lower()}.yaml"
        method = _ACTIONS[action]
        text = _REQUEST.format(id=f"r{number}", name=name, method=method, path=path, thing=thing)
        _write(file, text + _BODY * (method != "GET") + _TYPED_CREDENTIAL * (number == 0))
        if number % 10 == 0:
            example = {"name": "Found", "status": 200, "body": _response_body(thing)}
            _write(file.with_suffix(".examples.yaml"), json.dumps({"examples": [example]}))
        ref = Ref(kind="request", collection_id=collection.lower(), request_id=f"r{number}")
        saved.append(Saved(ref, name, method, path, file))

    _write(root / "presets/smoke.yaml", f"name: Smoke\ncollection: {saved[0].ref.collection_id}\n")
    assert len(saved) == REQUESTS
    return saved


def write_history(root: Path, saved: list[Saved]) -> None:
    """Every send has an id of its own in its URL, so that no two are alike."""
    workspace = Workspace(root, Limits())
    records = _records(saved)
    while batch := list(islice(records, SENDS_IN_A_RUN)):
        workspace.history.add(batch)
        if run_id := batch[0].run_id:
            run = Run(
                run_id=run_id,
                name=batch[0].exchange.ref.collection_id.title(),
                environment="Staging",
                state="finished",
                verdict="FINDINGS",
                started_at=batch[0].time,
                ref=Ref(kind="run", run_id=run_id),
            )
            workspace.runs.save(run, [_result(record.exchange) for record in batch])
    workspace.close()


def _records(saved: list[Saved]) -> Iterator[Record]:
    chance = random.Random(1)
    headers = [Header(name=name, value="application/json") for name in ("Content-Type", "Accept")]
    for number in range(SENDS):
        request, batch = saved[number % REQUESTS], number // SENDS_IN_A_RUN
        is_fine = chance.random() > 0.03
        identifier = uuid.UUID(int=chance.getrandbits(128)) if number % 4 == 0 else chance.randrange(10**7)
        url = f"https://staging.shop.test{request.path}/{identifier}?expand=lines"
        check = CheckResult(
            type="status", name="status", status="passed" if is_fine else "failed", passed=is_fine
        )
        exchange = Exchange(
            history_id=f"h{chance.getrandbits(48):x}",
            name=request.name,
            ref=request.ref,
            environment="Staging",
            outcome="passed" if is_fine else "failed",
            verdict="CLEAN" if is_fine else "FINDINGS",
            status=200 if is_fine else chance.choice((404, 409, 500)),
            headers=headers,
            body=_response_body("order"),
            timing=Timing(total_ms=round(chance.lognormvariate(4, 0.5), 1)),
            checks=[check],
            request=SentRequest(method=request.method, url=url, headers=headers),
        )
        caller = ("cli", "app", "agent claude-code")[batch % 3]
        ago = timedelta(days=DAYS) * (1 - number / SENDS)
        yield Record(exchange, caller, None if batch % 4 == 0 else f"run{batch}", time=timestamp(ago))


def _result(exchange: Exchange) -> RequestResult:
    shared = ("name", "outcome", "status", "checks", "history_id", "ref")
    return RequestResult(
        **{name: getattr(exchange, name) for name in shared},
        folder="",
        iteration=1,
        method=exchange.request.method,
        url=exchange.request.url,
        duration_ms=exchange.timing.total_ms,
    )


def _response_body(thing: str) -> str:
    lines = [{"sku": f"TEA-{number}", "quantity": number, "price": "4.50"} for number in range(8)]
    return json.dumps({thing: {"id": 1042, "state": "open", "lines": lines}})


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
