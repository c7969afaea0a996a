"""Matching the population to a comparison: channel, net speech and number of recordings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from forensic_gui.case.contents import Recording, by_session
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.features.likelihood.cohort import MemberSession
from forensic_gui.features.likelihood.results import TrialSide
from forensic_gui.features.quality.cautions import several_voices
from forensic_gui.features.quality.fitness import assess
from forensic_gui.features.quality.measures import Measures, codec_named, measure
from forensic_gui.features.scoring.lineup import Person
from forensic_gui.methods.method import LEAST_SPEECH_S, Voice, cut, net_speech_s
from forensic_gui.models.speaker import FULL_HZ
from forensic_gui.options.condition import Codec, Condition

# Few steps, so that similar recordings share one validation.
_LENGTHS_S = (3, 4, 5, 7, 10, 20, 30, 40, 60, 90, 120, 180, 240, 360, 480)
_SNRS_DB = (5, 10, 15, 20, 25)
_SNR_MARGIN_DB = 5
_ROOM_MARGIN_S = 0.35  # more than one step of the estimate
_CLEAN_FROM_DB = 26
_PITCH_MARGIN = 1.45
_MOST = 0.8
_SIMILAR = 1.25
_MOST_PIECES = 8
_MICROPHONE_DB = 3
_USUAL = [5, 95]


@dataclass(frozen=True)
class CaseSide:
    """One side of a comparison. Its poorest recording stands for its condition."""

    person: Person
    sessions: tuple[Voice, ...]
    recording: Recording
    measures: Measures
    codec: Codec

    @classmethod
    def of(cls, person: Person) -> "CaseSide":
        speeches = {recording: excerpt.speech for recording, excerpt in person.parts}
        own = [[speeches[r] for r in session] for session in by_session(speeches)]
        own = [voice for voice in own if net_speech_s(voice) >= LEAST_SPEECH_S]
        if person.speaker.role == "questioned" or not own:
            own = [list(speeches.values())]

        def poorness(index: int) -> tuple[bool, float, float]:
            recording, excerpt = person.parts[index]
            measures = measure(excerpt.speech)
            return recording.condition is None, measures.top_hz or FULL_HZ, measures.snr_db

        recording, excerpt = person.parts[min(range(len(person.parts)), key=poorness)]
        codec = codec_named(excerpt.channel.format.codec)
        return cls(person, tuple(own), recording, measure(excerpt.speech), codec)

    @property
    def net_s(self) -> float:
        return median(map(net_speech_s, self.sessions))

    def pieces(self, side: TrialSide, sessions: int) -> list[Voice]:
        """Voices of the validated length and number of sessions, spread over all the speech."""
        cuts = [_pieces(voice, side.length_s) for voice in self.sessions]
        turns = len(cuts) if len(cuts) > sessions else 1
        return [
            [
                speech
                for own in (cuts * 2)[turn % turns :][:sessions]
                for speech in own[turn // turns % len(own)]
            ]
            for turn in range(max(turns, min(turns * max(map(len, cuts)), _MOST_PIECES)))
        ]


def _pieces(voice: Voice, length_s: float) -> list[Voice]:
    if (net_s := net_speech_s(voice)) <= _SIMILAR * length_s:
        return [voice]
    starts_s = np.linspace(0, net_s - length_s, min(math.ceil(net_s / length_s), _MOST_PIECES))
    return [cut(voice, round(start_s, 2), length_s) for start_s in starts_s.tolist()]


class PopulationProfile:
    """What one side of the population is like."""

    def __init__(self, sittings: Sequence[MemberSession], *, trusted: bool) -> None:
        """`trusted` recordings are said to be in the case's condition, and are left as they are
        unless that is clearly poorer."""
        self._trusted = trusted
        every = [sitting.measures for sitting in sittings]
        self.net_s = round(median(sitting.net_s for sitting in sittings), 1)
        self.top_hz = int(Counter(sorted(m.top_hz for m in every)).most_common(1)[0][0])
        self._uniform = np.mean([m.top_hz == self.top_hz for m in every]) >= _MOST
        self._snrs_db = np.percentile([m.snr_db for m in every], [0, 50, 95])
        # A few speakers of the other sex validate nothing about that sex.
        sexes = {own.speaker: own.files[0][0].labels.sex for own in sittings}
        sizes = Counter(sexes.values())
        self._pitches_hz = sorted(
            median(own.measures.pitch_hz for own in sittings if sexes[own.speaker] == sex)
            for sex, size in sizes.items()
            if size >= (1 - _MOST) * len(sexes)
        )
        self._rooms_s = np.percentile([m.reverberation_s for m in every], _USUAL, method="nearest")
        self._labels = [member.labels for sitting in sittings for member, _ in sitting.files]

    def side(self, party: CaseSide) -> TrialSide:
        condition = party.recording.condition or self.condition(party)
        if party.net_s >= self.net_s / _SIMILAR:
            return self.whole(condition)
        length_s = max([_LENGTHS_S[0], *(s for s in _LENGTHS_S if s <= 1.15 * party.net_s)])
        return TrialSide(length_s, length_s, condition)

    def whole(self, condition: Condition = Condition()) -> TrialSide:
        return TrialSide(self.net_s, math.ceil(1.5 * self.net_s), condition)

    def condition(self, party: CaseSide) -> Condition:
        """What the population must be put through, from what is measured."""
        return self._needed(party, trusted=self._trusted)

    def _needed(self, party: CaseSide, *, trusted: bool) -> Condition:
        own, found = party.measures, Condition()
        if own.top_hz < self.top_hz and own.band != FULL_BAND:
            # A telephone call that was saved as PCM has been through a codec all the same.
            codec = "gsm" if party.codec == "none" else party.codec
            found = Condition(codec, own.low_hz, own.high_hz)
        elif own.top_hz < self.top_hz:
            found = Condition(high_hz=own.top_hz)
        if own.reverberation_s > self._rooms_s[1] + _ROOM_MARGIN_S * trusted:
            found = replace(found, reverberation_s=own.reverberation_s)
        # Once something must be simulated, the noise may as well be matched closely.
        noisy_db = self._snrs_db[0 if trusted and found == Condition() else 1]
        if own.snr_db < min(_CLEAN_FROM_DB, noisy_db - _SNR_MARGIN_DB):
            found = replace(found, snr_db=min(_SNRS_DB, key=lambda db: abs(db - own.snr_db)))
        if not trusted and found.codec == "none" and self.top_hz == FULL_HZ:
            found = replace(found, codec=party.codec)
        return found if found == Condition() else replace(found, microphone_db=_MICROPHONE_DB)

    def unmatched(self, party: CaseSide) -> Iterator[str]:
        """What no simulation can mend, and what the examiner chose not to simulate."""
        name, own = party.recording.name, party.measures
        if not self._uniform:
            yield (
                f"The population's recordings on the side of {name} differ among themselves in "
                "band."
            )
        if (
            party.recording.condition
            and (needed := self._needed(party, trusted=True)) != Condition()
        ):
            yield (
                f"For {name}, the measures call for {needed}, and the examiner chose "
                f"{party.recording.condition}."
            )
        if own.top_hz > self.top_hz:
            yield f"{name} has a wider band than the population's recordings on its side."
        if self._snrs_db[2] < min(own.snr_db - 2 * _SNR_MARGIN_DB, _CLEAN_FROM_DB):
            yield f"{name} is much less noisy than the population's recordings on its side."
        low_hz, high_hz = self._pitches_hz[0] / _PITCH_MARGIN, self._pitches_hz[-1] * _PITCH_MARGIN
        if own.pitch_hz and not low_hz <= own.pitch_hz <= high_hz:
            yield (
                f"{name} lies outside the population: its median pitch is {own.pitch_hz:.0f} Hz, "
                f"and theirs is mostly {low_hz:.0f} to {high_hz:.0f} Hz. Check the sex and the "
                "vocal effort."
            )

    def flags(self, party: CaseSide) -> Iterator[str]:
        for entry, title in (("language", "language"), ("style", "speaking style")):
            told = Counter(getattr(labels, entry).casefold() for labels in self._labels)
            usual = max(sorted(told), key=told.__getitem__)
            for recording, _ in party.person.parts:
                own = getattr(recording.entries, entry).strip()
                if own and usual and 2 * told[own.casefold()] < told.total():
                    yield (
                        f"The {title} of {recording.name} is {own}, and the population's is "
                        f"{usual}."
                    )
        yield from (
            several_voices(r) for r, own in party.person.parts if assess(own).several_voices
        )
        if len({measure(speech).top_hz for speech in party.person.voice}) > 1:
            yield (
                f"The recordings of {party.person.speaker.name} differ in band. The population was "
                f"matched to {party.recording.name}."
            )
