"""The manual's first job, by an agent with a real client. A person sets the secret, and commits."""

from xml.etree import ElementTree

from sendoff.demo import server as demo_server
from sendoff.demo.shop import PASSWORD
from sendoff.operations.areas.git_committing import git_commit
from sendoff.operations.areas.git_setup import git_init
from sendoff.operations.areas.secrets import set_secret
from tests.support.agents import local_client
from tests.support.git import git

LOG_IN = {"collection": "Shop", "request": "Log in"}


async def test_from_a_document_to_a_report_and_a_proposed_commit(team):
    project, seen = team.workspace("job"), []
    await project.run(git_init)

    async with local_client(project) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            seen.append(result.model_dump_json())
            return result.structured_content

        with demo_server.serving(port=0) as base_url:
            await call("import_definition", url=f"{base_url}/openapi.json")
            refused = await call("send_request", collection="Shop", request="List orders")
            assert "A 401 passed" in refused["warnings"][0]

            body = '{"username": "demo", "password": "{{password}}"}'
            await call("update_request", **LOG_IN, body=body, extract={"shopToken": "$.accessToken"})
            await project.run(set_secret, name="password", value=PASSWORD)
            assert (await call("send_request", **LOG_IN))["extracted"] == {"shopToken": "***"}

            created = [{"type": "status", "expected": 201}]
            await call("set_request_checks", collection="Shop", request="Create an order", checks=created)
            await call("flow_add_step", file="order.yaml", create=True, items=["Log in", "Create an order"])
            order = {"body": '{"sku": "{{sku}}", "quantity": {{quantity}}}'}
            await call("flow_update_step", file="order.yaml", id="create-an-order", set=order)
            data = (await call("generate_dataset", endpoint="createOrder", rows=3))["files"][0]["path"]
            run = await call("flow_data_run", file="order.yaml", data=data)
            assert (run["verdict"], run["passed"], run["warnings"]) == ("CLEAN", 3, [])

        await call("export_report", output="build/reports/junit.xml")
        assert "Create an order" in (await call("export_report", format="markdown"))["text"]
        assert f"--data={data}" in (await call("ci_config", run_id="last"))["content"]
        await call("git_propose_commit", message="Test the shop")
        assert (await client.call_tool("git_commit", {})).is_error

    await project.run(git_commit, message=(await project.call("git_status"))["proposal"]["message"])

    junit = ElementTree.parse(project.root / "build/reports/junit.xml")
    assert (len(junit.findall(".//testsuite")), junit.findall(".//failure")) == (3 * 2, [])
    assert git(project.root, "log", "--format=%s") == "Test the shop"
    assert "junit.xml" not in git(project.root, "ls-files")
    assert PASSWORD not in "".join(seen) + git(project.root, "show")
