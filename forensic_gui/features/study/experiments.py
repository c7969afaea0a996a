"""The paper's five experiments. Its sessions 1, 3 and 5 are a speaker's first, second and third."""

from dataclasses import dataclass

TRAINING_S = 40
DURATIONS_S = (5, 10, 15)


@dataclass(frozen=True)
class Take:
    """One kind of speech that a corpus has, or that is simulated."""

    session: int
    other_microphone: bool = False
    rate: str = ""


@dataclass(frozen=True)
class Series:
    """One line of a figure: the takes that train the models, and the take that is tested."""

    label: str
    training: tuple[Take, ...]
    test: Take
    deltas: int = 1


@dataclass(frozen=True)
class Experiment:
    """One experiment of the 1998 paper, with what the paper found."""

    title: str
    series: tuple[Series, ...]
    """The first is a control, where the paper's figure has none."""
    paper: str

    @property
    def sessions(self) -> int:
        return 1 + max(take.session for s in self.series for take in (*s.training, s.test))


_ONE, _TWO = (Take(0),), (Take(0), Take(1))
_CROSSED = (Take(0), Take(1, other_microphone=True))
_OTHER, _LATER, _LATER_OTHER = Take(0, True), Take(2), Take(2, True)
FEATURES = ("LPCC", "LPCC+Δ", "LPCC+Δ+ΔΔ")

EXPERIMENTS = (
    Experiment(
        "Microphone mismatch",
        (
            Series("Same microphone", _ONE, Take(0)),
            *(Series("Other microphone", _ONE, _OTHER, deltas) for deltas in range(3)),
        ),
        "A change of microphone raised the error. Longer tests and derivatives lowered it, by half "
        "from the worst case to the best.",
    ),
    Experiment(
        "Speaking rate",
        (
            Series("Normal", _ONE, Take(0)),
            Series("Fast", _ONE, Take(0, rate="fast")),
            Series("Slow", _ONE, Take(0, rate="slow")),
        ),
        "The speaking rate had only a small influence.",
    ),
    Experiment(
        "One against several sessions",
        (Series("One session", _ONE, _LATER), Series("Two sessions", _TWO, _LATER)),
        "Training on two sessions lowered the error from 3.9–2.4% to 0.6–0.1%.",
    ),
    Experiment(
        "Several sessions, new microphone",
        (Series("One session", _ONE, _LATER_OTHER), Series("Two sessions", _TWO, _LATER_OTHER)),
        "Training on two sessions lowered the error from 5.5% to 1.9%, on a new microphone too.",
    ),
    Experiment(
        "Cross-channel training",
        (
            Series("First session", _CROSSED, _OTHER),
            Series("Third session", _CROSSED, _LATER_OTHER),
        ),
        "After training on two sessions and microphones, a new microphone gave about the same "
        "error in a training session as in a later one.",
    ),
)
