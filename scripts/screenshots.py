"""Photograph every stage and dialog in a real X window, and fail if a control is clipped.

    .venv/bin/python scripts/screenshots.py OUT [-k "1366 and light"]

Each is taken in light and dark, at 1366×768 and 1920×1080. It needs the test speech, and Debian's
xvfb, openbox and pulseaudio. Further arguments go to pytest, whose fixtures drive the window.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest

SIZES = ("1366x768", "1920x1080")


@pytest.fixture(scope="session")
def qapp_args() -> list[str]:
    return ["screenshots", "-platform", "xcb"]


@pytest.fixture(scope="session")
def cases(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Where the case is kept from one appearance to the other."""
    return tmp_path_factory.mktemp("cases")


def real_case(path: Path, run: Any, corpora: Any, shared: Path) -> Path:
    """A telephone threat and a two-person call, against five suspects, with controls."""
    if path.exists():
        return path
    files = path.with_name("files")
    files.mkdir()

    def add(source: Path, name: str, *options: str) -> None:
        run(
            "case", "add", path, shutil.copyfile(source, files / f"{name}{source.suffix}"), *options
        )

    question = "Is any of the five suspects the man who speaks in the threatening call?"
    run(
        "case",
        "new",
        path,
        "--number",
        "2027/31",
        "--examiner",
        "The examiner",
        "--question",
        question,
    )
    add(corpora.lineup()[0], "threat", "--questioned", "--exhibit", "Q1", "--language", "English")
    add(min(shared.glob("speech/calls/*.flac")), "intercepted call", "--questioned")
    for letter, man in zip("CABDE", [*corpora.suspects, corpora.outsiders[2]], strict=True):
        entries = "--exhibit", f"K{letter}", "--language", "English"
        known = corpora.file("clean", man, 1)
        add(known, f"interview {letter}", "--suspect", f"Suspect {letter}", *entries)
    known, calls = (
        corpora.copy(corpus, files / f"controls {corpus}", corpora.strangers[:6])
        for corpus in ("known", "telephone")
    )
    controls = "--controls", known, "--controls-questioned", calls
    run("case", "population", path, *corpora.real, "--separate-sessions", *controls)
    return path


@pytest.mark.parametrize("look", ["light", "dark"])
@pytest.mark.parametrize("size", [os.environ.get("SCREENSHOT_SIZE")])
def shoot_everything(
    size: str,
    look: str,
    device: Any,
    model: Path,
    user: Any,
    run: Any,
    corpora: Any,
    shared: Path,
    cases: Path,
    tmp_path: Path,
) -> None:
    from tests.ui import tour
    from tests.ui.layout import layout_faults

    faults = []

    def shoot(screens: Iterable[tuple[str, Any]]) -> None:
        for name, widget in screens:
            user.qtbot.wait(250)
            tour.settle(user)
            frame = widget.frameGeometry()
            picture = widget.screen().grabWindow(0, *frame.getRect())
            assert picture.save(f"{os.environ['SCREENSHOT_OUT']}/{size}-{look}-{name}.png")
            faults.extend(f"{name}: {fault}" for fault in layout_faults(widget))
            if not widget.screen().geometry().contains(frame):
                faults.append(f"{name} does not fit the screen")

    user.choose(f"view.appearance.{look}")
    user.window.showMaximized()
    shoot([("welcome", user.window)])
    (headerless := tmp_path / "dump.raw").write_bytes(os.urandom(40_000))
    (labels := tmp_path / "labels.txt").write_text("1\t2\tcough\n3\t4.5\tdoor\n")
    golden = sorted(shared.glob("golden/*.flac"))
    shoot(tour.dialogs_of_files(user, golden, labels, headerless))

    real_case(cases / "K-31", run, corpora, shared)
    user.drop([shutil.copytree(cases / "K-31", tmp_path / "K-31")])
    user.controller.show_recording(user.controller.contents.recordings[1].id)
    user.wait()
    user.choose("speakers.separate")
    user.push("OK")
    user.workspace.view.canvas.zoom_to((2, 14))
    user.wait()
    shoot([("listen-call", user.window)])
    shoot(tour.dialogs(user, "speakers."))
    user.controller.show_recording(user.controller.contents.recordings[0].id)
    user.choose("view.stage.compare")
    user.workspace.reveal(user.workspace.waveforms.spectrum)
    user.workspace.waveforms.settings.controls["threshold"].number.setValue(0.09)
    user.wait()
    user.controller.activate("suspect")
    for view in user.workspace.views.values():
        view.canvas.zoom_to((2, 6))
    user.suspect.canvas.select((3.1, 3.3))
    user.wait()
    shoot(tour.stages(user))
    shoot(tour.dialogs(user))
    assert faults == []


def main(out: str, *options: str) -> int:
    Path(out).mkdir(parents=True, exist_ok=True)
    plugins = ["-p", "tests.conftest", "-p", "tests.ui.conftest", "-o", "python_functions=shoot_*"]
    tests = [sys.executable, "-m", "pytest", "-q", "--timeout=0", *plugins, __file__, *options]
    statuses = set()
    for size in SIZES:
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset"]
        with subprocess.Popen(xvfb, stdout=subprocess.PIPE, text=True) as server:
            environment = os.environ | {
                "DISPLAY": f":{server.stdout.readline().strip()}",
                "SCREENSHOT_SIZE": size,
                "SCREENSHOT_OUT": str(Path(out).absolute()),
            }
            with subprocess.Popen(
                ["openbox"], env=environment, stderr=subprocess.DEVNULL
            ) as manager:
                statuses.add(subprocess.call(tests, env=environment, cwd=Path(__file__).parents[1]))
                manager.terminate()
            server.terminate()
    return max(statuses - {pytest.ExitCode.NO_TESTS_COLLECTED}, default=1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
