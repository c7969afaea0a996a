"""Every file of one folder against every file of another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.tables import write_csv
from forensic_gui.case.contents import Analysis, Contents, Role
from forensic_gui.case.edits import Owner
from forensic_gui.dsp.band import majority_band
from forensic_gui.engine.files import Choices
from forensic_gui.engine.intake import Arrival, recordings_in
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.files import prepared
from forensic_gui.features.comparison.ranking import shortage
from forensic_gui.features.likelihood import wording
from forensic_gui.features.likelihood.estimator import likelihood_ratios
from forensic_gui.features.likelihood.results import LikelihoodRatio
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.features.quality.cautions import cautions_of
from forensic_gui.features.scoring.lineup import Lineup, Person, speech_shortage
from forensic_gui.features.scoring.scorer import NO_REFERENCES, raw_scores
from forensic_gui.methods import lipeika
from forensic_gui.methods.method import Context
from forensic_gui.methods.registry import METHODS


@dataclass(frozen=True)
class PairScores:
    """Every pair's score and likelihood ratio."""

    values: dict[tuple[str, str], tuple[float, LikelihoodRatio]]
    """By the names of the questioned and the known file. A refused pair is absent."""
    problems: tuple[str, ...]
    cautions: tuple[str, ...]
    models: dict[str, str]


def score_folders(
    folders: tuple[Path, Path],
    out: Path,
    analysis: Analysis,
    choices: Choices,
    request: PopulationRequest | None = None,
    progress: Progress = unreported,
) -> PairScores:
    """Write every pair's score as CSV, with paths relative to their folders."""
    if METHODS[analysis.method].referenced and request is None:
        raise Refusal(NO_REFERENCES)
    sides = _arrivals(folders[0], "questioned"), _arrivals(folders[1], "suspect")
    if not out.absolute().parent.is_dir():
        raise Refusal(f"{printable(out)}: its folder does not exist.")
    with Session.unsaved() as session:
        rejected = session.add(choices.applied(sides[0] + sides[1]), part(progress, 0, 0.2))
        contents = prepared(session, analysis, request, part(progress, 0.2, 0.3))
        lineup = Lineup(session.speech_store, contents, part(progress, 0.3, 0.4))
        scores = score_all(lineup, contents, part(progress, 0.4, 1))

        def cells(pair: tuple[str, str]) -> tuple[str | float | None, ...]:
            score, lr = scores.values.get(pair, (None, LikelihoodRatio()))
            status = lr.reported_status if contents.population else None
            return *pair, score, lr.log10_lr, lr.log10_lr_raw, status

        header = ("questioned", "known", "score", "log10_lr", "log10_lr_raw", "status")
        rows = [header, *(cells((one.name, other.name)) for one, other in product(*sides))]
        session.export(out, "scores", lambda path: write_csv(path, rows, for_programs=True))
    return replace(scores, problems=(*(str(r.cause) for r in rejected), *scores.problems))


def _arrivals(folder: Path, role: Role) -> list[Arrival]:
    files = recordings_in(folder, recursive=True)
    if not files:
        raise Refusal(f"{printable(folder)}: the folder holds no recordings.")
    return [Arrival(f, Owner(role), printable(f.relative_to(folder).as_posix())) for f in files]


def score_all(lineup: Lineup, contents: Contents, progress: Progress = unreported) -> PairScores:
    """No score depends on another file, but for the band of the 1993 distances."""
    scorer, method, settings = lineup.scorer, contents.analysis.method, contents.analysis.settings
    questioned, known = (
        [p for p in side if p.parts] for side in (lineup.questioned, lineup.suspects)
    )
    ours, theirs = ([person.voice for person in side] for side in (questioned, known))
    share = 0.3 if contents.population else 1
    known_band = majority_band([lipeika.band_for([voice], settings) for voice in theirs])
    context = replace(scorer.context(settings, method), known_band=known_band)
    raw = raw_scores(method, ours, theirs, context, part(progress, 0, share / 2))
    table = (
        raw - scorer.baseline(method, raw, ours, settings, part(progress, share / 2, share)).values
    )
    ratios = [[LikelihoodRatio()] * len(known)] * len(questioned)
    if contents.population:
        ratios = likelihood_ratios(lineup, questioned, known, part(progress, share, 1))
    unavailable = (cause for row in ratios for ratio in row for cause in ratio.missing)
    for cause in (*lineup.missing, *unavailable):
        raise Refusal(cause)
    problems = [problem for p in (*lineup.questioned, *lineup.suspects) for problem in p.problems]
    values = {}
    cautions = {
        caution.text
        for person in (*questioned, *known)
        for recording, excerpt in person.parts
        for caution in cautions_of(recording, excerpt)
        if caution.defeats(method)
    }
    for (row, one), (column, other) in product(enumerate(questioned), enumerate(known)):
        if not np.isfinite(score := float(table[row, column])):
            problems += _why_no_score(one, other, method, context)
            continue
        lr = ratios[row][column]
        values[one.files, other.files] = score, lr
        cautions |= {*filter(None, [lr.problem]), *wording.lr_cautions(lr)}
    return PairScores(
        values, tuple(sorted(set(problems))), tuple(sorted(cautions)), scorer.models()
    )


def _why_no_score(
    questioned: Person, known: Person, method: str, context: Context
) -> Iterator[str]:
    settings, pair = context.settings, (questioned, known)
    if not METHODS[method].distance:
        yield from filter(None, map(speech_shortage, pair))
        return
    band = lipeika.pair_band(questioned.voice, known.voice, context)
    if band is None:
        yield (
            f"{known.files}: its band ({lipeika.band_for([known.voice], settings)}) is narrower "
            f"than that of most known files ({context.known_band}), so its 1993 distances would "
            "be too small beside theirs. It has none from a wider questioned file. Use another "
            "method, or rank them."
        )
        return
    for person in pair:
        if problem := shortage(person, lipeika.frame_count(person.voice, settings, band), band):
            yield problem
