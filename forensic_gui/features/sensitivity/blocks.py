"""Whether a ranking holds in each block of the questioned speech and with each known recording.

The thresholds move only the 1993 method, so this is the other methods' test of sensitivity.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.stored import stored
from forensic_gui.base.words import clock, count, span_of
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup, Person
from forensic_gui.features.scoring.scorer import raw_scores
from forensic_gui.methods.method import LEAST_SPEECH_S, net_speech_s
from forensic_gui.methods.speech import Speech

# The usual length of a block of speech, and how many there are at most. Set by judgement.
_USUAL_S = 5
_MOST_BLOCKS = 8


@stored("label", "score", "rank")
@dataclass(frozen=True)
class Outcome:
    """One suspect's score and rank with one part of the speech."""

    label: str
    score: float
    rank: int


@stored("speaker", "name", "whole", "blocks", "recordings")
@dataclass(frozen=True)
class SuspectBlocks:
    """One suspect's outcomes."""

    speaker: int
    name: str
    whole: Outcome
    blocks: tuple[Outcome, ...]
    recordings: tuple[Outcome, ...]
    """Each on its own, against the other suspects as they are. Empty unless there are several."""

    @staticmethod
    def ranks(outcomes: tuple[Outcome, ...]) -> str:
        return span_of([outcome.rank for outcome in outcomes]) if outcomes else "–"


@stored("method", "suspects", "unreliable")
@dataclass(frozen=True)
class Blocks:
    """Every suspect's outcomes by one method."""

    method: str
    suspects: tuple[SuspectBlocks, ...]
    """Closest first."""
    unreliable: bool

    def verdict(self) -> str:
        if self.unreliable:
            return f"The ranking is unreliable because of its recordings. {self.stability()}"
        return self.stability()

    def stability(self) -> str:
        if len(self.suspects) < 2:
            return "With fewer than two suspects there is no first place to test."
        first = self.suspects[0]
        parts = [
            f"{sum(outcome.rank == 1 for outcome in outcomes)} of {count(len(outcomes), noun)}{of}"
            for outcomes, noun, of in (
                (first.blocks, "block", " of the questioned speech"),
                (first.recordings, "known recording", " taken alone"),
            )
            if outcomes
        ]
        if not parts:
            return "First place could not be tested: the questioned speech is too short to divide."
        steady = all(outcome.rank == 1 for outcome in first.blocks + first.recordings)
        opening = "" if steady else "First place depends on which speech is used: "
        return f"{opening}{first.name} is closest in {', and with '.join(parts)}."


def blocks(
    lineup: Lineup,
    ranking: Ranking,
    method: str,
    progress: Progress = unreported,
) -> tuple[Blocks, tuple[StoredArray, ...]]:
    """The test, and what it took from the population."""
    settings = lineup.settings
    scorer, questioned = lineup.scorer, lineup.person(ranking.speaker)
    people = [lineup.person(row.speaker) for row in ranking.rows if method in row.scores]
    cuts = list(_cut(questioned))
    singles = [
        (index, recording.name, excerpt.speech)
        for index, person in enumerate(people)
        for recording, excerpt in person.parts
        if len(person.parts) > 1 and excerpt.speech.net_speech_s() >= LEAST_SPEECH_S
    ]
    voices = [questioned.voice, *([speech] for _, speech in cuts)]
    known = [*(person.voice for person in people), *([speech] for *_, speech in singles)]
    context = scorer.context(settings, method, together=True)
    raw = raw_scores(method, voices, known, context, part(progress, 0, 0.6))
    pooled, alone = np.hsplit(raw, [len(people)])
    baseline, arrays = scorer.baseline(method, pooled, voices, settings, part(progress, 0.6, 1))

    def outcome(label: str, row: int, index: int, value: float) -> Outcome:
        rivals: Floats = np.delete(pooled[row], index)
        return Outcome(label, float(value - baseline[row, index]), 1 + int(np.sum(rivals > value)))

    suspects = [
        SuspectBlocks(
            person.speaker.id,
            person.speaker.name,
            outcome("All", 0, index, pooled[0, index]),
            tuple(outcome(cut[0], n, index, pooled[n, index]) for n, cut in enumerate(cuts, 1)),
            tuple(
                outcome(name, 0, index, value)
                for (owner, name, _), value in zip(singles, alone[0], strict=True)
                if owner == index
            ),
        )
        for index, person in enumerate(people)
    ]
    suspects.sort(key=lambda found: (found.whole.rank, found.name))
    return Blocks(method, tuple(suspects), ranking.unreliable(method)), arrays


def _cut(person: Person) -> Iterator[tuple[str, Speech]]:
    """Blocks of about equal net speech, each named by where it starts."""
    total_s = net_speech_s(person.voice)
    if total_s < 2 * LEAST_SPEECH_S:
        return
    least_s = max(min(_USUAL_S, total_s / 2), total_s / _MOST_BLOCKS)
    for recording, excerpt in person.parts:
        speech = excerpt.speech
        number = int(speech.net_speech_s() / least_s + 1e-9)
        for index in range(number):
            length_s = speech.net_speech_s() / number
            piece = speech.piece(index * length_s, length_s)
            name = f"{recording.name}, " if len(person.parts) > 1 else ""
            if piece.net_speech_s() >= LEAST_SPEECH_S:
                yield f"{name}from {clock(piece.spoken()[0] / CELLS_PER_S, 0)}", piece
