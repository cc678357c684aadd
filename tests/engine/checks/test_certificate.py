from datetime import UTC, datetime, timedelta

import pytest
import trustme
import yaml

from sendoff.engine.checks.certificate import CertificateLasts
from tests.engine.protocols.http.servers import server_context
from tests.engine.sending import send
from tests.support.api import Api


@pytest.mark.parametrize(
    ("first_day", "last_day", "told"),
    [(-9, 14.5, "passed"), (-9, 13.5, "13 days, until"), (-9, -0.5, "expired"), (2, 90, "not valid until")],
)
async def test_the_days_left_are_judged(project, first_day, last_day, told):
    start, end = (datetime.now(UTC) + timedelta(days=days) for days in (first_day, last_day))
    certificate = trustme.CA().issue_cert("127.0.0.1", not_before=start, not_after=end)

    with Api(server_context(certificate)) as api:
        checks = [yaml.safe_load(CertificateLasts.example)]
        (result,) = (await send(project, api.url, assertions=checks, settings={"verifyTls": False}))["checks"]

    assert told in result.get("actual", result["status"])


async def test_plain_http_fails(outcome):
    assert "no certificate" in await outcome("{type: certificate, min: 0}")
