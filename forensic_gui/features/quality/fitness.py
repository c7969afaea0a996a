"""Whether a recording is fit for comparison."""

from dataclasses import dataclass
from typing import Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.base.words import sentence
from forensic_gui.dsp import quality
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.speech_store import Excerpt
from forensic_gui.methods.method import LEAST_SPEECH_S
from forensic_gui.methods.windows import has_several_voices

Verdict = Literal["fit", "limited", "unfit"]
VERDICTS: dict[Verdict, str] = {
    "fit": "Fit for comparison",
    "limited": "Fit with limits",
    "unfit": "Not fit for comparison",
}

# The limits of net speech, SNR and clipping by which a recording is judged. Set by judgement.
ADVISED_SPEECH_S = 20
NOISY_BELOW_DB = 15
UNUSABLE_BELOW_DB = 3
CLIPPED_FROM = 0.001
QUIET_FROM_DB = 25
OVERRULED = "The program suspected a second voice. The examiner listened, and confirmed one."


@stored(
    "net_speech_s", "snr_db", "clipped_share", "bandwidth_hz", "band", "verdict", "reasons",
    "several_voices",
)  # fmt: skip
@dataclass(frozen=True)
class Quality:
    """Measured over what is included, except the bandwidth, which is the whole channel's."""

    net_speech_s: float
    snr_db: float | None
    clipped_share: float
    bandwidth_hz: int
    band: Band
    verdict: Verdict
    reasons: tuple[str, ...]
    several_voices: bool = False

    def measures(self) -> list[tuple[str, str]]:
        return [
            ("Net speech", f"{self.net_speech_s:.1f} s"),
            ("SNR", "not measurable" if self.snr_db is None else f"{self.snr_db:.0f} dB"),
            (
                "Clipping",
                f"{self.clipped_share:.2%} of samples" if self.clipped_share else "not found",
            ),
            ("Bandwidth", f"{self.bandwidth_hz / 1000:g} kHz"),
        ]

    def __str__(self) -> str:
        return " ".join([f"{VERDICTS[self.verdict]}.", *self.reasons])


def assess(excerpt: Excerpt) -> Quality:
    """The quality of an excerpt, and whether it is fit for comparison."""
    return excerpt.speech.stage("quality", (), lambda: _assess(excerpt))


def _assess(excerpt: Excerpt) -> Quality:
    channel, included = excerpt.channel, excerpt.speech.included_cells()
    clipped = quality.clipped_share(channel.levels[: len(included)][included])
    try:
        excerpt.speech.require_voice()
    except Refusal as cause:
        reasons = (sentence(str(cause)), *channel.format.losses)
        return Quality(0.0, None, clipped, channel.bandwidth_hz, FULL_BAND, "unfit", reasons)
    net_s, snr_db = len(excerpt.speech.spoken()) / CELLS_PER_S, excerpt.speech.snr_db()
    band = excerpt.speech.own_band()
    unfit, limits = [], list(channel.format.losses)
    if net_s < LEAST_SPEECH_S:
        unfit.append(f"{net_s:.1f} s of speech is too little, except to compare the same word.")
    elif net_s < ADVISED_SPEECH_S:
        limits.append(f"It has {net_s:.1f} s of speech, and {ADVISED_SPEECH_S} s is advised.")
    if snr_db is not None and snr_db < UNUSABLE_BELOW_DB:
        unfit.append(f"The noise is about as loud as the speech (SNR {snr_db:.0f} dB).")
    elif snr_db is not None and snr_db < NOISY_BELOW_DB:
        limits.append(f"It is noisy (SNR {snr_db:.0f} dB).")
    if clipped >= CLIPPED_FROM:
        limits.append(f"{clipped:.1%} of its samples are clipped.")
    if (several := has_several_voices(excerpt.speech)) and excerpt.one_voice:
        several = False
        limits.append(OVERRULED)
    elif several:
        limits.append("It seems to hold more than one voice. Separate the speakers.")
    if band != FULL_BAND:
        limits.append(f"Its speech has a narrow band ({band}).")
    verdict: Verdict = "unfit" if unfit else "limited" if limits else "fit"
    return Quality(
        net_s, snr_db, clipped, channel.bandwidth_hz, band, verdict, (*unfit, *limits), several
    )
