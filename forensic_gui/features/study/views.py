"""A study as words, tables, graphs and files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from forensic_gui.base.tables import Cell
from forensic_gui.base.words import count, listed
from forensic_gui.engine.exports import export_figures
from forensic_gui.features.likelihood.error_graphs import det_graph
from forensic_gui.features.study import material
from forensic_gui.features.study.experiments import DURATIONS_S, TRAINING_S
from forensic_gui.features.study.running import CLOSED, OPEN, ExperimentResult, Point, Study
from forensic_gui.methods.registry import METHODS
from forensic_gui.report import colours
from forensic_gui.report.document import Block, Bullets, Paragraph, Plots, Section, Table
from forensic_gui.report.graphs import AxisScale, Curve, Graph

TITLE = "Speech variability study"


def name_of(point: Point) -> str:
    """The name of a point's series, which says if it was simulated."""
    return f"{point.series} (simulated)" if point.simulated else point.series


def method_text(study: Study) -> list[str]:
    """Paragraphs on how the study was run."""
    points = [point for finding in study.findings for point in finding.points]
    tempos = listed([f"{tempo:g}" for tempo in material.TEMPOS.values()])
    paragraphs = [
        f"{count(len(study.speakers), 'speaker')}, by the {METHODS[study.analysis.method].phrase} "
        f"with {study.analysis.settings.describe()}. Each has {TRAINING_S} s of training in all. "
        "Durations count before silence removal, no test overlaps the training, and pairs are "
        "within a sex. The equal error rate (EER) is given as the paper's mean over speakers, and "
        "pooled; its 95% interval comes from resampling speakers."
    ]
    if any(point.scoring == CLOSED for point in points):
        paragraphs.append(
            "Closed-set is the paper's normalisation, whose references include the true speaker of "
            "an impostor trial. That flatters it. Open-set leaves that speaker out, as in casework."
        )
    if any(point.simulated for point in points):
        paragraphs.append(
            f"A simulated microphone is a smooth response of {material.MICROPHONE.microphone_db:g} "
            f"dB RMS. Simulated rates are {tempos} times the tempo, at the same pitch. Neither has "
            "all the effects of the real thing."
        )
    return paragraphs


def display_table(finding: ExperimentResult) -> list[list[str]]:
    """One experiment's header and rows, as people read them."""
    header = ["Condition", "Scoring", "Test", "Same", "Different", "Refused"]
    return [[*header, "EER by speaker, %", "Pooled EER, %"]] + [
        [
            *(name_of(p), p.scoring, f"{p.duration_s} s"),
            *(f"{number:,}" for number in (p.same_trials, p.different_trials, p.refused_trials)),
            *(rate.text(".1%").replace("%", "") for rate in (p.speaker_eer, p.pooled_eer)),
        ]
        for p in finding.points
    ]


def graphs(study: Study, finding: ExperimentResult) -> list[Graph]:
    """The paper's figure, and the DET curves at the longest duration."""
    colour = dict(zip(dict.fromkeys(map(name_of, finding.points)), colours.SERIES, strict=False))
    lines: dict[tuple[str, str], list[Point]] = {}
    for point in finding.points:
        lines.setdefault((name_of(point), point.scoring), []).append(point)
    curves = [
        Curve(
            [point.duration_s for point in own],
            [100 * point.speaker_eer.value for point in own],
            colour[name],
            name if scoring == OPEN else "",
            "joined" if scoring == OPEN else "dashed",
        )
        for (name, scoring), own in lines.items()
    ]
    closed = " (dashed: closed-set)" if any(scoring == CLOSED for _, scoring in lines) else ""
    top = max(1, 110 * max(point.speaker_eer.value for point in finding.points))
    longest = max(point.duration_s for point in finding.points)
    return [
        Graph(
            f"Figure {finding.number}{closed}",
            AxisScale("Test duration (s)", (4, 16), [(d, str(d)) for d in DURATIONS_S]),
            AxisScale("EER by speaker (%)", (-top / 50, top)),
            curves,
        ),
        det_graph(
            f"DET at {longest} s, open-set",
            [
                (name_of(p), colour[name_of(p)], study.trials[finding.number, p])
                for p in finding.points
                if (p.scoring, p.duration_s) == (OPEN, longest)
            ],
        ),
    ]


def study_json(study: Study) -> dict[str, Any]:
    """A study's settings and results, under the documented JSON keys."""
    experiments = msgspec.to_builtins(study.findings)
    return {
        "method": study.analysis.method,
        "settings": msgspec.to_builtins(study.analysis.settings),
        "corpus": study.corpus,
        "speakers": study.speakers,
        "experiments": experiments,
        "notes": study.notes,
    }


def _rows(study: Study) -> Iterator[Sequence[Cell]]:
    rates = (f"{name}_eer{end}" for name in ("speaker", "pooled") for end in ("", "_low", "_high"))
    yield [
        *("experiment", "title", "method", "condition", "simulated", "scoring", "duration_s"),
        *("same_trials", "different_trials", "refused_trials", *rates),
    ]
    for finding in study.findings:
        for p in finding.points:
            yield [
                *(finding.number, finding.title, study.analysis.method, p.series, p.simulated),
                *(p.scoring, p.duration_s, p.same_trials, p.different_trials, p.refused_trials),
                *(*p.speaker_eer, *p.pooled_eer),
            ]


def _section(study: Study, finding: ExperimentResult) -> Iterator[Block]:
    yield Paragraph(f"In the paper: {finding.paper}")
    if finding.problem:
        yield Paragraph(finding.problem, "strong")
        return
    yield Plots([graph.plot() for graph in graphs(study, finding)], 2, 45)
    header, *rows = display_table(finding)
    yield Table(header, rows, [1, *[0] * (len(header) - 1)], small=True)


def export_study(study: Study, path: Path) -> None:
    """Write a study's results to a file."""
    opening: list[Block] = [
        *map(Paragraph, method_text(study)),
        Paragraph(
            "The experiments are those of J. Ortega-García, S. Cruz-Llanas and J. "
            "González-Rodríguez (1998). Their corpus differs, so compare the direction and size "
            "of effects, not figures."
        ),
        Paragraph(f"Corpus: {', '.join(study.corpus)}. Speakers: {', '.join(study.speakers)}."),
        Bullets(study.notes),
    ]
    export_figures(
        path,
        TITLE,
        _rows(study),
        study_json(study),
        opening,
        lambda: [Section(f.title, list(_section(study, f))) for f in study.findings],
    )
