"""The installed methods. Their code loads only when they run."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from forensic_gui.base.errors import Refusal

if TYPE_CHECKING:
    from forensic_gui.methods.method import Embedder, Method
    from forensic_gui.models.installation import Model

AUTO = "auto"


@dataclass(frozen=True)
class Registration:
    """What the rest of the program knows about one method."""

    title: str
    explanation: str
    code: str
    """Where its `Method` is, within this package."""
    close: float
    """A runner-up nearer than this is almost as close: a ratio of distances, or a gap in score."""
    usual: tuple[float, float]
    """The median score of different speakers, and the 90th percentile of the same speaker's.

    They are from clean read speech (`benchmarks/bar_scales.py`), and only scale the window's bars.
    """
    distance: bool = False
    """Whether it is a distance of the 1993 method, which the thresholds move."""
    referenced: bool = False
    """Whether the best other reference speaker's value is taken from it."""
    robust: bool = False
    """Whether it survives a change of channel."""
    ignores_background: bool = False
    """Whether music or a room that two recordings share leaves their voices apart."""
    embedder: str = ""
    """Where its `Embedder` is, if it compares embeddings. That is made from the case's model."""

    @property
    def needs_model(self) -> bool:
        return bool(self.embedder)

    def load_embedder(self, model: Model) -> Embedder:
        return cast("Embedder", resolve_name(f"{__package__}.{self.embedder}")(model))

    def load(self) -> Method:
        return cast("Method", resolve_name(f"{__package__}.{self.code}"))

    @property
    def phrase(self) -> str:
        """The title within a sentence."""
        return self.title if self.title[1].isupper() else self.title.lower()

    def shown(self, score: float) -> float:
        return abs(score) if self.distance else score

    def likeness(self, score: float) -> float:
        """From 0 at the lower `usual` score to 0.75 at the higher, and beyond it towards 1.

        It is the length of a bar, and no probability.
        """
        different, same = self.usual
        share = max((score - different) / (same - different), 0)
        return 0.75 * share if share <= 1 else 1 - 0.25 / share


METHODS = {
    "lpc-lr": Registration(
        "LPC ratio distance",
        "Equations 5 and 8 of the 1993 paper, which calls it the likelihood ratio distance. It "
        "compares spectra, and is not a likelihood ratio in the evidential sense.",
        "lipeika:ratio_distance",
        close=1.05,
        usual=(-1.7, -0.7),
        distance=True,
    ),
    "lpc-cepstral": Registration(
        "Cepstral distance",
        "Equations 5 and 11 of the 1993 paper: the squared difference between log spectra.",
        "lipeika:cepstral_distance",
        close=1.05,
        usual=(-2.1, -1.0),
        distance=True,
    ),
    "gmm": Registration(
        "GMM score",
        "The 1998 paper's verifier: how well a mixture model of the suspect's LPC cepstra explains "
        "the questioned speech, less how well the best other reference speaker's model does.",
        "gmm:log_likelihoods",
        close=0.3,
        usual=(-3.8, 4.1),
        referenced=True,
    ),
    "gmm-ubm": Registration(
        "GMM-UBM score",
        "How alike the two voices depart from a model of speech in general, with the usual effects "
        "of channels removed, in standard deviations above the nearest background speakers.",
        "ubm:scores",
        close=1,
        usual=(0.3, 11.8),
        robust=True,
    ),
    "neural": Registration(
        "Neural score",
        "The cosine between the two voices' embeddings: short descriptions by a neural network "
        "that was trained to tell many speakers apart.",
        "cosine:cosine_scores",
        close=0.05,
        usual=(0.39, 0.91),
        robust=True,
        ignores_background=True,
        embedder="neural:NeuralEmbedder",
    ),
}
"""From the least accurate to the most."""

DISTANCES = [name for name, method in METHODS.items() if method.distance]
BUILT_IN = "gmm-ubm"
NEURAL = "neural"


def available_methods(*, has_model: bool) -> list[str]:
    """Those that can run, with or without a speaker model, from the least accurate to the most."""
    return [name for name, method in METHODS.items() if has_model or not method.needs_model]


def most_accurate(*, has_model: bool) -> str:
    """What `auto` stands for."""
    return available_methods(has_model=has_model)[-1]


def require_method(name: str) -> None:
    """Refuse a name that no method has."""
    if name not in METHODS:
        raise Refusal(f"There is no method {name!r}. Choose from {', '.join(METHODS)} or {AUTO}.")


def distance_for(name: str) -> str:
    """The 1993 distance that stands beside a method."""
    return name if name in DISTANCES else DISTANCES[-1]
