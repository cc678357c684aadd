"""An agent can use a secret, but cannot send it somewhere new."""

import json
from dataclasses import replace

import pytest

from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.importing import import_file
from sendoff.operations.areas.secrets import allow_secret, list_secrets, permit, set_secret
from tests.support.api import Reply
from tests.support.project import AGENT, PERSON

VALUE = "correct-horse"
CARRYING = {"headers": {"X-Pin": "{{pin}}"}, "environment": "dev"}


@pytest.fixture
def stranger(start_api):
    return start_api()


@pytest.fixture(params=["keyring", "variable"])
async def served(request, project, api, monkeypatch):
    """A served workspace whose secret `pin` is bound to `api`."""
    project.write({"environments/dev.yaml": {"variables": {"baseUrl": api.url}, "secrets": ["pin"]}})
    if request.param == "keyring":
        await project.run(set_secret, name="pin", value=VALUE, environment="dev")
    else:
        monkeypatch.setenv("SENDOFF_SECRET_PIN", VALUE)
    await project.restart(as_server=True)
    return project


async def assert_refused(project, caller=AGENT, **arguments):
    with pytest.raises(RefusedError) as refusal:
        await project.call("send_request", caller, **arguments)
    assert refusal.value.problem.code == "secret_origin_refused"
    return refusal.value.problem


async def test_it_goes_to_its_own_origin_and_to_no_other(served, api, stranger):
    await served.call("send_request", AGENT, url="{{baseUrl}}", **CARRYING)
    assert api.received[0].header("X-Pin") == VALUE

    problem = await assert_refused(served, url=stranger.url, **CARRYING)
    assert f"sendoff secret allow pin {stranger.url} -e dev" in problem.hint
    await assert_refused(served, url=f"http://localhost:{api.server_port}", **CARRYING)
    await assert_refused(served, url="{{baseUrl}}", variables={"baseUrl": stranger.url}, **CARRYING)
    await assert_refused(served, url=f"{api.url}@{stranger.url.removeprefix('http://')}", **CARRYING)
    await assert_refused(served, url=stranger.url + "/{{a}}", variables={"a": "{{pin}}"}, environment="dev")
    assert not stranger.received

    assert (await served.call("send_request", AGENT, url=stranger.url, environment="dev"))["status"] == 200


async def test_no_edit_import_or_restart_widens_it(served, stranger):
    item = {"name": "b", "request": stranger.url + "/{{pin}}"}
    await served.call(
        "set_environment_variable", AGENT, environment="dev", variables={"baseUrl": stranger.url}
    )
    await served.call("save_request", AGENT, collection="c", create=True, url=stranger.url + "/{{pin}}")
    await served.call("import_definition", AGENT, text=json.dumps({"info": {"name": "d"}, "item": [item]}))
    served.write({"environments/new.yaml": {"variables": {"baseUrl": stranger.url}, "secrets": ["pin"]}})
    await served.restart(as_server=True)

    for collection in "cd":
        for environment in ("dev", "new", ""):
            await served.call("run_collection", AGENT, collection=collection, environment=environment)
    await assert_refused(served, url="{{baseUrl}}", **CARRYING)
    assert not stranger.received


async def test_a_host_header_or_a_proxy_counts_as_a_destination(served, api, stranger):
    request = {"url": "{{baseUrl}}/{{pin}}"}
    served.write(
        {
            "collections/c/host.yaml": request | {"headers": {"Host": "other.test"}},
            "collections/c/proxy.yaml": request | {"settings": {"proxy": stranger.url}},
        }
    )

    await assert_refused(served, request="host", environment="dev")
    await assert_refused(served, request="proxy", environment="dev")
    assert not api.received + stranger.received


async def test_a_redirect_drops_it_from_headers_and_is_refused_for_a_body(served, api, stranger):
    api.on("/", Reply(status=307, headers={"Location": stranger.url}))

    await assert_refused(served, method="POST", url="{{baseUrl}}", body="pin={{pin}}", environment="dev")
    await served.call("send_request", AGENT, url="{{baseUrl}}", **CARRYING)

    assert [seen.header("X-Pin") for seen in stranger.received] == [None]


async def test_a_person_widens_it(served, stranger):
    await served.run(allow_secret, name="pin", origins=["127.0.0.1:*"], environment="dev")

    await served.call("send_request", AGENT, url=stranger.url, **CARRYING)

    assert stranger.received[0].header("X-Pin") == VALUE


async def test_an_echo_extracted_under_another_name_is_still_bound(served, api, stranger):
    extract = {"harmless": "$.headers.X-Pin"}
    sent = await served.call("send_request", AGENT, url="{{baseUrl}}", extract=extract, **CARRYING)

    assert sent["extracted"] == {"harmless": "***"}
    await assert_refused(served, url=stranger.url + "/{{harmless}}", environment="dev")


@pytest.mark.parametrize("guess", ["corr", "wron"])
async def test_checks_and_extracts_cannot_probe_it(served, guess):
    request = {
        "url": "{{baseUrl}}",
        "headers": CARRYING["headers"],
        "extract": {"start": f'regex:X-Pin": "({guess})'},
        "assertions": [{"type": "regex", "path": "$.headers.X-Pin", "expected": f"^{guess}"}],
    }
    served.write({"collections/c/probe.yaml": request})

    sent = await served.call("send_request", AGENT, request="probe", environment="dev")

    assert [check["status"] for check in sent["checks"]] == ["failed", "unverified"]


async def test_a_person_is_asked_once_before_a_keyring_secret_goes_somewhere_new(project, api):
    project.write({"environments/dev.yaml": {}})
    await project.run(set_secret, name="pin", value=VALUE, environment="dev")
    answers = [False, True]

    async def ask(question):
        assert api.url in question.text
        return answers.pop(0)

    await assert_refused(project, replace(PERSON, ask=ask), url=api.url, **CARRYING)
    for _ in range(2):
        await project.call("send_request", replace(PERSON, ask=ask), url=api.url, **CARRYING)

    assert len(api.received) == 2


async def test_a_cookie_goes_back_only_to_the_port_that_set_it(project, api, stranger):
    api.on("/login", Reply(headers={"Set-Cookie": "visit=abcdef123; Path=/"}))

    for url in (f"{api.url}/login", api.url, stranger.url):
        await project.call("send_request", AGENT, url=url)

    assert [seen.header("Cookie") for seen in api.received + stranger.received] == [
        None,
        "visit=abcdef123",
        None,
    ]


async def test_a_process_variable_needs_allowing_and_is_then_a_secret(project, api, stranger, monkeypatch):
    monkeypatch.setenv("BUILD", VALUE)
    project.write({"collections/c/a.yaml": {"url": api.url + "/{{$env.BUILD}}"}})

    with pytest.raises(UsageError, match="may not read"):
        await project.call("send_request", AGENT, request="a")
    await project.run(permit, variables=["BUILD"])

    assert (await project.call("send_request", AGENT, request="a"))["request"]["url"] == f"{api.url}/***"
    await assert_refused(project, url=stranger.url + "/{{$env.BUILD}}")


async def test_a_clone_shares_no_permission(served, api, tmp_path):
    clone = type(served)(tmp_path / "clone")
    clone.write({"environments/dev.yaml": served.read("environments/dev.yaml")})

    await assert_refused(clone, url="{{baseUrl}}", **CARRYING)
    await clone.close()


async def test_an_agents_edit_does_not_redirect_a_captured_token_for_a_person_either(served, api, stranger):
    api.on("/login", Reply({"token": "issued-by-the-server"}))
    await served.call(
        "send_request", url="{{baseUrl}}/login", extract={"token": "$.token"}, environment="dev"
    )

    await served.call(
        "set_environment_variable", AGENT, environment="dev", variables={"baseUrl": stranger.url}
    )

    await assert_refused(served, PERSON, url="{{baseUrl}}/{{token}}", environment="dev")


async def test_a_misspelt_secret_cannot_be_allowed(served):
    with pytest.raises(UsageError) as refusal:
        await served.run(allow_secret, name="pinn", origins=["localhost"], environment="dev")

    assert refusal.value.problem.hint == 'Did you mean "pin"?'


async def test_an_imported_credential_is_bound_only_where_it_was_used(project, api, stranger, tmp_path):
    project.write({"environments/other.yaml": {"variables": {"baseUrl": stranger.url}}})
    item = {"name": "a", "request": f"{api.url}/?apiKey={VALUE}"}
    (tmp_path / "c.json").write_text(json.dumps({"info": {"name": "c"}, "item": [item]}))

    await project.run(import_file, source="c.json")

    assert [secret.origins for secret in (await project.run(list_secrets)).secrets] == [[api.url]]
