"""Prepares a machine: the pinned Python packages in .venv, and Linux's system libraries."""

import hashlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = (ROOT / ".python-version").read_text("utf-8").strip()
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_FONT = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf": "fonts-dejavu-core"}
_TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "pulseaudio": "pulseaudio",
    "paplay": "pulseaudio-utils",
    "pdftoppm": "poppler-utils",
}
_ALSA_TO_PULSE = {"/usr/share/alsa/alsa.conf.d/50-pulseaudio.conf": "libasound2-plugins"}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def prepare(*, for_tests: bool) -> None:
    _restart_in_the_tested_python()
    if sys.platform == "linux":
        _install_system_packages(for_tests)
    _install_python_packages(["run.txt", "test.txt"] if for_tests else ["run.txt"])


def _restart_in_the_tested_python() -> None:
    """The pinned packages have builds for the version in `.python-version`."""
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    if running != VERSION:
        command = ["py", f"-{VERSION}"] if os.name == "nt" else [f"python{VERSION}"]
        if not shutil.which(command[0]):
            sys.exit(
                f"Forensic GUI needs Python {VERSION}, and this is {running}. Install that too."
            )
        # The variable makes pyenv choose that version from any folder.
        environment = os.environ | {"PYENV_VERSION": VERSION}
        sys.exit(subprocess.call([*command, *sys.argv], env=environment))


def _install_system_packages(for_tests: bool) -> None:
    system = runpy.run_path(str(ROOT / "forensic_gui" / "base" / "system.py"))
    absent = system["missing"](
        system["QT_LIBRARIES"] | system["X11_LIBRARIES"] | system["SOUND_LIBRARIES"]
    )
    if for_tests:
        absent |= {
            name: package for name, package in _TEST_PROGRAMS.items() if not shutil.which(name)
        }
    if shutil.which("apt-get"):
        files = _FONT | (_ALSA_TO_PULSE if for_tests else {})
        absent |= {path: package for path, package in files.items() if not Path(path).exists()}
        if importlib.util.find_spec("ensurepip") is None:
            absent["venv"] = f"python3.{sys.version_info.minor}-venv"
        if absent and _apt_install(sorted(set(absent.values()))):
            return
    if absent:  # the command line needs none of them, so carry on
        say(system["remedy"](absent))


def _apt_install(packages: list[str]) -> bool:
    say(f"Installing system packages with apt-get: {' '.join(packages)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return False
        apt.insert(0, "sudo")
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    install = [*apt, "install", "-y", "--no-install-recommends", *packages]
    return subprocess.call(install, stdout=sys.stderr) == 0


def _install_python_packages(lists: list[str]) -> None:
    made_here = _stamp("place", f"{ROOT} {VERSION}")
    if not PYTHON.exists() or not made_here.exists():
        say(f"Making the Python environment in {VENV}")
        _run(sys.executable, "-m", "venv", "--clear", VENV)
        made_here.touch()
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    for name in lists:
        pins = ROOT / "requirements" / name
        if not (stamp := _stamp(name, pins.read_text("utf-8"))).exists():
            say(f"Installing the packages of requirements/{name}. This takes a minute, once.")
            _run(*pip, "-r", pins)
            _renew(stamp)
    if not (stamp := _stamp("project", (ROOT / "pyproject.toml").read_text("utf-8"))).exists():
        _run(*pip, "--no-build-isolation", "-e", ROOT)
        _renew(stamp)
    # As pip does for what it installs. Python may be told not to, and then compiles at every start.
    _run(PYTHON, "-m", "compileall", "-q", ROOT / "forensic_gui")


def _stamp(name: str, content: str) -> Path:
    return VENV / f"{name}.{hashlib.sha256(content.encode()).hexdigest()[:16]}"


def _renew(stamp: Path) -> None:
    for old in VENV.glob(f"{stamp.stem}.*"):
        old.unlink()
    stamp.touch()


def _run(*command: object) -> None:
    if subprocess.call(list(map(str, command)), stdout=sys.stderr):
        sys.exit("The set-up failed, for the reason above. Check the network and run this again.")
