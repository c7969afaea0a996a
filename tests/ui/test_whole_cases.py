"""Three cases from the empty window to the end, by the steps of the manual, on real speech."""

import re
import shutil

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QLabel, QListWidget, QSpinBox

from tests.pdfs import text_of
from tests.sounds import read
from tests.ui.microphone import opened, take
from tests.ui.steps import add, choose_population, start_case


def verified_report(user, path):
    user.press("Ctrl+P")
    user.click(user.workspace.report.export)
    user.name_file(path)
    user.choose("report.verify_report")
    user.name_file(path)
    assert "Verification passed." in [label.text() for label in user.dialog.findChildren(QLabel)]
    assert user.dialog.findChild(QListWidget).count() == 5
    user.push("Close")
    assert not user.notices
    return " ".join(text_of(path).split())


def five_suspects(corpora, first):
    men = [first, *corpora.suspects[1:], corpora.outsiders[0]]
    return {
        f"Suspect {n}": corpora.file("clean", man, 1) for n, man in zip("CABDE", men, strict=True)
    }


def test_a_telephone_threat_against_five_suspects_ends_in_a_verified_ratio(
    user, corpora, model, tmp_path
):
    start_case(user, tmp_path / "case")
    add(user, "file.add_questioned", tmp_path / "in", {"threat": corpora.lineup()[0]})
    add(user, "file.add_suspects", tmp_path / "in", five_suspects(corpora, corpora.suspects[0]))
    assert user.ranking[0][1] == "Suspect C"
    assert "different channels" in " ".join(user.workspace.headline.warnings.lines)
    assert "This order is unreliable" in user.workspace.headline.title.text()
    user.click_row(
        user.workspace.ranking.table, [row[1] for row in user.ranking].index("Suspect E")
    )
    user.push("It is one voice", user.suspect)  # a false alarm: the file has one reader
    user.push("Only one person speaks")
    assert "unreliable" not in user.workspace.headline.title.text()
    user.click_row(user.workspace.ranking.table, 0)
    assert user.tab(user.panels.means.pairs).keys
    assert "Suspect C is closest" in user.tab(user.panels.sensitivity).verdict.text()
    assert len(user.tab(user.workspace.phonetics).profiles) == 2
    user.tab(user.workspace.validation)

    likelihood_ratios = choose_population(user, corpora)
    assert likelihood_ratios.pop("Suspect C").log10_lr > 0.5
    assert np.median([lr.log10_lr for lr in likelihood_ratios.values()]) < 0
    sentence = user.workspace.validation.sentence.text()
    assert "support for the same-speaker proposition" in sentence
    user.tab(user.workspace.ranking)
    assert user.workspace.headline.title.text().endswith(", stated")
    report = verified_report(user, tmp_path / "report.pdf")
    assert sentence in report
    slope, sign, offset = re.search(r"LR = (\S+) × adapted score (.) (\S+)", report).groups()
    first = user.controller.ranking.rows[0].lr
    assert f" {first.score:.3f} " in report
    assert first.log10_lr_raw == pytest.approx(
        float(slope) * first.score + float(sign.replace("−", "-") + offset), abs=0.01
    )
    assert "The examiner listened, and heard only one person." in report
    assert "logged before any likelihood ratio was shown" in report


def test_with_the_speaker_absent_nothing_supports_any_suspect(user, corpora, model, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    files = {"threat": corpora.lineup()[0]} | five_suspects(corpora, corpora.outsiders[1])
    user.drop([shutil.copyfile(p, folder / f"{name}{p.suffix}") for name, p in files.items()])
    assert "says nothing of whether" in user.workspace.headline.sentence.text()
    user.choose("evidence.population")
    user.push("Save as a case…")
    user.save_as(tmp_path / "case")
    user.push("Cancel")

    assert all(lr.log10_lr < 0 for lr in choose_population(user, corpora).values())
    assert "No likelihood ratio supports any suspect" in user.workspace.headline.title.text()
    report = verified_report(user, tmp_path / "report.pdf")
    assert "No likelihood ratio supports any suspect" in report
    assert "support for the same-speaker" not in report
    assert "The log shows no other ranking" in report


def test_a_call_is_separated_and_meets_a_suspect_recorded_live(device, user, shared, tmp_path):
    call = sorted((shared / "speech" / "calls").glob("*.flac"))[0]
    turns = [line.split() for line in call.with_suffix(".rttm").read_text().splitlines()]
    caller, other = dict.fromkeys(turn[7] for turn in turns)
    start_case(user, tmp_path / "case")
    add(user, "file.add_questioned", tmp_path / "in", {"call": call})
    user.push("Separate the speakers", user.questioned)
    user.dialog.findChild(QSpinBox).setValue(2)
    user.push("OK")
    assert user.workspace.speakers.isVisible()
    user.click_row(user.workspace.speakers.table, 0)
    user.push("speakers.accept", user.workspace.speakers)
    user.push("OK")
    regions = [
        r
        for r in user.controller.contents.regions_of(user.controller.shown().id)
        if r.kind == "include"
    ]
    heard = [
        sum(
            max(min(r.end_s, float(t[3]) + float(t[4])) - max(r.start_s, float(t[3])), 0)
            for r in regions
            for t in turns
            if t[7] == who
        )
        for who in (caller, other)
    ]
    assert heard[0] > max(8, 20 * heard[1])

    user.click_row(user.workspace.speakers.table, 1)
    user.push("speakers.accept", user.workspace.speakers)
    assert user.dialog.findChild(QComboBox).currentText() == "A new questioned voice"
    user.push("Cancel")

    def known(speaker):
        return sorted((shared / "speech" / "known" / speaker).iterdir())[-1]

    add(user, "file.add_suspects", tmp_path / "in", {"Other party": known(other)})
    dialog = opened(user, "record.take", "Interviewed")
    take(user, dialog, device, read(known(caller), 48_000)[: 8 * 48_000])
    user.push("Close")
    assert [row[1] for row in user.ranking] == ["Interviewed", "Other party"]
    assert user.tab(user.workspace.ranking).table.keys
    report = verified_report(user, tmp_path / "report.pdf")
    assert "“call.flac” below means one separated speaker" in report[:600]
    assert "Recorded live" in report
