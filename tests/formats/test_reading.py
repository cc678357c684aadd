import json

import pytest

from sendoff.formats.reading import read_definition
from sendoff.model.errors import UsageError
from sendoff.model.settings import Limits
from sendoff.operations.areas.importing import import_file
from tests.formats.exports import collection, item
from tests.support import corpus
from tests.support.process import sendoff


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_read_in_each_encoding_of_json(encoding):
    content = json.dumps(collection(item("Café")), ensure_ascii=False).encode(encoding)
    [step] = read_definition(content, "a.json", Limits()).collections[0].steps()
    assert step.request.name == "Café"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "ends too soon"),
        (b'[{"id": 1}]', "is not a Postman"),
        (b"// mine\n{}", "allows no comments"),
        (b'{"openapi": "3.1.0"}', "is not a Postman"),
        (b'{"item": [\n{"name"', "a.json:2: It is not valid JSON"),
        (b'{"item": [{"request": {"url": 5}}]}', '"item.0.request.url" should be a mapping'),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, told):
    with pytest.raises(UsageError, match=told):
        read_definition(content, "a.json", Limits())


def test_a_download_that_is_not_json_is_not_blamed_on_its_syntax():
    with pytest.raises(UsageError, match="is not a Postman"):
        read_definition(b"<html>", "The download", Limits())


def test_any_name_can_be_imported_where_file_names_are_ascii(project, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(collection(item("Café"), item("注文"))))

    done = sendoff("import", "a.json", "-w", project.root, "--json", LC_ALL="C", PYTHONUTF8="0")

    assert done.data["requests"] == 2


async def test_real_collections_import_whole(project):
    folder = corpus("postman-import")
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        report = await project.run(import_file, source=str(folder / name))
        assert report.requests == expected["requests"]

    assert not any(listed.get("problems") for listed in (await project.call("list_collections"))["items"])


async def test_every_export_that_newman_is_tested_with_imports(project):
    folder = corpus("postman")
    exports = [path for path in folder.glob("*/*.json") if not path.name.endswith("_data.json")]

    assert exports
    for path in sorted(exports):
        report = await project.run(import_file, source=str(path))
        assert report.requests or report.environments or report.format == "Postman globals", path
