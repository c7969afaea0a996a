"""Ranking files that belong to no case."""

from collections.abc import Sequence
from dataclasses import replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.contents import Analysis, Contents
from forensic_gui.engine.files import Choices, add_people
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.compare import compare
from forensic_gui.features.comparison.results import Comparison, LeftOut
from forensic_gui.features.likelihood.adoption import fitting_population
from forensic_gui.features.populations.choosing import PopulationRequest


def prepared(
    session: Session,
    analysis: Analysis,
    request: PopulationRequest | None,
    progress: Progress = unreported,
) -> Contents:
    """The session's recordings, with how they are to be compared."""
    contents = session.contents.put(analysis)
    if request is None:
        return contents
    return contents.put(
        fitting_population(session.speech_store, contents, request, analysis.method, progress)
    )


def rank_files(
    session: Session,
    questioned: str,
    suspects: Sequence[str],
    analysis: Analysis,
    choices: Choices,
    request: PopulationRequest | None = None,
    progress: Progress = unreported,
) -> Comparison:
    """A refused suspect is listed; a refused questioned file raises."""
    rejected = add_people(session, questioned, suspects, choices, part(progress, 0, 0.2))
    causes: dict[str, list[str]] = {}
    for rejection in rejected:
        if rejection.arrival.owner.role == "questioned":
            raise rejection.cause
        causes.setdefault(rejection.arrival.owner.name, []).append(str(rejection.cause))
    contents = prepared(session, analysis, request, part(progress, 0.2, 0.3))
    comparison = compare(session.speech_store, contents, part(progress, 0.3, 1))
    (ranking,) = comparison.rankings
    ranked = {row.name for row in ranking.rows}
    for out in ranking.left_out:
        causes.setdefault(out.name, []).append(out.problem)
    left_out = [LeftOut(0, n, " ".join(texts)) for n, texts in causes.items() if n not in ranked]
    if ranking.problem or not ranking.rows:
        raise Refusal(ranking.problem or "\n".join(out.problem for out in left_out))
    notes = [text for name, texts in causes.items() if name in ranked for text in texts]
    ranking = replace(ranking, left_out=tuple(left_out), notes=(*notes, *ranking.notes))
    return replace(comparison, rankings=(ranking,))
