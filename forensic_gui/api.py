"""The Python API: a few functions on arrays and paths."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from forensic_gui.audio.decode import require_finite
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.reading import check_limits
from forensic_gui.base.settings import DEFAULTS, RATE_HZ, Settings
from forensic_gui.dsp.resample import resample
from forensic_gui.methods.registry import AUTO
from forensic_gui.methods.speech import Speech

__all__ = ["Refusal", "Segment", "Settings", "find_segments", "info", "rank", "read_audio"]

File = str | os.PathLike[str]


class Segment(NamedTuple):
    start_s: float
    end_s: float


def _settings(all_sounds: bool, changes: dict[str, Any]) -> Settings:
    return replace(DEFAULTS.to_the_letter() if all_sounds else DEFAULTS, **changes)


def find_segments(
    samples: ArrayLike, rate: float, *, all_sounds: bool = False, **settings: Any
) -> list[Segment]:
    """The pseudostationary segments of one channel, sampled at `rate` Hz, at any scale.

    `settings` are fields of `Settings`, such as `threshold=0.07` and `min_length_ms=25`.
    `all_sounds` follows the paper to the letter. Otherwise a signal with no voice has no segments.
    """
    chosen = _settings(all_sounds, settings)
    with naming("The signal"):
        signal = np.atleast_1d(np.squeeze(np.asarray(samples, np.float32)))
        if signal.ndim != 1:
            raise Refusal(f"it has the shape {signal.shape}. Pass one channel.")
        check_limits(rate)
        check_limits(rate, duration_s=len(signal) / rate)
        require_finite(signal, rate)
    speech = Speech(resample(signal, rate, RATE_HZ))
    if chosen.voiced_only:
        try:
            speech.require_voice()
        except Refusal:
            return []
    times_s = speech.segmentation(chosen, speech.band_alone(chosen)).times_s
    return list(map(Segment, *times_s.T.tolist()))


def read_audio(file: File, *, channel: int | None = None) -> tuple[Samples, int]:
    """One channel of any file that the product opens, and its rate in Hz. Channels count from 1."""
    from forensic_gui.casework.files import Choices, read_channel

    return read_channel(os.fspath(file), Choices(channel))


def info(file: File, *, channel: int | None = None) -> dict[str, Any]:
    """A file's hash, format and quality, as `forensic-gui info --json` prints them."""
    from forensic_gui.casework.files import Choices, examine_file, file_json

    return file_json(examine_file(os.fspath(file), Choices(channel)))


def rank(
    questioned: File,
    suspects: Sequence[File],
    *,
    method: str = AUTO,
    population: File | None = None,
    population_questioned: File | None = None,
    sex: str = "",
    channel: int | None = None,
    all_sounds: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Suspects (files or folders), closest first, as `forensic-gui rank --json` prints them."""
    from forensic_gui.case.contents import Analysis
    from forensic_gui.casework.files import Choices, rank_files
    from forensic_gui.casework.populations import SEXES, Request
    from forensic_gui.casework.session import Session
    from forensic_gui.casework.summaries import comparison_json

    if isinstance(suspects, str | os.PathLike) or not suspects:
        raise Refusal("Give the suspects as a list of one or more files or folders.")
    analysis = Analysis(_settings(all_sounds, settings)).ordered_by(method)
    if population is None and (population_questioned or sex):
        raise Refusal("population_questioned and sex need a population.")
    if sex.upper() not in ("", *SEXES):
        raise Refusal(f"sex must be F or M, not {sex!r}.")
    real = Path(population_questioned) if population_questioned else None
    request = Request(Path(population), real, sex.upper()) if population else None
    with Session.unsaved() as session:
        names = [os.fspath(suspect) for suspect in suspects]
        return comparison_json(
            rank_files(session, os.fspath(questioned), names, analysis, Choices(channel), request)
        )
