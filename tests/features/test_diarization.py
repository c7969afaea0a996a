import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensic_gui.base.errors import Refusal
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents
from forensic_gui.case.diarization import Diarization, Turn
from forensic_gui.case.edits import Owner
from forensic_gui.case.labels.files import read_labels
from forensic_gui.case.sharing import share_stretch
from forensic_gui.engine.session import Session
from forensic_gui.features.diarization import edits as diarization_edits
from forensic_gui.models import fetching, installation
from tests.pdfs import text_of
from tests.sounds import read, write


@pytest.fixture
def call(shared):
    return shared / "speech/calls/M174-M2078.flac"


@pytest.fixture(scope="session")
def segmentation(tmp_path_factory):
    """The real download, once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSIC_GUI_HOME", str(tmp_path_factory.mktemp("download")))
        try:
            return installation.locate(fetching.download(installation.SEGMENTATION))
        except Refusal as cause:
            pytest.skip(f"the segmentation model cannot be had: {cause}")


def cells(intervals):
    """Who speaks in each 10 ms."""
    who = np.full(3200, "", "U20")
    for start_s, end_s, label in intervals:
        who[round(100 * start_s) : round(100 * end_s)] = label
    return who


def wrong_and_assigned(path, truth):
    ours, true = (cells(read_labels(own)[0].intervals) for own in (path, truth))
    right = sum(
        max(np.sum((ours == name) & (true == t)) for t in set(true)) for name in set(ours) - {""}
    )
    return 1 - right / np.sum(ours != ""), np.sum(ours != "") / np.sum(true != "")


def test_a_call_is_separated_without_any_model(run, call, tmp_path):
    found = run("diarize", call, "--out", tmp_path / "t.rttm", "--force", "--json").json
    assert (len(found["speakers"]), "built-in" in found["proposed_by"]) == (2, True)
    wrong, assigned = wrong_and_assigned(tmp_path / "t.rttm", call.with_suffix(".rttm"))
    assert wrong < 0.04 < 0.6 < assigned
    run(
        "diarize", call, "--speakers", 2, "--keep-doubtful", "--out", tmp_path / "t.rttm", "--force"
    )
    assert wrong_and_assigned(tmp_path / "t.rttm", call.with_suffix(".rttm"))[1] > assigned


def test_the_neural_models_separate_a_meeting_and_mark_overlap(
    run, model, segmentation, shared, tmp_path
):
    run("model", "import", segmentation, "--role", "segmentation")
    assert model.name in run("model", "import", model, "--role", "segmentation", status=2).err
    meeting = shared / "speech/meetings/dev01.flac"
    found = run(
        "diarize", meeting, "--speakers", 2, "--out", tmp_path / "t.rttm", "--force", "--json"
    ).json
    assert any(t["doubt"] == "overlap" and 16 < t["start_s"] < 17.6 for t in found["turns"])
    assert wrong_and_assigned(tmp_path / "t.rttm", meeting.with_suffix(".rttm"))[0] < 0.1
    assert (
        len(run("diarize", shared / "speech/clean/M174/50561.ogg", "--json").json["speakers"]) == 1
    )


def test_find_this_voice_keeps_to_the_sample(run, call, tmp_path):
    (truth,) = read_labels(call.with_suffix(".rttm"))
    for speaker in ("M174", "M2078"):
        own = [turn for turn in truth.intervals if turn.label == speaker]
        run(
            "diarize",
            call,
            "--like",
            *max(own, key=lambda t: t[1] - t[0])[:2],
            "--out",
            tmp_path / "t.rttm",
            "--force",
        )
        found = cells(read_labels(tmp_path / "t.rttm")[0].intervals) != ""
        assert np.mean(cells(own)[found] == speaker) > 0.95
        assert found.sum() > 0.55 * np.sum(cells(own) != "")
    assert "under 1.5 s" in run("diarize", call, "--like", 1, 1.5, status=2).err


def test_what_cannot_be_separated_is_refused(run, voices, tmp_path):
    assert (
        "too little speech"
        in run("diarize", write(tmp_path / "a.wav", read(voices[0])[:25_000]), status=2).err
    )
    assert "silence" in run("diarize", write(tmp_path / "b.wav", np.zeros(90_000)), status=2).err
    assert "from 1 to" in run("diarize", voices[0], "--speakers", 0, status=2).err


def test_two_voices_are_flagged_until_one_is_accepted(run, call, shared, tmp_path):
    case, name = tmp_path / "case", call.name
    run("case", "new", case)
    run("case", "add", case, call, "--questioned")
    for speaker in ("M174", "M2078"):
        run(
            "case",
            "add",
            case,
            max((shared / "speech/known" / speaker).iterdir()),
            "--suspect",
            speaker,
        )
    before = run("compare", case, "--json").json
    assert "more than one voice" in " ".join(before["ranking"][0]["cautions"])
    assert [own["quality"]["several_voices"] for own in before["recordings"]] == [
        True,
        False,
        False,
    ]

    run("case", "separate", case, name, "--from", call.with_suffix(".rttm"))
    assert run("compare", case, "--json").json == before
    run("case", "accept", case, name, "m2078", "--questioned")
    after = run("compare", case, "--json").json
    assert (
        after["ranking"][0]["suspect"],
        after["recordings"][0]["quality"]["several_voices"],
    ) == ("M2078", False)
    run("case", "accept", case, name, "M174", "--questioned")
    assert run("compare", case, "--json").json["ranking"][0]["suspect"] == "M174"
    run("report", case, "--out", tmp_path / "r.pdf", "--force")
    assert f"marked *, by the file {call.stem}.rttm; accepted by the examiner" in text_of(
        tmp_path / "r.pdf"
    )
    assert run("verify", case, "--json").json["passed"]


def test_no_stretch_ends_up_with_two_people_and_exclusions_hold(run, conversation, tmp_path):
    def included():
        with Session.open(case, writable=False) as session:
            contents = session.contents
            return [
                session.speech_store.excerpt(contents, r).speech.included_cells()
                for r in contents.recordings
            ]

    case = tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, conversation, "--questioned")
    run("case", "edit", case, 2, "--exclude", 10, 12)
    run("case", "separate", case, 2, "--speakers", 2)
    run("case", "accept", case, 2, 2, "--suspect", "Other")
    for change in (
        [],
        ["accept", case, 2, 1, "--questioned"],
        ["turns", case, 2, "--give", 0, 13, "2"],
        ["accept", case, 2, 2, "--suspect", "Other"],
    ):
        change and run("case", *change)
        ours, theirs = included()
        assert min(ours.sum(), theirs.sum()) > 300
        assert not (ours & theirs).any()
        assert not (ours | theirs)[1000:1200].any()
    assert theirs[:1000].all()


def test_a_proposal_can_be_corrected_and_undone(run, conversation, tmp_path):
    def turns(*change):
        return run("case", "turns", case, 2, *change, "--json").json

    case = tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, conversation, "--questioned")
    first = run("case", "separate", case, 2, "--speakers", 2, "--json").json
    assert turns("--rename", 2, "Ann Lee", "--merge", 1, "ann lee")["speakers"] == ["Ann Lee"]
    assert len(turns("--split", 1, "--out", tmp_path / "t.rttm", "--force")["speakers"]) == 2
    assert "Ann_Lee" in (tmp_path / "t.rttm").read_text()
    assert wrong_and_assigned(tmp_path / "t.rttm", conversation.with_suffix(".rttm"))[0] < 0.05
    for _ in range(3):
        run("case", "undo", case)
    assert turns() == first


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(1, 40), st.sampled_from([0, 1, 2, None])))
)
def test_giving_stretches_is_painting_them(changes):
    found, wanted = (
        Diarization(1, 1, None, 140, "", tuple("abc"), (Turn(0, 140, 0),)),
        np.zeros(140),
    )
    for start, length, lane in changes:
        found = found.given((start, start + length), lane)
        wanted[start : start + length] = -1 if lane is None else lane
    painted = np.full(140, np.nan)
    for turn in found.turns:
        assert np.isnan(painted[turn.start_s : turn.end_s]).all()
        painted[turn.start_s : turn.end_s] = -1 if turn.doubt else turn.lane
    np.testing.assert_array_equal(painted, wanted)


def test_rttm_is_read_however_it_is_spaced_and_never_guessed(tmp_path):
    def labels(text):
        (tmp_path / "t.rttm").write_text(text)
        return read_labels(tmp_path / "t.rttm")[0].intervals

    plain = "SPEAKER f 1 0.5 1.25 <NA> <NA> a <NA> <NA>\nSPEAKER f 1 2 1 <NA> <NA> b <NA> <NA>\n"
    for text in (
        plain,
        ";; made by hand\n\n" + plain.replace(" ", "\t").replace(".", ","),
        plain.lower(),
    ):
        assert labels(text) == ((0.5, 1.75, "a"), (2, 3, "b"))
    assert labels(plain.replace(" b ", " Bo Li "))[1].label == "Bo Li"
    for text, cause in (
        (plain.replace("f 1 2", "g 1 2"), "several files"),
        (plain.replace("1.25", "-1"), "line 1"),
        (plain.replace(" b <NA> <NA>", " Bo Li Jr <NA>"), "line 2"),
    ):
        with pytest.raises(Refusal, match=cause):
            labels(text)


def test_phonetic_measures_follow_regions_settings_and_corrections(run, case, tmp_path):
    def voices():
        return run(
            "phonetics", "--case", case, "--tracks", tmp_path / "t.csv", "--force", "--json"
        ).json["voices"]

    def frames():
        rows = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
        return {float(row["time_s"]): row for row in rows if row["recording"] == "questioned.flac"}

    man, *_, woman = voices()
    assert (
        man["pitch_baseline"]["hz"] < man["pitch_median"]["hz"] < 160 < woman["pitch_median"]["hz"]
    )
    assert ("with 10 poles" in man["settings"], "with 9 poles" in woman["settings"]) == (True, True)
    before, scores = frames(), run("compare", case, "--json").json
    change = ["case", "tracks", case, "questioned.flac"]
    run(*change, "--correct", "double", "--track", "pitch", "--selection", 0, 10)
    run(*change, "--correct", "leave out", "--track", "f2", "--selection", 2, 4)
    assert voices()[0]["pitch_median"]["hz"] == pytest.approx(2 * man["pitch_median"]["hz"])
    assert all(
        (row["f2_hz"] == "") == (2 <= t < 4 or before[t]["f2_hz"] == "")
        for t, row in frames().items()
    )
    assert run("compare", case, "--json").json == scores
    run(*change, "--clear-corrections", "--pitch-floor-hz", 200, "--formant-ceiling-hz", 4000)
    run("case", "edit", case, "questioned.flac", "--exclude", 0, 5)
    assert "4000 Hz with 10" in voices()[0]["settings"]
    assert all(t > 5 and float(row["pitch_hz"]) >= 200 for t, row in frames().items())


def test_the_telephone_is_marked_and_the_population_places_both(run, corpora, tmp_path):
    files = corpora.lineup()[0], corpora.file("clean", "F1462", 0)
    found = run(
        "phonetics", *files, "--population", corpora.clean, "--out", tmp_path / "m.csv", "--json"
    )
    call, woman = found.json["voices"]
    assert ("narrow band" in call["f1_mean"]["distorted_by"], woman["f1_mean"]["distorted_by"]) == (
        True,
        None,
    )
    assert (
        call["pitch_median"]["population_below"] < woman["pitch_median"]["population_below"] >= 0.95
    )
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    own = [row for row in rows if row["role"] == "questioned"]
    assert sum(
        float(r["value"]) for r in own if r["measure"] == "F2 distribution"
    ) == pytest.approx(100, abs=0.1)
    levels = {r["at_hz"]: float(r["value"]) for r in own if r["measure"] == "Long-term spectrum"}
    assert levels["4550"] < levels["1050"] - 40


def test_a_spectrogram_is_exported(run, tmp_path):
    tone = write(tmp_path / "tone.wav", 0.5 * np.sin(2 * np.pi * 1250 * np.arange(10_000) / 10_000))
    run("spectrogram", tone, "--selection", 0.2, 0.7, "--out", tmp_path / "s.csv")
    rows = list(csv.DictReader((tmp_path / "s.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["time_s"], rows[50]["db_at_1250_hz"]) == (100, "0.2025", "-6.0")


STRETCHES = st.tuples(st.integers(0, 19), st.integers(1, 12)).map(lambda s: (s[0], min(sum(s), 20)))
OWNERS = st.sampled_from([Owner("questioned", "q"), Owner("suspect", "X"), Owner("suspect", "Y")])
STEPS = st.one_of(
    st.tuples(st.just("assign"), STRETCHES, OWNERS),
    st.tuples(st.just("give"), STRETCHES, st.sampled_from([0, 1, None])),
    st.tuples(st.just("mark"), STRETCHES, st.sampled_from(["include", "exclude"])),
    st.tuples(st.just("accept"), st.integers(0, 1), OWNERS),
)


EDITS = {
    "assign": lambda _, span, owner: share_stretch(2, owner, span),
    "mark": lambda _, span, kind: edits.add_regions(2, [edits.Mark(*span, kind)]),
    "give": diarization_edits.give,
    "accept": diarization_edits.accept,
}


def seconds_of(contents, recording):
    regions = contents.regions_of(recording.id)

    def marked(kind):
        return {n for r in regions if r.kind == kind for n in range(int(r.start_s), int(r.end_s))}

    return (marked("include") or set(range(20))) - marked("exclude")


@settings(max_examples=400)
@given(st.lists(STEPS, max_size=8))
def test_whatever_came_before_an_accepted_speaker_is_that_persons_alone(steps):
    contents = edits.add_recording(Owner("questioned"), "q", "0" * 64)(Contents()).contents
    turns = (Turn(0, 6, 0), Turn(6, 7, 0, "doubtful"), Turn(7, 14, 1), Turn(14, 20, 0))
    contents = diarization_edits.propose(Diarization(0, 2, None, 20, "test", ("a", "b"), turns))(
        contents
    ).contents
    for kind, first, second in steps:
        seen = contents.diarization(2)
        if kind == "accept" and not seen.sure(first):
            continue
        contents = EDITS[kind](seen, first, second)(contents).contents
        if kind == "accept":
            (own,) = contents.recordings_of(edits.find_speaker(contents, second).id)
            hand = [
                r for r in contents.regions_of(own.id) if r.kind == "exclude" and not r.given_away
            ]
            sure = {n for a, b in seen.sure(first) for n in range(int(a), int(b))}
            wanted = {n for n in sure if not any(r.start_s <= n < r.end_s for r in hand)}
            assert seconds_of(contents, own) == wanted
            assert not any(sure & seconds_of(contents, r) for r in contents.recordings if r != own)
            assert (
                edits.find_speaker(contents, second),
                first,
                False,
            ) in diarization_edits.acceptances(contents, seen)


def test_the_examiners_scope_outlasts_an_acceptance_and_a_proposal_not_its_channel(
    run, call, shared, tmp_path
):
    both = [read(path, 8000)[:200_000] for path in (call, shared / "speech/calls/F8842-M116.flac")]
    case = tmp_path / "case"
    run("case", "new", case)
    run(
        "case",
        "add",
        case,
        write(tmp_path / "two.wav", np.transpose(both), 8000),
        "--questioned",
        "--channel",
        1,
    )
    run("case", "edit", case, 2, "--include", 0, 20)
    run("case", "separate", case, 2, "--speakers", 2)
    run("case", "accept", case, 2, 1, "--questioned")
    again = run("case", "separate", case, 2, "--speakers", 2, "--json").json
    assert 19 < max(turn["end_s"] for turn in again["turns"]) <= 20
    assert "accepted earlier" in run("case", "turns", case, 2, "--give", 0, 1, "none").err
    run("case", "edit", case, 2, "--channel", 2)
    assert "not been separated" in run("case", "accept", case, 2, 1, "--questioned", status=2).err
    assert "cannot run" in run("diarize", call, "--like", "nan", 3, status=2).err


def test_a_silent_suspect_stops_no_one_elses_measures_and_only_pitch_is_halved(run, case, tmp_path):
    run("case", "add", case, write(tmp_path / "hush.wav", np.zeros(50_000)), "--suspect", "Mute")
    halve = ["case", "tracks", case, "questioned.flac", "--correct", "halve", "--selection", 0, 10]
    before = run("phonetics", "--case", case, "--json").json["voices"][0]
    assert "Only the pitch" in run(*halve, "--track", "F1", status=2).err
    run(*halve)
    outcome = run("phonetics", "--case", case, "--tracks", tmp_path / "t.csv", "--force", "--json")
    after = outcome.json["voices"][0]
    assert (len(outcome.json["voices"]), "hush.wav" in outcome.err) == (4, True)
    assert (after["f1_mean"], after["corrections"]) == (before["f1_mean"], 1)
