"""The installed command in a real X window, driven by xdotool."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.sounds import COMMAND

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("Xvfb") or os.environ.get("CI")),
    reason="needs Xvfb",
)


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield os.environ | {
            "DISPLAY": f":{server.stdout.readline().strip()}",
            "QT_QPA_PLATFORM": "xcb",
        }
        server.terminate()


def test_a_drag_and_a_key_in_a_real_window_reach_the_case(display, case, run):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=display, check=True, timeout=60)

    def wait_for(action, count):
        for _ in range(600):
            log = run("case", "log", case, "--json").json["log"]
            if sum(entry["action"] == action for entry in log) >= count:
                return log
            assert window.poll() is None, window.stderr.read()
            time.sleep(0.1)
        return pytest.fail(f"no {action} was logged")

    window = subprocess.Popen([*COMMAND, case], env=display, stderr=subprocess.PIPE, text=True)
    try:
        wait_for("result", 1)
        time.sleep(1)
        xdotool("search", "--sync", "--onlyvisible", "--name", "2027/14", "windowfocus", "--sync")
        drag = "mousemove 600 158 mousedown 1 sleep .1 mousemove 650 158 sleep .1 mousemove 750 158"
        xdotool(*drag.split(), "sleep", 0.2, "mouseup", 1, "sleep", 0.2, "key", "x")
        assert "questioned.flac: marked exclude" in wait_for("result", 2)[-2]["summary"]
        xdotool("key", "ctrl+q")
        assert window.wait(30) == 0
        assert "Traceback" not in window.stderr.read()
    finally:
        window.kill()


def test_a_display_that_cannot_be_opened_is_named_and_qt_does_not_abort():
    environment = os.environ | {"DISPLAY": ":9999", "QT_QPA_PLATFORM": "xcb"}
    outcome = subprocess.run(COMMAND, env=environment, capture_output=True, text=True)
    assert (outcome.returncode, outcome.stderr) == (2, "The display :9999 cannot be opened.\n")


def test_a_missing_library_is_named_with_its_remedy(run, monkeypatch):
    monkeypatch.setattr(
        "forensic_gui.ui.shell.launch.QT_LIBRARIES", {"libabsent.so.7": "libabsent7"}
    )
    assert "apt-get install libabsent7" in run(status=2).err
