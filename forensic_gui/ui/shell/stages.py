"""The stages of a case's work, and how far each has come."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from forensic_gui.base.words import count
from forensic_gui.case.store import result_kind_and_subject
from forensic_gui.features.likelihood import wording
from forensic_gui.features.phonetics.kind import PHONETICS
from forensic_gui.options.layout import EXPORTED_REPORT
from forensic_gui.ui.reporting.stage import blanks
from forensic_gui.ui.shell.controller import ROLES, CaseController

StageId = Literal["recordings", "listen", "compare", "phonetics", "evidence", "report"]


class State(NamedTuple):
    """What is done in a stage, or what it still needs."""

    mark: Literal["done", "open", "doubt"]
    text: str


class Stage(NamedTuple):
    """One stage, as the list of stages shows it."""

    title: str
    picture: str
    state: Callable[[CaseController], State]


_NO_RECORDING = State("open", "Needs a recording")


def _recordings(controller: CaseController) -> State:
    recordings = controller.contents.recordings
    if not recordings:
        return _NO_RECORDING
    examined = controller.examined().values()
    if unfit := sum(not own.quality or own.quality.verdict == "unfit" for own in examined):
        return State("doubt", f"{unfit} of {len(recordings)} not fit")
    if unnumbered := sum(not own.entries.exhibit.strip() for own in recordings):
        return State("open", f"Needs {count(unnumbered, 'exhibit number')}")
    return State("done", f"{count(len(recordings), 'recording')} entered")


def _listen(controller: CaseController) -> State:
    contents = controller.contents
    if not contents.recordings:
        return _NO_RECORDING
    qualities = [own.quality for own in controller.examined().values() if own.quality]
    if several := sum(bool(quality.several_voices) for quality in qualities):
        return State("doubt", f"{several} may hold a second voice")
    if detected := sum(any(not d.overruled for d in quality.detections) for quality in qualities):
        return State("open", f"Detections in {count(detected, 'recording')}")
    if regions := sum(len(contents.regions_of(own.id)) for own in contents.recordings):
        return State("done", f"{count(regions, 'region')} marked")
    return State("open", "Nothing marked yet")


def _compare(controller: CaseController) -> State:
    ranking = controller.ranking
    if not controller.shown("questioned"):
        return State("open", "Needs the questioned voice")
    if not controller.shown("suspect"):
        return State("open", "Needs a suspect")
    if controller.stale or ranking is None:
        return _waiting(controller)
    if not ranking.rows:
        return State("doubt", "Nobody could be compared")
    if ranking.unreliable(ranking.method):
        return State("doubt", "The order is unreliable")
    if ranking.left_out:
        return State("doubt", f"{len(ranking.rows)} ranked, {len(ranking.left_out)} left out")
    return State("done", f"{count(len(ranking.rows), 'suspect')} ranked")


def _waiting(controller: CaseController) -> State:
    return State("doubt", "Out of date") if controller.halted else State("open", "Comparing…")


def _phonetics(controller: CaseController) -> State:
    voices = {str(own.id) for role in ROLES for own in controller.contents.speakers(role)}
    if not voices:
        return _NO_RECORDING
    results = (entry for entry in controller.snapshot.log if entry.action == "result")
    subjects = map(result_kind_and_subject, results)
    measured = voices & {subject for kind, subject in subjects if kind == PHONETICS.name}
    text = f"{len(measured)} of {count(len(voices), 'voice')} measured"
    return State("done" if measured == voices else "open", text)


def _evidence(controller: CaseController) -> State:
    if controller.contents.population is None:
        return State("open", "Needs a population")
    if controller.stale:
        return _waiting(controller)
    rows = controller.ranking.rows if controller.ranking else ()
    statuses = sorted({wording.status_text(row.lr) for row in rows if row.lr})
    if not statuses:
        return State("open", "Needs a ranking")
    earned = set(statuses) <= {"tested", "stated"}
    return State("done" if earned else "doubt", f"LRs: {', '.join(statuses)}")


def _report(controller: CaseController) -> State:
    for number, entry in reversed(list(enumerate(log := controller.snapshot.log))):
        if entry.action == "export" and entry.summary.startswith(f"Exported {EXPORTED_REPORT}"):
            if any(data.changes or data.patches for data in (own.parsed() for own in log[number:])):
                return State("doubt", "Changed since the export")
            return State("done", f"Exported on {entry.time[:10]}")
    if lacking := blanks(controller.contents.details):
        return State("open", f"Needs the {lacking[0]}")
    return State("open", "Not exported yet")


STAGES: dict[StageId, Stage] = {
    "recordings": Stage("Recordings", "table", _recordings),
    "listen": Stage("Listen", "headphones", _listen),
    "compare": Stage("Compare", "waveform", _compare),
    "phonetics": Stage("Phonetics", "chart-scatter-plot", _phonetics),
    "evidence": Stage("Evidence", "scale-balance", _evidence),
    "report": Stage("Report", "file-document-outline", _report),
}
