"""Ranking people against one questioned voice."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.settings import Settings
from forensic_gui.base.threads import spread_jobs
from forensic_gui.base.words import count
from forensic_gui.case.contents import Analysis, Recording, Speaker
from forensic_gui.casework.results import LeftOut, Ranking, Row
from forensic_gui.casework.workbench import Excerpt
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.methods import lipeika
from forensic_gui.methods.method import Voice
from forensic_gui.methods.registry import METHODS


@dataclass(frozen=True)
class Person:
    """A speaker with those of the recordings that hold a voice."""

    speaker: Speaker
    parts: tuple[tuple[Recording, Excerpt], ...]
    problems: tuple[str, ...] = ()

    @property
    def voice(self) -> Voice:
        return [excerpt.speech for _, excerpt in self.parts]


def rank(
    questioned: Person,
    others: Sequence[Person],
    analysis: Analysis,
    progress: Progress = unreported,
    methods: Sequence[str] = tuple(METHODS),
) -> Ranking:
    """The order of `others` changes nothing: equal scores are listed by name."""
    speaker, settings = questioned.speaker, analysis.settings
    if not questioned.parts:
        return Ranking(speaker.id, speaker.name, problem=" ".join(questioned.problems))
    band, counts, left_out = _admit(questioned, others, settings, part(progress, 0, 0.4))
    frames = counts.pop(speaker.id)
    if problem := shortage(questioned, frames, band):
        return Ranking(speaker.id, speaker.name, band, frames, problem=problem)
    admitted = [person for person in others if person.speaker.id in counts]
    voices = [person.voice for person in admitted]
    scores = {
        name: METHODS[name].load()(questioned.voice, voices, settings, band, report)
        for name, report in steps(methods, part(progress, 0.4, 1))
    }
    sizes = [counts[person.speaker.id] for person in admitted]
    used = lipeika.frames_used(sizes, settings)
    ordering = scores[analysis.method]
    rows = [
        Row(
            person.speaker.id,
            person.speaker.name,
            1 + sum(score > ordering[index] + 1e-12 for score in ordering),
            {name: values[index] for name, values in scores.items()},
            sizes[index],
            used[index],
        )
        for index, person in enumerate(admitted)
    ]
    rows.sort(key=lambda row: (row.rank, row.name))
    notes = [problem for person in (questioned, *admitted) for problem in person.problems]
    notes += _limits(rows, settings)
    return Ranking(speaker.id, speaker.name, band, frames, tuple(rows), left_out, tuple(notes))


def _admit(
    questioned: Person, others: Sequence[Person], settings: Settings, progress: Progress
) -> tuple[Band, dict[int, int], tuple[LeftOut, ...]]:
    """The common band and everyone's frames in it. Whoever is left out does not narrow the band."""
    problems = {p.speaker.id: " ".join(p.problems) for p in others if not p.parts}
    while True:
        people = [questioned, *(p for p in others if p.speaker.id not in problems)]
        band = lipeika.band_for([person.voice for person in people], settings)
        counts = spread_jobs(
            lambda person, report: lipeika.frame_count(person.voice, settings, band, report),  # noqa: B023
            people,
            progress,
        )
        short = {
            person.speaker.id: problem
            for person, frames in zip(people[1:], counts[1:], strict=True)
            if (problem := shortage(person, frames, band))
        }
        if not short:
            left_out = [
                LeftOut(p.speaker.id, p.speaker.name, problems[p.speaker.id])
                for p in others
                if p.speaker.id in problems
            ]
            by_speaker = {p.speaker.id: frames for p, frames in zip(people, counts, strict=True)}
            return band, by_speaker, tuple(left_out)
        problems |= short


def shortage(person: Person, frames: int, band: Band) -> str | None:
    names = ", ".join(recording.name for recording, _ in person.parts)
    try:
        with naming(names if band == FULL_BAND else f"{names}, within {band}"):
            lipeika.require_frames(frames)
    except Refusal as cause:
        return str(cause)
    return None


def _limits(rows: Sequence[Row], settings: Settings) -> list[str]:
    if len(rows) < 2:
        return []
    shortest, *rest = sorted(rows, key=lambda row: (row.frames, row.name))
    usual = median(row.frames for row in rest)
    if shortest.frames >= usual / 2:
        return []
    opening = f"{shortest.name} has only {count(shortest.frames, 'frame')}"
    if settings.equal_frames:
        return [
            f"{opening}, which limits everyone else to that many (they have about {usual:.0f})."
        ]
    return [
        f"{opening} against about {usual:.0f}, and unequal counts favour the longer recordings."
    ]
