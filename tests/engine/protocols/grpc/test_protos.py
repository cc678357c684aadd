from tests.engine.protocols.grpc.calling import by_tool
from tests.engine.sending import failure

SERVICE = 'syntax = "proto3";\n{}\nservice S {{ rpc Go(M) returns (M); }}\n'


async def test_imports_come_from_roots_and_from_google_and_an_edit_is_seen(project):
    imports = 'import "m.proto"; import "google/api/annotations.proto"; // import "gone.proto";'
    text = SERVICE.format(imports).replace("\n", "\r\n").encode("utf-8-sig")
    project.write({"api/my s.proto": text, "vendor/m.proto": 'syntax = "proto3"; message M { bool a = 1; }'})
    asked = {"protos": ["api/my s.proto"], "import_paths": ["vendor"]}

    before = await by_tool(project, **asked)
    project.write({"vendor/m.proto": 'syntax = "proto3"; message M { bool b = 1; }'})
    after = await by_tool(project, **asked)

    assert ['"a"' in before["methods"][0]["example"], '"b"' in after["methods"][0]["example"]] == [True, True]


async def test_a_flaw_has_its_file_and_line_and_nothing_is_printed(project, capfd):
    project.write({"p/s.proto": SERVICE.format("message M { strin a = 1; }")})

    problem = await failure(by_tool(project, protos=["p/s.proto"]))

    assert problem.message == 'p/s.proto:2: "strin" is not defined.'
    assert capfd.readouterr() == ("", "")
    assert "no proto file" in (await failure(by_tool(project, protos=["p/t.proto"]))).message


async def test_an_import_cannot_lead_out_of_the_workspace(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "m.proto"
    outside.write_text('syntax = "proto3"; message M {}')
    project.write({"s.proto": SERVICE.format('import "m.proto";')})
    (project.root / "m.proto").symlink_to(outside)

    problem = await failure(by_tool(project, protos=["s.proto"], import_paths=[str(outside.parent)]))

    assert problem.message.startswith('s.proto:2: Import "m.proto" was not found')
    assert (await failure(by_tool(project, protos=[str(outside)]))).code == "path_refused"
