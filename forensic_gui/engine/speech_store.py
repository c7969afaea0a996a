"""From a case's recordings to their decoded, included speech, remembered between requests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from forensic_gui.audio.library import Channel, Format, Library, Source
from forensic_gui.audio.metadata import Metadata
from forensic_gui.base.arrays import Floats, Indices, Samples, Signal
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.memo import Memo
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.times import Span
from forensic_gui.case.contents import Contents, Recording, Region
from forensic_gui.case.stored_names import speech_name
from forensic_gui.dsp import spans
from forensic_gui.dsp.levels import POWER
from forensic_gui.dsp.tiles import resampled
from forensic_gui.engine.external import ExternalSources
from forensic_gui.methods.scan import Scan
from forensic_gui.methods.speech import Speech
from forensic_gui.options.reading import Reading
from forensic_gui.options.settings import RATE_HZ

_GAP_MARGIN_S = 0.05  # a codec needs a frame or two to recover


class ChannelNeeded(Refusal):
    """The channels differ, and none is chosen."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The included part of one channel of an original."""

    source: Source
    number: int
    channel: Channel
    speech: Speech
    one_voice: bool
    """Whether the examiner has confirmed that."""


@dataclass(frozen=True)
class _Decoded:
    """A channel as a sound. A rate above the analysis rate comes from the best copy there is."""

    channel: Channel
    best: Callable[[int, Progress], Channel]

    def samples(self, rate_hz: int, progress: Progress = unreported) -> Samples:
        return (self.channel if rate_hz == RATE_HZ else self.best(rate_hz, progress)).samples

    @property
    def power(self) -> Floats:
        return self.channel.levels[:, POWER]

    @property
    def bandwidth_hz(self) -> int:
        return self.best(RATE_HZ, unreported).bandwidth_hz


def included_spans(regions: Sequence[Region], found: Format, length: int) -> Indices:
    """Everything, or the regions marked to include; less the exclusions and the damage."""

    def in_samples(times_s: Sequence[Span]) -> Indices:
        edges = np.array(times_s, float).reshape(-1, 2) * RATE_HZ
        return np.asarray(np.clip(edges, 0, length).round(), np.int64)

    def marked(kind: str) -> list[Span]:
        return [(region.start_s, region.end_s) for region in regions if region.kind == kind]

    damage = [(start - _GAP_MARGIN_S, end + _GAP_MARGIN_S) for start, end in found.gaps_s]
    wanted = in_samples(marked("include")) if marked("include") else spans.whole(length)
    return spans.subtract(wanted, in_samples(marked("exclude") + damage))


class SpeechStore:
    """The decoded channels and included speech of one case's recordings."""

    def __init__(
        self, library: Library, locate: Callable[[str], Path], external: ExternalSources
    ) -> None:
        self.library, self.external = library, external
        self.memo = Memo()
        """For what a feature keeps between requests, such as a population's speech."""
        self._locate = locate
        self._channels: dict[tuple[str, Reading, int, int], Channel] = {}
        self._scans: dict[tuple[str, str], Scan] = {}
        self._excerpts: dict[int, tuple[object, Excerpt]] = {}

    def source(self, recording: Recording) -> Source:
        return Source(self._locate(recording.sha256), recording.sha256, recording.reading)

    def require_intact(self, sha256: str, progress: Progress = unreported) -> None:
        """Hash an original afresh."""
        source = Source(self._locate(sha256), sha256, Reading())
        self.library.require_intact(source, progress, afresh=True)

    def channel(
        self, source: Source, number: int, progress: Progress = unreported, rate_hz: int = RATE_HZ
    ) -> Channel:
        key = (source.sha256, source.reading, number, rate_hz)
        channel = self._channels.get(key) or self.library.channel(source, number, progress, rate_hz)
        return self._channels.setdefault(key, channel)

    def widest(
        self, recording: Recording, number: int, highest_hz: int, progress: Progress = unreported
    ) -> tuple[Samples, int]:
        """A channel with all the bandwidth that was recorded, up to a sample rate, and its rate."""
        source = self._best(recording)
        rate_hz = min(self.channel(source, number, progress).format.sample_rate, highest_hz)
        return self.channel(source, number, progress, rate_hz).samples, rate_hz

    def widest_on_demand(
        self, recording: Recording, number: int, highest_hz: int, progress: Progress = unreported
    ) -> tuple[Signal, int]:
        """As `widest`, but only what is read is decoded, wherever the file's format allows it."""
        from forensic_gui.audio.seeking import seeking  # slow to load

        source = self._best(recording)
        channel = self.channel(source, number, progress)
        own_hz = channel.format.sample_rate
        rate_hz = min(own_hz, highest_hz)
        if not channel.index.complete:
            if own_hz <= RATE_HZ <= highest_hz:  # the analysis's samples hold all that there is
                return channel.samples, RATE_HZ
            return self.widest(recording, number, highest_hz, progress)

        def intact() -> Path:
            with naming(recording.name):
                self.library.require_intact(source)
            return source.path

        def whole() -> Samples:
            return self.channel(source, number, rate_hz=own_hz).samples

        length = round(channel.format.duration_s * own_hz)
        samples = seeking(intact, source.reading.raw, channel.index.runs, number, length, whole)
        return resampled(samples, own_hz, rate_hz), rate_hz

    def _best(self, recording: Recording) -> Source:
        return self.source(replace(recording, sha256=recording.originals[-1]))

    def format(self, recording: Recording, progress: Progress = unreported) -> Format:
        return self.channel(self.source(recording), recording.channel or 1, progress).format

    def metadata(self, recording: Recording) -> Metadata:
        """What the recording's file claims about itself."""
        return self.library.metadata(self.source(recording))

    def excerpt(
        self, contents: Contents, recording: Recording, progress: Progress = unreported
    ) -> Excerpt:
        regions = contents.cuts_of(recording.id)
        one_voice, overruled = contents.is_one_voice(recording), recording.overruled
        key = (
            recording.sha256,
            recording.reading,
            recording.channel,
            regions,
            one_voice,
            overruled,
        )
        known = self._excerpts.get(recording.id)
        if known is not None and known[0] == key:
            return known[1]
        found = self.format(recording, progress)
        number = recording.channel or found.only_signal
        if number is None:
            raise ChannelNeeded(
                f"its {found.channels} channels differ and may carry different people. "
                "Choose a channel."
            )
        source = self.source(recording)
        channel = self.channel(source, number, progress)
        included = included_spans(regions, found, len(channel.samples))
        best = self._best(recording)
        sound = _Decoded(
            channel, lambda rate_hz, report: self.library.channel(best, number, report, rate_hz)
        )
        whole = speech_name(recording.originals[:1], recording.reading, number, [])
        scan = self._scans.setdefault(
            (source.sha256, whole), Scan(sound, self.library.cache, whole)
        )
        name = speech_name(
            recording.originals, recording.reading, number, included.tolist(), overruled
        )
        speech = Speech(sound, included, self.library.cache, name, scan=scan, overruled=overruled)
        excerpt = Excerpt(source, number, channel, speech, one_voice)
        self._excerpts[recording.id] = (key, excerpt)
        return excerpt

    def retain(self, contents: Contents) -> None:
        """Free the memory of recordings that have left the case."""
        identifiers = {recording.id for recording in contents.recordings}
        if not identifiers:
            self.memo = Memo()
        hashes = {sha256 for r in contents.recordings for sha256 in r.originals}
        self._excerpts = {k: v for k, v in self._excerpts.copy().items() if k in identifiers}
        self._channels = {k: v for k, v in self._channels.copy().items() if k[0] in hashes}
        self._scans = {k: v for k, v in self._scans.copy().items() if k[0] in hashes}
