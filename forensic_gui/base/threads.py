"""The one thread budget that all analysis shares."""

import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

from threadpoolctl import threadpool_limits

from forensic_gui.base.progress import Progress, unreported

WORKERS = min(os.cpu_count() or 1, 8)
_NAME = "analysis"


@cache
def _pool() -> ThreadPoolExecutor:
    # The work is already spread over the cores, and BLAS threads on top would only compete.
    threadpool_limits(1, user_api="blas")
    return ThreadPoolExecutor(WORKERS, thread_name_prefix=_NAME)


def parallel_map[T, R](
    work: Callable[[T], R], items: Sequence[T], progress: Progress = unreported
) -> list[R]:
    """`work` on each item, in order, across the cores.

    Few items are queued at a time, so a short job never waits behind the whole of a long one.
    """
    pool = _pool()
    results: list[R] = []
    if len(items) < 2 or threading.current_thread().name.startswith(_NAME):
        return _with_help(work, items, progress)
    queued: deque[Future[R]] = deque()
    try:
        while len(results) < len(items):
            progress(len(results) / len(items))
            submitted = len(results) + len(queued)
            for item in items[submitted : len(results) + 2 * WORKERS]:
                queued.append(pool.submit(work, item))
            results.append(queued.popleft().result())
    finally:
        wait([future for future in queued if not future.cancel()])
    return results


def _with_help[T, R](work: Callable[[T], R], items: Sequence[T], progress: Progress) -> list[R]:
    """Work here, joined by any worker that is idle. A worker must never wait for a queued task."""
    waiting, results = deque(enumerate(items)), dict[int, R]()

    def take() -> None:
        try:
            while (own := _first(waiting)) is not None:
                progress(len(results) / len(items))
                results[own[0]] = work(own[1])
        finally:
            waiting.clear()

    helpers = [_pool().submit(take) for _ in range(min(WORKERS, len(items)) - 1)]
    try:
        take()
    finally:
        wait(joined := [helper for helper in helpers if not helper.cancel()])
    for helper in joined:
        helper.result()
    return [results[index] for index in range(len(items))]


def _first[T](waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def parallel_jobs[T, R](
    work: Callable[[T, Progress], R], items: Sequence[T], progress: Progress = unreported
) -> list[R]:
    """As `parallel_map`, for long items, each of which reports progress and can be cancelled."""
    shares, total, lock = [0.0] * len(items), 0.0, threading.Lock()

    def run(index: int) -> R:
        def report(share: float) -> None:
            nonlocal total
            with lock:
                total += share - shares[index]
                shares[index] = share
            progress(total / len(items))

        report(0)
        result = work(items[index], report)
        report(1)
        return result

    return parallel_map(run, range(len(items)))
