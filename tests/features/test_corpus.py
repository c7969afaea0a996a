import csv

import numpy as np
import pytest

from forensic_gui.base.errors import Refusal
from forensic_gui.features.populations.corpus import load, read_corpus
from forensic_gui.features.study import material
from forensic_gui.features.study.experiments import Take
from tests.pdfs import text_of
from tests.sounds import located, read, write

TABLE = """speaker,sex,file,session,microphone,rate
007,F,a.wav,1,lapel,fast
007,F,b.wav,2,desk,
Bo,M,a.wav,1,lapel,
"""
WANTED = [
    ("007", "F", "1", "lapel", "fast"),
    ("007", "F", "2", "desk", ""),
    ("Bo", "M", "1", "lapel", ""),
]


def corpus(folder, table=None, encoding="utf-8"):
    for name in ("007/a.wav", "007/b.wav", "Bo/a.wav"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    if table:
        (folder / "Speakers.CSV").write_bytes(table.encode(encoding))
    return folder


def labels(*folders):
    found = (item.labels for item in read_corpus(folders))
    return [(own.speaker, own.sex, own.session, own.microphone, own.rate) for own in found]


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        (TABLE, "utf-8"),
        (TABLE.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (TABLE.replace(",", "\t"), "utf-16"),
        ("Our corpus, 2026\n\n" + TABLE.upper().replace("007", "7") + ",,,,,\n", "cp1252"),
        (TABLE.replace("sex", "Gender").replace(",F,", ", female ,").replace(".wav", ""), "utf-8"),
        (
            TABLE.replace("file", "File name").replace("007,F,a", "007,F,007\\a")
            + "Gone,M,x,1,,\n",
            "utf-8",
        ),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, table, encoding):
    assert labels(corpus(tmp_path, table, encoding)) == WANTED


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.replace("Bo,M", "Bo,1"), "line 4: “1” is no sex"),
        (TABLE.replace("007,F,b", "007,M,b"), "line 3 contradicts"),
        (TABLE.replace("b.wav", "c.wav"), "line 3 fits no file"),
        ("speaker,session\n007,1\n007,2\n", "column headed file"),
        ("who,what\n007,F\n", "not read as the table"),
        ("speaker,sex,gender\n007,F,F\n", "two columns"),
        ("speaker,sex\nAnn,F\n", "none of its speakers"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, table, cause):
    with pytest.raises(Refusal, match=cause):
        labels(corpus(tmp_path, table))


def test_no_session_is_lost_to_a_misspelt_speaker_or_a_second_table(tmp_path):
    with pytest.raises(Refusal, match=r"line 3 is for “0O7”.*007/b\.wav"):
        read_corpus([corpus(tmp_path, TABLE.replace("007,F,b", "0O7,F,b"))])
    (corpus(tmp_path, "speaker,sex\n007,F\n") / "days.csv").write_text("file,session\na.wav,1\n")
    with pytest.raises(Refusal, match=r"days\.csv.*no column headed speaker"):
        read_corpus([tmp_path])


def test_folders_join_by_stem_and_share_one_table(tmp_path):
    joined = labels(corpus(tmp_path / "one", TABLE), corpus(tmp_path / "two"))
    assert [row[:3] for row in joined[3:]] == [row[:3] for row in WANTED]


def test_guided_takes_come_back_as_a_corpus(run, case, voices, tmp_path):
    assert "no takes" in run("case", "corpus", case, "--out", tmp_path / "c", status=2).err
    for path, task in zip(voices, ("Text, fast rate", "Free speech"), strict=False):
        run("case", "add", case, path, "--suspect", "../=Ann", "--task", task, "--session", "May")
    number = run("case", "show", case, "--json").json["recordings"][-1]["id"]
    run("case", "edit", case, number, "--exclude", 2, 5)
    run("case", "corpus", case, "--out", tmp_path / "c")
    free, fast = read_corpus([tmp_path / "c"])
    assert (fast.labels.rate, free.labels.rate, free.labels.session) == ("fast", "", "may")
    np.testing.assert_array_equal(
        load(free.path).samples(10_000), np.delete(read(voices[1]), np.s_[20_000:50_000])
    )
    assert "exists already" in run("case", "corpus", case, "--out", tmp_path / "c", status=2).err


@pytest.fixture
def folders(corpora, tmp_path):
    men = [
        name
        for name in corpora.speakers
        if len(list((corpora.speech / "known" / name).iterdir())) > 2
    ]
    return [corpora.copy(name, tmp_path / name, men[:4], 3) for name in ("known", "clean")]


def test_the_study_runs_all_five_experiments(run, folders, tmp_path):
    found = run(
        "study", *folders, "--out", tmp_path / "s.csv", "--out", tmp_path / "s.pdf", "--json"
    ).json
    assert [len(own["points"]) for own in found["experiments"]] == [24, 18, 12, 12, 12]
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text("utf-8-sig").splitlines()))
    longest = [row for row in rows if row["duration_s"] == "15"]
    # Each speaker has 20 s after the training, and a whole minute in the third session.
    counts = {row["experiment"]: (row["same_trials"], row["different_trials"]) for row in longest}
    assert (counts["1"], counts["3"]) == (("4", "12"), ("16", "48"))
    assert {row["simulated"] for row in rows if row["experiment"] == "3"} == {"False"}
    assert {row["simulated"] for row in rows if row["experiment"] == "4"} == {"True"}
    text = text_of(tmp_path / "s.pdf")
    assert all(f"Figure {number}" in text for number in range(1, 6))
    assert "Fast (simulated)" in text


def test_what_a_corpus_cannot_give_is_said_and_a_copy_is_left_out(run, corpora, tmp_path):
    known, clean = (
        corpora.copy(n, tmp_path / n, corpora.speakers[:4], 1) for n in ("known", "clean")
    )
    outcome = run("study", known, clean, known, "--method", "gmm-ubm", "--json")
    assert [bool(own["points"]) for own in outcome.json["experiments"]] == [
        True,
        True,
        False,
        False,
        False,
    ]
    assert "needs 3 recording sessions" in outcome.json["experiments"][2]["problem"]
    assert outcome.err.count("shares audio") == 4
    assert "40 s in one recording session" in run("study", clean, status=2).err


@pytest.mark.parametrize("take", [Take(0), Take(0, other_microphone=True)])
def test_no_test_overlaps_the_training(folders, take):
    items = [
        item
        for item in read_corpus(folders)
        if item.path.parent.name == next(folders[0].glob("M*")).name
    ]
    talker = material.read_talker(items, "")
    trained = material.training(talker, Take(0), False, 1).samples
    pieces = material.tests(talker, take, take.other_microphone)
    assert (len(trained), [seconds for seconds, _ in pieces]) == (400_000, [5, 5, 5, 5, 10, 10, 15])
    whole = read(items[0].path)
    assert located(pieces[0][1].samples[:40_000], whole)[0] == pytest.approx(400_000, abs=2)


def test_a_real_condition_is_used_where_everyone_has_it(folders, tmp_path):
    lines = ["speaker,file,session,rate"]
    for speaker in folders[0].glob("M*"):
        first = min(speaker.iterdir(), key=lambda path: int(path.stem))
        write(speaker / "quick.wav", read(min((folders[1] / speaker.name).iterdir())))
        lines += [f"{speaker.name},{path.name},{path.stem}," for path in speaker.glob("*.ogg")]
        lines.append(f"{speaker.name},quick.wav,{first.stem},fast")
    (folders[0] / "speakers.csv").write_text("\n".join(lines))
    items = read_corpus(folders[:1])
    talkers = [
        material.read_talker([i for i in items if i.labels.speaker == s], "")
        for s in {i.labels.speaker for i in items}
    ]
    assert [material.is_simulated(Take(0, rate=rate), talkers) for rate in ("fast", "slow")] == [
        False,
        True,
    ]


def test_a_folders_accents_are_found_however_they_are_composed(tmp_path):
    corpus(tmp_path, "speaker,sex\nZo\u00eb,F\n").joinpath("Bo").rename(tmp_path / "Zoe\u0308")
    assert labels(tmp_path)[-1][1] == "F"
