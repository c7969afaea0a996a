import csv

import parselmouth
import pytest

from forensic_gui import Refusal
from forensic_gui.case.labels.files import read_labels


def test_every_listed_label_file_has_its_listed_intervals(shared):
    for row in csv.DictReader((shared / "labels" / "expected.csv").open()):
        tiers = read_labels(shared / "labels" / row["file"])
        counts = " ".join(str(len(tier.intervals)) for tier in tiers if not tier.points)
        assert counts == row["labelled_intervals_by_tier"], row["file"]
        assert sum(tier.points for tier in tiers) == int(row["point_tiers"])


@pytest.mark.parametrize("name", ["mary.TextGrid", "bobby_phones_elan.TextGrid"])
def test_a_textgrid_that_was_cut_short_is_refused(shared, tmp_path, name):
    lines = (shared / "labels" / name).read_bytes().splitlines(keepends=True)
    (tmp_path / name).write_bytes(b"".join(lines[:30]))
    with pytest.raises(Refusal, match="cut short"):
        read_labels(tmp_path / name)


@pytest.mark.parametrize(
    "data",
    [
        "start,end,label\n1.5,62.25,café\n".encode(),
        "Call 4\n\n LABEL ; Start (s) ;End (s)\r\n\r\ncafé;1,5;62,25\r\n;;\r\n".encode("cp1252"),
        "sep=;\nstart_ms;end_ms;text\n1500;62250;café".encode("utf-8-sig"),
        "Begin Time\tEnd Time\tNote\n0:01.5\t00:01:02.25\tcafé\n".encode("utf-16"),
        "#,Name,Start,End\n1,café,1.5,62.25\n".encode(),
        "description,start,duration\n# checked\ncafé,1.5,60.75\n".encode(),
        "1.5 62.25 café\n".encode(),
        'start,end,label\n"1,5","62,25",café\n'.encode(),
        "1,500000\t62,250000\tcafé\n\\\t100\t200\n".encode(),
    ],
)
def test_tables_as_people_save_them_read_alike(tmp_path, data):
    (tmp_path / "labels").write_bytes(data)
    assert read_labels(tmp_path / "labels")[0].intervals == ((1.5, 62.25, "café"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('start,end\n1.5,"1,234"\n', "line 2"),
        ("start;end\n1;1.234,5\n", "line 2"),
        ("start,end,label\n1,5,2,5,a\n", "more cells"),
        ("start,end\n3,2\n", "runs from 3"),
        ("start,end\n1,\n", "not a time"),
        ("1,2.5,3.5,a\n", "headed start and end"),
        ("start,end\n#VALUE!,2\n3,4\n", "line 2"),
        ("n/a\t2\ta\n3\t4\tb\n", "line 1"),
        ('start_ms,end_ms\n"1,500","2,500"\n', "line 2"),
        ("start (min),end (min)\n1,2\n", "in seconds"),
        ("file,start,end\na.wav,1,2\nb.wav,3,4\n", "several files"),
        ("hello", "no labels"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(Refusal, match=f"labels.csv: .*{cause}"):
        read_labels(tmp_path / "labels.csv")


def test_no_row_or_column_of_text_is_dropped(tmp_path):
    (tmp_path / "t.csv").write_text("who,start,end,text\n#1,-0.01,2,yes\nA,2,3,no\n")
    assert {tier.name: tier.intervals for tier in read_labels(tmp_path / "t.csv")} == {
        "who": ((0, 2, "#1"), (2, 3, "A")),
        "text": ((0, 2, "yes"), (2, 3, "no")),
    }


def regions(run, case, index):
    listed = run("case", "show", case, "--json").json["recordings"][index]["regions"]
    return [(r["start_s"], r["end_s"], r["kind"], r["label"]) for r in listed]


@pytest.mark.parametrize("suffix", [".TextGrid", ".txt", ".csv"])
@pytest.mark.parametrize("label", ['=1+1, "kosulys" 咳', "item [2]: xmin = 3", "12"])
def test_regions_survive_export_and_import(run, case, tmp_path, suffix, label):
    marks = ("--include", 0.00005, 4, "--include", 3, 9, "--exclude", 2, 2.5, "--note", 7, 7)
    run("case", "edit", case, "questioned.flac", *marks, "--label", label)
    run("case", "export", case, "questioned.flac", "--regions", tmp_path / f"r{suffix}")
    run("case", "labels", case, "same.flac", tmp_path / f"r{suffix}")
    assert regions(run, case, 1) == regions(run, case, 0) != []


def test_praat_reads_the_exported_segments(run, voices, tmp_path):
    out = tmp_path / "segments.TextGrid"
    segments = run("segments", voices[0], "--out", out, "--json").json["segments"]
    grid = parselmouth.read(str(out))
    assert parselmouth.praat.call(grid, "Count intervals where", 1, "is not equal to", "") == len(
        segments
    )
    assert parselmouth.praat.call(grid, "Get start time of interval", 1, 2) == segments[0][0]


def test_the_user_chooses_the_tier_and_the_meanings(run, case, shared):
    command = ("case", "labels", case, "same.flac", shared / "labels" / "mary.TextGrid")
    assert "2 word (4)" in run(*command, status=2).err
    assert "“barrel”" in run(*command, "--tier", "word", "--include", "typo", status=2).err
    run(*command, "--tier", "word", "--exclude", "Barrel", "--include", "*")
    assert [kind for _, _, kind, _ in regions(run, case, 1)] == ["include"] * 3 + ["exclude"]
