"""Every limit holds. tests/benchmarks/limits.py tries the same cases at their full sizes."""

import subprocess
import sys

import pytest

from sendoff.model.settings import Limits
from tests.limits.trials import all_cases, try_limit

LIMITS = list(Limits().model_dump())


def test_every_limit_has_a_case():
    assert sorted(all_cases()) == sorted(LIMITS)


@pytest.mark.parametrize("limit", LIMITS)
async def test_it_holds_once_lowered(limit, tmp_path):
    await try_limit(limit, tmp_path, is_lowered=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on a process's memory")
def test_a_file_of_the_full_size_is_refused_under_a_memory_cap():
    command = [sys.executable, "-m", "tests.benchmarks.limits", "--megabytes", "250", "fileBytes"]

    done = subprocess.run(command, capture_output=True, text=True, check=False)

    assert (done.returncode, done.stdout.split()[:2]) == (0, ["fileBytes", "holds"]), done.stderr
