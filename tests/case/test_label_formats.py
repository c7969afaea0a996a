"""The label files of other programs."""

# ruff: noqa: E501  (files are shown line for line)

import parselmouth
import pytest
from parselmouth.praat import call

from forensic_gui import Refusal
from forensic_gui.case.labels.files import read_labels
from forensic_gui.case.labels.speakers import speakers_tier
from forensic_gui.engine.regions import chosen_marks

TURNS = ((1.5, 4.25, "A"), (5, 8.5, "B"), (9, 12.75, "A"))
REPORTED = [
    "binary.TextGrid", "chrono.TextGrid", "elan-columns.txt", "elan-export.txt", "elan.eaf",
    "spaces.rttm", "subs.srt", "subs.vtt", "tier-per-speaker.TextGrid", "whisper.tsv",
]  # fmt: skip


def tiers_of(folder, text, duration_s=None):
    (folder / "labels").write_text(text, "utf-8")
    return read_labels(folder / "labels", duration_s)


def by_name(tiers):
    return {tier.name: tier.intervals for tier in tiers}


@pytest.mark.parametrize("name", REPORTED)
def test_reported_files_give_their_turns_and_regions(shared, name):
    tiers = read_labels(shared / "faults" / "labels" / name, 15)
    assert speakers_tier(tiers).intervals == TURNS
    marks = chosen_marks(tiers, None, {"*": "include", "B": "exclude"})
    assert [mark[:3] for mark in marks] == [
        (1.5, 4.25, "include"), (5, 8.5, "exclude"), (9, 12.75, "include"),
    ]  # fmt: skip
    assert [mark[:2] for mark in chosen_marks(tiers, None, {"*": "note"})] == [t[:2] for t in TURNS]


def test_numbers_that_are_spoken_are_not_times(shared):
    (tier,) = read_labels(shared / "faults" / "labels" / "numbers-spoken.vtt")
    assert [i[:2] for i in tier.intervals] == [(0.8, 3.2), (3.9, 7.1), (8, 10), (11.25, 14)]
    with pytest.raises(Refusal, match="names no speakers"):
        speakers_tier([tier])


@pytest.mark.parametrize(
    "text",
    [
        "[00:00.80]Hello\n[00:08.00]How many?\n3, 4, not more\n",
        "Caller\n" + "and then he said\n" * 9 + "3 4 not more\n",
        '{"text": "How many?\n3, 4, not more"}',
    ],
)
def test_nor_are_they_in_a_file_of_an_unknown_kind(tmp_path, text):
    with pytest.raises(Refusal, match="no labels"):
        tiers_of(tmp_path, text)


@pytest.mark.parametrize("typed", ["Jos\u00e9", "JOSE\u0301"])
def test_an_accent_is_the_same_however_it_is_spelled(tmp_path, typed):
    tiers = tiers_of(tmp_path, "start,end,label\n0,5,caller\n5,10,Jose\u0301\n10,15,Jos\u00e9\n")
    marks = chosen_marks(tiers, None, {"*": "include", typed: "exclude"})
    assert [mark.kind for mark in marks] == ["include", "exclude", "exclude"]


@pytest.mark.parametrize("form", ["binary file", "chronological text file", "short text file"])
def test_every_form_that_praat_saves_reads_alike(tmp_path, form):
    grid = parselmouth.TextGrid(0, 9, ["žodis", "events", "empty"], ["events"])
    labels = ['say "é" ! 1', "录音 😀 x", "two\nlines"]
    for number, label in enumerate(labels, 1):
        call(grid, "Insert boundary", 1, 2.5 * number)
        call(grid, "Set interval text", 1, number, label)
    call(grid, "Insert point", 2, 0.00005, "café")
    call(grid, f"Save as {form}", str(path := tmp_path / "grid"))
    assert by_name(read_labels(path)) == {
        "žodis": ((0, 2.5, labels[0]), (2.5, 5, labels[1]), (5, 7.5, labels[2])),
        "events": ((0.00005, 0.00005, "café"),),
        "empty": (),
    }
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(Refusal, match="cut short"):
        read_labels(path)


EAF = """<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT><HEADER>
<MEDIA_DESCRIPTOR MEDIA_URL="file:///call.wav" TIME_ORIGIN="1000"/></HEADER><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="t2"/>
<TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="2500"/></TIME_ORDER>
<TIER TIER_ID="speech" PARTICIPANT="Ann"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1"
TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t3"><ANNOTATION_VALUE>you &amp; me</ANNOTATION_VALUE>
</ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="words" PARENT_REF="speech"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a2"
TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"><ANNOTATION_VALUE>you</ANNOTATION_VALUE>
</ALIGNABLE_ANNOTATION></ANNOTATION><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a3"
TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t3"><ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION></ANNOTATION>
</TIER><TIER TIER_ID="French" PARENT_REF="speech"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a4"
ANNOTATION_REF="a1"><ANNOTATION_VALUE>nous</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


def test_elan_tiers_that_depend_on_others_get_their_times(tmp_path):
    tiers = tiers_of(tmp_path, EAF)
    assert by_name(tiers) == {
        "speech": ((1.5, 3.5, "you & me"),),
        "words": ((1.5, 2.5, "you"), (2.5, 3.5, "")),
        "French": ((1.5, 3.5, "nous"),),
    }
    assert speakers_tier(tiers).intervals == ((1.5, 3.5, "Ann"),)


@pytest.mark.parametrize(
    "text",
    [
        EAF[:-40],
        EAF.replace('REF="a1"', 'REF="a4"'),
        EAF.replace(
            'TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t3"', 'TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t2"'
        ),
        EAF.replace("?><ANN", '?><!DOCTYPE a [<!ENTITY b "c">]><ANN'),
    ],
    ids=["cut", "refers to itself", "never ends", "entities"],
)
def test_a_damaged_elan_file_is_refused(tmp_path, text):
    with pytest.raises(Refusal, match="damaged"):
        tiers_of(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "A\t\t1500\t4250\t2750\t7\nB\t\t5000\t8500\t3500\t8\nA\t\t9000\t12750\t3750\t9\n",
        "A\t1.5\t4.25\tyes\nB\t5.0\t8.5\tno\nA\t9.0\t12.75\t\n",
        '"#file:///a.wav -- offset: 0"\n\nt1\tA\t00:00:01.500\t1500\t00:00:04.250\t4250\tyes\n'
        "t2\tB\t00:00:05.000\t5000\t00:00:08.500\t8500\tno\n"
        "t1\tA\t00:00:09.000\t9000\t00:00:12.750\t12750\tso\n",
        "Begin Time - hh:mm:ss.ms\tBegin Time - msec\tEnd Time - hh:mm:ss.ms\tEnd Time - msec\tA\tB\n"
        "00:00:01.500\t1500\t00:00:04.250\t4250\tyes\t\n00:00:05.000\t5000\t00:00:08.500\t8500\t\tno\n"
        "00:00:09.000\t9000\t00:00:12.750\t12750\tso\t\n",
        "speaker\tstart\tend\ttext\nA\t1500\t4250\tyes\nB\t5000\t8500\tno\nA\t9000\t12750\tso\n",
        "WEBVTT - call\n\nNOTE 1 2 3\n\nfirst\n00:01.500 --> 00:04.250 align:start\n<v.loud A>yes</v>\n\n"
        "00:05.000 --> 00:08.500\n<v B><i>no</i>\n\n00:09.000 --> 00:12.750\n<v A>12:30\n",
        "1\n00:00:01,500 --> 00:00:04,250\n[A]: 1 2\n2\n00:00:05,000 --> 00:00:08,500\n<i>B: no</i>\n"
        "3\n00:00:09,000 --> 00:00:12,750\n- A: so\n",
        "SPEAKER call 2 of 3 1 1.5 2.75 <NA> <NA> A <NA>\nSPEAKER call 2 of 3 1 5 3.5 <NA> <NA> B <NA>\n"
        "SPEAKER call 2 of 3 1 9 3.75 <NA> <NA> A <NA>\n",
    ],
    ids=[
        "ELAN ms",
        "ELAN s",
        "ELAN participants",
        "ELAN columns",
        "WhisperX",
        "VTT",
        "SRT",
        "RTTM",
    ],
)
def test_other_exports_give_the_same_turns(tmp_path, text):
    assert speakers_tier(tiers_of(tmp_path, text, 15)).intervals == TURNS


def test_whole_seconds_are_not_taken_for_milliseconds(tmp_path):
    assert tiers_of(tmp_path, "start\tend\ttext\n1\t4\tA\n", 15)[0].intervals == ((1, 4, "A"),)
    with pytest.raises(Refusal, match="seconds or milliseconds"):
        tiers_of(tmp_path, "start\tend\ttext\n0\t300\tA\n300\t900\tB\n", 1000)


def test_a_cue_with_damaged_times_is_refused_and_not_skipped(tmp_path):
    text = "1\n00:00:01,500 --> 00:00:04,250\nyes\n\n2\n00:00:05,000 -> 00:00:08,500\nno\n"
    with pytest.raises(Refusal, match="line 6"):
        tiers_of(tmp_path, text)


def test_tiers_of_words_and_phones_are_not_speakers(shared):
    tiers = read_labels(shared / "labels" / "mary.TextGrid")
    with pytest.raises(Refusal, match="--tier"):
        speakers_tier(tiers)
    assert {i.label for i in speakers_tier(tiers, ["1", "WORD"]).intervals} == {"phone", "word"}


def test_a_tier_for_each_speaker_separates_them(run, case, tmp_path):
    (path := tmp_path / "turns.txt").write_text("Ann\t\t0.5\t4.0\tyes\nBo\t\t4.5\t9.0\tno\n")
    shown = run("case", "separate", case, "questioned.flac", "--from", path).out
    assert "Ann" in shown
    assert "Bo" in shown
