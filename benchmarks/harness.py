"""What every benchmark shares: a result row, and timing."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Row:
    task: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target_speedup: float | None = None  # peer's time over ours, at least
    target_seconds: float | None = None  # ours, at most

    @property
    def speedup(self) -> float | None:
        return self.peer_seconds / self.seconds if self.peer_seconds else None

    @property
    def met(self) -> bool | None:
        if self.target_speedup is None and self.target_seconds is None:
            return None
        fast_enough = self.target_seconds is None or self.seconds <= self.target_seconds
        return fast_enough and (self.speedup or 0) >= (self.target_speedup or 0)


def timed(work: Callable[[], object], repeats: int = 5, warm: bool = True) -> float:
    """Median wall-clock seconds, after one untimed run unless `warm` is false."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def peak_memory() -> Iterator[Callable[[], float]]:
    """Yield a function that gives the peak since its last call: resident MB of Python children, else of this one."""
    own, stop, peak_mb = psutil.Process(), threading.Event(), [0.0]

    def sample() -> None:
        with suppress(psutil.Error):  # a child can end at any moment
            children = [child for child in own.children(recursive=True) if child.exe() == own.exe()]
            peak_mb.append(sum(process.memory_info().rss for process in children or [own]) / 1e6)

    def watch() -> None:
        while not stop.wait(0.1):
            sample()

    def take() -> float:
        sample()
        highest = max(peak_mb)
        peak_mb[:] = [0.0]
        return highest

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield take
    finally:
        stop.set()
