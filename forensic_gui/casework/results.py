"""The one result that the window, the command line and the report all show."""

from dataclasses import dataclass

from forensic_gui.audio.library import Format
from forensic_gui.base.errors import Refusal
from forensic_gui.case.contents import Analysis
from forensic_gui.casework.cautions import Caution
from forensic_gui.casework.quality import Quality
from forensic_gui.dsp.band import Band

_CLOSE_RATIO = 1.05

TOLERANCE = 1e-4
"""How far, relatively, a recomputed number may lie from the stored one."""

NOT_AN_IDENTIFICATION = (
    "A ranking is not an identification: someone always comes first, also when the speaker is "
    "not among the suspects."
)


@dataclass(frozen=True)
class Examined:
    """What was found in one recording."""

    recording: int
    name: str
    sha256: str
    format: Format | None = None
    channel: int | None = None
    quality: Quality | None = None
    problem: str | None = None
    """Why it was left out."""


@dataclass(frozen=True)
class Row:
    speaker: int
    name: str
    rank: int
    scores: dict[str, float]
    """By method. Higher is more alike."""
    frames: int
    frames_used: int
    cautions: tuple[Caution, ...] = ()

    def distance(self, method: str) -> float:
        return abs(self.scores[method])

    @property
    def unreliable(self) -> bool:
        return any(caution.unreliable for caution in self.cautions)


@dataclass(frozen=True)
class LeftOut:
    speaker: int
    name: str
    problem: str


@dataclass(frozen=True)
class Ranking:
    """One questioned voice against others, closest first."""

    speaker: int
    name: str
    band: Band | None = None
    frames: int = 0
    rows: tuple[Row, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
    problem: str | None = None
    """Why the questioned voice could not be compared."""

    def runner_up_ratio(self, method: str) -> float | None:
        """The second smallest distance over the smallest."""
        distances = sorted(row.distance(method) for row in self.rows)
        return distances[1] / distances[0] if len(distances) > 1 and distances[0] else None

    @property
    def unreliable(self) -> bool:
        return any(row.unreliable for row in self.rows)

    def is_close(self, method: str) -> bool:
        """Whether the runner-up is almost as near as the first."""
        return (self.runner_up_ratio(method) or _CLOSE_RATIO) < _CLOSE_RATIO

    def row(self, speaker: int | None) -> Row | None:
        return next((row for row in self.rows if row.speaker == speaker), None)


@dataclass(frozen=True)
class Comparison:
    fingerprint: str
    """The hash of everything in the case that the result depends on."""
    versions: dict[str, str]
    analysis: Analysis
    recordings: tuple[Examined, ...]
    rankings: tuple[Ranking, ...]
    among_questioned: tuple[Ranking, ...]

    def ranking(self, speaker: int | None) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.speaker == speaker), None)

    def examined(self, recording: int | None) -> Examined | None:
        return next((found for found in self.recordings if found.recording == recording), None)

    @property
    def has_figures(self) -> bool:
        return any(ranking.rows for ranking in self.rankings + self.among_questioned)


def require_result(comparison: Comparison) -> None:
    if comparison.has_figures:
        return
    problems = [ranking.problem for ranking in comparison.rankings if ranking.problem]
    problems += [out.problem for ranking in comparison.rankings for out in ranking.left_out]
    raise Refusal(
        "\n".join(dict.fromkeys(problems))
        or "There is nothing to compare. Add a questioned recording and at least one suspect."
    )
