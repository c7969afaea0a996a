"""A room's measures, against the studio of Ortega-García and others (1998), section 2.2."""

from dataclasses import dataclass
from typing import NamedTuple

from forensic_gui.base.errors import Refusal

PAPER_NOISE_DBA = 27
PAPER_SNR_DB = 40.1
PAPER_REVERBERATION_S = 0.48
PAPER_RASTI = (0.73, 0.81)

Bands = tuple[tuple[int, float | None], ...]
"""Each centre frequency with its reverberation time, or None where noise hides the decay."""


class Finding(NamedTuple):
    measure: str
    value: str
    paper: str
    meets: bool | None
    """None if it was not measured, or cannot be compared."""

    @property
    def verdict(self) -> str:
        return {True: "as good", False: "worse", None: "not judged"}[self.meets]


@dataclass(frozen=True)
class Room:
    noise_dbfs: float | None = None
    """A-weighted, where a full-scale 1 kHz sine is 0."""
    full_scale_db: float | None = None
    """The sound pressure level that gives 0 dBFS, if the examiner has calibrated."""
    snr_db: float | None = None
    octaves: Bands = ()
    third_octaves: Bands = ()
    rasti: float | None = None

    def __post_init__(self) -> None:
        if self.full_scale_db is not None and not 40 <= self.full_scale_db <= 180:
            raise Refusal("The level at full scale must be from 40 to 180 dB SPL.")

    def findings(self) -> list[Finding]:
        def finding(
            measure: str, value: float | None, text: str, paper: str, least: float, sign: int
        ) -> Finding:
            if value is None:
                return Finding(measure, "not measured", paper, None)
            return Finding(measure, text.format(value), paper, sign * value >= sign * least)

        calibrated = None
        if self.noise_dbfs is not None and self.full_scale_db is not None:
            calibrated = self.noise_dbfs + self.full_scale_db
        noise = finding(
            "Background noise",
            calibrated,
            "{:.0f} dBA",
            f"{PAPER_NOISE_DBA} dBA",
            PAPER_NOISE_DBA,
            -1,
        )
        if self.noise_dbfs is not None and calibrated is None:
            noise = noise._replace(value=f"{self.noise_dbfs:.0f} dBFS(A), uncalibrated")
        longest = max((s for _, s in self.third_octaves if s is not None), default=None)
        return [
            noise,
            finding("SNR", self.snr_db, "{:.0f} dB", f"{PAPER_SNR_DB} dB", PAPER_SNR_DB, 1),
            finding(
                "Longest reverberation time",
                longest,
                "{:.2f} s",
                f"{PAPER_REVERBERATION_S} s",
                PAPER_REVERBERATION_S,
                -1,
            ),
            finding(
                "RASTI", self.rasti, "{:.2f}", "{} to {}".format(*PAPER_RASTI), PAPER_RASTI[0], 1
            ),
        ]

    def verdict(self) -> str:
        findings = self.findings()
        worse = [found.measure for found in findings if found.meets is False]
        unjudged = [found.measure for found in findings if found.meets is None]
        rest = f" Not judged: {', '.join(unjudged)}." if unjudged else ""
        if worse:
            return f"Worse than the paper's studio in: {', '.join(worse)}.{rest}"
        return (
            f"As good as the paper's studio{' where judged' * bool(rest)}.{rest}"
            if len(unjudged) < len(findings)
            else rest.strip()
        )

    def band_text(self) -> str:
        times = (f"{hz} Hz {'–' if s is None else f'{s:.2f} s'}" for hz, s in self.octaves)
        return f"Reverberation time by octave: {', '.join(times)}" if self.octaves else ""
