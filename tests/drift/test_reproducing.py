import pytest

from sendoff.model.errors import UsageError
from tests.support.drift import SHOP, capture, order, recorded
from tests.support.project import AGENT

PATHS = {"/orders": {"get": {"responses": {"200": {"description": "The orders"}}}}}
DOCUMENT = {"openapi": "3.1.0", "info": {"title": "Shop"}, "servers": [{"url": SHOP}], "paths": PATHS}


@pytest.fixture
def shop(project):
    project.write({"specs/shop.yaml": DOCUMENT})
    return project


async def test_an_incident_can_be_reproduced_after_its_traffic_has_gone(shop):
    capture(shop, recorded("/orders", {"error": "overloaded"}, status=503))
    (event,) = (await shop.call("drift_events"))["events"]
    await shop.restart()
    for file in (shop.root / ".sendoff").glob("traffic.*"):
        file.unlink()

    result = await shop.call("reproduce", AGENT, incident=event["fingerprint"])

    assert (result["verdict"], result["reproduced"]) == ("FINDINGS", True)
    assert "overloaded" in shop.read(result["path"])


async def test_a_scenario_is_used_again_but_never_overwritten(shop):
    capture(shop, recorded("/orders", status=None, error="Connection reset"))
    first = await shop.call("reproduce")
    assert (await shop.call("reproduce", incident="c1"))["path"] == first["path"]

    shop.write({first["path"]: (edited := shop.read(first["path"]).replace("250", "300"))})

    assert (await shop.call("reproduce"))["path"] != first["path"]
    assert shop.read(first["path"]) == edited


async def test_without_an_incident_or_a_document_it_is_unverifiable(project):
    assert (await project.call("reproduce"))["verdict"] == "UNVERIFIABLE"
    capture(project, recorded("/orders", status=500))

    result = await project.call("reproduce")

    assert (result["verdict"], result["reproduced"]) == ("UNVERIFIABLE", False)
    assert "GET /orders" in result["reason"]
    assert not (project.root / "scenarios").exists()


async def test_drift_is_no_incident(frozen):
    capture(frozen, recorded("/orders/1", order(1, total=...)))
    (event,) = (await frozen.call("drift_events"))["events"]

    with pytest.raises(UsageError, match="not an incident"):
        await frozen.call("reproduce", incident=event["fingerprint"])
