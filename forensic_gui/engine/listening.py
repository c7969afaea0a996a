"""What to play of a case's recordings."""

import math
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Literal

import numpy as np

from forensic_gui.audio.player import Clip
from forensic_gui.base.arrays import Floats, Samples, Signal
from forensic_gui.base.errors import naming
from forensic_gui.base.memo import Memo
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.times import Span
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.dsp import spans
from forensic_gui.dsp.band import Band
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.options.settings import RATE_HZ

Part = Literal["everything", "included", "segments"]

HIGHEST_RATE_HZ = 48_000
_KEPT_RECORDINGS = 3  # the two that alternate, and one more
_TURN_S = 3.0
_TURN_PAUSE_S = 0.4
_MATCHED_RMS = 10 ** (-26 / 20)


@dataclass(frozen=True)
class Passage:
    """What is to be played: a stretch of a recording, which part of it, and in what band."""

    recording: Recording
    span_s: Span = (0, math.inf)
    part: Part = "everything"
    band: Band | None = None
    """The band whose segments are meant, or None for the recording's own."""
    tag: object = None
    only_s: tuple[Span, ...] | None = None
    """Stretches in order, in place of `part`."""


class Audible:
    """A recording's channel with all its bandwidth, on the timeline of the analysis."""

    def __init__(self, recording: int, samples: Signal, rate_hz: int, levels: Samples) -> None:
        self.recording, self.rate_hz, self._samples = recording, rate_hz, samples
        self.levels = levels
        """The table of `dsp.levels`."""
        self.memo = Memo()
        """For what a listening chain keeps between requests."""

    def __len__(self) -> int:
        return len(self._samples)

    def __getitem__(self, where: slice) -> Floats:
        return self._samples[where]


def audible(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    progress: Progress = unreported,
) -> Audible:
    """A recording as it is played."""

    def make() -> Audible:
        samples, rate_hz = speech_store.widest_on_demand(
            recording, excerpt.number, HIGHEST_RATE_HZ, progress
        )
        return Audible(recording.id, samples, rate_hz, excerpt.channel.levels)

    with naming(recording.name):
        excerpt = speech_store.excerpt(contents, recording, progress)
        key = (recording.id, recording.originals, recording.reading, excerpt.number)
        return speech_store.memo.get("audible", key, make, _KEPT_RECORDINGS)


def clips_of(
    speech_store: SpeechStore, contents: Contents, passage: Passage, progress: Progress = unreported
) -> list[Clip]:
    """The audio of a passage, ready for the player."""
    recording, settings = passage.recording, contents.analysis.settings
    samples = audible(speech_store, contents, recording, progress)
    excerpt, rate_hz = speech_store.excerpt(contents, recording), samples.rate_hz
    spans_s: Floats = np.array([[0, len(samples) / rate_hz]])
    if passage.only_s is not None:
        spans_s = np.reshape(passage.only_s, (-1, 2))
    elif passage.part == "included":
        spans_s = excerpt.speech.included / RATE_HZ
    elif passage.part == "segments":
        band = passage.band or excerpt.speech.band_alone(settings)
        spans_s = excerpt.speech.segmentation(settings, band, progress).times_s
    spans_s = spans_s[spans.touching(spans_s, *passage.span_s)].clip(*passage.span_s)
    return [
        Clip(samples, rate_hz, start, end, tag=passage.tag)
        for start, end in spans_s.tolist()
        if end > start
    ]


def alternation(
    speech_store: SpeechStore,
    contents: Contents,
    passages: tuple[Passage, Passage],
    progress: Progress = unreported,
) -> list[Clip]:
    """Two voices in turns of three seconds, with their speech at one level.

    Only what is included is played. The shorter voice starts again until the longer has ended.
    """
    sides = []
    for passage in passages:
        part = "included" if passage.part == "everything" else passage.part
        clips = clips_of(speech_store, contents, replace(passage, part=part), progress)
        excerpt = speech_store.excerpt(contents, passage.recording)
        with naming(passage.recording.name):
            excerpt.speech.require_voice()
        gain = _MATCHED_RMS / math.sqrt(
            excerpt.speech.power()[excerpt.speech.speech_cells()].mean()
        )
        sides.append(_turns([replace(clip, gain=gain) for clip in clips]))
    pairs = islice(zip(*map(cycle, sides), strict=False), max(map(len, sides)))
    return [clip for pair in pairs for turn in pair for clip in turn]


def _turns(clips: list[Clip]) -> list[list[Clip]]:
    turns: list[list[Clip]] = []
    room_s = 0.0
    for clip in clips:
        start_s = clip.start_s
        while start_s < clip.end_s - 1e-6:
            if room_s < 1e-6:
                turns.append([])
                room_s = _TURN_S
            end_s = min(clip.end_s, start_s + room_s)
            turns[-1].append(replace(clip, start_s=start_s, end_s=end_s))
            room_s, start_s = room_s - (end_s - start_s), end_s
    return [[*turn[:-1], replace(turn[-1], pause_s=_TURN_PAUSE_S)] for turn in turns]
