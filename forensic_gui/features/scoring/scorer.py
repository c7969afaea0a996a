"""Running the methods, with what each needs beside the two voices."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.case.contents import Analysis
from forensic_gui.case.stored_names import settings_name
from forensic_gui.engine.arrays import StoredArray
from forensic_gui.features.populations.population_speech import PopulationSpeech
from forensic_gui.methods import gmm, ubm
from forensic_gui.methods.method import Context, Voice, keys
from forensic_gui.methods.registry import BUILT_IN, METHODS, available_methods
from forensic_gui.models import installation
from forensic_gui.models.installation import Model
from forensic_gui.options.settings import Settings

NO_REFERENCES = (
    "The GMM score needs reference speakers. Give a reference population, or choose another method."
)


class Scores(NamedTuple):
    """Some values, and the arrays from the population that they rest on."""

    values: Floats
    arrays: tuple[StoredArray, ...] = ()


class Scorer:
    """The methods that can run for one case, with its model and its population."""

    def __init__(
        self,
        analysis: Analysis,
        population: PopulationSpeech | None = None,
        model_folders: Sequence[Path] = (),
        *,
        model: Model | None = None,
    ) -> None:
        """`model` is a file to use in place of the analysis's own model."""
        self.population = population
        self.missing_model: str | None = None
        """Why the case's speaker model cannot be used on this machine."""
        self._model = model
        try:
            if analysis.model and not model:
                path = installation.locate(analysis.model, model_folders)
                self._model = Model(path, analysis.model)
        except Unavailable as cause:
            self.missing_model = str(cause)
        self.methods = available_methods(has_model=self._model is not None)

    @property
    def references(self) -> int:
        """The number of the population's speakers."""
        return len(self.population.speakers) if self.population else 0

    def models(self) -> dict[str, str]:
        """The SHA-256 of each trained model, by method."""
        hashes = {BUILT_IN: ubm.shipped().sha256}
        if model := self._model:
            hashes |= {name: model.sha256 for name in self.methods if METHODS[name].needs_model}
        return hashes

    def context(self, settings: Settings, method: str, *, together: bool = False) -> Context:
        """What a method is run with."""
        if not METHODS[method].needs_model:
            return Context(settings, together)
        if self._model is None:
            raise Unavailable(self.missing_model or "The case has no neural model.")
        return Context(settings, together, METHODS[method].load_embedder(self._model))

    def ranked(
        self,
        method: str,
        questioned: Voice,
        known: Sequence[Voice],
        settings: Settings,
        progress: Progress = unreported,
    ) -> Scores:
        """One voice against several, remembered so that a threshold does not redo other methods."""
        context = self.context(settings, method, together=True)
        # In one fixed order, since a matrix product's last digit depends on a row's place.
        order = sorted(range(len(known)), key=lambda index: keys(known[index]))
        ordered = [known[index] for index in order]
        voices = tuple(tuple(keys(voice)) for voice in (questioned, *ordered))
        raw = questioned[0].stage(
            f"scores {method}",
            (settings_of_method(method, settings), context.embedder, voices),
            lambda: raw_scores(method, [questioned], ordered, context, part(progress, 0, 0.5)),
        )
        baseline = self.baseline(method, raw, [questioned], settings, progress)
        scores = np.ravel(raw - baseline.values)[np.argsort(np.array(order, int))]
        return Scores(scores, baseline.arrays)

    def baseline(
        self,
        method: str,
        raw: Floats,
        questioned: Sequence[Voice],
        settings: Settings,
        progress: Progress = unreported,
    ) -> Scores:
        """What is taken from each raw value to make it the method's score.

        For the 1998 GMM that is the best other reference speaker's value, and otherwise nothing.
        """
        if not METHODS[method].referenced or not raw.size:
            return Scores(np.zeros_like(raw))
        if (population := self.population) is None:
            return Scores(gmm.best_other(raw))

        def against_references(voice: Voice, report: Progress) -> StoredArray:
            return population.array(
                f"{method} references, {settings_of_method(method, settings)}, "
                f"against {keys(voice)}",
                lambda: raw_scores(method, [voice], population.voices(), Context(settings), report),
            )

        arrays = tuple(against_references(*step) for step in steps(questioned, progress))
        best = np.fmax.reduce(np.vstack([array.values for array in arrays], dtype=float), axis=1)
        return Scores(np.broadcast_to(best[:, None], raw.shape), arrays)


def raw_scores(
    method: str,
    questioned: Sequence[Voice],
    known: Sequence[Voice],
    context: Context,
    progress: Progress = unreported,
) -> Floats:
    """[questioned, known]: a method's own values. Higher is more alike; NaN, too little speech."""
    if not (questioned and known):
        return np.zeros((len(questioned), len(known)))
    return METHODS[method].load()(questioned, known, context, progress)


def settings_of_method(method: str, settings: Settings) -> str:
    """The settings that move a method, as a stored name."""
    if METHODS[method].distance:
        return settings_name(settings, paper=1993)
    return settings_name(settings, paper=1998 if METHODS[method].referenced else None)
