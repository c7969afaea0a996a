"""A case's comparison: every questioned voice against the suspects and against each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.stored import to_json
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.contents import Analysis, Contents, Recording, Speaker
from forensic_gui.case.store import text_sha256
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.ranking import rank
from forensic_gui.features.comparison.results import Comparison, Framework, Ranking, Row
from forensic_gui.features.likelihood.estimator import estimator_for, likelihood_ratios
from forensic_gui.features.likelihood.suspect_checks import checked_ratios
from forensic_gui.features.quality.cautions import COMPARED_ENTRIES, cautions, share_audio
from forensic_gui.features.scoring.lineup import Lineup, Person


def compared_parts(contents: Contents, recording: Recording) -> object:
    """All that a comparison takes from one recording."""
    return (
        (recording.id, recording.speaker, recording.name, recording.originals),
        (recording.reading, recording.channel, recording.condition),
        [getattr(recording.entries, name) for name in COMPARED_ENTRIES],
        [(own.start_s, own.end_s, own.kind) for own in contents.cuts_of(recording.id)],
        contents.is_one_voice(recording),
        recording.overruled,
    )


def fingerprint(contents: Contents) -> str:
    """Equal for two states of a case that must give the same comparison."""
    recordings = [compared_parts(contents, recording) for recording in contents.recordings]
    speakers = [(s.id, s.role, s.name) for s in contents.all(Speaker) if not s.hidden]
    return text_sha256(to_json((contents.analysis, contents.population, speakers, recordings)))


def compare(
    speech_store: SpeechStore,
    contents: Contents,
    progress: Progress = unreported,
    ranked: Callable[[Comparison], object] = lambda _: None,
) -> Comparison:
    """Likelihood ratios can take minutes, so `ranked` is first given the result without them."""
    population = contents.population
    share = 0.3 if population else 1
    lineup = Lineup(speech_store, contents, part(progress, 0, share / 4))
    analysis, rankings, among = contents.analysis, [], []
    for person, report in steps(lineup.questioned, part(progress, share / 4, share)):
        rankings.append(cautioned_ranking(lineup, person, lineup.suspects, analysis, report))
        if others := [other for other in lineup.questioned if other is not person]:
            among.append(cautioned_ranking(lineup, person, others, analysis, part(report, 1, 1)))
    comparison = Comparison(
        analysis,
        lineup.examined,
        tuple(rankings),
        tuple(among),
        fingerprint=fingerprint(contents),
        models=lineup.scorer.models(),
    )
    if population:
        ranked(comparison)
        each_step = steps(rankings, part(progress, share, 1))
        rankings = [_with_likelihood_ratios(lineup, *step) for step in each_step]
        comparison = replace(
            comparison, rankings=tuple(rankings), framework=Framework.of(population)
        )
    ratios = [row.lr for ranking in rankings for row in ranking.rows if row.lr]
    missing = [
        *lineup.missing,
        *(cause for ranking in rankings + among for cause in ranking.missing),
        *(cause for ratio in ratios for cause in ratio.missing),
    ]
    arrays = [array for ranking in rankings + among for array in ranking.arrays]
    arrays += {array for ratio in ratios for array in ratio.arrays}
    return replace(comparison, missing=tuple(dict.fromkeys(missing))).resting_on(arrays)


def _with_likelihood_ratios(lineup: Lineup, ranking: Ranking, progress: Progress) -> Ranking:
    people = [lineup.person(row.speaker) for row in ranking.rows]
    questioned = lineup.person(ranking.speaker)
    (ratios,) = likelihood_ratios(lineup, [questioned], people, progress)
    if any(ratio.log10_lr is not None for ratio in ratios):
        ratios = checked_ratios(estimator_for(lineup), people, ratios, questioned)
    rows = (replace(row, lr=own) for row, own in zip(ranking.rows, ratios, strict=True))
    return replace(ranking, rows=tuple(rows))


def cautioned_ranking(
    lineup: Lineup,
    questioned: Person,
    others: Sequence[Person],
    analysis: Analysis,
    progress: Progress,
) -> Ranking:
    """One ranking with the cautions on each row, and as yet no likelihood ratios."""
    ranking = rank(questioned, others, analysis, lineup.scorer, part(progress, 0, 0.9))
    parts = {person.speaker.id: person.parts for person in others}

    def cautioned(row: Row) -> Row:
        found = (
            c for one in questioned.parts for two in parts[row.speaker] for c in cautions(one, two)
        )
        return replace(row, cautions=tuple(dict.fromkeys(found)))

    rows = tuple(parallel_map(cautioned, ranking.rows, part(progress, 0.9, 1)))
    # Two people with the same audio are equally far away, so only neighbours need checking.
    doubled = [
        f"{first.name} and {second.name} share audio. One recording may be filed under both."
        for first, second in pairwise(rows[:10])
        if any(share_audio(a, b) for _, a in parts[first.speaker] for _, b in parts[second.speaker])
    ]
    return replace(ranking, rows=rows, notes=(*ranking.notes, *doubled))
