import sys

import pytest

from sendoff.gui.actions import Command
from tests.support import REPOSITORY


def test_no_two_commands_share_a_key():
    keys = [key for command in Command for key in command.keys]

    assert sorted(keys) == sorted(set(keys))


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS writes keys as symbols")
@pytest.mark.usefixtures("qapp")
def test_the_manual_has_every_key():
    keys = (REPOSITORY / "docs/app.md").read_text(encoding="utf-8").partition("## Keys")[2]

    assert [command.shortcut for command in Command if command.shortcut not in keys] == []
