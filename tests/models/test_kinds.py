import numpy as np
import onnx
import pytest
from scipy import signal

from forensic_gui.models import installation
from forensic_gui.models.speaker import Network
from tests.methods.test_neural import kaldi
from tests.small_models import digest, echo, small_model
from tests.sounds import noise
from tests.synthetic import WOMAN, speech

CELLS = np.arange(200)


@pytest.fixture(scope="module")
def samples():
    return speech(WOMAN, 2, seed=0) + 0.02 * noise(32_000).astype(np.float32)


def embedding(path, samples, cells=CELLS, top_hz=8000):
    return Network(path, digest(path)).embed(samples, cells, top_hz)


def installed_file():
    return installation.locate(installation.installed("speaker"))


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_3d_speakers_own_export_gets_kaldis_default_features(run, samples, tmp_path):
    path = small_model(tmp_path / "own.onnx", "feature", outputs=["embedding"])
    run("model", "import", path)
    features = kaldi(samples, "povey")
    wanted = unit((features - features.mean(axis=0)).max(axis=0))
    assert embedding(installed_file(), samples) == pytest.approx(wanted, abs=1e-4)


def test_campplus_gives_the_same_embedding_as_3d_speaker_exports_it(model, samples, tmp_path):
    own = onnx.load(model)
    del own.metadata_props[:]
    own.graph.input[0].name = "feature"
    for node in own.graph.node:
        node.input[:] = ["feature" if name == "x" else name for name in node.input]
    onnx.save(own, path := tmp_path / "own.onnx")
    assert np.array_equal(embedding(path, samples), embedding(model, samples))


def test_the_embedding_is_taken_by_its_name(samples, tmp_path):
    two = small_model(tmp_path / "two.onnx", outputs=["embs", "logits"])
    assert np.array_equal(
        embedding(two, samples), embedding(small_model(tmp_path / "1.onnx"), samples)
    )


def test_redimnet2_gets_its_own_mel_spectrogram(samples, tmp_path):
    path = small_model(tmp_path / "r.onnx", "features", (1, 1, 72, "T"), ["embedding"], axes=(1, 3))
    heard = samples[40 : 40 + 191 * 160 + 400]
    emphasised = signal.lfilter([1, -0.97], 1, (samples - heard.mean()) / heard.std())
    spectra = signal.stft(
        emphasised[40:], window=np.hamming(400), nperseg=400, noverlap=240, nfft=512, boundary=None
    )[2][:256, :192]
    mels = 2595 * np.log10(1 + np.linspace(0, 8000, 256) / 700)
    edges = np.linspace(*(2595 * np.log10(1 + np.array([20, 7600]) / 700)), 74)
    filters = np.array([np.interp(mels, edges[n : n + 3], [0, 1, 0]) for n in range(72)])
    logs = np.log(filters @ np.abs(spectra) ** 2)
    wanted = unit((logs - logs.mean(axis=1, keepdims=True)).max(axis=1))
    # Of these 194 frames, the network takes a multiple of four.
    assert embedding(path, samples, np.arange(1, 195)) == pytest.approx(wanted, abs=1e-4)


def test_a_waveform_model_hears_only_the_cells_and_the_band_that_count(run, tmp_path):
    path = echo(tmp_path / "redimnet.onnx")  # with the input's name that WeSpeaker uses
    assert "--kind waveform" in run("model", "import", path, status=2).err
    run("model", "import", path, "--kind", "waveform")
    low, high, other = np.sin(2 * np.pi * np.outer([500, 6000, 900], np.arange(16_000)) / 16_000)
    samples = np.concatenate([other, low + high]).astype(np.float32)
    heard = embedding(installed_file(), samples, np.arange(100, 200), 4000)
    assert heard == pytest.approx(unit(low), abs=1e-5)


def test_a_given_kind_becomes_part_of_the_file_and_its_hash(run, samples, tmp_path):
    path, hashes = small_model(tmp_path / "bare.onnx", "input"), set()
    assert "--kind 3d-speaker or --kind wespeaker" in run("model", "import", path, status=2).err
    for kind, name in (("wespeaker", "feats"), ("3d-speaker", "feature")) * 2:
        said = run("model", "import", path, "--kind", kind).out
        assert said.count(digest(path)) == 1
        assert onnx.load(installed_file()).metadata_props[0].value == kind
        wanted = embedding(small_model(tmp_path / "told.onnx", name), samples)
        assert np.array_equal(embedding(installed_file(), samples), wanted)
        hashes.add(installation.installed("speaker"))
    assert len(hashes - {digest(path)}) == 2


def test_a_kind_that_the_file_shows_leaves_it_as_it_is(run, tmp_path):
    run("model", "import", path := small_model(tmp_path / "we.onnx"), "--kind", "wespeaker")
    assert installation.installed("speaker") == digest(path)


@pytest.mark.parametrize(
    ("made", "options", "cause"),
    [
        ({"shape": ("B", "T", 72)}, [], "[any, any, 72]"),
        ({"shape": ("B", 200, 80)}, [], "speech of any length"),
        ({"outputs": ["a", "b"]}, [], "Which of the model's 2 outputs"),
        ({"sample_rate": "8000"}, [], "8000 Hz"),
        ({"framework": "nemo"}, [], "“nemo”"),
        ({"framework": "wespeaker"}, ["--kind", "3d-speaker"], "own metadata"),
        ({}, ["--kind", "waveform"], "[batch, samples]"),
        ({}, ["--kind", "waveform", "--role", "segmentation"], "only a speaker model"),
        ({}, ["--name", "n" * 101], "100 characters"),
    ],
)
def test_a_refusal_names_its_cause(run, tmp_path, made, options, cause):
    path = small_model(tmp_path / "odd.onnx", **made)
    assert cause in run("model", "import", path, *options, status=2).err
    assert installation.kept() == {}
