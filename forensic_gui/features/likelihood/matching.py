"""Matching the population to one side of a comparison: its channel, and its net speech."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from forensic_gui.base.words import folded
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.features.likelihood.case_side import SIMILAR_LENGTH, CaseSide
from forensic_gui.features.likelihood.cohort import MemberSession
from forensic_gui.features.likelihood.results import TrialSide
from forensic_gui.features.quality.cautions import several_voices
from forensic_gui.features.quality.fitness import ADVISED_SPEECH_S, assess
from forensic_gui.features.quality.measures import Measures, measure
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.condition import Condition

# Few steps, so that similar recordings share one validation.
_LENGTHS_S = (3, 4, 5, 7, 10, 20, 30, 40, 60, 90, 120, 180, 240, 360, 480)
_SNRS_DB = (5, 10, 15, 20, 25)
_ROUNDING_UP = 1.15  # a length may be validated at a step that is this much longer
_LONGEST_OVER_USUAL = 1.5  # where the population's longer recordings are cut

# The margins were set by judgement, so that a population's own recordings count as matched.
_SNR_MARGIN_DB = 5
_ROOM_MARGIN_S = 0.35  # more than one step of the estimate
_CLEAN_FROM_DB = 26
_PITCH_MARGIN = 1.45
_MOST_OF_THEM = 0.8
# Short speech is less like anyone's, so it hides the rise: cutting six accented controls to 5 s of
# net speech took a quarter off it.
_LEAST_CONTROL_LENGTH = (
    0.5  # of the length that is validated, or of the advised one if that is less
)
_MICROPHONE_DB = 3  # whatever else is simulated, the microphone is unknown too


class PopulationProfile:
    """What the population's recordings on one side are like."""

    def __init__(self, sessions: Sequence[MemberSession], *, said_to_match: bool) -> None:
        """Recordings that are said to be in the case's condition are left as they are, unless that
        condition is clearly poorer."""
        self._said_to_match = said_to_match
        measures = [session.measures for session in sessions]
        self.net_s = round(median(session.net_s for session in sessions), 1)
        self.top_hz = int(Counter(sorted(m.top_hz for m in measures)).most_common(1)[0][0])
        self._one_band = np.mean([m.top_hz == self.top_hz for m in measures]) >= _MOST_OF_THEM
        self._lowest_snr_db, self._median_snr_db, self._high_snr_db = np.percentile(
            [m.snr_db for m in measures], [0, 50, 95]
        )
        self._long_reverberation_s = np.percentile(
            [m.reverberation_s for m in measures], 95, method="nearest"
        )
        speakers_by_sex = Counter({session.speaker: session.sex for session in sessions}.values())
        # A few speakers of the other sex validate nothing about that sex.
        self._pitches_hz = [
            median(session.measures.pitch_hz for session in sessions if session.sex == sex)
            for sex, speakers in speakers_by_sex.items()
            if speakers >= (1 - _MOST_OF_THEM) * speakers_by_sex.total()
        ]
        self._labels = [file.member.labels for session in sessions for file in session.files]

    def trial_side(self, side: CaseSide) -> TrialSide:
        """How these recordings are to stand in for one side of the case."""
        condition = side.recording.condition or self.condition(side)
        if side.net_s >= self.net_s / SIMILAR_LENGTH:
            return self.uncut(condition)
        reached = [step_s for step_s in _LENGTHS_S if step_s <= _ROUNDING_UP * side.net_s]
        length_s = max(reached, default=_LENGTHS_S[0])
        return TrialSide(length_s, length_s, condition)

    def uncut(self, condition: Condition = Condition()) -> TrialSide:
        """These recordings at their own length."""
        return TrialSide(self.net_s, math.ceil(_LONGEST_OVER_USUAL * self.net_s), condition)

    def condition(self, side: CaseSide) -> Condition:
        """What these recordings must be put through, from what is measured."""
        return self._needed(side, said_to_match=self._said_to_match)

    def _needed(self, side: CaseSide, *, said_to_match: bool) -> Condition:
        measures, needed = side.measures, Condition()
        if measures.top_hz < self.top_hz and measures.band != FULL_BAND:
            # A telephone call that was saved as PCM has been through a codec all the same.
            codec = "gsm" if side.codec == "none" else side.codec
            needed = Condition(codec, measures.low_hz, measures.high_hz)
        elif measures.top_hz < self.top_hz:
            needed = Condition(high_hz=measures.top_hz)

        room_margin_s = _ROOM_MARGIN_S if said_to_match else 0
        if measures.reverberation_s > self._long_reverberation_s + room_margin_s:
            needed = replace(needed, reverberation_s=measures.reverberation_s)

        # Once something must be simulated, the noise may as well be matched closely.
        as_they_are = said_to_match and needed == Condition()
        their_snr_db = self._lowest_snr_db if as_they_are else self._median_snr_db
        if measures.snr_db < min(_CLEAN_FROM_DB, their_snr_db - _SNR_MARGIN_DB):
            nearest_db = min(_SNRS_DB, key=lambda step_db: abs(step_db - measures.snr_db))
            needed = replace(needed, snr_db=nearest_db)

        if not said_to_match and needed.codec == "none" and self.top_hz == FULL_HZ:
            needed = replace(needed, codec=side.codec)
        if needed == Condition():
            return needed
        return replace(needed, microphone_db=_MICROPHONE_DB)

    def mismatches(self, side: CaseSide) -> Iterator[str]:
        """What no simulation can mend, and what the examiner chose not to simulate."""
        name, measures = side.recording.name, side.measures
        if not self._one_band:
            yield (
                f"The population's recordings on the side of {name} differ among themselves in "
                "band."
            )
        needed = self._needed(side, said_to_match=True)
        if side.recording.condition and needed != Condition():
            yield (
                f"For {name}, the measures call for {needed}, and the examiner chose "
                f"{side.recording.condition}."
            )
        if measures.top_hz > self.top_hz:
            yield f"{name} has a wider band than the population's recordings on its side."
        if self._high_snr_db < min(measures.snr_db - 2 * _SNR_MARGIN_DB, _CLEAN_FROM_DB):
            yield f"{name} is much less noisy than the population's recordings on its side."
        low_hz = min(self._pitches_hz) / _PITCH_MARGIN
        high_hz = max(self._pitches_hz) * _PITCH_MARGIN
        if measures.pitch_hz and not low_hz <= measures.pitch_hz <= high_hz:
            yield (
                f"{name} lies outside the population: its median pitch is {measures.pitch_hz:.0f} "
                f"Hz, and theirs is mostly {low_hz:.0f} to {high_hz:.0f} Hz. Check the sex and the "
                "vocal effort."
            )

    def entered_differences(self, side: CaseSide) -> Iterator[str]:
        """Where what was entered for a recording is not what the population's labels say."""
        for entry, title in (("language", "language"), ("style", "speaking style")):
            counts = Counter(folded(getattr(labels, entry)) for labels in self._labels)
            commonest = max(sorted(counts), key=counts.__getitem__)
            for recording, _ in side.person.parts:
                entered = getattr(recording.entries, entry).strip()
                if entered and commonest and counts[folded(entered)] < counts.total() / 2:
                    yield (
                        f"The {title} of {recording.name} is {entered}, and the population's is "
                        f"{commonest}."
                    )

    def flags(self, side: CaseSide) -> Iterator[str]:
        """What the examiner should know, though the validation may still hold."""
        for recording, excerpt in side.person.parts:
            if assess(excerpt).several_voices:
                yield several_voices(recording)
        if len({measure(speech).top_hz for speech in side.person.voice}) > 1:
            yield (
                f"The recordings of {side.name} differ in band. The population was matched to "
                f"{side.recording.name}."
            )


def how_controls_differ(
    controls: Sequence[MemberSession], party: Measures, validated: TrialSide
) -> Iterator[str]:
    """The ways in which some controls were plainly not recorded as a party was."""
    measures = [session.measures for session in controls]
    if not measures:
        return
    if 2 * sum(own.top_hz != party.top_hz for own in measures) > len(measures):
        yield "their band differs"
    snrs_db = [own.snr_db for own in measures]
    if party.snr_db < min(min(snrs_db) - 2 * _SNR_MARGIN_DB, _CLEAN_FROM_DB):
        yield "they all have much less noise"
    if max(snrs_db) < min(party.snr_db - 2 * _SNR_MARGIN_DB, _CLEAN_FROM_DB):
        yield "they all have much more noise"
    if all(abs(own.reverberation_s - party.reverberation_s) > _ROOM_MARGIN_S for own in measures):
        yield "their reverberation differs"
    least_s = _LEAST_CONTROL_LENGTH * min(validated.length_s, ADVISED_SPEECH_S)
    if median(session.net_s for session in controls) < least_s:
        yield f"most have under {least_s:.0f} s of speech"
