import json
import os
import sys
from pathlib import Path

import pytest
from pydantic.alias_generators import to_camel

from sendoff.model.errors import SendoffError
from sendoff.model.settings import HttpSettings, Limits
from sendoff.operations.areas.settings import change_setting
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


async def test_the_theme_and_a_limit_are_set_and_unset(project: Project):
    await project.run(change_setting, key="theme", value="dark")
    await project.run(change_setting, key="limits.historyDays", value="7")

    listed = sendoff("settings", "list", "-w", project.root).out.splitlines()[1:]
    assert [line.split() for line in listed] == [["theme", "dark", "you"], ["limits.historyDays", "7", "you"]]
    assert (await project.run(change_setting, key="limits.historyDays")).limits == Limits()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"key": "proxy", "value": "not a url"}, "address is not valid"),
        ({"key": "proxy", "value": "ftp://proxy.test", "is_shared": True}, "address is not valid"),
        ({"key": "theme", "value": "pink"}, "'light' or 'dark'"),
        ({"key": "limits.redirects", "value": "many"}, "redirects"),
        ({"key": "limits.redirects", "value": "50", "is_shared": True}, "a workspace has none"),
    ],
)
async def test_a_value_that_could_not_work_is_refused(project: Project, change: dict, complaint: str):
    with pytest.raises(SendoffError, match=complaint):
        await project.run(change_setting, **change)


@pytest.mark.parametrize("proxy", ["proxy.test:3128", "socks5h://[::1]:1080", "{{proxyUrl}}", ""])
async def test_a_proxy_may_lack_its_scheme_be_a_variable_or_be_none(project: Project, proxy: str):
    assert (await project.run(change_setting, key="proxy", value=proxy, is_shared=True)).shared.proxy == proxy


async def test_a_running_server_follows_a_change_but_cannot_make_one(project: Project, api: Api):
    api.on("/old", Reply(status=302, headers={"Location": "/new"}))
    assert (await project.call("send_request", AGENT, url=f"{api.url}/old"))["status"] == 200

    sendoff("settings", "set", "followRedirects", "false", "-w", project.root)

    assert (await project.call("send_request", AGENT, url=f"{api.url}/old"))["status"] == 302
    with pytest.raises(SendoffError, match="change_setting"):
        await project.call("change_setting", AGENT, key="proxy", value=api.url)


def test_a_passphrase_is_kept_for_its_owner_alone_and_never_printed(project: Project):
    certificates = '[{"host": "a.test", "cert": "c.pem", "passphrase": "open sesame"}]'

    changed = sendoff("settings", "set", "clientCertificates", certificates, "-w", project.root)
    listed = sendoff("settings", "list", "--json", "-w", project.root)

    assert '"passphrase":"***"' in changed.out
    assert listed.data["own"]["clientCertificates"][0]["passphrase"] == "***"
    file = Path(os.environ["SENDOFF_HOME"], "settings.yaml")
    assert "open sesame" in file.read_text()
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0


def test_own_settings_need_no_workspace_and_a_bracket_is_no_list():
    assert sendoff("settings", "set", "noProxy", "[::1],localhost").code == 0

    assert sendoff("settings", "list", "--json").data["own"] == {"noProxy": "[::1],localhost"}
    assert "no workspace" in sendoff("settings", "set", "timeout", "1s", "--shared").err


@pytest.mark.parametrize("field", HttpSettings.model_fields)
async def test_every_setting_is_known_by_the_name_that_files_use(project: Project, field: str):
    assert (await project.run(change_setting, key=to_camel(field))).own.as_written() == {}
