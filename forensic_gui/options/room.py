"""A room's measures, against the studio of Ortega-García and others (1998), section 2.2."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored

PAPER_NOISE_DBA = 27
PAPER_SNR_DB = 40.1
PAPER_REVERBERATION_S = 0.48
PAPER_RASTI = (0.73, 0.81)

# The octave below scatters too much to judge a room by (docs/benchmarks.md).
_LOWEST_JUDGED_HZ = 250
_UNMEASURED = "not measured"

Bands = tuple[tuple[int, float | None], ...]
"""Each centre frequency with its reverberation time, or None where noise hides the decay."""


class RoomMeasure(NamedTuple):
    """One measure of a room beside the paper's, both as they are shown."""

    measure: str
    value: str
    paper: str
    meets: bool | None
    """None if it was not measured, or cannot be compared."""

    @property
    def verdict(self) -> str:
        return {True: "as good", False: "worse", None: "not judged"}[self.meets]


@stored("noise_dbfs", "full_scale_db", "snr_db", "octaves", "rasti", "rasti_has_noise")
@dataclass(frozen=True)
class Room:
    """What a room check measured. Whatever was not measured is None or empty."""

    noise_dbfs: float | None = None
    """A-weighted, where a full-scale 1 kHz sine is 0."""
    full_scale_db: float | None = None
    """The sound pressure level that gives 0 dBFS, if the examiner has calibrated."""
    snr_db: float | None = None
    octaves: Bands = ()
    rasti: float | None = None
    rasti_has_noise: bool = False

    def __post_init__(self) -> None:
        if self.full_scale_db is not None and not 40 <= self.full_scale_db <= 180:
            raise Refusal("The level at full scale must be from 40 to 180 dB SPL.")

    def over(self, earlier: Room) -> Room:
        """These measures, and the earlier ones for whatever was not measured again."""
        acoustics = self if self.octaves else earlier
        noise = self if self.noise_dbfs is not None else earlier
        snr_db = earlier.snr_db if self.snr_db is None else self.snr_db
        return replace(
            acoustics, noise_dbfs=noise.noise_dbfs, full_scale_db=noise.full_scale_db, snr_db=snr_db
        )

    def findings(self) -> list[RoomMeasure]:
        """The four measures beside the paper's. Each is judged as it is shown, after rounding."""
        return [self._noise(), self._snr(), self._reverberation(), self._rasti()]

    def _noise(self) -> RoomMeasure:
        found = RoomMeasure("Background noise", _UNMEASURED, f"{PAPER_NOISE_DBA} dBA", None)
        if self.noise_dbfs is None:
            return found
        if self.full_scale_db is None:
            return found._replace(value=f"{self.noise_dbfs:.0f} dBFS(A), uncalibrated")
        level = round(self.noise_dbfs + self.full_scale_db)
        return found._replace(value=f"{level} dBA", meets=level <= PAPER_NOISE_DBA)

    def _snr(self) -> RoomMeasure:
        found = RoomMeasure("SNR", _UNMEASURED, f"{PAPER_SNR_DB} dB", None)
        if self.snr_db is None:
            return found
        return found._replace(
            value=f"{self.snr_db:.1f} dB", meets=round(self.snr_db, 1) >= PAPER_SNR_DB
        )

    def _reverberation(self) -> RoomMeasure:
        """Narrower or lower bands scatter so much that their longest would mislead."""
        found = RoomMeasure(
            "Longest reverberation time", _UNMEASURED, f"{PAPER_REVERBERATION_S} s", None
        )
        judged = [time_s for hz, time_s in self.octaves if hz >= _LOWEST_JUDGED_HZ]
        if not any(judged):
            return found
        longest = round(max(filter(None, judged)), 2)
        if all(judged):
            return found._replace(value=f"{longest:.2f} s", meets=longest <= PAPER_REVERBERATION_S)
        return found._replace(
            value=f"{longest:.2f} s or more",
            meets=None if longest <= PAPER_REVERBERATION_S else False,
        )

    def _rasti(self) -> RoomMeasure:
        found = RoomMeasure("RASTI", _UNMEASURED, "{} to {}".format(*PAPER_RASTI), None)
        if self.rasti is None:
            return found
        meets = round(self.rasti, 2) >= PAPER_RASTI[0]
        if self.rasti_has_noise:
            return found._replace(value=f"{self.rasti:.2f}", meets=meets)
        # Noise can only lower it.
        return found._replace(
            value=f"{self.rasti:.2f} without noise", meets=None if meets else False
        )

    def verdict(self) -> str:
        """A sentence on how the room compares with the paper's studio, and what was not judged."""
        findings = self.findings()
        worse = [found.measure for found in findings if found.meets is False]
        unjudged = [found.measure for found in findings if found.meets is None]
        rest = f" Not judged: {', '.join(unjudged)}." if unjudged else ""
        if worse:
            return f"Worse than the paper's studio in: {', '.join(worse)}.{rest}"
        if not unjudged:
            return "As good as the paper's studio."
        if len(unjudged) < len(findings):
            return f"As good as the paper's studio where judged.{rest}"
        return rest.strip()

    def band_text(self) -> str:
        """Each octave's reverberation time, as a line of text."""
        times = (f"{hz} Hz {'–' if s is None else f'{s:.2f} s'}" for hz, s in self.octaves)
        return f"Reverberation time by octave: {', '.join(times)}" if self.octaves else ""
