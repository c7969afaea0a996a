"""A command never replaces what it reads, and replaces anything else only when told to."""

import os
import shutil
import subprocess
import sys

import click
import pytest

import forensic_gui
from forensic_gui import Refusal
from forensic_gui.cli.main import commands
from tests.sounds import COMMAND


def every_command(group=commands):
    for command in group.commands.values():
        yield from every_command(command) if isinstance(command, click.Group) else [command]


def test_every_option_that_writes_a_file_comes_with_force():
    writing = {"--out", "--tracks", "--regions", "--wav", "--plots"}
    options = {c.name: {o for p in c.params for o in p.opts} for c in every_command()}
    assert {"segments", "rank", "report", "export"} <= {n for n in options if options[n] & writing}
    without = [n for n in options if options[n] & writing and "--force" not in options[n]]
    assert without == ["corpus", "disclose"]  # these take only a new folder


def test_a_hand_made_file_is_replaced_only_with_force(run, voices, tmp_path):
    (grid := tmp_path / "call.TextGrid").write_text("a week's work")
    assert "give --force" in run("segments", voices[0], "--out", grid, status=2).err
    assert grid.read_text() == "a week's work"
    run("segments", voices[0], "--out", grid, "--force")
    assert "ooTextFile" in grid.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_asks(case, tmp_path, answer, status):
    (out := tmp_path / "log.csv").write_text("mine")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command = [*COMMAND, "case", "log", case, "--out", out]
    assert subprocess.call(command, stdin=terminal, stdout=terminal, stderr=terminal) == status
    assert b"Replace" in os.read(keyboard, 4096)
    assert (out.read_text() == "mine") == bool(status)
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
@pytest.mark.parametrize("victim", ["table", "member", "suspect's file"])
def test_what_is_read_is_refused_before_any_work(run, voices, tmp_path, monkeypatch, link, victim):
    (tmp_path / "people" / "M1").mkdir(parents=True)
    (tmp_path / "suspect").mkdir()
    (tmp_path / "people" / "speakers.csv").write_text("speaker,sex\nM1,M\n")
    path = {
        "table": tmp_path / "people" / "speakers.csv",
        "member": shutil.copy(voices[2], tmp_path / "people" / "M1"),
        "suspect's file": shutil.copy(voices[1], tmp_path / "suspect"),
    }[victim]
    if link:
        link(path, path := tmp_path / "ranking.csv")
    monkeypatch.delattr("forensic_gui.engine.session.Session.add")
    arguments = [voices[0], tmp_path / "suspect", "--population", tmp_path / "people"]
    assert "never overwritten" in run("rank", *arguments, "--out", path, "--force", status=2).err


def test_scores_beside_the_recordings_can_be_made_again(run, voices, tmp_path):
    for voice in voices[:2]:
        shutil.copy(voice, tmp_path)
    score = ("score", "--questioned", tmp_path, "--known", tmp_path, "--out", tmp_path / "s.csv")
    run(*score)
    run(*score, "--force")


def test_a_cases_recording_is_refused_even_with_force(run, case, voices, tmp_path):
    copy = shutil.copy(voices[0], tmp_path / "exhibit.wav")
    command = ("case", "export", case, "same.flac", "--wav", copy, "--force")
    assert "evidence is never overwritten" in run(*command, status=2).err


def test_two_outputs_need_two_names(run, voices, tmp_path):
    out = tmp_path / "both.csv"
    assert "two outputs" in run("phonetics", voices[0], "--out", out, "--tracks", out, status=2).err


def test_plots_the_logo_and_the_api_follow_the_rule(run, case, tmp_path):
    (plot := tmp_path / "plot-001.png").write_text("mine")
    report = ("report", case, "--out", pdf := tmp_path / "r.pdf", "--plots", tmp_path)
    assert "plot-001.png exists" in run(*report, status=2).err
    assert "never overwritten" in run(*report, "--force", "--logo", plot, status=2).err
    assert not pdf.exists()
    pdf.write_text("issued")
    with pytest.raises(Refusal, match="force=True"):
        forensic_gui.write_report(case, pdf)
    forensic_gui.write_report(case, pdf, force=True)
    assert pdf.read_bytes().startswith(b"%PDF")
