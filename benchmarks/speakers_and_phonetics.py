"""The accuracy of speaker separation, and how pitch and formants agree with Praat."""

import sys
from pathlib import Path

import numpy as np
import parselmouth
import soundfile
from common import (
    DATA,
    files,
    header,
    neural_model,
    row,
)
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from forensic_gui.base.threads import parallel_map
from forensic_gui.case.labels.files import read_labels
from forensic_gui.engine.files import Choices, opened
from forensic_gui.features.diarization import separating
from forensic_gui.features.diarization.conversation import Networks
from forensic_gui.features.diarization.separating import DiarizationRequest
from forensic_gui.features.phonetics.tracks import find_tracks
from forensic_gui.features.populations import corpus
from forensic_gui.methods.speech import Speech
from forensic_gui.methods.windows import second_voice
from forensic_gui.models import fetching, installation
from forensic_gui.options.tracking import Tracking


def annotation(turns: list[tuple[float, float, object]]) -> Annotation:
    made = Annotation()
    for number, (start_s, end_s, speaker) in enumerate(turns):
        made[Segment(start_s, end_s), number] = speaker
    return made.support()


def separated(path: Path, networks: Networks) -> tuple[float, float, float, int]:
    """The diarization error, the wrong share of what is sure, the sure share, and the count."""
    truth = annotation(read_labels(path.with_suffix(".rttm"))[0].intervals)
    whole = Timeline([Segment(0, soundfile.info(path).duration)])
    with opened(str(path), Choices()) as (session, recording):
        given, estimated = (
            separating.separate(
                session.speech_store, session.contents, recording, networks, DiarizationRequest(n)
            )
            for n in (2, None)
        )
    error = DiarizationErrorRate(collar=0.5)(
        truth, annotation([t[:3] for t in given.turns]), uem=whole
    )
    sure = annotation([turn[:3] for turn in given.turns if not turn.doubt])
    right = DiarizationErrorRate()(truth, sure, uem=whole, detailed=True)["correct"]
    assigned_s = sure.get_timeline().duration()
    return error, 1 - right / assigned_s, assigned_s / whole.duration(), len(estimated.names)


def install_models() -> Networks:
    neural_model()
    if not installation.installed(installation.SEGMENTATION):
        fetching.download(installation.SEGMENTATION)
    return separating.installed_networks()


def separation() -> None:
    header(
        "Method", "Calls: wrong", "Assigned", "Meetings: error", "Each", "Two speakers estimated"
    )
    for title, networks in (("Neural models", install_models()), ("Built in", Networks())):
        calls, meetings = (
            np.array(
                [separated(path, networks) for path in sorted(DATA.glob(f"speech/{name}/*.flac"))]
            )
            for name in ("calls", "meetings")
        )
        counts = np.concatenate([calls[:, 3], meetings[:, 3]])
        each = ", ".join(f"{error:.1%}" for error in meetings[:, 0])
        shares = (f"{share:.1%}" for share in (*calls[:, 1:3].mean(axis=0), meetings[:, 0].mean()))
        row(title, *shares, each, f"{np.sum(counts == 2)} of {len(counts)}")
    header("Flagged as more than one voice", "Recordings")
    groups = {name: sorted(DATA.glob(f"speech/{name}/*.flac")) for name in ("calls", "meetings")}
    for name, paths in (
        groups | {n: files(n) for n in ("known", "clean", "telephone", "room")}
    ).items():
        flagged = parallel_map(lambda path: len(second_voice(Speech(corpus.load(path)))) > 0, paths)
        row(name, f"{sum(flagged)} of {len(paths)}")


def agreement() -> None:
    header("Against Praat", "Pitch within 5%", "Frames", "Median difference: F1", "F2", "F3")
    for name in ("clean", "telephone", "room"):
        ratios = []
        for path in files(name)[::4]:
            signal = corpus.load(path)
            ours = find_tracks(Speech(signal), Tracking())
            sound = parselmouth.Sound(signal.samples(16_000).astype(float), 16_000)
            pitch = sound.to_pitch_ac(
                0.01, ours.pitch_range_hz[0], pitch_ceiling=ours.pitch_range_hz[1]
            )
            formants = sound.to_formant_burg(0.01, ours.poles / 2, ours.ceiling_hz)
            theirs = [
                [pitch.get_value_at_time(t), *(formants.get_value_at_time(n, t) for n in (1, 2, 3))]
                for t in ours.times_s
            ]
            ratios.append(ours.hz / theirs)
        apart = np.abs(np.vstack(ratios) - 1)
        apart = apart[np.isfinite(apart[:, 0])]
        medians = (f"{share:.1%}" for share in np.nanmedian(apart[:, 1:], axis=0))
        row(name, f"{np.mean(apart[:, 0] < 0.05):.1%}", f"{len(apart):,}", *medians)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("separation", "agreement"):
        globals()[name]()
