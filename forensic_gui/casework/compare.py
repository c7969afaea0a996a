"""A case's comparison: every questioned voice against the suspects and against each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib import metadata
from itertools import pairwise

from forensic_gui import __version__
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.settings import DEFAULTS
from forensic_gui.base.threads import spread, spread_jobs
from forensic_gui.case.contents import Analysis, Contents, Recording, Role, Speaker
from forensic_gui.case.store import text_sha256, to_json
from forensic_gui.casework.cautions import COMPARED_ENTRIES, cautions, share_audio
from forensic_gui.casework.quality import assess
from forensic_gui.casework.ranking import Person, rank
from forensic_gui.casework.results import Comparison, Examined, Ranking, Row
from forensic_gui.casework.workbench import Excerpt, Workbench

_LIBRARIES = ("numpy", "numba", "soxr", "soundfile", "av")


@cache
def versions() -> dict[str, str]:
    """The software that a number passes through."""
    return {"forensic-gui": __version__} | {name: metadata.version(name) for name in _LIBRARIES}


def fingerprint(contents: Contents) -> str:
    """Equal for two states of a case that must give the same comparison."""
    recordings = [
        (
            (r.id, r.speaker, r.name, r.sha256, r.reading.raw, r.reading.track, r.channel),
            [getattr(r.entries, name) for name in COMPARED_ENTRIES],
            [(g.start_s, g.end_s, g.kind) for g in contents.regions_of(r.id) if g.kind != "note"],
        )
        for r in contents.recordings
    ]
    speakers = [(s.id, s.role, s.name) for s in contents.all(Speaker) if not s.hidden]
    # Only departures count, so a setting that a later version adds leaves old results current.
    settings = contents.analysis.settings
    departures = {name: getattr(settings, name) for name in settings.differences(DEFAULTS)}
    return text_sha256(to_json((contents.analysis.method, departures, speakers, recordings)))


def examine(
    bench: Workbench, contents: Contents, recording: Recording, progress: Progress = unreported
) -> tuple[Examined, Excerpt | None]:
    """What a recording holds, and its speech if that can be compared."""
    found = Examined(recording.id, recording.name, recording.sha256)
    try:
        with naming(recording.name):
            found = replace(found, format=bench.format(recording, part(progress, 0, 0.8)))
            excerpt = bench.excerpt(contents, recording, part(progress, 0, 0.8))
            excerpt.speech.voicing(part(progress, 0.8, 1))
            found = replace(found, channel=excerpt.number, quality=assess(excerpt))
            excerpt.speech.require_voice()
    except Refusal as cause:
        return replace(found, problem=str(cause)), None
    return found, excerpt


class Lineup:
    """The people of a case, ready to be compared."""

    def __init__(
        self, bench: Workbench, contents: Contents, progress: Progress = unreported
    ) -> None:
        outcomes = spread_jobs(
            lambda recording, report: examine(bench, contents, recording, report),
            contents.recordings,
            progress,
        )
        self.examined = tuple(found for found, _ in outcomes)
        by_speaker: dict[int, list[tuple[Recording, Examined, Excerpt | None]]] = {}
        for recording, outcome in zip(contents.recordings, outcomes, strict=True):
            by_speaker.setdefault(recording.speaker, []).append((recording, *outcome))

        def people(role: Role) -> list[Person]:
            return [
                Person(
                    speaker,
                    tuple((recording, excerpt) for recording, _, excerpt in own if excerpt),
                    tuple(found.problem for _, found, _ in own if found.problem),
                )
                for speaker in contents.speakers(role)
                if (own := by_speaker.get(speaker.id))
            ]

        self.questioned, self.suspects = people("questioned"), people("suspect")

    def person(self, speaker: int) -> Person:
        for person in (*self.questioned, *self.suspects):
            if person.speaker.id == speaker:
                return person
        raise Refusal("That speaker is no longer in the case.")


def compare(bench: Workbench, contents: Contents, progress: Progress = unreported) -> Comparison:
    lineup = Lineup(bench, contents, part(progress, 0, 0.5))
    rankings, among = [], []
    for person, report in steps(lineup.questioned, part(progress, 0.5, 1)):
        rankings.append(_with_cautions(person, lineup.suspects, contents.analysis, report))
        if others := [other for other in lineup.questioned if other is not person]:
            among.append(_with_cautions(person, others, contents.analysis, part(report, 1, 1)))
    return Comparison(
        fingerprint(contents),
        versions(),
        contents.analysis,
        lineup.examined,
        tuple(rankings),
        tuple(among),
    )


def _with_cautions(
    questioned: Person, others: Sequence[Person], analysis: Analysis, progress: Progress
) -> Ranking:
    ranking = rank(questioned, others, analysis, part(progress, 0, 0.9))
    parts = {person.speaker.id: person.parts for person in others}

    def cautioned(row: Row) -> Row:
        found = (
            c for one in questioned.parts for two in parts[row.speaker] for c in cautions(one, two)
        )
        return replace(row, cautions=tuple(dict.fromkeys(found)))

    rows = tuple(spread(cautioned, ranking.rows, part(progress, 0.9, 1)))
    # Two people with the same audio are equally far away, so only neighbours need checking.
    doubled = [
        f"{first.name} and {second.name} share audio. One recording may be filed under both."
        for first, second in pairwise(rows[:10])
        if any(share_audio(a, b) for _, a in parts[first.speaker] for _, b in parts[second.speaker])
    ]
    return replace(ranking, rows=rows, notes=(*ranking.notes, *doubled))
