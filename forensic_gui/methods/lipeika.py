"""Speaker identification by pseudostationary segments: Lipeika and Lipeikienė (1993)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.settings import Settings
from forensic_gui.base.threads import spread_jobs
from forensic_gui.base.words import count
from forensic_gui.dsp.band import Band, common_band
from forensic_gui.dsp.distances import Frames, cepstral_frames, cluster_distance, ratio_frames
from forensic_gui.dsp.lpc import Models
from forensic_gui.methods.method import Voice

MIN_FRAMES = 20


def band_for(voices: Sequence[Voice], settings: Settings) -> Band:
    return common_band(speech.band_alone(settings) for voice in voices for speech in voice)


def frame_count(
    voice: Voice, settings: Settings, band: Band, progress: Progress = unreported
) -> int:
    return sum(len(speech.features(settings, band, progress).frames) for speech in voice)


def require_frames(frames: int) -> None:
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
        questioned: Voice,
        suspects: Sequence[Voice],
        settings: Settings,
        band: Band,
        progress: Progress,
    ) -> list[float]:
        unknown = self.frames(questioned, settings, band)
        used = frames_used([frame_count(voice, settings, band) for voice in suspects], settings)

        def score(index: int, report: Progress) -> float:
            known = self.frames(suspects[index], settings, band)
            return -cluster_distance(unknown, known, suspect_frames=used[index], progress=report)

        return spread_jobs(score, range(len(suspects)), progress)


DISTANCES = {
    "lpc-lr": ClusterDistance(lambda models, _: ratio_frames(models)),
    "lpc-cepstral": ClusterDistance(
        lambda models, settings: cepstral_frames(models, settings.cepstral_terms)
    ),
}
