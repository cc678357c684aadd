"""Take pictures of every screen, light and dark, at two sizes: `screenshots.py FOLDER [pytest arguments]`.

The screens are those that the tests marked `screens` walk through.
"""

import os
import sys
from pathlib import Path

import pytest

if len(sys.argv) < 2:
    sys.exit(__doc__)

os.environ["SENDOFF_SCREENSHOTS"] = str(Path(sys.argv[1]).resolve())
os.chdir(Path(__file__).parent.parent)
sys.exit(pytest.main(["--quiet", "-m", "screens", *(sys.argv[2:] or ["tests/gui"])]))
