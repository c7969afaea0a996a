"""The PDF, read back."""

import csv
import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forensic_gui.options.layout import OPTIONAL_SECTIONS
from forensic_gui.report.document import Document, Facts, Paragraph, Section, Table
from forensic_gui.report.pdf import Typesetter
from tests.pdfs import attached, pages, text_of
from tests.sounds import read, write


@pytest.fixture
def report(run, case, tmp_path):
    def report(*options, of=case):
        run("report", of, "--out", tmp_path / "report.pdf", "--force", *options)
        return tmp_path / "report.pdf"

    return report


def test_the_pdf_has_the_numbers_that_json_gives(run, case, report):
    pdf, found = report(), run("compare", case, "--json").json
    text = text_of(pdf)
    for row in found["ranking"]:
        values = (row["scores"] | row["distances"]).values()
        figures = " ".join(f"{value:.3f}" for value in values)
        assert (
            f"{row['rank']} {row['suspect']} {figures} {row['frames_used']} of {row['frames']}"
            in text
        )
    first, second = (row["scores"]["gmm-ubm"] for row in found["ranking"][:2])
    assert f"with a score {first - second:.2f} lower" in text
    assert found["models"]["gmm-ubm"] in text
    assert all(recording["sha256"] in text for recording in found["recordings"])
    results = attached(pdf)
    assert {key: results[key] for key in found} == found
    compared = run("case", "results", case, "--json").json["results"][0]["entry"]
    assert run("case", "log", case, "--json").json["log"][compared - 1]["hash"] in text


def test_page_one_leads_with_the_strength_and_keeps_the_opinion_apart(run, case, report):
    run("case", "set", case, "--opinion", "I cannot say.", "--question", "Who called? " * 30)
    first = pages(report())[0]
    order = [
        "Strength of the evidence: none was assessed",
        "3 suspects were compared",
        "not an identification",
        "Who called?",
        "Computed findings",
        "opinion (not computed) I cannot say.",
    ]
    assert sorted(order, key=first.index) == order
    assert not re.search(r"\bmatch", text_of(report()), re.IGNORECASE)


def test_it_is_pdf_a_with_bookmarks_vector_figures_and_numbered_pages(report):
    pdf = report("--paper", "letter", "--without", "spectrograms")
    reader, texts = pypdf.PdfReader(pdf), pages(pdf)
    assert b"<pdfaid:part>3</pdfaid:part>" in pdf.read_bytes()
    assert (reader.pages[0].mediabox.width, reader.pages[0].mediabox.height) == (612, 792)
    assert set(OPTIONAL_SECTIONS.values()) - {"Separation of speakers", "Spectrograms"} < {
        re.sub(r"^\d+ ", "", item.title) for item in reader.outline
    }
    assert not any(page.images for page in reader.pages)
    for number, text in enumerate(texts, 1):
        assert re.search(rf"Case 2027/14 .* page {number} of {len(texts)}$", text)


def test_the_same_log_position_and_date_give_the_same_bytes(run, case, report, tmp_path):
    run("compare", case)
    twin = shutil.copytree(case, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("cache"))
    third = shutil.copytree(twin, tmp_path / "third")
    first = report("--date", "2127-02-01").read_bytes()
    assert report("--date", "2127-02-01", of=twin).read_bytes() == first
    assert report("--date", "2127-02-02", of=third).read_bytes() != first


def test_it_is_never_out_of_date_and_shows_what_else_was_tried(run, case, report):
    run("compare", case, "--threshold", 0.12)
    run("compare", case, "--threshold", 0.09)
    run("case", "edit", case, "questioned.flac", "--exclude", 0, 3, "--label", "door")
    pdf = report("--without", "log", "--without", "spectra")
    assert attached(pdf)["ranking"] == run("compare", case, "--json").json["ranking"]
    text = text_of(pdf)
    for wanted in (
        "Threshold 0.09 0.07 changed",
        "Threshold 0.12; by",
        "2 other rankings",
        "0.00 s–3.00 s (door)",
        "Only parts of questioned.flac",
        "left out: LPC spectra and Audit log",
    ):
        assert wanted in text
    assert "Imported same.flac" not in text


def test_page_one_says_when_someone_else_came_first_earlier(run, case, report):
    run("compare", case)
    run("case", "remove", case, "same.flac")
    pdf = report("--without", "log")
    assert "another suspect came first: Suspect A" in pages(pdf)[0]
    assert "same.flac (Suspect A)" in text_of(pdf)


def test_a_report_cannot_be_backdated_or_replace_another_kind_of_file(run, case, tmp_path):
    assert (
        "before"
        in run("report", case, "--out", tmp_path / "r.pdf", "--date", "1990-01-01", status=2).err
    )
    assert ".pdf" in run("report", case, "--out", tmp_path / "notes.docx", status=2).err


def test_evidence_that_fails_its_hash_gives_no_report(run, case, voices, tmp_path):
    run("compare", case)
    kept = case / "originals" / hashlib.sha256(voices[3].read_bytes()).hexdigest()
    kept.chmod(0o644)
    kept.write_bytes(kept.read_bytes() + b"\0")
    assert "other_woman.flac" in run("report", case, "--out", tmp_path / "r.pdf", status=2).err
    assert not (tmp_path / "r.pdf").exists()


def test_an_unreliable_ranking_says_so_before_it_names_anyone(run, case, shared, report, tmp_path):
    run("case", "remove", case, "questioned.flac")
    run("case", "add", case, shared / "speech" / "telephone" / "M174" / "50561.wav", "--questioned")
    run("case", "add", case, write(tmp_path / "hush.wav", [0.0] * 9000), "--suspect", "Mute")
    assert "do not allow a reliable ranking" not in pages(report())[0]
    run("compare", case, "--method", "lpc-cepstral")
    first, *rest = pages(report())
    assert first.index("do not allow a reliable ranking") < first.index("Suspect")
    assert "Could not be compared: Mute" in first
    for limit in (
        "300–3400 Hz against 0–5000 Hz",
        "Mute was not compared",
        "within 300–3400 Hz it was 6",
        "later removed from the comparison: questioned.flac",
    ):
        assert limit in " ".join(rest)


def test_several_questioned_voices_each_get_their_findings(run, case, voices, report, tmp_path):
    run(
        "case",
        "add",
        case,
        write(tmp_path / "second.wav", read(voices[3])[:60_000]),
        "--questioned",
    )
    text = text_of(report())
    assert "Suspect A measured closest to “questioned.flac”" in text
    assert "do not allow a reliable ranking for “second.wav”" in text
    assert "All questioned voices: against each other" in text


@pytest.mark.parametrize(
    "name",
    [
        '#panic("x") *b* $x$ @r <l> \\',
        "<b>&amp;</b>",
        "=1+1",
        "Ąžuolas Ėė",
        "¿Muñoz?",
        "Щукин",
        "Παπαδόπουλος",
    ],
)
def test_names_stay_text_in_the_pdf_and_the_csv(run, case, voices, report, tmp_path, name):
    run("case", "add", case, voices[2], "--suspect", name)
    run("case", "set", case, "--number", name, "--notes", name)
    assert name in text_of(report("--laboratory", name, "--without", "waveforms"))
    run("compare", case, "--out", tmp_path / "r.csv")
    cells = {
        row["suspect"] for row in csv.DictReader((tmp_path / "r.csv").open(encoding="utf-8-sig"))
    }
    assert ("'" * name.startswith("=") + name) in cells


def typeset(text, path):
    blocks = [Paragraph(text), Facts([("Name", text)], text), Table([text], [[text]], [1])]
    path.write_bytes(
        Typesetter(
            Document("T", text, text, text, "2027-01-01", "a4", blocks, [Section("S", blocks)])
        ).pdf()
    )
    return path


def test_what_cannot_be_shown_is_given_as_its_code_point(tmp_path):
    text = text_of(typeset("a\x07b\u202ec\U00013000\U0002f800", tmp_path / "a.pdf"))
    assert "a[U+0007]b[U+202E]c" in text
    assert "[U+2F800]" in text or "\U0002f800" in text


def test_arabic_is_set_in_letters_and_chinese_in_letters_or_code_points(tmp_path):
    text = text_of(typeset("محمد 12 王 \U0002f800 “Žemaitė”", tmp_path / "a.pdf"))
    assert "“Žemaitė”" in text
    assert set("محد") < set(text)
    assert "王" in text or "[U+738B]" in text


@settings(max_examples=25)
@given(st.text(max_size=40))
def test_no_text_aborts_the_export(tmp_path, text):
    assert "page 1 of" in pages(typeset(text, tmp_path / "a.pdf"))[0]


def test_a_very_long_name_stays_within_the_margins(tmp_path):
    pdf = typeset("Wolfeschlegelsteinhausen" * 12, tmp_path / "a.pdf")
    boxes = subprocess.run(["pdftotext", "-bbox", pdf, "-"], capture_output=True, text=True).stdout
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 55


def test_the_laboratorys_name_and_logo_are_settings(run, report, tmp_path):
    logo = Path(__file__).parents[2] / "docs" / "images" / "window.png"
    run("settings", "--laboratory", "Phonoscopy Unit", "--logo", logo)
    assert "Phonoscopy Unit" in pages(pdf := report())[0]
    assert len(pypdf.PdfReader(pdf).pages[0].images) == 1


def test_a_logo_that_is_no_picture_is_refused(run, case, voices, tmp_path):
    assert voices[0].name in run("settings", "--logo", voices[0], status=2).err
    assert (
        "logo cannot be read"
        in run("report", case, "--out", tmp_path / "r.pdf", "--logo", voices[0], status=2).err
    )


def test_plots_and_results_can_be_saved_on_their_own(run, case, report, tmp_path):
    report("--plots", tmp_path / "plots", "--plot-format", "svg")
    saved = sorted((tmp_path / "plots").iterdir())
    assert (
        len(saved) == 5 + 3 + 2 + 2 + 2 * 4 + 2
    )  # waveforms with one detail, spectra, sensitivity
    assert all(path.read_text().startswith("<svg") for path in saved)
    printed = run("compare", case, "--json", "--out", tmp_path / "r.json").json
    assert json.loads((tmp_path / "r.json").read_text()) == printed
