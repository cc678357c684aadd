import pytest

from sendoff.model.errors import SendoffError
from sendoff.model.flows.designs import Design
from sendoff.model.flows.edits import update_step
from sendoff.operations.areas.flow_designing import NamesFile, SaveDesign, open_design, save_design
from sendoff.operations.areas.trust import ListScripts, list_scripts
from tests.support.project import PERSON, Project

FILE = "tests/flow.yaml"
TWO = "tests:\n  - id: a\n    ms: 1\n  - id: b\n    ms: 2\n"


async def opened(project: Project, content: str) -> Design:
    project.write({FILE: content})
    return await project.dispatcher.run(open_design, NamesFile(path=FILE), PERSON)


async def save(project: Project, base: Design, design: Design) -> None:
    await project.dispatcher.run(save_design, SaveDesign(path=FILE, base=base, design=design), PERSON)


def with_pause(base: Design, milliseconds: int) -> Design:
    return base.replace(flow=update_step(base.flow, "a", {"ms": milliseconds}))


async def test_what_another_changed_just_before_a_save_is_merged_in(project: Project):
    base = await opened(project, TWO)
    project.write({FILE: "# Theirs\n" + TWO.replace("2", "20")})

    await save(project, base, with_pause(base, 10))

    assert project.read(FILE) == "# Theirs\n" + TWO.replace("2", "20").replace("1", "10")


@pytest.mark.parametrize("theirs", [TWO.replace("1", "5"), "tests: [\n"])
async def test_a_clash_saves_nothing(project: Project, theirs: str):
    base = await opened(project, TWO)
    project.write({FILE: theirs})

    with pytest.raises(SendoffError, match="changed elsewhere"):
        await save(project, base, with_pause(base, 10))

    assert project.read(FILE) == theirs


async def test_a_file_that_is_gone_is_written_anew(project: Project):
    base = await opened(project, TWO)
    (project.root / FILE).unlink()

    await save(project, base, with_pause(base, 10))

    assert project.read(FILE) == TWO.replace("1", "10")


async def test_mending_a_broken_file_does_not_trust_the_scripts_that_it_had(project: Project):
    base = await opened(project, "tests:\n  - { script: 'return 1', nme: a }\n")

    await save(project, base, Design(text=base.text.replace("nme", "name")))

    listed = await project.dispatcher.run(list_scripts, ListScripts(), PERSON)
    assert [(script.source, script.is_trusted) for script in listed.scripts] == [("return 1", False)]
