"""One voice's long-term measures as a result that a case stores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from forensic_gui.base.progress import Progress, steps
from forensic_gui.base.stored import stored, to_json
from forensic_gui.case.contents import Contents, Speaker
from forensic_gui.case.store import text_sha256
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.session import Session
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import compared_parts
from forensic_gui.features.comparison.kind import comparison_among
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.phonetics.profiles import MEASURES, Profile, profile
from forensic_gui.features.phonetics.views import measure_text


@stored("name", "hz", "distorted_by", "population_below")
@dataclass(frozen=True)
class PhoneticMeasure:
    """One of `MEASURES`."""

    name: str
    hz: float | None
    distorted_by: str | None
    population_below: float | None
    """The share of the population's speakers with a lower value."""


@stored("speaker", "name", "measures", "spectrum_db", "voiced_s", "corrections", "settings")
@dataclass(frozen=True)
class PhoneticResult(Result):
    """The figures of a `Profile`, without its frames."""

    speaker: int
    name: str
    measures: tuple[PhoneticMeasure, ...]
    spectrum_db: tuple[float, ...]
    voiced_s: float
    corrections: int
    settings: str
    profile: Profile | None = field(default=None, compare=False, repr=False)
    """Where it has just been computed."""

    @classmethod
    def of(cls, contents: Contents, profile: Profile) -> PhoneticResult:
        measures = (
            PhoneticMeasure(
                name,
                float(value) if np.isfinite(value) else None,
                profile.distortion(name) or None,
                profile.share_below(index),
            )
            for index, (name, value) in enumerate(zip(MEASURES, profile.values, strict=True))
        )
        return cls(
            profile.speaker.id,
            profile.speaker.name,
            tuple(measures),
            tuple(profile.spectrum_db(profile.band).tolist()),
            profile.voiced_s,
            profile.corrections,
            profile.settings,
            profile,
            fingerprint=_fingerprint(contents, profile.speaker.id),
            missing=profile.missing,
        ).resting_on(profile.arrays)


def record_profiles(session: Session, contents: Contents, profiles: Sequence[Profile]) -> None:
    """Put on the record what was measured in that state of the case."""
    for measured in profiles:
        session.record(PHONETICS, PhoneticResult.of(contents, measured))


def _fingerprint(contents: Contents, identifier: int) -> str:
    recordings = [
        (compared_parts(contents, recording), contents.corrections(recording.id))
        for recording in contents.recordings_of(identifier)
    ]
    population = contents.population and contents.population.digest
    return text_sha256(to_json((contents.get(Speaker, identifier), recordings, population)))


def _measured(
    speech_store: SpeechStore, contents: Contents, speaker: int, progress: Progress
) -> PhoneticResult:
    return PhoneticResult.of(contents, profile(speech_store, contents, speaker, progress))


def reported_speakers(ranking: Ranking) -> list[int]:
    """The questioned voice, and the closest suspects: as many as a table has room for."""
    return [ranking.speaker, *(row.speaker for row in ranking.rows[:REPORTED_SUSPECTS])]


REPORTED_SUSPECTS = 4


def _for_report(
    speech_store: SpeechStore, contents: Contents, earlier: Sequence[Result], progress: Progress
) -> list[PhoneticResult]:
    rankings = (ranking for ranking in comparison_among(earlier).rankings if ranking.rows)
    speakers = dict.fromkeys(one for ranking in rankings for one in reported_speakers(ranking))
    return [_measured(speech_store, contents, *step) for step in steps(list(speakers), progress)]


def _categories(result: PhoneticResult) -> dict[str, str]:
    return {m.name: "distorted" if m.distorted_by else "not marked" for m in result.measures}


def _table(result: PhoneticResult) -> list[list[str]]:
    rows = (
        [m.name, measure_text(m.hz, bool(m.distorted_by), m.population_below)]
        for m in result.measures
    )
    return [["Measure (Hz)", result.name], *rows]


def _summary(result: PhoneticResult) -> str:
    measures = ", ".join(f"{name} {text}" for name, text in _table(result)[1:] if "mean" in name)
    return f"Phonetic measures of {result.name}, in Hz: {measures}"


PHONETICS = ResultKind(
    name="phonetics",
    title="Phonetic measures",
    result_type=PhoneticResult,
    recompute=lambda speech_store, contents, stored, progress: _measured(
        speech_store, contents, stored.speaker, progress
    ),
    fingerprint=lambda contents, result: _fingerprint(contents, result.speaker),
    categories=_categories,
    subject=lambda result: str(result.speaker),
    summary=_summary,
    table=_table,
    for_report=_for_report,
    only_for_section="phonetics",
)
