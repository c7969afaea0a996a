"""An accent is one character to Windows and two to macOS, and means the same."""

import shutil

from forensic_gui.features.populations.corpus import read_corpus

COMPOSED, DECOMPOSED = "Jos\u00e9", "Jose\u0301"


def test_names_of_people_and_recordings_and_entries(run, voices, tmp_path):
    case = tmp_path / "case"
    run("case", "new", case)
    questioned = shutil.copy(voices[0], tmp_path / f"{DECOMPOSED}.flac")
    run("case", "add", case, questioned, "--questioned", "--language", COMPOSED)
    run("case", "edit", case, f"{COMPOSED}.flac", "--session", DECOMPOSED)
    for voice, name in zip(voices[1:3], (COMPOSED, DECOMPOSED), strict=True):
        run(
            "case", "add", case, voice, "--suspect", name, "--language", name, "--session", COMPOSED
        )
    (row,) = run("compare", case, "--json").json["ranking"]
    assert "entered as one recording session" in str(row)
    assert "language" not in str(row["cautions"])


def test_two_corpora_join_by_speaker_and_session(voices, tmp_path):
    for corpus, name in (("a", COMPOSED), ("b", DECOMPOSED)):
        (tmp_path / corpus / name).mkdir(parents=True)
        shutil.copy(voices[0], tmp_path / corpus / name / f"{name}.flac")
    one, other = read_corpus([tmp_path / "a", tmp_path / "b"])
    assert (one.labels, one.stem) == (other.labels, other.stem)
