"""What a command costs: its time, and the sum of the peak memory of its process and its children."""

import subprocess
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*command: object) -> Cost:
    peaks: dict[str, int] = {}
    began = perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):  # it may end at any moment
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                for pid in (str(process.pid), *children):
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
            sleep(0.02)
    assert process.returncode == 0, command
    return Cost(perf_counter() - began, sum(peaks.values()) / 1024)
