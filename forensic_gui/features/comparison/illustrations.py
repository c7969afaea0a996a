"""The report's figures: waveforms and spectra."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from forensic_gui.base.words import clock, count
from forensic_gui.dsp import spans
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.outline import time_step_s
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.spectra import MeanSpectrum, mean_spectrum
from forensic_gui.features.quality.fitness import assess
from forensic_gui.features.scoring.lineup import Person
from forensic_gui.methods.speech import Speech
from forensic_gui.options.detections import Detection
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.report import colours
from forensic_gui.report.document import Block, Paragraph, Plot, Plots
from forensic_gui.report.figures import COLUMNS, Figure, Range, Ticks

_DETAIL_S = 3


def waveforms(material: Material) -> Iterator[Block]:
    """The report's waveforms, with the segments that were compared."""
    yield Paragraph(
        "The signal as analysed, at 10 kHz. Green marks the pseudostationary segments: the moments "
        "of steady sound that were compared. Grey marks what was left out. A bar along the bottom "
        "marks what the program detected: dark grey if it was left out, orange if it is only "
        "suspected, green if the examiner overruled it. "
        "The section on the recordings gives the times. FS is full scale.",
        "small",
    )
    drawn: dict[tuple[int, Band], Person] = {}
    for ranking in material.rankings:
        for speaker in (ranking.speaker, *(row.speaker for row in ranking.rows)):
            if ranking.band:
                drawn.setdefault((speaker, ranking.band), material.lineup.person(speaker))
    plots = [
        plot for (_, band), person in drawn.items() for plot in _waveforms(material, person, band)
    ]
    yield Plots(plots, 1, 17)


def _waveforms(material: Material, person: Person, band: Band) -> Iterator[Plot]:
    questioned = person.speaker.role == "questioned"
    for recording, excerpt in person.parts:
        found = excerpt.speech.segmentation(material.comparison.analysis.settings, band)
        duration_s, times_s = len(excerpt.speech.samples) / RATE_HZ, found.times_s
        name = recording.name if questioned else f"{person.speaker.name}, {recording.name}"
        draw = partial(
            _waveform,
            excerpt.speech,
            assess(excerpt).detections,
            times_s,
            colours.QUESTIONED if questioned else colours.SUSPECT,
        )
        yield draw((0, duration_s), f"{name}: {count(len(times_s), 'segment')} in {band}")
        if questioned and duration_s > 3 * _DETAIL_S and len(times_s):
            start_s = min(max(round(times_s[len(times_s) // 2, 0]) - 1, 0), duration_s - _DETAIL_S)
            yield draw((start_s, start_s + _DETAIL_S), f"{name}: three seconds of it")


def _waveform(
    speech: Speech,
    detections: Sequence[Detection],
    segments_s: np.ndarray,
    colour: str,
    span_s: Range,
    title: str,
) -> Plot:
    outline = speech.outline()
    places, low, high = outline.columns(span_s[0] * RATE_HZ, span_s[1] * RATE_HZ, COLUMNS)
    peak = 1.05 * float(max(-low.min(), high.max())) or 1
    figure = Figure(span_s, (-peak, peak), 9)
    figure.shade(segments_s, colours.SEGMENT, 0.35)
    figure.between(places / RATE_HZ, low, high, colour)
    figure.shade(
        speech.left_out_s(),
        colours.NEUTRAL,
        0.7,
    )
    for treatment, bar_colour in colours.TREATMENTS.items():
        spans_s = [own.span_s for own in detections if own.treatment == treatment]
        bars_s = spans.union(spans.in_units(spans_s, RATE_HZ)) / RATE_HZ
        figure.shade(bars_s, bar_colour, 1, rows=(-peak, -0.8 * peak))
    return figure.plot(title, "Time", "Level (FS)", x_ticks=time_ticks(span_s))


def time_ticks(span_s: Range) -> Ticks:
    """Up to about ten round times for an axis, with their labels."""
    step_s = time_step_s((span_s[1] - span_s[0]) / 10)
    numbers = range(int(np.ceil(span_s[0] / step_s)), int(span_s[1] / step_s) + 1)
    return [(n * step_s, clock(n * step_s, int(step_s < 1) + int(step_s < 0.1))) for n in numbers]


def spectra(material: Material) -> Iterator[Block]:
    """The report's mean LPC spectra of the compared voices."""
    settings = material.comparison.analysis.settings
    yield Paragraph(
        "The mean LPC spectrum of the compared frames, at unit gain and after pre-emphasis, with "
        "one standard deviation shaded. The questioned voice is orange and the suspect blue and "
        "dashed. The distances come from single frames, not from these means.",
        "small",
    )
    for ranking in material.rankings:
        if band := ranking.band:
            speakers = (ranking.speaker, *(row.speaker for row in ranking.rows))
            unknown, *means = every = [
                mean_spectrum(material.lineup.person(s), settings, band) for s in speakers
            ]
            levels = (
                min((m.mean_db - m.spread_db).min() for m in every) - 1,
                max((m.mean_db + m.spread_db).max() for m in every) + 1,
            )
            if len(material.rankings) > 1:
                yield Paragraph(f"Questioned: {ranking.name}", "heading")
            plots = [
                _spectrum(f"{row.rank}. {row.name}", unknown, mean, levels)
                for row, mean in zip(ranking.rows, means, strict=True)
            ]
            yield Plots(plots, *((2, 33) if len(plots) <= 12 else (3, 20)))


def _spectrum(title: str, unknown: MeanSpectrum, known: MeanSpectrum, levels: Range) -> Plot:
    x = unknown.frequencies_hz[::2]
    figure = Figure((x[0], x[-1]), levels, 2)
    for found, colour in ((known, colours.SUSPECT), (unknown, colours.QUESTIONED)):
        mean, spread = found.mean_db[::2], found.spread_db[::2]
        figure.between(x, mean - spread, mean + spread, colour, 0.16)
        figure.line(x, mean, colour, 7, dashed=found is known)
    return figure.plot(title, "Frequency (Hz)", "Level (dB)")
