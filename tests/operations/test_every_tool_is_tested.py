"""Running a tool's example shows only that it does not fail. Each also needs a test of what it gives."""

import re

from sendoff.operations.registry import all_tools
from tests.support import REPOSITORY

TESTS = REPOSITORY / "tests"
NOT_RUN = ("benchmarks", "fixtures", "peers")
OF_ALL_TOOLS = (TESTS / "support/examples.py", TESTS / "operations/test_registry.py")

# Such as `call("NAME"`, `call(client, "NAME"`, `run(NAME` or `TOOL = "NAME"`. A mere mention does not count.
CALL = re.compile(r"""(?:\((?:\s*\w+,)?\s*"(?=\w+")|\.run\(\s*|TOOL = ")(\w+)""")


def test_every_tool_is_called_by_name_in_some_test():
    folders = (it for it in TESTS.iterdir() if it.is_dir() and it.name not in NOT_RUN)
    files = [*TESTS.glob("*.py"), *(file for folder in folders for file in folder.rglob("*.py"))]
    texts = (file.read_text(encoding="utf-8") for file in files if file not in OF_ALL_TOOLS)
    called = {name for text in texts for name in CALL.findall(text)}

    assert [tool.name for tool in all_tools() if tool.name not in called] == []
