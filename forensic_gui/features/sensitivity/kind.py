"""Whichever test of sensitivity fits a method, as a result that a case stores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, steps
from forensic_gui.base.stored import stored
from forensic_gui.case.contents import Contents
from forensic_gui.engine.results import Result, ResultKind
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.compare import cautioned_ranking, fingerprint
from forensic_gui.features.comparison.kind import comparison_among
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.features.sensitivity.blocks import Blocks, blocks
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid, threshold_grid
from forensic_gui.features.sensitivity.views import rank_table
from forensic_gui.methods.registry import METHODS, distance_for


@stored("speaker", "name", "method", "thresholds", "blocks")
@dataclass(frozen=True)
class SensitivityResult(Result):
    """One test of one questioned voice's ranking."""

    speaker: int
    name: str
    method: str
    thresholds: ThresholdGrid | None = None
    """For a distance of the 1993 method."""
    blocks: Blocks | None = None
    """For any other."""

    @property
    def test(self) -> ThresholdGrid | Blocks:
        test = self.thresholds or self.blocks
        if test is None:
            raise Refusal("it holds no test of sensitivity")
        return test


def sensitivity_of(
    speech_store: SpeechStore, contents: Contents, ranking: Ranking, method: str, progress: Progress
) -> SensitivityResult:
    """The test of one method's order within a ranking."""
    if method not in ranking.methods:
        raise Refusal(f"The ranking for {ranking.name} has no {METHODS[method].phrase}.")
    lineup = Lineup(speech_store, contents, part(progress, 0, 0.02))
    result = SensitivityResult(
        ranking.speaker,
        ranking.name,
        method,
        fingerprint=fingerprint(contents),
        models=lineup.scorer.models(),
        missing=(*lineup.missing, *ranking.missing),
    )
    if METHODS[method].distance:
        result = replace(result, thresholds=threshold_grid(lineup, ranking, method, progress))
        return result.resting_on(ranking.arrays)
    by_blocks, arrays = blocks(lineup, ranking, method, progress)
    return replace(result, blocks=by_blocks).resting_on([*ranking.arrays, *arrays])


def _recompute(
    speech_store: SpeechStore, contents: Contents, stored: SensitivityResult, progress: Progress
) -> SensitivityResult:
    lineup = Lineup(speech_store, contents, part(progress, 0, 0.1))
    questioned, report = lineup.person(stored.speaker), part(progress, 0.1, 0.2)
    ranking = cautioned_ranking(lineup, questioned, lineup.suspects, contents.analysis, report)
    return sensitivity_of(speech_store, contents, ranking, stored.method, part(progress, 0.2, 1))


def _for_report(
    speech_store: SpeechStore, contents: Contents, earlier: Sequence[Result], progress: Progress
) -> list[SensitivityResult]:
    """Each ranking's own method, and the 1993 distance that stands beside it."""
    tests = [
        (ranking, method)
        for ranking in comparison_among(earlier).rankings
        if ranking.rows
        for method in dict.fromkeys([ranking.method, distance_for(ranking.method)])
    ]
    return [
        sensitivity_of(speech_store, contents, ranking, method, report)
        for (ranking, method), report in steps(tests, progress)
    ]


SENSITIVITY = ResultKind(
    name="sensitivity",
    title="Sensitivity",
    result_type=SensitivityResult,
    recompute=_recompute,
    fingerprint=lambda contents, _: fingerprint(contents),
    categories=lambda _: {},
    subject=lambda result: f"{result.speaker} {result.method}",
    summary=lambda result: (
        f"Sensitivity of the {METHODS[result.method].phrase} for {result.name}: "
        f"{result.test.verdict()}"
    ),
    table=lambda result: rank_table(result.test),
    for_report=_for_report,
)
