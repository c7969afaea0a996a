import http.server
import os
import subprocess
import sys
import threading
from dataclasses import replace

import kaldi_native_fbank
import numpy as np
import pytest

from forensic_gui.base.errors import Cancelled
from forensic_gui.dsp.filterbank import Filterbank
from forensic_gui.models import fetching, installation
from forensic_gui.models.speaker import Network
from tests.small_models import digest, small_model
from tests.sounds import noise, read, write
from tests.synthetic import WOMAN, speech


def kaldi(samples, window):
    options = kaldi_native_fbank.FbankOptions()
    options.mel_opts.num_bins, frame = 80, options.frame_opts
    frame.dither, frame.window_type, frame.snip_edges = 0, window, False
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(16_000, samples)
    bank.input_finished()
    return np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)])


@pytest.mark.parametrize("window", ["povey", "hamming"])
def test_the_filterbank_is_kaldis(window):
    hiss = 0.02 * noise(32_000).astype(np.float32)  # keeps every filter above Kaldi's floor
    samples = speech(WOMAN, 2, seed=0) + hiss
    bank = Filterbank(16_000, 80, 20, 8000, hamming=window == "hamming")
    ours = np.log(bank.energies(samples, np.arange(200) * 160 - 120))
    assert ours == pytest.approx(kaldi(samples, window), abs=0.02)


def test_a_wespeaker_model_gets_its_own_features(tmp_path):
    samples = speech(WOMAN, 2, seed=0)
    network = Network(path := small_model(tmp_path / "we.onnx"), digest(path))
    features = kaldi(samples * 2**15, "hamming")
    wanted = (features - features.mean(axis=0)).max(axis=0)
    found = network.embed(samples, np.arange(200), 8000)
    assert found == pytest.approx(wanted / np.linalg.norm(wanted), abs=1e-4)


def test_the_model_orders_a_call_and_is_on_the_record(run, model, corpora, tmp_path):
    questioned, *known = corpora.lineup()
    found = run("rank", questioned, *known, "--json").json
    assert (found["method"], found["models"]["neural"]) == ("neural", digest(model))
    assert found["ranking"][0]["suspect"] == str(known[0])
    quiet = write(tmp_path / "quiet.wav", read(known[0], 16_000) / 300, 16_000)
    again = run("rank", questioned, quiet, "--json").json["ranking"][0]["scores"]
    assert again["neural"] == pytest.approx(found["ranking"][0]["scores"]["neural"], abs=1e-3)


def test_without_a_model_the_built_in_method_is_used(run, voices):
    assert run("rank", *voices, "--json").json["method"] == "gmm-ubm"
    assert "model download" in run("rank", *voices, "--method", "neural", status=2).err


def test_an_imported_model_is_listed_checked_and_kept_for_its_case(run, case, tmp_path, home):
    first = small_model(tmp_path / "first.onnx")
    run("model", "import", first)
    run("case", "model", case)
    assert run("compare", case, "--json").json["models"]["neural"] == digest(first)
    run("model", "import", second := small_model(tmp_path / "second.onnx", framework="3d-speaker"))
    assert run("model", "--json").json["models"][0]["sha256"] == digest(second)
    assert run("verify", case, "--json").json["passed"]
    assert "intact" in run("model", "check").out
    (home / "data/models" / digest(second)).write_bytes(first.read_bytes())
    assert "is damaged" in run("model", "check", status=2).err


def test_a_case_whose_model_is_gone_says_so_and_records_nothing(run, case, tmp_path, home):
    run("model", "import", path := small_model(tmp_path / "small.onnx"))
    run("case", "model", case)
    (home / "data/models" / digest(path)).unlink()
    log = run("case", "log", case, "--json").json
    outcome = run("compare", case, "--json")
    assert outcome.json["method"] == "gmm-ubm"
    assert digest(path) in outcome.err
    assert run("case", "log", case, "--json").json == log
    assert "incomplete" in run("report", case, "--out", tmp_path / "r.pdf", status=2).err


def test_what_is_no_speaker_model_is_refused_and_changes_nothing(run, tmp_path):
    whole = small_model(tmp_path / "whole.onnx").read_bytes()
    (cut := tmp_path / "cut.onnx").write_bytes(whole[: len(whole) // 2])
    for path in (
        cut,
        small_model(tmp_path / "x.onnx", "x"),
        small_model(tmp_path / "n.onnx", framework="nemo"),
    ):
        assert path.name in run("model", "import", path, status=2).err
    assert run("model", "list", "--json").json["models"][0]["sha256"] is None


def test_the_runtimes_telemetry_is_off_before_it_loads(tmp_path):
    script = """
import os, sys, pathlib
from forensic_gui.models import installation
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
        os._exit(0)
sys.addaudithook(watch)
installation.install("speaker", pathlib.Path(sys.argv[1]))
"""
    command = [sys.executable, "-c", script, small_model(tmp_path / "small.onnx")]
    variables = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.run(command, env=variables, capture_output=True, text=True).stdout == "1\n"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for Hugging Face on this machine, which serves `content` under the pinned name."""
    path = small_model(tmp_path / "served.onnx")
    pin = replace(installation.PINS["speaker"], sha256=digest(path), size=path.stat().st_size)

    class Handler(http.server.BaseHTTPRequestHandler):
        content = path.read_bytes()

        def do_HEAD(self):
            wanted = f"/{pin.repository}/resolve/{pin.revision}/{pin.file}"
            self.send_response(200 if self.content and self.path == wanted else 403)
            self.send_header("X-Repo-Commit", pin.revision)
            self.send_header("ETag", f'"{pin.sha256}"')
            self.send_header("Content-Length", str(len(self.content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.content)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setitem(installation.PINS, "speaker", pin)
        yield Handler
        server.shutdown()


def test_a_download_is_checked_against_its_pin(run, hub, voices):
    right = hub.content
    for hub.content, cause in (
        (b"", "download failed"),
        (right[:-1] + b"x", "not the pinned file"),
    ):
        assert cause in run("model", "download", status=2).err
        assert run("rank", *voices[:2], "--json").json["method"] == "gmm-ubm"
    hub.content = right
    run("model", "download")
    assert run("model", "--json").json["models"][0]["pinned"]


def test_a_download_can_be_cancelled(hub):
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        fetching.download("speaker", cancel)
    assert installation.installed("speaker") is None
