"""The paths that agents and workspace files name."""

import pytest

from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.secrets import permit
from sendoff.safety.paths import confine
from tests.support.project import AGENT


@pytest.mark.parametrize(
    "path",
    [
        "../rows.csv",
        "link/rows.csv",
        ".git/config",
        "a/.GIT/config",
        ".sendoff/state.sqlite",
        ".env.local",
        "a\0",
    ],
)
async def test_a_path_stays_inside_the_workspace_and_out_of_its_private_parts(project, tmp_path, path):
    (project.root / "link").symlink_to(tmp_path)

    with pytest.raises(RefusedError):
        confine(path, project.root, allowed=())


async def test_a_person_can_allow_a_path_and_take_that_back(project, api, tmp_path):
    (tmp_path / "rows.csv").write_text("id\n1\n2\n")
    project.write({"collections/c/a.yaml": {"url": api.url + "/{{id}}"}})

    await project.run(permit, paths=[tmp_path / "rows.csv"])
    await project.call("run_collection", AGENT, collection="c", data="../rows.csv")
    await project.run(permit, paths=[tmp_path / "rows.csv"], revoke=True)

    assert [seen.path for seen in api.received] == ["/1", "/2"]
    with pytest.raises(RefusedError, match="outside the workspace"):
        await project.call("run_collection", AGENT, collection="c", data="../rows.csv")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_spec", {"spec": "x" * 300}),
        ("save_test", {"collection": "Shop", "request": "Health", "to_folder": "x" * 300}),
    ],
)
async def test_a_name_that_is_too_long_for_a_file_is_the_callers_mistake(sample, tool, arguments):
    with pytest.raises(UsageError):
        await sample.call(tool, **arguments)
