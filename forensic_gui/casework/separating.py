"""Proposing who speaks when in a recording, and that proposal to and from files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from forensic_gui.base.arrays import Indices
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.settings import RATE_HZ
from forensic_gui.base.words import clock
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.case.edits import Mark, title_of
from forensic_gui.case.labels.files import label_writer, read_labels
from forensic_gui.case.labels.tier import Interval, Tier
from forensic_gui.case.turn_edits import acceptances
from forensic_gui.case.turns import Doubt, Separation, Span, Turn, joined
from forensic_gui.casework.regions import require_within
from forensic_gui.casework.session import Session
from forensic_gui.casework.workbench import Workbench, included_spans
from forensic_gui.dsp import spans
from forensic_gui.methods import models
from forensic_gui.methods.method import Model
from forensic_gui.methods.separation.turns import Conversation, Networks, Voices
from forensic_gui.methods.separation.windows import MOST_SPEAKERS
from forensic_gui.methods.speech import Speech


def networks(*, built_in: bool = False) -> Networks:
    """Those that are installed, unless none is wanted."""
    if built_in:
        return Networks()
    hashes = (models.installed(role) for role in (models.SPEAKER, models.SEGMENTATION))
    return Networks(*(Model(models.locate(h), h) if h else None for h in hashes))


def _origin(networks: Networks) -> str:
    used = {"speaker": networks.speaker, "segmentation": networks.segmentation}
    named = [f"{role} model {model.sha256[:12]}" for role, model in used.items() if model]
    return f"the program ({', '.join(named) or 'built-in method'})"


def _scope(
    bench: Workbench, contents: Contents, recording: Recording, progress: Progress
) -> Speech:
    """What the examiner included by hand. An earlier proposal does not narrow the next."""
    excerpt = bench.excerpt(contents, recording, progress)
    own = [region for region in contents.regions_of(recording.id) if not region.proposed]
    included = included_spans(own, excerpt.channel.format, len(excerpt.speech.samples))
    same = np.array_equal(included, excerpt.speech.included)
    return excerpt.speech if same else Speech(excerpt.speech.sound, included)


def separate(
    bench: Workbench,
    contents: Contents,
    recording: Recording,
    networks: Networks,
    speakers: int | None = None,
    sample_s: Span | None = None,
    progress: Progress = unreported,
) -> Separation:
    """All speakers or, with a sample from this same recording, only that voice."""
    if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
        raise Refusal(f"The number of speakers must be from 1 to {MOST_SPEAKERS}.")
    if sample_s is not None and not 0 <= sample_s[0] < sample_s[1]:
        raise Refusal(f"A sample cannot run from {sample_s[0]:g} s to {sample_s[1]:g} s.")
    with naming(recording.name):
        speech = _scope(bench, contents, recording, part(progress, 0, 0.05))
        heard = speech.stage(
            "conversation",
            networks,
            lambda: Conversation(speech, networks, part(progress, 0.05, 0.9)),
            keep=1,
        )
        if sample_s is None:
            return _proposal(
                heard.separate(speakers, part(progress, 0.9, 1)), recording, _origin(networks)
            )
        end_s = len(speech.samples) / RATE_HZ
        sample = range(*(round(100 * min(max(time_s, 0), end_s)) for time_s in sample_s))
        origin = (
            f"{_origin(networks)}, from the sample at "
            f"{clock(sample.start / 100)}–{clock(sample.stop / 100)}"
        )
        found = _proposal(heard.find(sample, part(progress, 0.9, 1)), recording, origin)
        return replace(found, names=("This voice",))


def halves(
    bench: Workbench,
    contents: Contents,
    seen: Separation,
    lane: int,
    progress: Progress = unreported,
) -> Separation:
    recording = contents.get(Recording, seen.recording)
    with naming(seen.names[lane]):
        whole = _scope(bench, contents, recording, part(progress, 0, 0.05))
        own = Speech(
            whole.sound, spans.intersect(whole.included, _in_units(seen.sure(lane), RATE_HZ))
        )
        return _proposal(
            Conversation(own, networks(), progress).separate(2), recording, seen.origin
        )


def _in_units(spans_s: list[Span], per_second: int) -> Indices:
    return np.asarray(np.round(np.reshape(spans_s, (-1, 2)) * per_second), np.int64)


def _proposal(voices: Voices, recording: Recording, origin: str) -> Separation:
    def turns(lane: int) -> Iterator[Turn]:
        own = (voices.speaker == lane) | (voices.second == lane)
        kinds: dict[Doubt, np.ndarray] = {
            "": ~voices.doubtful,
            "doubtful": voices.doubtful & ~voices.overlap,
            "overlap": voices.overlap,
        }
        for doubt, mask in kinds.items():
            yield from (
                Turn(a / 100, b / 100, lane, doubt) for a, b in spans.runs(own & mask).tolist()
            )

    lanes = range(int(voices.speaker.max()) + 1)
    names = tuple(f"Speaker {lane + 1}" for lane in lanes)
    own, duration_s = joined(t for n in lanes for t in turns(n)), len(voices.speaker) / 100 + 0.01
    return Separation(0, recording.id, recording.channel, round(duration_s, 2), origin, names, own)


def read_turns(bench: Workbench, recording: Recording, path: Path) -> Separation:
    """From RTTM, or any label file whose labels are the speakers. Overlap is marked as such."""
    tiers = read_labels(path)
    with naming(printable(path.name)):
        doubts = [tier for tier in tiers if tier.name in ("doubtful", "overlap") and len(tiers) > 1]
        if len(own := [tier for tier in tiers if tier not in doubts]) != 1:
            raise Refusal(f"it has {len(own)} tiers. Keep only the one with the speakers.")
        marks = [
            Mark(a, b, "include", label) for a, b, label in own[0].intervals if b > a and label
        ]
        if not marks:
            raise Refusal("it has no turn with a length and a speaker.")
        duration_s = bench.format(recording).duration_s
        require_within(marks, duration_s)
        names = tuple(dict.fromkeys(mark.label for mark in marks))
        lanes = [_in_units([m[:2] for m in marks if m.label == n], 1000) for n in names]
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
        return Separation(
            0,
            recording.id,
            recording.channel,
            duration_s,
            f"the file {printable(path.name)}",
            names,
            joined(turns),
        )


def export_turns(
    session: Session, separation: Separation, path: Path, *, keep_doubtful: bool = False
) -> None:
    """RTTM cannot mark doubt, so it leaves those stretches out or, if asked, takes them as sure."""
    recording = session.contents.get(Recording, separation.recording)
    turns = (
        joined(t._replace(doubt="") for t in separation.turns)
        if keep_doubtful
        else separation.turns
    )
    kinds = ("",) if path.suffix.lower() in (".rttm", ".txt") else ("", "doubtful", "overlap")
    tiers = [
        Tier(
            kind or "speakers",
            tuple(Interval(*t[:2], separation.names[t.lane]) for t in turns if t.doubt == kind),
        )
        for kind in kinds
    ]
    name = Path(Path(recording.name).stem + path.suffix).name
    write = label_writer(name, tiers, session.bench.format(recording).duration_s)
    session.export(path, f"the proposed speakers of {recording.name}", write)


def speakers_table(contents: Contents, separation: Separation) -> list[list[str]]:
    accepted = list(acceptances(contents, separation))
    return [["Speaker", "Turns", "Sure", "Left out", "Accepted"]] + [
        [
            name,
            str(len(separation.sure(lane))),
            *map(clock, separation.seconds(lane)),
            "; ".join(f"as {title_of(own.speaker)}" for own in accepted if own.lane == lane)
            or "no",
        ]
        for lane, name in enumerate(separation.names)
    ]


def differences(contents: Contents, separation: Separation) -> list[str]:
    """Where what is compared is not what the lanes show."""
    name = contents.get(Recording, separation.recording).name
    return [
        f"The regions that are compared for {title_of(own.speaker)} were accepted earlier, and "
        f"differ from the speakers now proposed in {name}. Accept a speaker again to bring them "
        "into line."
        for own in acceptances(contents, separation)
        if own.differs
    ]


def separation_json(separation: Separation) -> dict[str, Any]:
    turns = [
        {
            "start_s": t.start_s,
            "end_s": t.end_s,
            "speaker": separation.names[t.lane],
            "doubt": t.doubt,
        }
        for t in separation.turns
    ]
    return {"proposed_by": separation.origin, "speakers": separation.names, "turns": turns}
