"""Try each limit at its default, in a process of its own whose memory is capped. It needs Linux.

python -m tests.benchmarks.limits [--megabytes 1024] [LIMIT ...]
"""

import argparse
import asyncio
import resource
import subprocess
import sys
from time import monotonic

from sendoff.model.settings import MEGABYTE, Limits
from tests.limits.trials import try_limit
from tests.support.scratch_user import scratch_user

_ONLY_WAIT = (
    *("modelSeconds", "scriptWaitSeconds", "sandboxHangSeconds", "gitSeconds"),
    *("webhookSeconds", "approvalSeconds", "loadGraceSeconds"),
)


def try_capped(limit: str, megabytes: int) -> None:
    """The test's servers share the cap, and each child process inherits one."""
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)
    with scratch_user() as folder:
        began = monotonic()
        asyncio.run(try_limit(limit, folder, is_lowered=False))
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(f"{limit:24} holds {monotonic() - began:6.1f} s {peak // 1024:5} MB")


def try_all(limits: list[str], megabytes: int) -> int:
    def start(limit: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen([sys.executable, "-m", __spec__.name, f"--megabytes={megabytes}", limit])

    waiting = {limit: start(limit) for limit in limits if limit in _ONLY_WAIT}
    failed = [limit for limit in limits if limit not in waiting and start(limit).wait()]
    failed += [limit for limit, process in waiting.items() if process.wait()]
    print(f"{len(limits) - len(failed)} of {len(limits)} hold.", *(f"{limit} does not." for limit in failed))
    return bool(failed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("limits", nargs="*")
    given = parser.parse_args()
    if len(given.limits) == 1:
        try_capped(given.limits[0], given.megabytes)
    else:
        sys.exit(try_all(given.limits or list(Limits().model_dump()), given.megabytes))
