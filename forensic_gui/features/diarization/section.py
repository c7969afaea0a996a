"""The report's section on separated speakers."""

from collections.abc import Iterator

import numpy as np

from forensic_gui.features.comparison.illustrations import time_ticks
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.diarization.views import differences, speakers_table
from forensic_gui.report import colours
from forensic_gui.report.document import Block, Paragraph, Plots, Table
from forensic_gui.report.figures import Figure


def speakers_section(material: Material) -> Iterator[Block]:
    """The report's account of who speaks when, for each recording that was separated."""
    for recording in material.contents.recordings:
        if (found := material.contents.diarization(recording.id)) is None:
            continue
        yield Paragraph(recording.name, "heading")
        corrected = ", and corrected by the examiner" if found.corrected else ""
        yield Paragraph(
            f"Proposed by {found.origin}{corrected}. "
            "Pale stretches are doubtful or overlap, and are left out. A speaker was used only "
            "if accepted.",
            "small",
        )
        lanes, span_s = len(found.names), (0, material.speech_store.format(recording).duration_s)
        figure = Figure(span_s, (0, lanes), 30 / lanes)
        for lane in range(lanes):
            for doubtful, opacity in ((True, 0.25), (False, 1)):
                own = [t[:2] for t in found.turns if (t.lane, bool(t.doubt)) == (lane, doubtful)]
                rows = lanes - lane - 0.9, lanes - lane - 0.1
                figure.shade(np.reshape(own, (-1, 2)), colours.lane(lane), opacity, rows)
        names = [(lanes - lane - 0.5, str(lane + 1)) for lane in range(lanes)]
        yield Plots(
            [figure.plot("Who speaks when", "Time", "", x_ticks=time_ticks(span_s), y_ticks=names)],
            1,
            5 * lanes,
        )
        header, *rows_of_text = speakers_table(material.contents, found)
        yield Table(
            ["No.", *header],
            [[str(n), *row] for n, row in enumerate(rows_of_text, 1)],
            [0, 1, 0, 0, 0, 2],
        )
        yield from (Paragraph(text, "strong") for text in differences(material.contents, found))
