"""Newman's flags, given to the real command."""

import json
import shutil
import signal
import ssl
import stat
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import trustme

from tests.support import REPOSITORY, needs
from tests.support.api import Api, Reply
from tests.support.process import COMMAND, sendoff

NEWMAN = REPOSITORY / "tests/peers/node_modules/.bin/newman"
IS_OK = "pm.test('ok', () => pm.response.to.have.status(200));"
KEEPS_TOKEN = "pm.environment.set('token', pm.response.json().token); pm.globals.set('count', 2);"
TOKEN = "issued-token-value"


def write(name, content):
    Path(name).write_text(json.dumps(content))


def read(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def save_collection(base, **scripts):
    """A request for each name, at the path of that name."""
    items = [
        {"name": name, "request": f"{base}/{name}", "event": [{"listen": "test", "script": {"exec": script}}]}
        for name, script in scripts.items()
    ]
    write("c.json", {"info": {"name": "C"}, "item": items})


def run(flags):
    return sendoff("run-collection", *flags.split())


def newman(flags):
    needs(NEWMAN.exists() and shutil.which("node"), "Newman")
    return subprocess.run([NEWMAN, "run", *flags.split()], capture_output=True, timeout=120, check=False)


def paths(api):
    return [seen.path for seen in api.received]


@pytest.fixture
def logs_in(api):
    api.on("/login", Reply({"token": TOKEN}, headers={"Set-Cookie": "sid=cookie-value; Max-Age=600"}))


@pytest.mark.usefixtures("logs_in")
def test_newman_goes_on_from_our_exports_and_we_from_its(api):
    exports = "--export-environment e.json --export-globals g.json --export-cookie-jar j.json"
    imports = "-e e.json -g g.json --cookie-jar j.json"
    save_collection(api.url, login=KEEPS_TOKEN)
    assert run(f"c.json {exports}").code == 0
    assert sys.platform == "win32" or stat.S_IMODE(Path("e.json").stat().st_mode) == 0o600

    save_collection(api.url + "/{{token}}/{{count}}", next="console.log(pm.globals.get('count') + 1)")
    newman(f"c.json {imports} {exports}")
    done = run(f"c.json {imports} --verbose")

    assert [(seen.path, seen.header("Cookie")) for seen in api.received[1:]] == [
        (f"/{TOKEN}/2/next", "sid=cookie-value")
    ] * 2
    assert "/***/2/next" in done.err
    assert "| 3\n" in done.err  # still a number
    assert "cookie-value" not in done.err


def test_the_json_report_counts_as_newmans_does(api):
    api.on("/moved", Reply(status=302, headers={"Location": "/a"}))
    save_collection(api.url, a=IS_OK + "postman.setNextRequest('moved')", b=IS_OK, moved=IS_OK, c="missing()")
    flags = "c.json -n 2 --ignore-redirects -x -r json --reporter-json-export"

    assert (newman(f"{flags} theirs.json").returncode, run(f"{flags} ours.json").code) == (0, 0)

    ours, theirs = read("ours.json")["run"], read("theirs.json")["run"]
    assert ours["stats"] == {key: theirs["stats"][key] for key in ours["stats"]}
    assert len(ours["failures"]) == len(theirs["failures"]) == 4


@pytest.mark.parametrize(
    ("flags", "sent"),
    [("--bail c.json", 1), ("c.json --bail folder,failure", 1), ("c.json --bail folder", 2)],
)
def test_bail_takes_newmans_modifiers(api, flags, sent):
    api.on("/a", Reply(status=500))
    save_collection(api.url, a=IS_OK, b="missing()", c=IS_OK)

    assert (run(flags).code, len(api.received)) == (1, sent)


def test_what_has_no_effect_is_named_and_the_rest_applies(api):
    save_collection(api.url, a=IS_OK + "console.log('said'); console.log(pm.environment.get('password'))")

    done = run(
        "--reporter-cli-no-summary c.json -r cli,allure,htmlextra --reporter-htmlextra-title T --color on "
        "--disable-unicode --no-insecure-file-read --env-var password=given-in-ci --export-collection o.json"
    )

    assert (done.code, done.out) == (0, "")
    assert all(said in done.err for said in ('"allure"', "htmlextra-title", "| said", "\x1b[32m+"))
    assert "given-in-ci" not in done.err
    assert len(list(Path("newman").glob("newman-run-report-*.html"))) == 1
    assert read("o.json")["item"] == read("c.json")["item"]


def test_the_collection_environment_and_data_can_be_links(api):
    save_collection("{{base}}/{{id}}", a=IS_OK)
    api.on("/c", Reply({"collection": read("c.json")}))
    api.on("/e", Reply({"name": "E", "values": [{"key": "base", "value": api.url}]}))
    api.on("/d", Reply("id\n007\n"))

    done = run(f"{api.url}/c -e {api.url}/e -d {api.url}/d --silent")

    assert (done.code, done.out, done.err, paths(api)[-1]) == (0, "", "", "/007/a")


@pytest.mark.usefixtures("logs_in")
def test_a_rerun_of_a_postman_file_logs_in_again_and_sends_what_failed(api):
    api.on("/b", Reply(status=500))
    save_collection(api.url, login=KEEPS_TOKEN, a=IS_OK, b=IS_OK)
    assert run("c.json").code == 1
    api.on("/b", Reply())

    assert (run("c.json --rerun-failed").code, paths(api)[3:]) == (0, ["/login", "/b"])


@pytest.mark.parametrize("flags", ["--ssl-client-cert both.pem", "--ssl-client-cert-list list.json"])
def test_a_client_certificate_is_presented(flags):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert("client.test").private_key_and_cert_chain_pem.write_to_path("both.pem")

    with Api(context) as api:
        save_collection(api.url, a=IS_OK)
        write("list.json", [{"matches": [f"{api.url}/*"], "cert": {"src": "both.pem"}}])

        assert run(f"c.json --ssl-extra-ca-certs ca.pem {flags}").code == 0


def test_a_report_that_cannot_be_written_fails_the_run_and_spares_the_others(api):
    save_collection(api.url, a=IS_OK)

    done = run("c.json --reporter-junit-export c.json/r.xml --reporter-json-export=r.json")

    assert (done.code, read("r.json")["totals"]["checks"]) == (3, 1)
    assert "Could not write" in done.out


def error_in_junit():
    return ElementTree.parse("r.xml").find("testsuite/testcase[@name='Run']/error").get("message")


def test_a_run_past_its_time_limit_is_stopped_and_reported(api):
    api.stall("/a")
    save_collection(api.url, a=IS_OK)

    assert run("c.json --timeout 300 --reporter-junit-export r.xml").code == 3
    assert error_in_junit() == "It was stopped at its time limit of 300 ms."


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot catch its termination there")
def test_sigterm_still_leaves_the_reports_and_exports(api):
    arrived = api.stall("/b")
    save_collection(api.url, a=IS_OK + "pm.globals.set('far', 'a')", b=IS_OK)

    flags = ["--silent", "--reporter-junit-export", "r.xml", "--export-globals", "g.json"]
    with subprocess.Popen([*COMMAND, "run-collection", "c.json", *flags]) as process:
        assert arrived.wait(60)
        process.send_signal(signal.SIGTERM)

    assert (process.returncode, error_in_junit()) == (3, "It was cancelled before the end.")
    assert read("g.json")["values"][0]["value"] == "a"


async def test_a_stored_run_can_be_reported_later(project, api):
    project.write({"collections/c/a.yaml": {"url": api.url}})
    run_id = (await project.call("run_collection", collection="c"))["runId"]

    done = sendoff("report", run_id, "-o", "r.json", "-w", project.root)

    assert (done.out, read("r.json")["runId"]) == ("Wrote r.json\n", run_id)
