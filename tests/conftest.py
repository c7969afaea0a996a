import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tests import synthetic
from tests.corpora import Corpora
from tests.sounds import read, write
from tests.virtual_device import VirtualDevice

os.environ.update(QT_QPA_PLATFORM="offscreen", ORT_DISABLE_TELEMETRY="1")
os.environ.pop("FORENSIC_GUI_MODEL", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"device", "own_device"} & set(item.fixturenames):
            item.add_marker("realtime")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, request):
    """No test sees the user's files or another test's, but populations are analysed only once."""
    folder = tmp_path_factory.mktemp("home")
    if {"corpora", "population"} & set(request.fixturenames):
        run_folder = tmp_path_factory.getbasetemp()
        if "PYTEST_XDIST_WORKER" in os.environ:  # each worker's folder lies within the run's
            run_folder = run_folder.parent
        (pool := run_folder / "population-cache").mkdir(exist_ok=True)
        (pool / "errors.log").unlink(missing_ok=True)
        (folder / "cache").symlink_to(pool)
    monkeypatch.setenv("FORENSIC_GUI_HOME", str(folder))
    yield folder
    faults = folder / "cache" / "errors.log"
    assert not faults.exists(), faults.read_text()


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("FORENSIC_GUI_TEST_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "golden").is_dir():
        reason = f"no test data in {folder}; set FORENSIC_GUI_TEST_DATA"
        pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)
    return folder.resolve()


@pytest.fixture(scope="session")
def golden(shared):
    """Real speech, in the same four parts as `voices`."""
    return [shared / "golden" / f"{name}.flac" for name in synthetic.PARTS]


@pytest.fixture(scope="session")
def voices(tmp_path_factory):
    """A questioned recording, the same speaker, another man and a woman. All are synthetic."""
    return synthetic.write_parts(tmp_path_factory.mktemp("voices"))


@pytest.fixture(scope="session")
def telephone_voice(tmp_path_factory):
    """The synthetic questioned speaker, on the telephone."""
    return synthetic.write_telephone_voice(tmp_path_factory.mktemp("telephone") / "caller.wav")


@pytest.fixture(scope="session")
def conversation(tmp_path_factory):
    """Two synthetic men who take turns. The true turns lie beside it, as RTTM."""
    return synthetic.write_conversation(tmp_path_factory.mktemp("conversation") / "two-men.flac")


@pytest.fixture(scope="session")
def population(tmp_path_factory):
    """21 synthetic men in two sessions, none of whom is among `voices`. Copy it to change it."""
    source = synthetic.FORMAT_1 / "population"
    return shutil.copytree(source, tmp_path_factory.mktemp("synthetic") / "population")


@pytest.fixture
def model(shared, monkeypatch):
    """The neural model, as if it were installed."""
    monkeypatch.setenv("FORENSIC_GUI_MODEL", str(path := shared / "models/campplus-zh-en.onnx"))
    return path


@pytest.fixture(scope="session")
def corpora(shared, tmp_path_factory):
    return Corpora(shared / "speech", tmp_path_factory.mktemp("corpora"))


def start_device():
    if sys.platform != "linux" or not (shutil.which("pulseaudio") or os.environ.get("CI")):
        pytest.skip("needs PulseAudio for a virtual sound device")
    return VirtualDevice()


@pytest.fixture(scope="session")
def device():
    """It stays for the session, since PortAudio lists devices once."""
    started = start_device()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in started.variables.items():
            patch.setenv(name, value)
        yield started
    started.close()


@pytest.fixture
def own_device():
    """One that a test may break. Only processes given its environment see it."""
    started = start_device()
    started.environment["FORENSIC_GUI_HOME"] = os.environ["FORENSIC_GUI_HOME"]
    yield started
    started.close()


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(monkeypatch):
    """The command's own entry point, in this process."""
    from forensic_gui.cli.main import main

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["forensic-gui", *map(str, arguments)])
        with CliRunner().isolation() as (out, err, _), pytest.raises(SystemExit) as leaving:
            main()
        outcome = Outcome(leaving.value.code, out.getvalue().decode(), err.getvalue().decode())
        assert outcome.status == status, outcome.err
        return outcome

    return run


def new_case(run, path, recordings):
    run("case", "new", path, "--number", "2027/14", "--examiner", "Examiner One")
    run("case", "add", path, recordings[0], "--questioned", "--exhibit", "Q1")
    for name, file in zip("ABC", recordings[1:], strict=True):
        run("case", "add", path, file, "--suspect", f"Suspect {name}")
    return path


@pytest.fixture
def case(run, voices, tmp_path):
    """A case with the synthetic voices."""
    return new_case(run, tmp_path / "case", voices)


@pytest.fixture
def real_case(run, golden, tmp_path):
    """The same with real speech."""
    return new_case(run, tmp_path / "case", golden)


@pytest.fixture(scope="session")
def small_case(voices, tmp_path_factory):
    """Six seconds of each of three voices, compared. Copy it before use."""
    import forensic_gui

    folder = tmp_path_factory.mktemp("small")
    files = [write(folder / f"{path.stem}.wav", read(path)[:60_000]) for path in voices[:3]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSIC_GUI_HOME", str(folder))
        forensic_gui.make_case(folder / "case", files[0], files[1:], number="2027/16")
        forensic_gui.compare_case(folder / "case")
    shutil.rmtree(folder / "case" / "cache")
    return folder / "case"
