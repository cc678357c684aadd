"""`sendoff snippet` and `sendoff send --snippet`."""

from tests.support.process import sendoff


def test_a_snippet_is_parsed_from_stdin_without_a_workspace():
    done = sendoff("snippet", "parse", stdin="curl shop.test -H 'X-Api-Key: typed-1' -d '[red]a' --retry 2")

    assert done.out.splitlines()[:2] == ["POST http://shop.test", "X-Api-Key: {{apiKey}}"]
    assert done.out.endswith("\n[red]a\n")
    assert "--retry was ignored" in done.err


def test_a_sent_snippet_finds_its_file_in_the_current_folder(api, tmp_path):
    (tmp_path / "up.bin").write_bytes(bytes(range(256)))

    done = sendoff("send", "--snippet", "-", stdin=f"curl {api.url} --data-binary @up.bin")

    assert (done.code, api.received[0].body) == (0, bytes(range(256)))


def test_send_takes_exactly_one_thing_to_send():
    assert sendoff("send").code == sendoff("send", "Health", "--snippet", "curl a.test").code == 2


def test_only_the_code_goes_to_stdout(project):
    project.write({"collections/shop/one.yaml": {"url": "{{baseUrl}}/orders"}})

    done = sendoff("snippet", "write", "one", "-w", project.root)

    assert done.out == 'curl "${SENDOFF_SECRET_BASEURL:?}"/orders \\\n  --location\n'
    assert "SENDOFF_SECRET_BASEURL" in done.err
