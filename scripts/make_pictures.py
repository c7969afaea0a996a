"""Make the manual's pictures and the sample report. Run it with the Python of .venv.

It drives the window with the tests' own fixtures, so it needs what they need: the test speech and,
for the recording dialog, PulseAudio.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from forensic_gui.case import edits

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


@pytest.fixture
def shoot(user: Any, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[..., None]:
    def save(name: str, widget: Any = user.window) -> None:
        user.window.statusBar().clearMessage()
        user.qtbot.wait(300)
        if widget is user.window:
            user.wait()
        assert widget.grab().save(str(DOCS / "images" / f"{name}.png"))

    monkeypatch.chdir(tmp_path)
    user.choose("view.appearance.light")
    user.window.resize(1366, 860)
    return save


def make_demo(user: Any, shoot: Callable[..., None], run: Callable[..., object]) -> None:
    user.choose("file.open_demo")
    user.choose("evidence.demo_population")
    for view in (user.questioned, user.suspect):
        view.canvas.zoom_to((2, 8))
    shoot("window")
    run("demo", "--save", "demo", "--with-population")
    run("report", "demo", "--out", DOCS / "sample-report.pdf", "--force")


def make_first_case(user: Any, shoot: Callable[..., None], corpora: Any, tmp_path: Path) -> None:
    from tests.ui.steps import add, start_case

    start_case(user, tmp_path / "K-31")
    add(user, "file.add_questioned", tmp_path / "in", {"threat": corpora.lineup()[0]})
    men = zip("CABDE", [*corpora.suspects, corpora.outsiders[2]], strict=True)
    known = {f"Suspect {name}": corpora.file("known", man, 1) for name, man in men}
    add(user, "file.add_suspects", tmp_path / "in", known)
    shoot("ranking")
    for number, recording in enumerate(user.controller.contents.recordings):
        texts = {"exhibit": f"K{number}" if number else "Q1", "language": "English"}
        user.controller.edit(edits.set_entries(recording.id, texts))
    user.go_to("recordings")
    shoot("recordings")
    user.go_to("compare")
    for corpus, name in (("known", "men"), ("telephone", "men-by-phone")):
        corpora.copy(corpus, tmp_path / name)
    user.push("Choose a population…", user.workspace.headline)
    user.type(user.dialog.form.folder.box, "men")
    user.type(user.dialog.form.questioned.box, "men-by-phone")
    user.dialog.form.origin.show_origin("simulated", "Through a GSM codec")
    user.dialog.form.sex.setCurrentIndex(user.dialog.form.sex.findData("M"))
    user.dialog.resize(1180, 560)
    shoot("population", user.dialog)
    user.push("Log and compute")
    user.tab(user.workspace.validation)
    shoot("validation")
    user.choose("report.make")
    shoot("report")


def make_library(
    user: Any, shoot: Callable[..., None], run: Callable[..., object], shared: Path
) -> None:
    notes = "--source", "LibriSpeech, development sets", "--consent", "CC BY 4.0"
    run("population", "add", "Readers", shared / "speech/known", *notes, "--tick-out", "F1585")
    user.choose("evidence.library")
    user.dialog.place.setText(
        "The library is in L:\\library"
    )  # and not in this run's scratch folder
    user.dialog.folder.box.setText("L:\\readers")
    user.dialog.resize(1180, 620)
    shoot("library", user.dialog)


def make_call(
    device: Any, user: Any, shoot: Callable[..., None], shared: Path, tmp_path: Path
) -> None:
    from tests.sounds import read
    from tests.ui.microphone import opened, take
    from tests.ui.steps import add, start_case

    start_case(user, tmp_path / "K-31")
    add(
        user,
        "file.add_questioned",
        tmp_path / "in",
        {"call": min(shared.glob("speech/calls/*.flac"))},
    )
    user.choose("speakers.separate")
    user.push("OK")
    shoot("speakers")
    user.tab(user.panels.spectrum)
    user.questioned.canvas.zoom_to((1, 5))
    user.questioned.canvas.select((2.3, 2.42))
    shoot("listen")
    dialog = opened(user, "record.take", "Suspect A")
    speech = read(shared / "golden" / "same.flac", 48_000)[: 8 * 48_000]
    take(user, dialog, device, speech, lambda: shoot("recording", dialog))
    user.push("Close")


if __name__ == "__main__":
    os.environ["LOGNAME"] = "demo"  # the account that the sample's log names
    options = ["-p", "tests.conftest", "-p", "tests.ui.conftest", "-o", "python_functions=make_*"]
    sys.exit(pytest.main(["-q", *options, __file__]))
