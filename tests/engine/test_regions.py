from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from forensic_gui.case import edits
from forensic_gui.case.contents import Entries, Speaker
from forensic_gui.case.sharing import share_stretch
from forensic_gui.case.store import Store
from forensic_gui.engine.pictures import picture
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import included_spans
from tests.sounds import noise, read, write


@pytest.fixture
def ranking_of(run, voices, tmp_path_factory):
    def ranking_of(samples, *options):
        folder = tmp_path_factory.mktemp("regions")
        run("case", "new", folder / "case")
        run("case", "add", folder / "case", write(folder / "q.wav", samples), "--questioned")
        run("case", "add", folder / "case", voices[1], "--suspect", "A")
        run("case", "edit", folder / "case", "q.wav", *options)
        found = run("compare", folder / "case", "--json").json
        return found["questioned_frames"], found["ranking"][0]["distances"]

    return ranking_of


def test_excluded_audio_is_never_compared(ranking_of, voices):
    """The gate hears it as context, for 3 s. So the intruder stops that long before the region."""
    speech = read(voices[0])
    results = []
    for intruder in (read(voices[3]), noise(len(speech)) + 0.5, 0 * speech):
        mixed = speech.copy()
        mixed[22_340:41_110] = intruder[22_340:41_110]
        results.append(ranking_of(mixed, "--exclude", 2.1, 7.111))
    assert results[0] == results[1] == results[2] != ranking_of(speech)


def test_excluding_wins_over_including(ranking_of, voices):
    speech = read(voices[0])
    overlapping = ranking_of(speech, "--include", 1, 9, "--exclude", 4, 10, "--note", 0, 2)
    assert overlapping == ranking_of(speech, "--include", 1, 4)


def test_no_frame_spans_a_cut(run, case):
    cuts = np.arange(0.5, 10, 0.25)
    run(
        "case",
        "edit",
        case,
        "questioned.flac",
        *(x for t in cuts for x in ("--exclude", t, t + 0.001)),
    )
    with Session.open(case) as session:
        drawn = picture(
            session.speech_store, session.contents, session.contents.recordings[0], None
        )
    assert len(drawn.segments_s) > 20
    for start_s, end_s in drawn.segments_s:
        assert not np.any((cuts > start_s - 0.0125) & (cuts < end_s + 0.0125))


def test_one_call_serves_two_speakers_by_channel(run, shared, tmp_path):
    case, known = tmp_path / "case", shared / "speech" / "known"
    run("case", "new", case)
    run("case", "add", case, shared / "formats" / "two_party_call.sph", "--questioned")
    for name in ("F1462", "M1272"):
        run("case", "add", case, known / name, "--suspect", name)
    assert "Choose a channel" in run("compare", case, status=2).err
    run("case", "edit", case, "two_party_call.sph", "--channel", 1)
    run("case", "assign", case, "two_party_call.sph", "--questioned", "--channel", 2)
    found = run("compare", case, "--json").json
    assert [r["ranking"][0]["suspect"] for r in found["rankings"]] == ["M1272", "F1462"]
    assert "parts of one recording" in found["among_questioned"][0]["ranking"][0]["cautions"][0]
    assert "two_party_call.sph (2)" in run("compare", case).out


def test_regions_given_to_someone_else_leave_their_first_speaker(run, case):
    before = run("compare", case, "--json").json["questioned_frames"]
    run("case", "assign", case, "questioned.flac", "--suspect", "Caller", "--region", 5, 10)
    found = run("compare", case, "--json").json
    caller = next(row for row in found["ranking"] if row["suspect"] == "Caller")
    assert found["questioned_frames"] + caller["frames"] == pytest.approx(before, abs=6)
    assert "parts of one recording" in caller["cautions"][0]


@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, 9), st.integers(1, 5)), max_size=6)
)
def test_each_moment_belongs_to_whoever_it_was_last_assigned_to(assignments):
    store, owners = Store.new(), ["A"] * 15
    store.apply(
        edits.add_recording(
            edits.Owner("suspect", "A"), "call", "0" * 64, entries=Entries(accent="A's")
        )
    )
    source = store.snapshot.contents.recordings[0]
    store.apply(edits.add_regions(source.id, [edits.Mark(6, 7, "exclude", "cough")]))
    for name, start, length in assignments:
        store.apply(share_stretch(source.id, edits.Owner("suspect", name), (start, start + length)))
        owners[start : start + length] = [name] * length
    owners[6], contents = None, store.snapshot.contents
    for recording in contents.recordings:
        name = contents.get(Speaker, recording.speaker).name
        included = included_spans(
            contents.regions_of(recording.id), SimpleNamespace(gaps_s=()), 150_000
        )
        seconds = [second for start, end in included // 10_000 for second in range(start, end)]
        assert seconds == [second for second, owner in enumerate(owners) if owner == name]
        assert bool(recording.entries.accent) == (name == "A")


def test_times_that_cannot_be_in_the_recording_are_refused(run, case):
    assert (
        "cannot run" in run("case", "edit", case, "same.flac", "--exclude", "nan", 3, status=2).err
    )
    assert (
        "ends at"
        in run(
            "case", "assign", case, "same.flac", "--questioned", "--region", 99, 100, status=2
        ).err
    )


def test_entered_conditions_are_compared(run, case):
    run("case", "edit", case, "questioned.flac", "--language", "Lithuanian", "--date", "3/4/2019")
    run("case", "edit", case, "same.flac", "--language", "English", "--date", "2026-04-03")
    run("case", "edit", case, "other_man.flac", "--language", " lithuanian")
    first, second, _ = (row["cautions"] for row in run("compare", case, "--json").json["ranking"])
    assert ["language" in first[0], "2019 against 2026" in first[1], second] == [True, True, []]


def test_a_selection_is_exported_sample_for_sample(run, shared, tmp_path):
    source, case = shared / "formats" / "24bit-16kHz-bext-mono.wav", tmp_path / "case"
    run("case", "new", case)
    run("case", "add", case, source, "--questioned")
    run("case", "export", case, source.name, "--wav", tmp_path / "part.wav", "--selection", 7.5, 9)
    part, rate = soundfile.read(tmp_path / "part.wav")
    assert rate == 16_000
    assert np.array_equal(part, soundfile.read(source)[0][120_000:144_000])
