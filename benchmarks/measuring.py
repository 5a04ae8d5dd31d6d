"""The data, the clock and the table that all benchmarks share."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

MOST_RUNS = 200
SECONDS_EACH = 0.4
# A slow job gets this many runs all the same, within a longer allowance.
FEWEST_RUNS, SECONDS_FOR_FEWEST = 3, 3.0


def regression(n: int, p: int, correlation: float = 0.0) -> tuple[Array, Array]:
    """Gaussian columns, each correlated with the next; a sparse truth; signal to noise 3:1.

    X is in Fortran order, which suits the coordinate-descent peers best.
    """
    random = np.random.default_rng(0)
    X = random.standard_normal((p, n)).T
    for j in range(1, p):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    used = random.choice(p, min(50, max(5, p // 5)), replace=False)
    signal = X[:, used] @ random.standard_normal(len(used))
    return X, 1 + signal + signal.std() / 3 * random.standard_normal(n)


def best_times(jobs: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Each job's least CPU time. Jobs take turns, so that a busy spell hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for run in range(MOST_RUNS):
        for name, job in jobs.items():
            if sum(times[name]) < (SECONDS_FOR_FEWEST if run < FEWEST_RUNS else SECONDS_EACH):
                start = time.process_time()
                job()
                times[name].append(time.process_time() - start)
    return {name: min(runs) for name, runs in times.items()}


def peak_bytes(job: Callable[[], object]) -> int:
    """The most that the job held at once, beyond what existed before it."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f}"


def row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def header(title: str, *names: str) -> str:
    return f"### {title}\n\n{row(names)}\n|{'---|' * len(names)}"
