"""What the benchmarks share: the test speech, timing and printing."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import psutil
import soundfile

from forensic_gui.base.arrays import Samples
from forensic_gui.base.cache import Cache
from forensic_gui.base.places import user_folder
from forensic_gui.dsp.resample import resample
from forensic_gui.inference.crossfit import FOLDS, TrialKey
from forensic_gui.options.settings import RATE_HZ

DATA = Path(os.environ.get("FORENSIC_GUI_TEST_DATA", Path(__file__).parents[2] / "shared"))
_scratch = tempfile.TemporaryDirectory(prefix="forensic-gui-benchmark-")
SCRATCH = Path(_scratch.name)
os.environ["FORENSIC_GUI_HOME"] = os.environ.get(
    "FORENSIC_GUI_BENCHMARK_HOME", str(SCRATCH / "home")
)
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def files(corpus: str) -> list[Path]:
    found = sorted((DATA / "speech" / corpus).glob("*/*"))
    if not found:
        raise SystemExit(f"No speech in {DATA}. Set FORENSIC_GUI_TEST_DATA.")
    return found


def load(path: Path, rate_hz: int = RATE_HZ) -> Samples:
    return resample(*soundfile.read(path, dtype="float32"), rate_hz)


def long_speech(seconds: float, rate_hz: int = RATE_HZ) -> Samples:
    """Different recordings end to end, repeated only beyond two hours."""
    pieces = [load(path, rate_hz) for path in files("known")[: int(seconds / 40) + 1]]
    return np.resize(np.concatenate(pieces), int(seconds * rate_hz))


def seconds(work: Callable[[], object], runs: int = 5) -> float:
    """The median time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def command_seconds(*arguments: object) -> tuple[float, int]:
    """The time and the peak memory, in bytes, of a command that must succeed."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "forensic_gui", *map(str, arguments)]
    with (said := SCRATCH / "stderr").open("w") as warnings:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=warnings)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"Failed: {command}\n{said.read_text()}")
    return time.perf_counter() - start, peak


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def neural_model() -> Path:
    """The model that FORENSIC_GUI_MODEL names, or the export in the test data."""
    return Path(
        os.environ.setdefault("FORENSIC_GUI_MODEL", str(DATA / "models/campplus-zh-en.onnx"))
    )


class Protocol:
    """Each file against each known one: within a sex, and never from the same session."""

    def __init__(self) -> None:
        self.names, self.speakers = np.unique(
            [p.parent.name for p in files("known")], return_inverse=True
        )
        sexes = np.array([name[0] for name in self.names])[self.speakers]
        allowed = (sexes[:, None] == sexes) & ~np.eye(len(sexes), dtype=bool)
        self.trial_key = TrialKey(self.speakers, self.speakers, allowed)

    def fold_pairs(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The trials of each pair of the ten folds, and the speakers who are outside both."""
        folds = self.trial_key.folds
        rows = folds[self.speakers]
        for a, b in combinations_with_replacement(range(FOLDS), 2):
            own = (rows[:, None] == a) & (rows == b)
            yield own | own.T, (folds != a) & (folds != b)


def forget_cache() -> None:
    Cache(user_folder()).clear()
