"""Other people's documents can be outlined, and their schemas used."""

import json
import shutil

from sendoff.contracts.apis import find_api
from sendoff.operations.areas.apis import openapi_outline
from tests.support import corpus
from tests.support.project import Project


async def test_each_is_outlined_whole_and_each_endpoint_is_found_again(project: Project) -> None:
    folder = shutil.copytree(corpus("openapi"), project.root / "specs", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    for name in json.loads((folder / "expected.json").read_text()):
        document = find_api(project.dispatcher.session, name).document
        endpoints = document.definition.endpoints

        outline = await project.run(openapi_outline, spec=name, limit=500)

        assert sorted(it.endpoint for it in outline.items) == sorted(it.key for it in endpoints)
        assert [document.router.find(it.key) for it in endpoints] == list(endpoints)
        schemas = (
            content.schema for it in endpoints[::10] for each in it.responses for content in each.contents
        )
        kinds = {
            it.kind for schema in schemas for it in document.validators.deviations(True, schema, "response")
        }
        assert kinds <= {"wrong_type", "invalid_value"}
