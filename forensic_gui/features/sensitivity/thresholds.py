"""Whether the 1993 ranking survives other choices of its two thresholds."""

import math
from dataclasses import dataclass, replace

from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.words import span_of
from forensic_gui.case.contents import Analysis
from forensic_gui.features.comparison.ranking import rank
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.options.settings import DEFAULTS, Settings

_THRESHOLDS = (0.035, 0.05, DEFAULTS.threshold, 0.1, 0.14)
_MIN_LENGTHS_MS = (15.0, 20.0, DEFAULTS.min_length_ms, 35.0, 50.0)


@dataclass(frozen=True)
class ThresholdGrid:
    analysis: Analysis
    thresholds: tuple[float, ...]
    min_lengths_ms: tuple[float, ...]
    grid: dict[tuple[float, float], Ranking]
    """By threshold and minimum length."""
    unreliable: bool
    """Whether the ranking is unreliable at any setting, because of its recordings."""

    @property
    def current(self) -> Ranking:
        return self.grid[self.analysis.settings.threshold, self.analysis.settings.min_length_ms]

    def comparable(self, ranking: Ranking) -> bool:
        """Whether a setting leaves enough frames for everyone who is ranked now."""
        ranked = {row.speaker for row in ranking.rows}
        return bool(ranked) and ranked >= {row.speaker for row in self.current.rows}

    def ranks(self, speaker: int) -> list[int]:
        rows = (r.row(speaker) for r in self.grid.values() if self.comparable(r))
        return [row.rank for row in rows if row is not None]

    def rank_range(self, speaker: int) -> str:
        return span_of(self.ranks(speaker))

    def by_threshold(self, speaker: int) -> list[float]:
        """A suspect's distances at the present minimum length; NaN where there is none."""
        length = self.analysis.settings.min_length_ms
        return [self._distance(speaker, threshold, length) for threshold in self.thresholds]

    def by_length(self, speaker: int) -> list[float]:
        threshold = self.analysis.settings.threshold
        return [self._distance(speaker, threshold, length) for length in self.min_lengths_ms]

    def _distance(self, speaker: int, threshold: float, length: float) -> float:
        ranking = self.grid[threshold, length]
        row = ranking.row(speaker) if self.comparable(ranking) else None
        return math.nan if row is None else -row.scores[self.analysis.method]

    def verdict(self) -> str:
        doubt = (
            "The 1993 distances are unreliable here, and no tuning mends that. " * self.unreliable
        )
        return doubt + self.stability()

    def stability(self) -> str:
        if len(self.current.rows) < 2:
            return "With fewer than two suspects there is no first place to test."
        first = self.current.rows[0]
        ranks = self.ranks(first.speaker)
        untested = len(self.grid) - len(ranks)
        rest = f" At {untested} more, someone had too little speech." if untested else ""
        if len(ranks) < 2:
            return (
                "First place could not be tested: at other settings someone had too little speech."
            )
        if set(ranks) == {1}:
            return f"{first.name} is closest at all {len(ranks)} settings compared.{rest}"
        return (
            f"First place depends on the tuning: {first.name} is closest at {ranks.count(1)} of "
            f"the {len(ranks)} settings compared.{rest}"
        )


def sensitivity(
    lineup: Lineup,
    ranking: Ranking,
    method: str,
    settings: Settings,
    progress: Progress = unreported,
) -> ThresholdGrid:
    """The ranking on a fixed grid around the paper's values, and at the present ones."""
    analysis, person = Analysis(settings, method), lineup.person(ranking.speaker)
    thresholds = tuple(sorted({*_THRESHOLDS, settings.threshold}))
    lengths = tuple(sorted({*_MIN_LENGTHS_MS, settings.min_length_ms}))
    grid = {}
    for (threshold, length), report in steps(
        [(t, m) for t in thresholds for m in lengths], progress
    ):
        varied = replace(settings, threshold=threshold, min_length_ms=length)
        grid[threshold, length] = rank(
            person, lineup.suspects, Analysis(varied, method), lineup.scorer, report, [method]
        )
    return ThresholdGrid(analysis, thresholds, lengths, grid, ranking.unreliable(method))
