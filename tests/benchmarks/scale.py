"""`BENCHMARK_SCALE=10` makes a benchmark's workload ten times its usual size."""

import os

SCALE = int(os.environ.get("BENCHMARK_SCALE", "1"))


def rounds(usual: int) -> int:
    """A larger workload has fewer, or it would take hours."""
    return max(1, usual // SCALE)
