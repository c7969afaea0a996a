"""How often the checks on the suspects' own recordings withhold an LR, rightly and wrongly."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from accuracy_misfit import NEURAL, SESSIONS, SPEECH, subset
from common import files, header, load, row

from forensic_gui.base.progress import unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.engine.files import Choices
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.files import add_people, prepared
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.suspect_checks import checked_ratios
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.features.quality.measures import measure
from forensic_gui.features.quality.sex import judged_sex
from forensic_gui.features.scoring.lineup import Lineup, Person
from forensic_gui.methods.speech import Speech

QUESTIONED = SPEECH / "an4/questioned/Fbbh/take.ogg"  # the checks do not look at it
DRAWS = 40
random = np.random.default_rng(0)


@contextmanager
def lineup_of(suspects: Sequence[Path], population: Path) -> Iterator[Lineup]:
    with Session.unsaved() as session:
        add_people(session, str(QUESTIONED), list(map(str, suspects)), Choices(), unreported)
        contents = prepared(session, NEURAL, PopulationRequest(population), unreported)
        yield Lineup(session.speech_store, contents)


def problems(lineup: Lineup, cases: Sequence[Sequence[Person]]) -> list[str]:
    """What the checks say of each case, had every suspect an LR above 1."""
    estimator, said = estimator_for(lineup), []
    for suspects in cases:
        (ratios,) = estimator.likelihood_ratios(lineup.questioned, suspects)
        high = [own if own.problem else replace(own, log10_lr=1) for own in ratios]
        said.append(" ".join(r.problem or "" for r in checked_ratios(estimator, suspects, high)))
    return said


def drawn(lineup: Lineup, size: int) -> list[list[Person]]:
    """Cases of so many suspects, who are of one sex if there are enough."""
    cases = []
    for sex in "FM" * (DRAWS // 2 if size < len(lineup.suspects) else 1):
        pool = [one for one in lineup.suspects if Path(one.speaker.name).parent.name[0] == sex]
        pool = pool if size <= len(pool) else list(lineup.suspects)
        cases.append([pool[n] for n in random.choice(len(pool), size, replace=False)])
    return cases


def splits(number: int) -> Iterator[tuple[list[str], Path]]:
    """Thirty of `known`'s speakers, and the rest as a population with enough of each sex."""
    for _ in range(number):
        order = random.permutation([speaker for speaker in SESSIONS if SESSIONS[speaker] > 1])
        members = [
            s for sex in "FM" for s in [s for s in order if s[0] == sex][: 21 + (sex == "M")]
        ]
        others = [speaker for speaker in SESSIONS if speaker not in members]
        yield others, subset(SPEECH / "known", tuple(sorted(map(str, members))))


def share(said: Sequence[str], words: str) -> str:
    fired = sum(words in text for text in said)
    return f"{fired / len(said):.1%} ({fired} of {len(said)})"


def contradiction() -> None:
    header("The case contradicts the population", "2 suspects", "10", "30")
    sizes, said = (2, 10, 30), {2: [], 10: [], 30: []}
    for others, population in splits(5):
        suspects = [min((SPEECH / "known" / speaker).iterdir()) for speaker in others]
        with lineup_of(suspects, population) as lineup:
            for size in sizes:
                said[size] += problems(lineup, drawn(lineup, size)[: 1 if size == 30 else None])
    row("It fits", *(share(said[size], "contradicts") for size in sizes))
    for corpus in ("accented", "an4"):
        with lineup_of(sorted((SPEECH / corpus).glob("known/*/*")), SPEECH / "known") as lineup:
            row(corpus, *(share(problems(lineup, drawn(lineup, n)), "contradicts") for n in sizes))


def one_voice() -> None:
    """A suspect with all of his sessions, and with a file of another of the same sex added."""
    header("A suspect's recordings", "Are said not to be one voice")
    alone, misfiled = [], []
    for others, population in splits(5):
        with lineup_of([SPEECH / "known" / speaker for speaker in others], population) as lineup:
            people = lineup.suspects
            alone += problems(lineup, [[one] for one in people if len(one.parts) > 1])
            for one, other in pairwise(people):
                if len({Path(own.speaker.name).name[0] for own in (one, other)}) == 1:
                    misfiled += problems(
                        lineup, [[replace(one, parts=(*one.parts, other.parts[0]))]]
                    )
    row("His own sessions", share(alone, "one voice"))
    row("With one file of another speaker", share(misfiled, "one voice"))


def sex() -> None:
    def is_misjudged(path: Path) -> bool:
        return judged_sex(measure(Speech(load(path))).pitch_hz) != path.parent.name[0]

    header("Sex judged from pitch", "Misjudged")
    for corpus in ("clean", "telephone", "accented/known", "an4/known"):
        wrong = parallel_map(is_misjudged, files(corpus))
        row(corpus, f"{sum(wrong)} of {len(wrong)}")


if __name__ == "__main__":
    for part in (contradiction, one_voice, sex):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
