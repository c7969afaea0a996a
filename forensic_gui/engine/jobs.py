"""The job runner: all work that could keep the window waiting."""

import enum
import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from forensic_gui.base.errors import Cancelled, Refusal
from forensic_gui.base.faults import unexpected
from forensic_gui.base.progress import Progress

_MOST_TASKS = 32  # at one time: more than anyone starts, and threads are made only as needed


class Lane(enum.Enum):
    """Where a job runs. No job waits behind another lane's.

    Each lane runs its jobs in order on one thread, except `TASK`, whose jobs run side by side.
    """

    EDIT = enum.auto()
    QUESTIONED = enum.auto()
    SUSPECT = enum.auto()
    COMPARE = enum.auto()
    DETAIL = enum.auto()
    BACKGROUND = enum.auto()
    SPECTROGRAM = enum.auto()
    TRACKS = enum.auto()
    DIALOG = enum.auto()
    FILES = enum.auto()
    """Brief looks at the disk, such as whether a dropped folder is a case."""
    IMPORT = enum.auto()
    """Recordings enter the case in the order in which they were given."""
    TASK = enum.auto()
    """Whatever the examiner starts that may take long: a separation, export, report or verify."""
    CAPTURE = enum.auto()
    PLAYBACK = enum.auto()


@dataclass(eq=False)
class Job:
    """One piece of work that is queued or running, and how far it has come."""

    lane: Lane
    title: str
    started: float
    share: float = 0.0
    cancelled: bool = False
    key: str | None = None

    def report(self, share: float) -> None:
        """The job's `Progress`. It is where a cancelled job stops."""
        if self.cancelled:
            raise Cancelled
        self.share = max(self.share, share)


class Runner:
    """Runs jobs off the event loop, and hands their outcomes back to it.

    Call it from one thread. `deliver` must run its argument on that thread, later.
    """

    def __init__(
        self, deliver: Callable[[Callable[[], None]], None], failed: Callable[[Refusal], None]
    ) -> None:
        self._deliver, self._failed = deliver, failed
        self._threads = {
            lane: ThreadPoolExecutor(_MOST_TASKS if lane is Lane.TASK else 1, f"lane-{lane.name}")
            for lane in Lane
        }
        self._numbers = itertools.count()
        self._latest: dict[object, Job] = {}
        self._unfinished: set[Job] = set()
        self._quiet = threading.Condition()

    @property
    def jobs(self) -> list[Job]:
        """Those whose outcome is still wanted, oldest first."""
        return list(self._latest.values())

    def job(self, key: str) -> Job | None:
        """The wanted job with this key, if there is one."""
        return self._latest.get(key)

    def submit[T](
        self,
        lane: Lane,
        work: Callable[[Progress], T],
        done: Callable[[T], Any] = lambda _: None,
        *,
        key: str | None = None,
        title: str = "",
        failed: Callable[[Refusal], Any] | None = None,
        cancelled: Callable[[], Any] = lambda: None,
    ) -> None:
        """Queue work. A newer job with the same key cancels it, and its outcome never arrives."""
        name = next(self._numbers) if key is None else key
        self.drop(name)
        job = self._latest[name] = Job(lane, title, time.monotonic(), key=key)
        # A task must not overlap the one that it replaces, which may be writing the same file.
        replaced = self._barrier(lambda old: key is not None and (old.lane, old.key) == (lane, key))

        def finish(outcome: Callable[[], Any]) -> None:
            if self._latest.get(name) is job:
                del self._latest[name]
                outcome()

        def attempt() -> Callable[[], Any]:
            try:
                job.report(0)
                value = work(job.report)
            except Cancelled:
                return cancelled
            except Exception as error:
                cause = error if isinstance(error, Refusal) else unexpected(error)
                return lambda: (failed or self._failed)(cause)
            return lambda: done(value)

        def run() -> None:
            replaced()
            outcome = attempt()
            self._deliver(lambda: finish(outcome))
            with self._quiet:
                self._unfinished.discard(job)
                self._quiet.notify_all()

        with self._quiet:
            self._unfinished.add(job)
        self._threads[lane].submit(run)

    def drop(self, key: object) -> None:
        """Cancel the job with this key, if there is one, and deliver no outcome of it."""
        if (job := self._latest.pop(key, None)) is not None:
            job.cancelled = True

    def cancel(self) -> None:
        """Stop all work except saving the examiner's edits and recording."""
        for job in self.jobs:
            job.cancelled = job.lane not in (Lane.EDIT, Lane.CAPTURE)

    def drop_all(self) -> Callable[[], None]:
        """As `cancel`, with no outcome delivered. Gives a call that waits for those jobs to end."""
        self.cancel()
        self._latest = {key: job for key, job in self._latest.items() if not job.cancelled}
        return self.barrier(*Lane)

    def barrier(self, *lanes: Lane) -> Callable[[], None]:
        """A call, for another thread, that waits for the jobs that are now in these lanes."""
        return self._barrier(lambda job: job.lane in lanes)

    def _barrier(self, awaited: Callable[[Job], bool]) -> Callable[[], None]:
        with self._quiet:
            running = set(filter(awaited, self._unfinished))

        def wait() -> None:
            with self._quiet:
                self._quiet.wait_for(lambda: running.isdisjoint(self._unfinished))

        return wait

    def close(self) -> None:
        """Cancel what can be cancelled, and wait until every job has ended."""
        self.drop_all()
        self._latest = {}
        for threads in self._threads.values():
            threads.shutdown()
