"""A case's comparison: every questioned voice against the suspects and against each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib import metadata
from itertools import pairwise

from forensic_gui import __version__
from forensic_gui.base.errors import Refusal, Unavailable, naming
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.settings import DEFAULTS
from forensic_gui.base.stored import to_json, to_stored
from forensic_gui.base.threads import spread, spread_jobs
from forensic_gui.case.contents import Analysis, Contents, Recording, Role, Speaker
from forensic_gui.case.store import text_sha256
from forensic_gui.casework.comparing.cautions import COMPARED_ENTRIES, cautions, share_audio
from forensic_gui.casework.comparing.quality import assess
from forensic_gui.casework.comparing.ranking import Person, rank
from forensic_gui.casework.comparing.results import Comparison, Examined, Framework, Ranking, Row
from forensic_gui.casework.comparing.scorer import Scorer
from forensic_gui.casework.evidence.assessing import Assessor
from forensic_gui.casework.evidence.outcomes import Strength
from forensic_gui.casework.workbench import Excerpt, Workbench

_LIBRARIES = ("numpy", "numba", "soxr", "soundfile", "av", "onnxruntime")


@cache
def versions() -> dict[str, str]:
    """The software that a number passes through."""
    return {"forensic-gui": __version__} | {name: metadata.version(name) for name in _LIBRARIES}


def compared_parts(contents: Contents, recording: Recording) -> object:
    """All that a comparison takes from one recording."""
    return (
        (recording.id, recording.speaker, recording.name, recording.originals),
        (recording.reading, recording.channel, recording.condition),
        [getattr(recording.entries, name) for name in COMPARED_ENTRIES],
        [(own.start_s, own.end_s, own.kind) for own in contents.cuts_of(recording.id)],
        *["one voice"] * contents.is_one_voice(recording),
    )


def fingerprint(contents: Contents) -> str:
    """Equal for two states of a case that must give the same comparison."""
    recordings = [compared_parts(contents, recording) for recording in contents.recordings]
    speakers = [(s.id, s.role, s.name) for s in contents.all(Speaker) if not s.hidden]
    # Only departures count, so a setting that a later version adds leaves old results current.
    settings = contents.analysis.settings
    departures = {name: getattr(settings, name) for name in settings.differences(DEFAULTS)}
    choices = to_stored(contents.analysis) | {"settings": departures}
    return text_sha256(to_json((choices, contents.population, speakers, recordings)))


def examine(
    bench: Workbench,
    contents: Contents,
    recording: Recording,
    progress: Progress = unreported,
    missing: list[str] | None = None,
) -> tuple[Examined, Excerpt | None]:
    """What a recording holds, and its speech if that can be compared.

    A cause that lies with this machine, and not with the recording, is also added to `missing`.
    """
    found = Examined(recording.id, recording.name, recording.sha256)
    try:
        with naming(recording.name):
            found = replace(found, format=bench.format(recording, part(progress, 0, 0.8)))
            excerpt = bench.excerpt(contents, recording, part(progress, 0, 0.8))
            excerpt.speech.voicing(part(progress, 0.8, 1))
            found = replace(found, channel=excerpt.number, quality=assess(excerpt))
            excerpt.speech.require_voice()
    except Refusal as cause:
        if missing is not None and isinstance(cause, Unavailable):
            missing.append(str(cause))
        return replace(found, problem=str(cause)), None
    return found, excerpt


class Lineup:
    """The people of a case, ready to be compared."""

    def __init__(
        self, bench: Workbench, contents: Contents, progress: Progress = unreported
    ) -> None:
        missing: list[str] = []
        outcomes = spread_jobs(
            lambda recording, report: examine(bench, contents, recording, report, missing),
            contents.recordings,
            progress,
        )
        self._population, self._settings = contents.population, contents.analysis.settings
        reference = bench.reference(contents.population)
        self.scorer = Scorer(contents.analysis, reference, bench.supply.model_folders)
        self.scorer.missing |= dict.fromkeys(sorted(missing))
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

    def assessor(self, progress: Progress = unreported) -> Assessor:
        if self._population is None:
            raise Refusal("The case has no reference population.")
        return Assessor(self.scorer, self._population, self._settings, progress)

    def strengths(
        self, questioned: Sequence[Person], known: Sequence[Person], progress: Progress
    ) -> Sequence[Sequence[Strength | None]]:
        if self._population is None:
            return [[None] * len(known)] * len(questioned)
        try:
            assessor = self.assessor(part(progress, 0, 0.1))
            return assessor.strengths(questioned, known, part(progress, 0.1, 1))
        except Refusal as cause:
            if isinstance(cause, Unavailable):
                self.scorer.missing[str(cause)] = None
            return [[Strength(str(cause))] * len(known)] * len(questioned)

    def person(self, speaker: int) -> Person:
        for person in (*self.questioned, *self.suspects):
            if person.speaker.id == speaker:
                return person
        raise Refusal("That speaker is no longer in the case.")


def compare(
    bench: Workbench,
    contents: Contents,
    progress: Progress = unreported,
    ranked: Callable[[Comparison], object] = lambda _: None,
) -> Comparison:
    """Likelihood ratios can take minutes, so `ranked` is first given the result without them."""
    population = contents.population
    share = 0.3 if population else 1
    lineup = Lineup(bench, contents, part(progress, 0, share / 4))
    analysis, rankings, among = contents.analysis, [], []
    for person, report in steps(lineup.questioned, part(progress, share / 4, share)):
        rankings.append(_with_cautions(lineup, person, lineup.suspects, analysis, report))
        if others := [other for other in lineup.questioned if other is not person]:
            among.append(_with_cautions(lineup, person, others, analysis, part(report, 1, 1)))
    found = Comparison(
        fingerprint(contents),
        versions(),
        analysis,
        lineup.examined,
        tuple(rankings),
        tuple(among),
        lineup.scorer.models(),
    )
    if p := population:
        ranked(found)
        assessed = (
            _with_strengths(lineup, *step) for step in steps(rankings, part(progress, share, 1))
        )
        framework = Framework(str(p), p.method, p.same, p.different, p.scale)
        found = replace(found, rankings=tuple(assessed), framework=framework)
    return replace(found, arrays=lineup.scorer.arrays(), missing=tuple(lineup.scorer.missing))


def _with_strengths(lineup: Lineup, ranking: Ranking, progress: Progress) -> Ranking:
    people = [lineup.person(row.speaker) for row in ranking.rows]
    (strengths,) = lineup.strengths([lineup.person(ranking.speaker)], people, progress)
    rows = (replace(row, strength=own) for row, own in zip(ranking.rows, strengths, strict=True))
    return replace(ranking, rows=tuple(rows))


def _with_cautions(
    lineup: Lineup,
    questioned: Person,
    others: Sequence[Person],
    analysis: Analysis,
    progress: Progress,
) -> Ranking:
    ranking = rank(questioned, others, analysis, lineup.scorer, part(progress, 0, 0.9))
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
