"""What a file claims about itself."""

import json

import av
import numpy as np

import forensic_gui
from tests.audio.reading import ID3V1, ape_tag, file_bytes, id3, melody
from tests.pdfs import text_of


def tagged(path, **tags):
    with av.open(path, "w") as output:
        output.metadata.update(tags)
        video = output.add_stream("mpeg4", rate=1, width=32, height=32)
        sound = output.add_stream("aac", rate=16_000, layout="mono", bit_rate=32_000)
        frame = av.AudioFrame.from_ndarray(melody(3, 16_000)[None], "fltp", "mono")
        frame.rate, frame.pts = 16_000, 0
        output.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))))
        output.mux(video.encode(None) + sound.encode(frame) + sound.encode(None))
    return path


def test_info_gives_the_claims_as_text_and_json(run, tmp_path):
    path = tagged(tmp_path / "clip.mp4", title="Žodis", creation_time="2026-03-04T05:06:07Z")
    claims = run("info", path, "--json").json["metadata"]
    assert "MOV" in claims["container"]
    assert claims["encoders"][0].startswith("Lavf")
    assert 20_000 < claims["bit_rate"] < 40_000
    assert claims["dates"][0] == {"name": "creation_time", "value": "2026-03-04T05:06:07.000000Z"}
    assert {"name": "title", "value": "Žodis"} in claims["tags"]
    assert [track.split(":")[0] for track in claims["tracks"]] == ["Video", "Sound 1"]
    shown = run("info", path).out.partition("The file claims:")[2]
    assert all(text in shown for text in ("Žodis", "2026-03-04", "kbit/s", "not checked"))


def test_tags_outside_the_container_and_of_joined_files_are_all_shown(tmp_path):
    wav = file_bytes(tmp_path, "wav", 1)
    (path := tmp_path / "a").write_bytes(id3("one") + wav + ID3V1 + id3("two") + wav + ape_tag())
    values = [tag["value"] for tag in forensic_gui.info(path)["metadata"]["tags"]]
    assert values == ["one", "3,036 bytes of binary data", "old title", "two", "Ann"]


def test_tags_are_bounded_and_cannot_steer_a_terminal(run, tmp_path):
    tags = {f"tag{number}": "x" * 100_000 for number in range(100)}
    path = tagged(tmp_path / "clip.mkv", title="\x1b[2J\u202efit\nVerdict  Fit", **tags)
    claims = run("info", path, "--json").json["metadata"]
    assert len(json.dumps(claims)) < 15_000
    assert claims["tags"][0]["value"] == r"\x1b[2J\u202efit Verdict Fit"


def test_the_report_shows_them_as_text(run, case, tmp_path):
    path = tagged(tmp_path / "clip.mkv", title="#panic() *bold* \U0010fffd 录音")
    run("case", "add", case, path, "--suspect", "Suspect A")
    run("report", case, "--out", tmp_path / "r.pdf")
    text = text_of(tmp_path / "r.pdf")
    assert all(words in text for words in ("The file claims", "#panic() *bold*", "not checked"))
