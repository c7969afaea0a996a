"""The rankings that one set of recordings gave under different settings."""

from dataclasses import dataclass

from forensic_gui.features.comparison.results import Comparison, Ranking
from forensic_gui.options.settings import Settings

_SHOWN_AS_ZERO = 0.0005  # as between two copies of one recording
_MOST_KEPT = 30  # the log keeps every one


@dataclass(frozen=True)
class Move:
    """One suspect's distance and rank by one 1993 measure, and what they were before."""

    distance: float
    rank: int
    earlier: Move | None = None

    @property
    def change(self) -> str:
        """Of the distance, such as “−3%”. Empty if it did not move."""
        if self.earlier is None or self.distance == self.earlier.distance:
            return ""
        if self.earlier.distance < _SHOWN_AS_ZERO:
            return ""
        percent = round(100 * (self.distance / self.earlier.distance - 1))
        return f"{percent:+}%".replace("-", "−") if percent else "±0%"

    @property
    def places_gained(self) -> int:
        return self.earlier.rank - self.rank if self.earlier else 0


def moves(ranking: Ranking, earlier: Ranking | None, method: str) -> dict[int, Move]:
    """By suspect, for those who have that distance."""
    before = moves(earlier, None, method) if earlier else {}
    distances = {row.speaker: d for row in ranking.rows if (d := row.value(method)) is not None}
    ranks: dict[float, int] = {}
    for place, distance in enumerate(sorted(distances.values()), 1):
        ranks.setdefault(distance, place)
    return {
        speaker: Move(distance, ranks[distance], before.get(speaker))
        for speaker, distance in distances.items()
    }


class Tuning:
    """The comparisons of the settings that were tried, until anything else in the case changes."""

    def __init__(self) -> None:
        self._material: object = None
        self.steps: list[Comparison] = []
        """In the order in which the settings were chosen."""

    def add(self, comparison: Comparison, settings_before: Settings) -> None:
        """It follows the step of `settings_before`. Any between them were only passed through."""
        people = [
            (
                ranking.speaker,
                {row.speaker for row in ranking.rows} | {out.speaker for out in ranking.left_out},
            )
            for ranking in comparison.rankings
        ]
        if (material := (comparison.recordings, people)) != self._material:
            self._material, self.steps = material, []
        tried = [step.analysis.settings for step in self.steps]
        if tried[-1:] == [comparison.analysis.settings]:
            self.steps.pop()
        elif settings_before in tried:
            del self.steps[len(tried) - tried[::-1].index(settings_before) :]
        self.steps = [*self.steps, comparison][-_MOST_KEPT:]

    def earlier(self, questioned: int | None) -> Ranking | None:
        """A questioned voice's ranking before the last change of settings."""
        return self.steps[-2].ranking(questioned) if len(self.steps) > 1 else None
