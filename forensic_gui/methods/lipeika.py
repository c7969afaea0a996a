"""Speaker identification by pseudostationary segments: Lipeika and Lipeikienė (1993)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_jobs
from forensic_gui.base.words import count
from forensic_gui.dsp.band import Band, common_band
from forensic_gui.dsp.distances import Frames, cepstral_frames, cluster_distance, ratio_frames
from forensic_gui.dsp.lpc import Models
from forensic_gui.methods.method import Context, Voice
from forensic_gui.options.settings import Settings

MIN_FRAMES = 20  # below which no distance is given. Set by judgement


def band_for(voices: Sequence[Voice], settings: Settings) -> Band:
    """The frequency band that all of these voices' recordings share."""
    return common_band(speech.band_alone(settings) for voice in voices for speech in voice)


def pair_band(questioned: Voice, known: Voice, context: Context) -> Band | None:
    """The band in which two voices are compared, or None if the known one is too narrow for it.

    A narrower band gives smaller distances, so the pairs of one questioned voice must share one.
    """
    if context.known_band is None:
        return band_for([questioned, known], context.settings)
    band = common_band([band_for([questioned], context.settings), context.known_band])
    return band if band_for([known], context.settings).covers(band) else None


def frame_count(
    voice: Voice, settings: Settings, band: Band, progress: Progress = unreported
) -> int:
    """How many frames a voice's pseudostationary segments give within a band."""
    return sum(len(speech.features(settings, band, progress).frames) for speech in voice)


def require_frames(frames: int) -> None:
    """Refuse a voice with too few frames for a distance."""
    if frames < MIN_FRAMES:
        raise Refusal(
            f"too little speech: its pseudostationary segments give {count(frames, 'frame')}, and "
            f"a distance needs {MIN_FRAMES}. Use a longer recording."
        )


def frames_used(counts: Sequence[int], settings: Settings) -> list[int]:
    """How many frames of each suspect count."""
    return [min(counts) if settings.equal_frames else frames for frames in counts]


@dataclass(frozen=True)
class ClusterDistance:
    """Equation 5 over one of the paper's two frame distances."""

    vectors: Callable[[Models, Settings], Frames]

    def frames(self, voice: Voice, settings: Settings, band: Band) -> Frames:
        """A person's recordings, pooled."""
        parts = [self.vectors(speech.features(settings, band).models, settings) for speech in voice]
        if len(parts) == 1:
            return parts[0]
        return Frames(np.vstack([p.left for p in parts]), np.vstack([p.right for p in parts]))

    def __call__(
        self,
        questioned: Sequence[Voice],
        known: Sequence[Voice],
        context: Context,
        progress: Progress,
    ) -> Floats:
        """Voices that are not ranked together are compared in their `pair_band`."""
        settings, voices = context.settings, [*questioned, *known]
        common = band_for(voices, settings) if context.together else None
        counts = [frame_count(voice, settings, common) for voice in known] if common else []
        used = dict(enumerate(frames_used(counts, settings)))

        @cache
        def frames(index: int, band: Band) -> Frames:
            return self.frames(voices[index], settings, band)

        def score(pair: tuple[int, int], report: Progress) -> float:
            one, other = pair[0], len(questioned) + pair[1]
            band = common or pair_band(voices[one], voices[other], context)
            if band is None:
                return np.nan
            questioned_frames, known_frames = frames(one, band), frames(other, band)
            if min(len(questioned_frames), len(known_frames)) < MIN_FRAMES:
                return np.nan
            return -cluster_distance(
                questioned_frames, known_frames, suspect_frames=used.get(pair[1]), progress=report
            )

        def row(one: int, report: Progress) -> list[float]:
            if common:  # or every thread would make the questioned frames for itself
                frames(one, common)
            return parallel_jobs(score, [(one, other) for other in range(len(known))], report)

        rows = parallel_jobs(row, range(len(questioned)), progress)
        return np.reshape(rows, (len(questioned), len(known)))


ratio_distance = ClusterDistance(lambda models, _: ratio_frames(models))
cepstral_distance = ClusterDistance(
    lambda models, settings: cepstral_frames(models, settings.cepstral_terms)
)
