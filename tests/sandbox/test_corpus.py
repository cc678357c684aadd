"""Other people's documents: whatever a sandbox answers must fit them."""

import asyncio
import sys

import pytest

from sendoff.engine.response import View
from sendoff.model import exact_json
from sendoff.model.scenarios import Step
from sendoff.model.settings import Limits
from sendoff.openapi.conformity import deviations_of
from sendoff.openapi.documents import Document
from sendoff.openapi.sources import Source
from sendoff.operations.areas.sandbox_hosting import sandbox_up
from sendoff.sandbox.api.service import Seeding, Service
from sendoff.sandbox.messages import Call
from sendoff.sandbox.scenarios.requests import prepared
from tests.support import corpus

SCHEMATHESIS = """
from schemathesis.cli import schemathesis
from sendoff.contracts.fuzzing.worker import adapt
adapt()
schemathesis()
"""
CHECKS = (
    "not_a_server_error,content_type_conformance,response_headers_conformance,response_schema_conformance"
)


def with_404s(path, folder):
    """A missing record is a 404, which is the one status that RealWorld forgets."""
    document = Document(path.name, b"", Source(path.name, path.read_bytes(), Limits()).definition).data
    for template, item in document["paths"].items():
        for method in item.keys() & {"get", "put", "post", "delete"} if "{" in template else ():
            item[method]["responses"].setdefault("404", {"description": ""})
    (folder / "checked.json").write_text(exact_json.dumps(document))
    return folder / "checked.json"


@pytest.mark.parametrize(
    ("name", "checks"),
    [
        ("petstore-2.0.yaml", CHECKS),  # it declares no success for some endpoints, and no 401 for any
        ("realworld.yml", f"{CHECKS},status_code_conformance"),
    ],
)
async def test_schemathesis_finds_no_violation(project, character_tables, tmp_path, name, checks):
    path = corpus("openapi") / name
    url = (await project.run(sandbox_up, spec=str(path))).url
    path = with_404s(path, tmp_path)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", SCHEMATHESIS, "run", path, "--url", url, "--checks", checks),
        *("-H", "Authorization: Bearer any", "-H", "api_key: any", "--max-examples", "3", "--seed", "1"),
        *("--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"),
        stdout=asyncio.subprocess.PIPE,
    )
    report, _ = await process.communicate()

    assert process.returncode == 0, report.decode()
    assert (await project.call("get_requests", status="2xx"))["total"] > 50


@pytest.mark.parametrize(
    "name", ["adyen-legal-entity-v3.yaml", "netlify.yml", "schema-circular.yaml", "twilio-api-v2010.json"]
)
def test_every_endpoint_takes_a_valid_request_and_its_answers_fit(name):
    source = Source(name, (corpus("openapi") / name).read_bytes(), Limits())
    document = Document(name, b"", source.definition)
    service = Service(document, Limits(), Seeding())

    for endpoint in sorted(
        source.definition.endpoints, key=lambda it: (it.method == "DELETE", -len(it.path))
    ):
        call = Call(**vars(prepared(Step(request=endpoint.key), service, {})))
        answer = service.answer(call)
        assert answer.status < 400, (endpoint.key, answer.note)
        for one in (answer, service.refusal(call, 400, "No.")):
            found = deviations_of(View(one.status, one.headers, 0, one.body.decode), endpoint, document)
            assert not [it for it in found if it.is_certain and it.kind != "undeclared_status"], endpoint.key
