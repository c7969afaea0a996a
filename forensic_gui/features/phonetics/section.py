"""The report's sections on phonetic measures and spectrograms."""

from collections.abc import Iterator

import numpy as np

from forensic_gui.case.contents import Recording
from forensic_gui.features.comparison.illustrations import time_ticks
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.phonetics import graphs, views
from forensic_gui.features.phonetics.kind import (
    REPORTED_SUSPECTS,
    PhoneticResult,
    reported_speakers,
)
from forensic_gui.features.phonetics.spectra import Audio, Spectrogram
from forensic_gui.features.phonetics.tracks import tracks_of
from forensic_gui.options.settings import RATE_HZ
from forensic_gui.report import colours
from forensic_gui.report.document import Block, Bullets, Paragraph, Plot, Plots, Table
from forensic_gui.report.figures import COLUMNS, Figure

_DRAWN = 2
_SHOWN_S = 3


def measures_section(material: Material) -> Iterator[Block]:
    """Each questioned voice beside its closest suspects."""
    profiles = {own.speaker: own.profile for own in material.of(PhoneticResult) if own.profile}
    for number, ranking in enumerate(material.rankings):
        if not number:
            yield Paragraph(f"{views.NOTICE} {views.DEFINITIONS}")
        if len(material.rankings) > 1:
            yield Paragraph(f"Questioned: {ranking.name}", "heading")
        people = reported_speakers(ranking)
        unknown, *known = every = [profiles[one] for one in people]
        header, *rows = views.display_table(every)
        yield Table(header, rows, [1] * len(header), small=True)
        notes = [*views.notes(every), *views.settings(every)]
        if len(ranking.rows) > REPORTED_SUSPECTS:
            notes.append(
                f"These are the closest {REPORTED_SUSPECTS} of {len(ranking.rows):,} suspects."
            )
        notes += [
            f"The examiner corrected {recording.name}: {'; '.join(map(str, own))}."
            for one in people
            for recording in material.contents.recordings_of(one)
            if (own := material.contents.corrections(recording.id))
        ]
        yield Bullets(notes)
        for suspect in known[:_DRAWN]:
            yield Paragraph(f"{ranking.name} (orange) and {suspect.speaker.name} (blue)", "small")
            plots = [graph.plot(1.2, 12) for graph in graphs.graphs([unknown, suspect])]
            yield Plots(plots, 4 if len(plots) == 4 else 3, 27)


def spectrograms_section(material: Material) -> Iterator[Block]:
    """The report's spectrograms of each questioned voice and its closest suspect."""
    people = dict.fromkeys(one for r in material.rankings for one in (r.speaker, r.rows[0].speaker))
    plots = [_spectrogram(material, material.lineup.person(one).parts[0][0]) for one in people]
    if plots:
        yield Paragraph(
            f"Wide-band, of the most voiced {_SHOWN_S} s of each questioned voice and its closest "
            "suspect. The dots are the formants F1 to F3.",
            "small",
        )
        yield Plots(plots, 1, 36)


def _spectrogram(material: Material, recording: Recording) -> Plot:
    speech = material.speech_store.excerpt(material.contents, recording).speech
    tracks = tracks_of(material.speech_store, material.contents, recording)
    end_s = len(speech.samples) / RATE_HZ
    following = np.searchsorted(tracks.times_s, tracks.times_s + _SHOWN_S) - np.arange(
        len(tracks.cells)
    )
    start_s = float(tracks.times_s[following.argmax()]) if len(following) else 0
    span_s = (start_s := max(min(start_s, end_s - _SHOWN_S), 0)), min(start_s + _SHOWN_S, end_s)
    figure, own = Figure(span_s, (0, RATE_HZ / 2), 4.2), tracks.within(*span_s)
    figure.image(255 - Spectrogram.of(Audio.analysed(speech), span_s, COLUMNS).darkness())
    figure.dots(np.repeat(tracks.times_s[own], 3), tracks.hz[own, 1:].ravel(), colours.FORMANT, 4)
    return figure.plot(recording.name, "Time", "Frequency (Hz)", x_ticks=time_ticks(span_s))
