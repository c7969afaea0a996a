"""The speech that each experiment trains and tests on, from a corpus or simulated."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensic_gui.audio.simulation import at_tempo, simulate
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.words import natural
from forensic_gui.dsp import copies
from forensic_gui.features.populations.corpus import CorpusFile, load
from forensic_gui.features.study.experiments import DURATIONS_S, TRAINING_S, Take
from forensic_gui.methods.sound import Signal
from forensic_gui.methods.speech import Speech
from forensic_gui.options.condition import WIDE_RATE_HZ, Condition

MICROPHONE = Condition(microphone_db=4)
TEMPOS = {"fast": 1.25, "slow": 0.8}
_MOST_TEST_S = 60
_TRAINING = TRAINING_S * WIDE_RATE_HZ
_MOST = _TRAINING + _MOST_TEST_S * WIDE_RATE_HZ
_LEAST_TEST = DURATIONS_S[0] * WIDE_RATE_HZ
_NEEDED = (_TRAINING, _TRAINING // 2, _LEAST_TEST)
"""Of the first, second and third session."""


@dataclass(frozen=True)
class Talker:
    """One speaker of the study, with the audio of each take."""

    name: str
    sex: str
    takes: dict[Take, Samples]
    notes: tuple[str, ...]

    @cached_property
    def sessions(self) -> int:
        return len({take.session for take in self.takes})


def main_microphone(items: Sequence[CorpusFile]) -> str:
    """The one that was used in most recording sessions."""
    uses = {(i.labels.microphone, i.labels.speaker, i.labels.session) for i in items}
    return Counter(sorted(use[0] for use in uses)).most_common(1)[0][0]


def read_talker(items: Sequence[CorpusFile], microphone: str) -> Talker:
    """One speaker's sessions, in the order of their names. One that is too short is passed over."""
    sessions: dict[str, dict[tuple[str, str], Samples]] = defaultdict(dict)
    traces: dict[tuple[str, str], list[tuple[str, copies.Trace]]] = defaultdict(list)
    notes = []
    for item in items:
        kind, own = (item.labels.microphone, item.labels.rate), sessions[item.labels.session]
        earlier = own.get(kind, np.zeros(0, np.float32))
        if len(earlier) >= _MOST:
            continue
        try:
            with naming(item.path):
                samples = load(item.path).samples(WIDE_RATE_HZ)[:_MOST]
                speech = Speech(Signal(samples, WIDE_RATE_HZ))
                speech.require_voice()
                trace = speech.trace()
                for name, other in traces[kind]:
                    if copies.share_audio(trace, other):
                        raise Refusal(f"it shares audio with {name}.")
        except Refusal as cause:
            notes.append(f"Left out {cause}")
            continue
        traces[kind].append((str(item.path), trace))
        own[kind] = np.concatenate([earlier, samples])[:_MOST]
    takes, unused = {}, sorted(sessions, key=natural)
    for number, needed in enumerate(_NEEDED):
        fitting = [s for s in unused if len(sessions[s].get((microphone, ""), ())) >= needed]
        if not fitting:
            break
        unused.remove(fitting[0])
        for (used, rate), samples in sorted(sessions[fitting[0]].items(), reverse=True):
            takes[Take(number, used != microphone, rate)] = samples
    return Talker(items[0].labels.speaker, items[0].labels.sex, takes, tuple(notes))


def is_simulated(take: Take, talkers: Sequence[Talker]) -> bool:
    """A condition is real only if everyone has it, so that no curve mixes the two."""
    needed = _LEAST_TEST + (_held_back(take) if take.session != 1 else _NEEDED[1] - _LEAST_TEST)
    plain = not (take.other_microphone or take.rate)
    return not plain and any(len(talker.takes.get(take, ())) < needed for talker in talkers)


def _held_back(take: Take) -> int:
    """What may have been trained on. Two microphones hear the same speech at the same time."""
    return _TRAINING if take.session == 0 and not take.rate else 0


def _samples(talker: Talker, take: Take, simulated: bool, start: int, end: int | None) -> Samples:
    if not simulated:
        return talker.takes[take][start:end]
    plain = Take(take.session)
    if take.rate:
        start += _held_back(plain)
    samples = talker.takes[plain][start:end]
    if len(samples) < _LEAST_TEST // 2:
        return samples
    if take.rate:
        return at_tempo(samples, TEMPOS[take.rate])
    # Each session has its own other microphone, which is the same one for every speaker.
    return simulate(samples, MICROPHONE, np.random.default_rng([1998, take.session]))


def training(talker: Talker, take: Take, simulated: bool, share: int) -> Speech:
    """A talker's training speech from one take, which is one of `share` that train the model."""
    return Speech(Signal(_samples(talker, take, simulated, 0, _TRAINING // share), WIDE_RATE_HZ))


def tests(talker: Talker, take: Take, simulated: bool) -> list[tuple[int, Speech]]:
    """Pieces of each duration, one after another."""
    start = _held_back(take)
    samples = _samples(talker, take, simulated, start, start + _MOST_TEST_S * WIDE_RATE_HZ)
    return [
        (duration_s, Speech(Signal(samples[end - length : end], WIDE_RATE_HZ)))
        for duration_s in DURATIONS_S
        for length in [duration_s * WIDE_RATE_HZ]
        for end in range(length, len(samples) + 1, length)
    ]
