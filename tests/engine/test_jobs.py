import queue
import threading

import pytest

from forensic_gui.engine.jobs import Lane, Runner


@pytest.fixture
def loop():
    deliveries, outcomes = queue.Queue(), []
    runner = Runner(deliveries.put, outcomes.append)

    def drain():
        while runner.jobs:
            deliveries.get(timeout=20)()
        return outcomes

    yield runner, outcomes.append, drain
    runner.close()


def test_a_late_result_never_replaces_a_newer_one(loop):
    runner, keep, drain = loop
    started, release = threading.Event(), threading.Event()
    runner.submit(Lane.DETAIL, lambda _: (started.set(), release.wait(), "old")[-1], keep, key="k")
    started.wait()
    runner.submit(Lane.COMPARE, lambda _: "new", keep, key="k")
    assert drain() == ["new"]
    release.set()
    runner.submit(Lane.DETAIL, lambda _: "after", keep)
    assert drain() == ["new", "after"]


def test_cancelling_stops_analysis_but_not_saving(loop):
    runner, keep, drain = loop
    release = threading.Event()
    for lane in (Lane.EDIT, Lane.BACKGROUND):
        runner.submit(
            lane,
            lambda report, lane=lane: (release.wait(), report(1), lane)[-1],
            keep,
            cancelled=lambda: keep("stopped"),
        )
    runner.cancel()
    release.set()
    assert set(drain()) == {Lane.EDIT, "stopped"}


def test_a_fault_becomes_a_sentence_and_its_traceback_goes_to_a_file(loop, home):
    runner, keep, drain = loop
    runner.submit(Lane.DETAIL, lambda _: 1 / 0, keep)
    log = home / "cache" / "errors.log"
    assert str(log) in str(drain()[0])
    assert "Traceback" in log.read_text()
    log.unlink()


def test_a_task_waits_only_for_the_one_that_it_replaces(loop):
    runner, keep, drain = loop
    started, release, other_ran, order = *(threading.Event() for _ in range(3)), []
    runner.submit(
        Lane.TASK, lambda _: (started.set(), release.wait(20), order.append("old")), keep, key="k"
    )
    started.wait()
    runner.submit(Lane.TASK, lambda _: order.append("new"), key="k")
    runner.submit(Lane.TASK, lambda _: (order.append("other"), other_ran.set()))
    other_ran.wait(20)
    release.set()
    assert (drain(), order) == ([], ["other", "old", "new"])
