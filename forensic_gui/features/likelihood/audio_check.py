"""Checking a library entry's audio, by the survey with which every validation begins."""

from collections import defaultdict
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.population import Population
from forensic_gui.engine.session import Session
from forensic_gui.features.likelihood.cohort import survey
from forensic_gui.features.populations.census import AudioFindings
from forensic_gui.features.populations.choosing import hashed_members
from forensic_gui.features.populations.corpus import load
from forensic_gui.features.populations.population_speech import population_speech
from forensic_gui.features.populations.sheet import Sheet
from forensic_gui.features.quality.measures import Measures
from forensic_gui.methods.registry import BUILT_IN


def check_audio(sheet: Sheet, progress: Progress = unreported) -> AudioFindings:
    """Which files in use are unreadable or voiceless, and which sessions share audio."""
    rows = [row for row, file in enumerate(sheet.files) if sheet.in_use(row) and file.record.size]
    if not rows:
        return AudioFindings()
    with Session.unsaved() as session:
        files = [sheet.corpus_file(row) for row in rows]
        members = hashed_members(session.speech_store, files, part(progress, 0, 0.1))
        population = Population(sheet.entry.name, members, (), "", BUILT_IN)
        speech = population_speech(session.speech_store, population)
        surveyed = survey(members, speech, part(progress, 0.1, 1))
    net_s, unusable, occasions = {}, {}, defaultdict(list)
    for row, (*values, occasion) in zip(rows, surveyed.tolist(), strict=True):
        net_s[row] = Measures(*values).net_s
        if net_s[row] < 1:
            unusable[row] = _why_unusable(sheet.files[row].path)
        occasions[sheet.speakers[row], occasion].append(row)
    sharing = [
        group for group in occasions.values() if len({sheet.sessions[row] for row in group}) > 1
    ]
    return AudioFindings(net_s, unusable, sharing)


def _why_unusable(path: Path) -> str:
    try:
        load(path)
    except Refusal as cause:
        return str(cause)
    return "it holds under a second of voice."
