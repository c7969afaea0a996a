"""A proposal of who speaks when, to and from label files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Indices
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.case.contents import Recording
from forensic_gui.case.diarization import Diarization, Doubt, Turn, joined
from forensic_gui.case.edits import Mark
from forensic_gui.case.labels.files import label_writer, read_labels
from forensic_gui.case.labels.speakers import speakers_tier
from forensic_gui.case.labels.tier import Interval, Tier
from forensic_gui.dsp import spans
from forensic_gui.engine.regions import require_within
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore


def read_turns(
    speech_store: SpeechStore, recording: Recording, path: Path, chosen_tiers: Sequence[str] = ()
) -> Diarization:
    """From any label file whose labels, or tiers, are the speakers. Overlap is marked as such."""
    duration_s = speech_store.format(recording).duration_s
    tiers = read_labels(path, duration_s)
    with naming(printable(path.name)):
        doubts = [tier for tier in tiers if tier.name in ("doubtful", "overlap") and len(tiers) > 1]
        speakers = speakers_tier([tier for tier in tiers if tier not in doubts], chosen_tiers)
        marks = [
            Mark(a, b, "include", label) for a, b, label in speakers.intervals if b > a and label
        ]
        if not marks:
            raise Refusal("it has no turn with a length and a speaker.")
        require_within(marks, duration_s)
        names = tuple(dict.fromkeys(mark.label for mark in marks))
        lanes = [spans.in_units([m[:2] for m in marks if m.label == n], 1000) for n in names]
        whole, turns = spans.whole(int(duration_s * 1000)), list[Turn]()
        for lane, said in enumerate(spans.intersect(own, whole) for own in lanes):
            others = np.vstack([whole[:0], *lanes[:lane], *lanes[lane + 1 :]])
            parts: dict[Doubt, Indices] = {
                "": spans.subtract(said, others),
                "overlap": spans.intersect(said, others),
            }
            turns += [
                Turn(a / 1000, b / 1000, lane, d) for d, p in parts.items() for a, b in p.tolist()
            ]
        return Diarization(
            0,
            recording.id,
            recording.channel,
            duration_s,
            f"the file {printable(path.name)}",
            names,
            joined(turns),
        )


def export_turns(
    session: Session, diarization: Diarization, path: Path, *, keep_doubtful: bool = False
) -> None:
    """RTTM cannot mark doubt, so it leaves those stretches out or, if asked, takes them as sure."""
    recording = session.contents.get(Recording, diarization.recording)
    turns = (
        joined(t._replace(doubt="") for t in diarization.turns)
        if keep_doubtful
        else diarization.turns
    )
    kinds = ("",) if path.suffix.lower() in (".rttm", ".txt") else ("", "doubtful", "overlap")
    tiers = [
        Tier(
            kind or "speakers",
            tuple(Interval(*t[:2], diarization.names[t.lane]) for t in turns if t.doubt == kind),
        )
        for kind in kinds
    ]
    name = Path(Path(recording.name).stem + path.suffix).name
    write = label_writer(name, tiers, session.speech_store.format(recording).duration_s)
    session.export(path, f"the proposed speakers of {recording.name}", write)
