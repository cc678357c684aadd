import subprocess
import sys

PROGRAM = """
import linecache
from sendoff.gui.import_hook import remove_import_hook
remove_import_hook()
import sendoff.gui.presence
print([file for file in linecache.cache if "presence" in file])
"""


def test_the_source_of_an_imported_module_is_not_kept():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).strip() == "[]"
