"""What is drawn of a recording, prepared so that drawing costs the same at any length."""

from dataclasses import dataclass, replace

import numpy as np

from forensic_gui.audio.decode import read_audio
from forensic_gui.audio.stream import Stream
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.base.errors import naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.case.contents import Contents, Recording
from forensic_gui.dsp import spans
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.outline import Outline
from forensic_gui.dsp.segments import Segmentation, neighbour_track
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.speech_store import Excerpt, SpeechStore
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import RATE_HZ, Settings

_PREVIEW_S = 10


@dataclass(frozen=True)
class Picture:
    """What is needed to draw one recording."""

    recording: Recording
    excerpt: Excerpt
    settings: Settings
    waveform: Outline
    eligible: Outline
    """log10 of the neighbour distances that pass the gate."""
    gated: Outline
    segmentation: Segmentation
    segments_s: Floats
    left_out_s: Floats

    @property
    def duration_s(self) -> float:
        return len(self.waveform.values) / RATE_HZ

    def segment_near(self, time_s: float, reach_s: float) -> int | None:
        found = spans.touching(self.segments_s, time_s - reach_s, time_s + reach_s)
        if found.start >= found.stop:
            return None
        starts, ends = self.segments_s[found].T
        return int(found.start + np.argmin(np.maximum(starts - time_s, time_s - ends)))


def picture(
    speech_store: SpeechStore,
    contents: Contents,
    recording: Recording,
    band: Band | None,
    progress: Progress = unreported,
) -> Picture:
    """In the band of the comparison, or with None in the recording's own."""
    settings = contents.analysis.settings
    with naming(recording.name):
        excerpt = speech_store.excerpt(contents, recording, part(progress, 0, 0.7))
    speech = excerpt.speech
    speech.voicing(part(progress, 0.7, 0.8))
    band = band or speech.band_alone(settings)
    track = speech.track(settings, band, part(progress, 0.8, 1))

    def curves() -> tuple[Outline, Outline]:
        rest: Floats = np.zeros(0)
        if settings.voiced_only:
            voicing = speech.voicing()
            everywhere = replace(voicing, voiced=np.ones_like(voicing.voiced))
            rest = neighbour_track(
                speech.samples, speech.included, track.framing, everywhere, progress
            ).distances
            rest[np.isfinite(track.distances)] = np.nan
        return _logarithmic(track.distances), _logarithmic(rest)

    segmentation = speech.segmentation(settings, band)
    return Picture(
        recording,
        excerpt,
        settings,
        speech.outline(),
        *speech.stage("curves", (track.framing, settings.voiced_only), curves, keep=1),
        segmentation,
        segmentation.times_s,
        speech.left_out_s(),
    )


def _logarithmic(distances: Floats) -> Outline:
    return Outline(np.log10(np.maximum(distances, 1e-6), dtype=np.float32))


def channel_outlines(
    speech_store: SpeechStore, recording: Recording, progress: Progress = unreported
) -> list[Outline]:
    """The waveform's outline for each channel of a recording's file."""
    with naming(recording.name):
        numbers = range(1, speech_store.format(recording, progress).channels + 1)
        source = speech_store.source(recording)
        return [
            Outline(speech_store.channel(source, n, report).samples)
            for n, report in steps(numbers, progress)
        ]


@dataclass(frozen=True)
class Preview:
    """A file's first seconds and its length, for checking how it is read before import."""

    samples: Samples
    """The start of the first channel."""
    rate_hz: int
    duration_s: float


def preview(arrival: Arrival, reading: Reading) -> Preview:
    """How a file sounds if it is read in this way."""

    def start_of(stream: Stream) -> Preview:
        wanted, blocks = _PREVIEW_S * stream.rate_hz, []
        for block in stream.blocks:
            blocks.append(block[0])
            if sum(map(len, blocks)) >= wanted:
                break
        return Preview(np.concatenate(blocks)[:wanted], stream.rate_hz, stream.promised_s)

    with naming(arrival.name):
        return read_audio(arrival.path, reading, start_of)
