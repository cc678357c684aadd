"""`sendoff init`, `import`, `env`, `secret`, `allow`, `call` and `doctor`, as a new user meets them."""

import json

from tests.support.process import sendoff


def test_from_an_empty_folder_to_a_request_with_a_secret(api, start_api, tmp_path):
    request = {"url": "{{baseUrl}}/me", "header": [{"key": "X-Pin", "value": "{{pin}}"}]}
    collection = {"info": {"name": "Bank"}, "item": [{"name": "Me", "request": request}]}
    (tmp_path / "bank.json").write_text(json.dumps(collection))

    assert sendoff("init", "bank").code == 0
    imported = sendoff("import", "bank.json", "--json").data
    assert (imported["collections"], imported["requests"], imported["placeholders"]) == (["Bank"], 1, [])

    assert sendoff("env", "set", "--create", "-e", "Dev", f"baseUrl={api.url}").code == 0
    assert sendoff("env", "use", "dev").out == "Dev is active.\n"
    saved = sendoff("secret", "set", "pin", stdin="correct-horse\n")
    assert saved.out.splitlines()[1].split() == ["pin", "Dev", "keyring", api.url]
    assert sendoff("env", "list").out.splitlines()[1].split() == ["*", "Dev", "baseUrl", "pin"]

    assert "correct-horse" not in sendoff("send", "Me").out
    assert api.received[0].header("X-Pin") == "correct-horse"

    other = start_api()
    assert "sendoff secret allow pin" in sendoff("send", "Me", "--var", f"baseUrl={other.url}").err
    assert sendoff("secret", "allow", "pin", other.url).code == 0
    assert sendoff("send", "Me", "--var", f"baseUrl={other.url}").code == 0

    assert sendoff("secret", "remove", "pin", "--json").data == {"secrets": []}


async def test_init_leaves_an_existing_workspace_alone(project):
    before = project.read("workspace.json")

    assert "already a workspace" in sendoff("init", project.root).err
    assert project.read("workspace.json") == before


async def test_allow_lists_what_is_allowed(project, tmp_path):
    sendoff("allow", "env", "BUILD", "-w", project.root)

    allowed = sendoff("allow", "path", ".", "-w", project.root, "--json").data

    assert allowed == {"variables": ["BUILD"], "paths": [str(tmp_path.resolve())]}


async def test_call_always_prints_the_envelope(sample):
    def call(*arguments, stdin=""):
        return sendoff("call", *arguments, "-w", sample.root, stdin=stdin)

    assert call("list_requests", "-", stdin='{"limit": 1}').data["nextCursor"] == "1"
    assert call("list_requests", "{limit: 1}").envelope["errors"][0]["code"] == "invalid_arguments"
    assert call("set_secret", '{"name": "a", "value": "b"}').envelope["errors"][0]["code"] == "not_found"

    unconfirmed = call("delete_request", '{"collection": "Shop", "request": "Health"}')
    assert (unconfirmed.code, unconfirmed.envelope["errors"][0]["code"]) == (2, "confirmation_required")


async def test_doctor_names_a_broken_file_and_a_secret_without_a_value(project):
    assert sendoff("doctor").code == 0

    project.write(
        {"collections/c/a.yaml": "url: {{baseUrl}}\n", "environments/dev.yaml": {"secrets": ["pin"]}}
    )
    done = sendoff("doctor", "-w", project.root)

    assert done.code == 1
    assert "collections/c/a.yaml:1" in done.out
    assert "pin has no value in dev" in done.out
