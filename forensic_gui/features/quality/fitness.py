"""Whether a recording is fit for comparison."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.base.words import listed, sentence
from forensic_gui.dsp import quality
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.speech_store import Excerpt
from forensic_gui.features.quality.detecting import detections
from forensic_gui.methods.method import LEAST_SPEECH_S
from forensic_gui.methods.plausibility import apparent_speed
from forensic_gui.options.chain import IS_A_COPY
from forensic_gui.options.detections import DETECTION_TITLES, LEFT_OUT, Detection, DetectionKind
from forensic_gui.options.reading import COMMON_RATES_HZ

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
OVERRULED = (
    "The program suspected a second voice. The examiner listened, and heard only one person."
)
WHISPERED = "It seems to be whispered. It has no pitch, and no method here is made for a whisper."


@stored(
    "net_speech_s", "snr_db", "clipped_share", "bandwidth_hz", "band", "verdict", "reasons",
    "several_voices", "detections", "likely_rate_hz",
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
    detections: tuple[Detection, ...] = ()
    """What is left out or suspected, and where."""
    likely_rate_hz: int | None = None
    """Where the speed is implausible, the common sample rate that would make it most plausible."""

    def suspects(self, kind: DetectionKind) -> bool:
        """Whether something of a kind was detected, and has not been overruled."""
        return bool(_duration_s(self.detections, kind))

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
    found = detections(excerpt)
    try:
        excerpt.speech.require_voice()
    except Refusal as cause:
        reasons = (sentence(str(cause)), *channel.format.losses, *_of_left_out(found))
        return Quality(
            0.0, None, clipped, channel.bandwidth_hz, FULL_BAND, "unfit", reasons, False, found
        )
    net_s, snr_db = len(excerpt.speech.spoken()) / CELLS_PER_S, excerpt.speech.snr_db()
    band = excerpt.speech.own_band()
    unfit, limits = [], list(channel.format.losses)
    if IS_A_COPY in limits:
        limits.remove(IS_A_COPY)
        unfit.append(IS_A_COPY)
    if _duration_s(found, "whisper"):
        unfit.append(WHISPERED)
    likely_hz = None
    if _duration_s(found, "speed"):
        true_hz = channel.format.sample_rate / apparent_speed(excerpt.speech)
        likely_hz = min(COMMON_RATES_HZ, key=lambda hz: abs(math.log(hz / true_hz)))
        unfit.append(_of_the_speed(channel.format.sample_rate, likely_hz))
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
    limits += _of_left_out(found)
    if music_s := _duration_s(found, "background-music"):
        limits.append(f"Music seems to play under the speech for {music_s:.0f} s.")
    if several := bool(_duration_s(found, "second-voice")):
        limits.append("It seems to hold more than one voice. Separate the speakers.")
    limits += overrulings(found)
    if band != FULL_BAND:
        limits.append(f"Its speech has a narrow band ({band}).")
    verdict: Verdict = "unfit" if unfit else "limited" if limits else "fit"
    reasons = (*unfit, *limits)
    return Quality(
        net_s,
        snr_db,
        clipped,
        channel.bandwidth_hz,
        band,
        verdict,
        reasons,
        several,
        found,
        likely_hz,
    )


def overrulings(found: Sequence[Detection]) -> Iterator[str]:
    """A sentence for each kind of detection that the examiner has overruled."""
    for kind, title in DETECTION_TITLES.items():
        if not (overruled_s := _duration_s(found, kind, overruled=True)):
            continue
        if kind == "second-voice":
            yield OVERRULED
        else:
            yield (
                f"The program marked {overruled_s:.1f} s as “{title}”. The examiner listened, and "
                "overruled that."
            )


def _duration_s(
    found: Sequence[Detection], kind: DetectionKind, *, overruled: bool = False
) -> float:
    return sum(d.end_s - d.start_s for d in found if (d.kind, d.overruled) == (kind, overruled))


def _of_left_out(found: Sequence[Detection]) -> Iterator[str]:
    amounts = [
        f"{left_out_s:.1f} s of {DETECTION_TITLES[kind]}"
        for kind in LEFT_OUT
        if (left_out_s := _duration_s(found, kind))
    ]
    if amounts:
        yield f"Left out: {listed(amounts)}."


def _of_the_speed(rate_hz: int, likely_hz: int) -> str:
    fault = "high" if likely_hz < rate_hz else "low"
    return (
        f"Its pitch, formants and tempo are all too {fault} for a voice. "
        f"It is read at {rate_hz:,} Hz, and may have been recorded at about {likely_hz:,} Hz. "
        "Listen, and correct the sample rate."
    )
