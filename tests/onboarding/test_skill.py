"""The skill, and the other texts that tell an agent about Sendoff."""

import json
import re

import pytest
import yaml

from sendoff.mcp_server.listing import INSTRUCTIONS
from sendoff.model.errors import ConsentRequiredError
from sendoff.onboarding.skill import skill_text
from sendoff.operations.areas.briefing import install_skill, open_skill
from sendoff.operations.registry import all_tools
from tests.support import REPOSITORY
from tests.support.process import sendoff

TOOLS = {tool.name: tool for tool in all_tools()}
ARGUMENTS = {name for tool in TOOLS.values() for name in tool.input_schema["properties"]}


def tools_named_in(text):
    of_one_word = TOOLS.keys() & re.findall(r"`([a-z]+)`", text)
    return set(re.findall(r"(?<![\w/.])[a-z]+(?:_[a-z]+)+\b", text)) - ARGUMENTS | of_one_word


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    return tmp_path / "user"


def test_its_front_matter_is_what_agents_accept():
    front = yaml.safe_load(skill_text().split("---\n")[1])

    assert front["name"] == "sendoff"
    assert 0 < len(front["description"]) <= 1024


async def test_no_text_names_a_tool_that_is_missing(project):
    briefing = (await project.call("agents_init", dry_run=True))["text"]
    llms = (REPOSITORY / "llms.txt").read_text(encoding="utf-8")

    assert tools_named_in(" ".join((skill_text(), INSTRUCTIONS, briefing, llms))) - TOOLS.keys() == set()


async def test_the_guide_is_whole_and_names_every_tool_and_no_other(project):
    result = await project.call("sendoff_guide")

    assert "truncated" not in result
    assert tools_named_in(result["guide"]) == TOOLS.keys()


def test_llms_txt_links_to_every_page_of_the_manual():
    links = re.findall(r"\]\(([^)]+)\)", (REPOSITORY / "llms.txt").read_text(encoding="utf-8"))

    assert [link for link in links if not (REPOSITORY / link).exists()] == []
    assert {f"docs/{page.name}" for page in REPOSITORY.glob("docs/*.md")} - set(links) == set()


async def test_installing_asks_before_it_replaces_an_edited_copy(project, user):
    file = user / ".claude/skills/sendoff/SKILL.md"
    assert (await project.run(open_skill)).state == "missing"
    assert (await project.run(install_skill)).path == str(file)
    assert (await project.run(install_skill)).state == "current"

    file.write_text("My own version")
    with pytest.raises(ConsentRequiredError):
        await project.run(install_skill)
    assert file.read_text() == "My own version"

    await project.run(install_skill, confirm=True)
    assert file.read_text(encoding="utf-8") == skill_text()


def test_the_command_prints_or_installs_it_without_a_workspace(user):
    assert sendoff("agents", "skill").out == skill_text()
    assert not (user / ".claude").exists()

    assert sendoff("agents", "skill", "--folder", "~/.agents/skills").code == 0
    assert (user / ".agents/skills/sendoff/SKILL.md").read_text(encoding="utf-8") == skill_text()


def test_agent_info_describes_this_installation(project):
    nowhere = json.loads(sendoff("agent-info").out)
    done = sendoff("agent-info", "-w", project.root, "--json")
    info = done.data
    commands = {command["usage"]: command for command in info["commands"]}

    assert (nowhere["workspace"], nowhere["mcp"]["command"][-1]) == (None, "mcp-server")
    assert info["workspace"]["name"] == "Test"
    assert info["mcp"]["command"][-3:] == ["mcp-server", "-w", str(project.root)]
    assert "--dry-run" in commands["sendoff agents init"]["options"]
    assert "sendoff call TOOL [JSON]" in commands
    assert list(info["exitCodes"]) == ["0", "1", "2", "3"]
    assert info["output"]["envelope"] == list(done.envelope)
