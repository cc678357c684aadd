import pytest

from sendoff.operations.areas.variables import clear_current_values
from tests.engine.sending import failure, refusing, save_requests, send
from tests.support.api import Reply


@pytest.fixture(autouse=True)
def orders(project, api):
    api.on("/orders", Reply({"id": "o-1"}))
    project.write(
        {
            "environments/one.yaml": {"name": "One", "variables": {"id": "from-file"}},
            "environments/two.yaml": {"name": "Two", "variables": {"id": "from-file"}},
        }
    )


async def id_in(project, api, environment: str) -> str:
    await send(project, api.url + "/{{id}}", environment=environment)
    return api.received[-1].path.removeprefix("/")


async def test_an_extracted_value_outlives_the_process_in_its_own_environment(project, api):
    await send(project, f"{api.url}/orders", extract={"id": "$.id"}, environment="One")
    await project.restart()

    assert [await id_in(project, api, name) for name in ("One", "Two")] == ["o-1", "from-file"]

    await project.run(clear_current_values, environment="One")
    assert await id_in(project, api, "One") == "from-file"


async def test_an_extract_that_finds_nothing_takes_the_old_value_away(project, api):
    await send(project, f"{api.url}/orders", extract={"id": "$.id"}, environment="One")
    await send(project, f"{api.url}/orders", extract={"id": "$.gone"}, environment="One")

    assert await id_in(project, api, "One") == "from-file"


async def test_values_given_for_one_send_are_not_kept(project, api):
    await project.call("send_request", url=api.url + "/{{id}}", environment="One", variables={"id": "once"})

    assert (api.received[0].path, await id_in(project, api, "One")) == ("/once", "from-file")


async def test_sending_changes_no_tracked_file(project, api):
    def tracked():
        files = (path for path in project.root.rglob("*") if path.is_file() and ".sendoff" not in path.parts)
        return {path: path.read_bytes() for path in files}

    save_requests(project, {"one": {"url": f"{api.url}/orders", "extract": {"id": "$.id"}}})
    before = tracked()

    exchange = await project.call("send_request", collection="api", request="one", environment="One")

    assert (exchange["extracted"], tracked()) == ({"id": "o-1"}, before)


async def test_history_records_a_send_whether_or_not_it_was_answered(project, api):
    await send(project, api.url)
    with refusing() as address:
        await failure(send(project, address))

    entries = (await project.call("history_list"))["items"]

    assert [(entry.get("status"), entry["outcome"]) for entry in entries] == [
        (None, "error"),
        (200, "unchecked"),
    ]
