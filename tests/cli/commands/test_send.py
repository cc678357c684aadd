"""`sendoff send`, `history` and `value`."""

from tests.support.api import Reply
from tests.support.process import sendoff


def test_only_the_body_goes_to_stdout_and_no_workspace_is_needed(api):
    api.on("/orders", Reply('{"total":  1.10, "note": "[red]é[/]"}', status=201))

    done = sendoff("send", f"{api.url}/orders", "-d", '{"a": 1}', "-H", "X-Tag: a", "-H", "X-Tag: b")

    assert (done.code, done.out) == (0, '{"total":  1.10, "note": "[red]é[/]"}')
    assert "201 Created" in done.err
    (seen,) = api.received
    assert (seen.method, seen.body, seen.header("Content-Type")) == ("POST", b'{"a": 1}', "application/json")
    assert [value for name, value in seen.headers if name == "X-Tag"] == ["a", "b"]


def test_files_go_up_and_come_down_byte_for_byte(api, tmp_path):
    api.on("/copy", lambda seen: Reply(seen.body))
    (tmp_path / "up.bin").write_bytes(bytes(range(256)))

    assert sendoff("send", "put", f"{api.url}/copy", "--body-file", "up.bin", "-o", "down.bin").code == 0

    assert api.received[0].method == "PUT"
    assert (tmp_path / "down.bin").read_bytes() == bytes(range(256))


async def test_a_failed_check_exits_with_1_and_cannot_paint_over_the_terminal(project, api):
    api.on("/", Reply("\x1b[2Jall is well", headers={"X-Note": "[bold]plain"}))
    request = {"url": api.url, "assertions": [{"type": "equals", "expected": "ok"}]}
    project.write({"collections/c/users.list.yaml": request})

    done = sendoff("send", "users.list", "-i", "-w", project.root, FORCE_COLOR="1")

    assert done.code == 1
    assert "\x1b[2J" not in done.out + done.err
    assert "[bold]plain" in done.out
    assert "Expected:" in done.err


async def test_one_command_uses_what_the_last_one_extracted(sample, monkeypatch):
    monkeypatch.chdir(sample.root)
    assert sendoff("send", "Shop", "Log in").code == 0
    assert sendoff("send", "Create order").code == 0

    assert sendoff("value", "list", "--json").data["values"] == {"accessToken": "***", "orderId": "o-1001"}
    rows = sendoff("history").out.splitlines()
    assert [row.split()[-1].rpartition("/")[2] for row in rows[1:]] == ["orders", "login"]
    assert '"o-1001"' in sendoff("history", "--show", rows[1].split()[0]).out

    assert sendoff("value", "clear").code == 0
    assert "{{accessToken}} is not defined" in sendoff("send", "Create order").err


async def test_a_script_reads_a_secret_only_in_the_send_that_trusts_it(project, api):
    script = "pm.request.headers.add({ key: 'X-Length', value: pm.variables.get('pin').length })"
    project.write({"collections/c/a.yaml": {"url": api.url, "preRequestScript": script}})

    trusted, plain = (
        sendoff("send", "a", *flags, "-w", project.root, SENDOFF_SECRET_PIN="0123456789")
        for flags in (["--trust-scripts"], [])
    )

    assert [seen.header("X-Length") for seen in api.received] == ["10", str(len("{{pin}}"))]
    assert ("not trusted" in trusted.err, "not trusted" in plain.err) == (False, True)
