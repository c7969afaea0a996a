"""The one result that the window, the command line and the report all show."""

from dataclasses import dataclass, field, replace

from forensic_gui.base.errors import Refusal
from forensic_gui.base.stored import stored
from forensic_gui.case.contents import Analysis
from forensic_gui.case.population import Population
from forensic_gui.dsp.band import Band
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.engine.results import Result
from forensic_gui.features.likelihood.results import LikelihoodRatio, Validation
from forensic_gui.features.quality.cautions import Caution
from forensic_gui.features.quality.examination import Examined
from forensic_gui.methods.registry import METHODS
from forensic_gui.options.scale import VerbalScale

NOT_AN_IDENTIFICATION = (
    "A ranking is not an identification: someone always comes first, also when the speaker is "
    "not among the suspects."
)


@stored(
    "speaker", "name", "rank", "scores", "frames", "frames_used", "cautions", "net_speech_s",
    "sessions", strength="lr",
)  # fmt: skip
@dataclass(frozen=True)
class Row:
    """One person in a ranking."""

    speaker: int
    name: str
    rank: int
    scores: dict[str, float]
    """By method, for those that had enough speech. Higher is more alike."""
    frames: int
    frames_used: int
    cautions: tuple[Caution, ...] = ()
    net_speech_s: float = 0
    sessions: int = 1
    lr: LikelihoodRatio | None = None
    """Where the case has a reference population."""

    def value(self, method: str) -> float | None:
        """A distance or a score, as it is shown."""
        return METHODS[method].shown(self.scores[method]) if method in self.scores else None

    def unreliable(self, method: str) -> bool:
        return any(caution.defeats(method) for caution in self.cautions)


@stored("speaker", "name", "problem")
@dataclass(frozen=True)
class LeftOut:
    """Someone who could not be ranked, and why."""

    speaker: int
    name: str
    problem: str


@stored(
    "speaker", "name", "band", "frames", "rows", "left_out", "notes", "problem", "method",
    "references",
)  # fmt: skip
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

    method: str = ""
    """What ordered it."""
    references: int = 0
    """The population's speakers behind the GMM score. With none, they are the other suspects."""
    arrays: tuple[StoredArray, ...] = field(default=(), compare=False, repr=False)
    """What its scores took from the population's audio."""
    missing: tuple[str, ...] = ()
    """Why a method could not run on this machine."""

    @property
    def methods(self) -> list[str]:
        """The 1993 distances, and every other method that gave a score."""
        scored = {name for row in self.rows for name in row.scores}
        return [name for name, method in METHODS.items() if method.distance or name in scored]

    @property
    def assessed(self) -> bool:
        """Whether likelihood ratios were asked for."""
        return any(row.lr for row in self.rows)

    def lead(self, method: str) -> float | None:
        """The second smallest distance over the smallest, or the highest score less the second."""
        scores = sorted(row.scores[method] for row in self.rows if method in row.scores)
        if len(scores) < 2:
            return None
        if METHODS[method].distance:
            return scores[-2] / scores[-1] if scores[-1] else None
        return scores[-1] - scores[-2]

    def unreliable(self, method: str) -> bool:
        return any(row.unreliable(method) for row in self.rows)

    @property
    def is_close(self) -> bool:
        """Whether the runner-up is almost as near as the first."""
        lead = self.lead(self.method)
        return lead is not None and lead < METHODS[self.method].close

    def row(self, speaker: int | None) -> Row | None:
        return next((row for row in self.rows if row.speaker == speaker), None)


@stored("population", "method", "same", "different", "scale")
@dataclass(frozen=True)
class Framework:
    """What the likelihood ratios are about."""

    population: str
    method: str
    same: str
    different: str
    scale: VerbalScale

    @classmethod
    def of(cls, population: Population) -> Framework:
        propositions = population.same, population.different
        return cls(str(population), population.method, *propositions, population.scale)


@stored("analysis", "recordings", "rankings", "among_questioned", "framework")
@dataclass(frozen=True)
class Comparison(Result):
    """Every questioned voice against the suspects, and against the other questioned voices."""

    analysis: Analysis
    recordings: tuple[Examined, ...]
    rankings: tuple[Ranking, ...]
    among_questioned: tuple[Ranking, ...]
    framework: Framework | None = None

    def __post_init__(self) -> None:
        if any(not ranking.method for ranking in self.rankings):  # as version 0.1 stored them
            named = (replace(ranking, method=self.analysis.method) for ranking in self.rankings)
            object.__setattr__(self, "rankings", tuple(named))

    @property
    def belongs_on_record(self) -> bool:
        return self.has_figures and not self.missing

    @property
    def has_ratios(self) -> bool:
        likelihood_ratios = (row.lr for ranking in self.rankings for row in ranking.rows)
        return any(lr and lr.log10_lr is not None for lr in likelihood_ratios)

    @property
    def validations(self) -> list[Validation]:
        likelihood_ratios = (row.lr for ranking in self.rankings for row in ranking.rows)
        return list(dict.fromkeys(s.validation for s in likelihood_ratios if s and s.validation))

    def ranking(self, speaker: int | None) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.speaker == speaker), None)

    @property
    def has_figures(self) -> bool:
        return any(ranking.rows for ranking in self.rankings + self.among_questioned)


def require_result(comparison: Comparison) -> None:
    """Refuse a comparison in which no one could be compared, with the reasons."""
    if comparison.has_figures:
        return
    problems = [ranking.problem for ranking in comparison.rankings if ranking.problem]
    problems += [out.problem for ranking in comparison.rankings for out in ranking.left_out]
    raise Refusal(
        "\n".join(dict.fromkeys(problems))
        or "There is nothing to compare. Add a questioned recording and at least one suspect."
    )


def require_every_recording(comparison: Comparison) -> None:
    """Refuse a comparison that lacks a recording through a fault of this machine or its disk."""
    if causes := [found.problem for found in comparison.recordings if found.unavailable]:
        lines = [*filter(None, causes), "The comparison would be incomplete, so none was stored."]
        raise Refusal("\n".join(dict.fromkeys(lines)))
