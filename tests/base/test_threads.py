import threading

import pytest

from forensic_gui.base.threads import WORKERS, parallel_map


def test_nested_work_keeps_its_order_and_never_deadlocks():
    def row(n):
        return parallel_map(lambda m: parallel_map(lambda k: n * m + k, range(3)), range(20))

    assert parallel_map(row, range(20)) == [
        [[n * m + k for k in range(3)] for m in range(20)] for n in range(20)
    ]


@pytest.mark.skipif(WORKERS < 2, reason="needs two cores")
def test_an_idle_worker_helps_a_busy_one_and_its_error_is_raised():
    both = threading.Barrier(2, timeout=20)

    def meet(owner):
        both.wait()
        if threading.current_thread() is not owner:
            raise KeyError

    with pytest.raises(KeyError):
        parallel_map(lambda size: parallel_map(meet, [threading.current_thread()] * size), [2, 0])
