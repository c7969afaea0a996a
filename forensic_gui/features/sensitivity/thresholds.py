"""Whether the 1993 ranking survives other choices of its two thresholds."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.stored import stored
from forensic_gui.case.contents import Analysis
from forensic_gui.features.comparison.ranking import rank
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.options.settings import DEFAULTS

# From half to twice the paper's values. They are fixed, so that no one can choose a kind grid.
_THRESHOLDS = (0.035, 0.05, DEFAULTS.threshold, 0.1, 0.14)
_MIN_LENGTHS_MS = (15.0, 20.0, DEFAULTS.min_length_ms, 35.0, 50.0)


@stored("speaker", "name", "rank", "distance")
@dataclass(frozen=True)
class Placing:
    """Where one suspect comes at one setting."""

    speaker: int
    name: str
    rank: int
    distance: float


@stored("threshold", "min_length_ms", "rows")
@dataclass(frozen=True)
class GridPoint:
    """The ranking at one setting, closest first."""

    threshold: float
    min_length_ms: float
    rows: tuple[Placing, ...]

    @cached_property
    def by_speaker(self) -> dict[int, Placing]:
        return {row.speaker: row for row in self.rows}


@stored("method", "threshold", "min_length_ms", "points", "unreliable")
@dataclass(frozen=True)
class ThresholdGrid:
    """The ranking at every setting of the grid."""

    method: str
    threshold: float
    min_length_ms: float
    """These two are the case's own."""
    points: tuple[GridPoint, ...]
    unreliable: bool
    """Whether the ranking is unreliable at any setting, because of its recordings."""

    @cached_property
    def grid(self) -> dict[tuple[float, float], GridPoint]:
        """Each point, by its threshold and minimum length."""
        return {(point.threshold, point.min_length_ms): point for point in self.points}

    @property
    def thresholds(self) -> list[float]:
        return sorted({point.threshold for point in self.points})

    @property
    def min_lengths_ms(self) -> list[float]:
        return sorted({point.min_length_ms for point in self.points})

    @property
    def current(self) -> GridPoint:
        return self.grid[self.threshold, self.min_length_ms]

    @cached_property
    def comparable(self) -> dict[tuple[float, float], GridPoint]:
        """The settings that leave enough frames for everyone who is ranked now."""
        now = self.current.by_speaker.keys()
        return {
            setting: point
            for setting, point in self.grid.items()
            if point.rows and point.by_speaker.keys() >= now
        }

    def ranks(self, speaker: int) -> list[int]:
        """A suspect's rank at each comparable setting."""
        return [point.by_speaker[speaker].rank for point in self.comparable.values()]

    def by_threshold(self, speaker: int) -> list[float]:
        """A suspect's distances at the present minimum length; NaN where there is none."""
        return [self._distance(speaker, (t, self.min_length_ms)) for t in self.thresholds]

    def by_length(self, speaker: int) -> list[float]:
        """The same at the present threshold."""
        return [self._distance(speaker, (self.threshold, ms)) for ms in self.min_lengths_ms]

    def _distance(self, speaker: int, setting: tuple[float, float]) -> float:
        if setting not in self.comparable:
            return math.nan
        return self.comparable[setting].by_speaker[speaker].distance

    def verdict(self) -> str:
        """The stability, after any warning that it is of no use."""
        if self.unreliable:
            warning = "The 1993 distances are unreliable here, and no tuning mends that."
            return f"{warning} {self.stability()}"
        return self.stability()

    def stability(self) -> str:
        """Whether first place holds, in words."""
        if len(self.current.rows) < 2:
            return "With fewer than two suspects there is no first place to test."
        first = self.current.rows[0]
        ranks = self.ranks(first.speaker)
        untested = len(self.points) - len(ranks)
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


def threshold_grid(
    lineup: Lineup, ranking: Ranking, method: str, progress: Progress = unreported
) -> ThresholdGrid:
    """The ranking on a fixed grid around the paper's values, and at the present ones."""
    settings, questioned = lineup.settings, lineup.person(ranking.speaker)
    thresholds = sorted({*_THRESHOLDS, settings.threshold})
    lengths_ms = sorted({*_MIN_LENGTHS_MS, settings.min_length_ms})
    points = []
    for (threshold, length_ms), report in steps(list(product(thresholds, lengths_ms)), progress):
        varied = Analysis(replace(settings, threshold=threshold, min_length_ms=length_ms), method)
        rows = rank(questioned, lineup.suspects, varied, lineup.scorer, report, [method]).rows
        placings = (Placing(r.speaker, r.name, r.rank, -r.scores[method]) for r in rows)
        points.append(GridPoint(threshold, length_ms, tuple(placings)))
    return ThresholdGrid(
        method,
        settings.threshold,
        settings.min_length_ms,
        tuple(points),
        ranking.unreliable(method),
    )
