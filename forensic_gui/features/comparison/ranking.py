"""Ranking people against one questioned voice."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_jobs
from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Analysis, by_session
from forensic_gui.dsp.band import FULL_BAND, Band
from forensic_gui.features.comparison.results import LeftOut, Ranking, Row
from forensic_gui.features.scoring.lineup import Person, speech_shortage
from forensic_gui.features.scoring.scorer import NO_REFERENCES, Scorer
from forensic_gui.methods import lipeika
from forensic_gui.methods.method import LEAST_SPEECH_S, net_speech_s
from forensic_gui.methods.registry import BUILT_IN, DISTANCES, METHODS
from forensic_gui.options.settings import Settings

_MOST_NAMED = 5


def rank(
    questioned: Person,
    others: Sequence[Person],
    analysis: Analysis,
    scorer: Scorer,
    progress: Progress = unreported,
    methods: Sequence[str] | None = None,
) -> Ranking:
    """The order of `others` changes nothing: equal scores are listed by name."""
    speaker, settings = questioned.speaker, analysis.settings
    method, notes = _ordering(questioned, others, analysis, scorer)
    empty = Ranking(speaker.id, speaker.name, method=method)
    if not questioned.parts:
        return replace(empty, problem=" ".join(questioned.problems))
    by_distance = METHODS[method].distance
    if not by_distance and (problem := speech_shortage(questioned)):
        return replace(empty, problem=problem)
    spoken = [person for person in others if not speech_shortage(person)]
    candidates = others if by_distance else spoken
    band, counts, unframed = _admit(questioned, candidates, settings, part(progress, 0, 0.3))
    frames = counts.pop(speaker.id)
    if problem := shortage(questioned, frames, band):
        if by_distance:
            return replace(empty, band=band, frames=frames, problem=problem)
        notes, counts = [*notes, f"The 1993 method has no distances. {problem}"], {}
    framed = [person for person in others if person.speaker.id in counts]
    scores: dict[int, dict[str, float]] = {person.speaker.id: {} for person in others}
    for name, report in steps(methods or scorer.methods, part(progress, 0.3, 1)):
        people = framed if METHODS[name].distance else spoken
        voices = [person.voice for person in people]
        try:
            found = scorer.ranked(name, questioned.voice, voices, settings, report)
        except Unavailable as cause:
            empty = replace(empty, missing=(*empty.missing, str(cause)))
            continue
        empty = replace(empty, arrays=empty.arrays + found.arrays)
        for person, score in zip(people, found.values.tolist(), strict=True):
            if math.isfinite(score):
                scores[person.speaker.id][name] = score
    ordering = {key: own[method] for key, own in scores.items() if method in own}
    if spoken and not ordering and METHODS[method].referenced:
        return replace(empty, problem=NO_REFERENCES)
    used = dict(zip(counts, lipeika.frames_used(list(counts.values()), settings), strict=True))
    admitted = [person for person in others if person.speaker.id in ordering]
    rows = [
        Row(
            key := person.speaker.id,
            person.speaker.name,
            1 + sum(score > ordering[key] + 1e-12 for score in ordering.values()),
            scores[key],
            counts.get(key, 0),
            used.get(key, 0),
            net_speech_s=net_speech_s(person.voice),
            sessions=len(by_session(recording for recording, _ in person.parts)),
        )
        for person in admitted
    ]
    rows.sort(key=lambda row: (row.rank, row.name))
    notes += [problem for person in (questioned, *admitted) for problem in person.problems]
    notes += _limits([row for row in rows if row.frames], settings)
    if framed:
        notes += _narrowing([questioned, *framed], band, settings)
    if not by_distance:
        notes += [f"No 1993 distances for {out.name}. {out.problem}" for out in unframed]
        notes += _unlike_channels(questioned, admitted)
    short = (
        LeftOut(p.speaker.id, p.speaker.name, problem)
        for p in others
        if (problem := speech_shortage(p))
    )
    return replace(
        empty,
        band=band,
        frames=frames,
        rows=tuple(rows),
        left_out=unframed if by_distance else tuple(short),
        notes=tuple(notes),
        references=scorer.references,
    )


def _ordering(
    questioned: Person, others: Sequence[Person], analysis: Analysis, scorer: Scorer
) -> tuple[str, list[str]]:
    """The method that orders the ranking, and why if it is not the case's own."""
    method = analysis.method if analysis.method in scorer.methods else BUILT_IN
    short = [bool(speech_shortage(person)) for person in others if person.parts]
    if analysis.automatic and (speech_shortage(questioned) or 2 * sum(short) > len(short)):
        return DISTANCES[-1], [
            f"Ordered by the 1993 method, since the others need {LEAST_SPEECH_S} s of speech."
        ]
    return method, []


def _narrowing(people: Sequence[Person], band: Band, settings: Settings) -> list[str]:
    """Which recordings narrow the band of the 1993 distances, if others are wider."""
    recordings = [part for person in people for part in person.parts]
    names = [own.name for own, excerpt in recordings if excerpt.speech.band_alone(settings) == band]
    if not 0 < len(names) < len(recordings):
        return []
    shown = sorted(set(names))[:_MOST_NAMED]
    if (more := len(set(names)) - len(shown)) > 0:
        shown.append(count(more, "other recording"))
    verb = "narrows" if len(shown) == 1 else "narrow"
    return [f"{listed(shown)} {verb} the band of the 1993 distances to {band} for everyone."]


def _unlike_channels(questioned: Person, others: Sequence[Person]) -> list[str]:
    own = {speech.own_band() for speech in questioned.voice}
    alike = [p.speaker.name for p in others if own & {speech.own_band() for speech in p.voice}]
    if not 0 < len(alike) < len(others):
        return []
    return [
        f"Only some suspects share the questioned recording's band, which may favour them: "
        f"{listed(sorted(alike))}."
    ]


def _admit(
    questioned: Person, others: Sequence[Person], settings: Settings, progress: Progress
) -> tuple[Band, dict[int, int], tuple[LeftOut, ...]]:
    """The common band and everyone's frames in it. Whoever is left out does not narrow the band."""
    problems = {p.speaker.id: " ".join(p.problems) for p in others if not p.parts}
    while True:
        people = [questioned, *(p for p in others if p.speaker.id not in problems)]
        band = lipeika.band_for([person.voice for person in people], settings)
        counts = parallel_jobs(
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
    """Why a person has too few frames for a distance, or None if there are enough."""
    names = person.files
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
            f"{opening}, which limits everyone else to that many in the 1993 method (they have "
            f"about {usual:.0f})."
        ]
    return [
        f"{opening} against about {usual:.0f}, and unequal counts favour the longer recordings."
    ]
