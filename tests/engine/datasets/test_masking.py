import json

from tests.support.project import AGENT


async def test_the_workspaces_paths_mask_cells_and_parts_of_them(project):
    paths = ["$.ssn", "$[*].iban", "$.people[*].card", "$.holder"]
    row = {"id": 1, "ssn": 78, "iban": "DE89", "people": [{"card": 4, "n": 1.5}], "body": '{"holder": "Ada"}'}
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "redact": {"paths": paths}},
            "rows.json": json.dumps([row]),
        }
    )

    (shown,) = (await project.call("read_dataset", AGENT, path="rows.json"))["items"]

    assert shown == {
        "id": "1",
        "ssn": "***",
        "iban": "***",
        "people": '[{"card":"***","n":1.5}]',
        "body": '{"holder":"***"}',
    }
