"""Running the methods, with what each needs beside the two voices."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Unavailable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.case.contents import Analysis
from forensic_gui.case.stored_names import settings_name
from forensic_gui.features.populations.population_speech import Array, PopulationSpeech
from forensic_gui.methods import gmm, ubm
from forensic_gui.methods.method import Context, Voice, identities, keys
from forensic_gui.methods.registry import BUILT_IN, METHODS, NEURAL
from forensic_gui.models import installation
from forensic_gui.models.installation import Model
from forensic_gui.options.settings import Settings

NO_REFERENCES = (
    "The GMM score needs reference speakers. Give a reference population, or choose another method."
)


class Scorer:
    def __init__(
        self,
        analysis: Analysis,
        reference: PopulationSpeech | None = None,
        model_folders: Sequence[Path] = (),
    ) -> None:
        self.reference = reference
        self.missing: dict[str, None] = {}
        """What this machine turned out to lack, in order."""
        self._arrays: dict[str, str] = {}
        self._model: Model | None = None
        try:
            if analysis.model:
                self._model = Model(
                    installation.locate(analysis.model, model_folders), analysis.model
                )
        except Unavailable as cause:
            self.missing[str(cause)] = None
        self.methods = [name for name in METHODS if name != NEURAL or self._model]

    @property
    def references(self) -> int:
        return len(self.reference.speakers) if self.reference else 0

    def models(self) -> dict[str, str]:
        return {BUILT_IN: ubm.shipped().sha256} | (
            {NEURAL: self._model.sha256} if self._model else {}
        )

    def arrays(self) -> dict[str, str]:
        return dict(sorted(self._arrays.items()))

    def array(self, name: str, make: Callable[[], ArrayLike]) -> Floats:
        """Something that is computed from the population's audio, and that the case will keep."""
        assert self.reference is not None
        found = self.reference.array(name, make)
        self.note([found])
        return found.values.astype(float)

    def note(self, arrays: Sequence[Array]) -> None:
        self._arrays |= {array.name: array.sha256 for array in arrays}

    def context(self, settings: Settings, name: str, *, together: bool = False) -> Context:
        if name not in self.methods:
            raise Unavailable(next(iter(self.missing), "The case has no neural model."))
        return Context(settings, together, self._model if name == NEURAL else None)

    def ranked(
        self,
        name: str,
        questioned: Voice,
        known: Sequence[Voice],
        settings: Settings,
        progress: Progress = unreported,
    ) -> Floats:
        """One voice against several, remembered so that a threshold does not redo other methods."""
        context = self.context(settings, name, together=True)
        # In one fixed order, since a matrix product's last digit depends on a row's place.
        order = sorted(range(len(known)), key=lambda index: keys(known[index]))
        known, back = [known[index] for index in order], np.argsort(np.array(order, int))
        raw = questioned[0].stage(
            f"scores {name}",
            (relevant(name, settings), context.model, identities([questioned, *known])),
            lambda: self.raw(name, [questioned], known, context, part(progress, 0, 0.5)),
        )
        try:
            return np.ravel(raw - self.baseline(name, raw, [questioned], settings, progress))[back]
        except Unavailable as cause:
            self.missing[str(cause)] = None
            return np.full(len(known), np.nan)

    def raw(
        self,
        name: str,
        questioned: Sequence[Voice],
        known: Sequence[Voice],
        context: Context,
        progress: Progress = unreported,
    ) -> Floats:
        if not (questioned and known):
            return np.zeros((len(questioned), len(known)))
        return METHODS[name].load()(questioned, known, context, progress)

    def baseline(
        self,
        name: str,
        raw: Floats,
        questioned: Sequence[Voice],
        settings: Settings,
        progress: Progress = unreported,
    ) -> Floats:
        """What is taken from each raw value to make it the method's score."""
        if not METHODS[name].referenced or not raw.size:
            return np.zeros_like(raw)
        if (reference := self.reference) is None:
            return gmm.best_other(raw)

        def best(voice: Voice, report: Progress) -> Floats:
            return self.array(
                f"{name} references, {relevant(name, settings)}, against {keys(voice)}",
                lambda: self.raw(name, [voice], reference.voices(), Context(settings), report),
            )

        tables = [best(voice, report) for voice, report in steps(questioned, progress)]
        return np.broadcast_to(np.fmax.reduce(np.vstack(tables), axis=1)[:, None], raw.shape)


def relevant(name: str, settings: Settings) -> str:
    """The settings that move a method, as a stored name."""
    method = METHODS[name]
    return settings_name(settings, 1993 if method.distance else 1998 if method.referenced else None)
