import json

import pytest

from sendoff.model.errors import SendoffError
from tests.support.api import Api, Reply
from tests.support.process import sendoff
from tests.support.project import AGENT, Project


def test_settings_are_set_listed_and_unset(project: Project):
    def settings(*words: str) -> list[list[str]]:
        return [line.split() for line in sendoff("settings", *words, "-w", project.root).out.splitlines()]

    settings("set", "proxy", "http://ada:hunter22@127.0.0.1:1")
    assert settings("set", "ca_files", '["ca.pem"]', "--shared")[1:] == [
        ["proxy", "http://ada:***@127.0.0.1:1", "you"],
        ["caFiles", '["ca.pem"]', "the", "workspace"],
    ]
    assert json.loads(project.read("workspace.json"))["settings"] == {"caFiles": ["ca.pem"]}

    settings("unset", "proxy")
    settings("unset", "caFiles", "--shared")
    assert " ".join(*settings("list")) == "Every setting has its default."


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("unset", "timout"), 'Did you mean "timeout"?'),
        (("set", "timeout", "soon"), "timeout"),
        (("set", "caFiles", "[ca.pem]"), "not JSON"),
    ],
)
def test_a_mistake_is_named(project: Project, words: tuple[str, ...], complaint: str):
    done = sendoff("settings", *words, "-w", project.root)

    assert done.code == 2
    assert complaint in done.err


async def test_a_running_server_follows_a_change_but_cannot_make_one(project: Project, api: Api):
    api.on("/old", Reply(status=302, headers={"Location": "/new"}))
    assert (await project.call("send_request", AGENT, url=f"{api.url}/old"))["status"] == 200

    sendoff("settings", "set", "followRedirects", "false", "-w", project.root)

    assert (await project.call("send_request", AGENT, url=f"{api.url}/old"))["status"] == 302
    with pytest.raises(SendoffError, match="change_setting"):
        await project.call("change_setting", AGENT, key="proxy", value=api.url)
