import json
import zipfile

import pytest

from sendoff.formats.reading import read_source
from sendoff.formats.source import ImportSource
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.settings import Limits
from sendoff.operations.areas.importing import import_file
from tests.formats.exports import collection, item
from tests.support import corpus
from tests.support.process import sendoff
from tests.support.project import Project


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_read_in_each_encoding_of_json(encoding):
    content = json.dumps(collection(item("Café")), ensure_ascii=False).encode(encoding)
    [step] = read_source(ImportSource("a.json", content, Limits())).collections[0].steps()
    assert step.request.name == "Café"


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "ends too soon"),
        (b'[{"id": 1}]', "is in no format"),
        (b"\x89PNG\r\n\x1a\n\0", "is not a text file"),
        (b"// mine\n{}", "allows no comments"),
        (b'{"item": [\n{"name"', "a.json:2: It is not valid JSON"),
        (b'{"item": [{"request": {"url": 5}}]}', '"item.0.request.url" should be a mapping'),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, told):
    with pytest.raises(UsageError, match=told):
        read_source(ImportSource("a.json", content, Limits()))


def test_a_download_that_is_not_json_is_not_blamed_on_its_syntax():
    with pytest.raises(UsageError, match="is in no format"):
        read_source(ImportSource("The download", b"<html>", Limits()))


async def test_a_folder_gives_all_that_it_holds_and_says_what_was_broken(project, tmp_path):
    files = {
        "a/shop.json": json.dumps(collection(item())),
        "b/shop.json": json.dumps(collection(item(), item())),
        "staging.json": '{"name": "Staging", "values": []}',
        "package.json": '{"name": "unrelated"}',
        "cut.json": '{"info": ',
        "node_modules/other/shop.json": json.dumps(collection(item())),
    }
    Project(tmp_path / "exports").write(files)

    report = await project.run(import_file, source="exports")

    assert (report.collections, report.environments, report.requests) == (["Shop", "Shop 2"], ["Staging"], 3)
    assert report.notes[0].startswith("A file was left out. cut.json:1")


async def test_a_zip_that_is_cut_short_or_swells_is_refused(project, tmp_path, home):
    with zipfile.ZipFile(tmp_path / "dump.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("shop.json", json.dumps(collection(item())) + " " * 100_000)
    (tmp_path / "cut.zip").write_bytes((tmp_path / "dump.zip").read_bytes()[:-30])
    (home / "settings.yaml").write_text("limits: {fileBytes: 10000}")

    for name, told in (("cut.zip", "not a usable zip file"), ("dump.zip", "unpacked size")):
        with pytest.raises(SendoffError, match=told):
            await project.run(import_file, source=name)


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
