"""The event loop's longest pause in each end-to-end case of the tests. Part of `speed.py`.

It is also the pytest plugin that measures it.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from PySide6.QtCore import QTimer

_TESTS = "tests/ui/test_whole_cases.py"


def pytest_sessionstart() -> None:
    os.environ["QT_QPA_PLATFORM"] = "xcb"


@pytest.fixture(autouse=True)
def _watch(user: Any, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """The time that the test itself spends between two steps does not count."""
    pauses, last, depth = [0.0], time.perf_counter(), 0

    def tick() -> None:
        nonlocal last
        pauses.append(-last + (last := time.perf_counter()))

    def stepping(step: Callable[..., object]) -> Callable[..., object]:
        def run(*values: object, **options: object) -> object:
            nonlocal last, depth
            last, depth = last if depth else time.perf_counter(), depth + 1
            try:
                return step(*values, **options)
            finally:
                depth -= 1
                tick()

        return run

    for name in ("wait", "drop", "click", "press", "choose", "type", "name_file", "until"):
        monkeypatch.setattr(user, name, stepping(getattr(user, name)))
    timer = QTimer(interval=4)
    timer.timeout.connect(lambda: tick() if depth else None)
    timer.start()
    yield
    print(f"\nLongest pause: {1000 * max(pauses):.0f}")


def main() -> None:
    from common import header, row

    def pytest_says(*arguments: str) -> list[str]:
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-o",
            "pythonpath=. benchmarks",
            *arguments,
        ]
        return subprocess.check_output(
            command, cwd=Path(__file__).parents[1], text=True
        ).splitlines()

    header("Case, in a fresh process", "Longest pause of the event loop (ms)")
    for test in (line for line in pytest_says("--collect-only", _TESTS) if "::" in line):
        (said,) = (line for line in pytest_says("-s", "-p", "speed_cases", test) if "pause" in line)
        row(test.partition("::test_")[2].replace("_", " ").capitalize(), said.split()[-1])
