"""From a case's material to its report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.outputs import note_read
from forensic_gui.base.progress import Progress, steps, unreported
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.words import listed
from forensic_gui.engine.preferences import Preferences
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison import illustrations, lr_section, ranking_section
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.diarization.section import speakers_section
from forensic_gui.features.phonetics.section import measures_section, spectrograms_section
from forensic_gui.features.sensitivity.section import sensitivity_section
from forensic_gui.options.layout import EXPORTED_REPORT, OPTIONAL_SECTIONS, Layout
from forensic_gui.report.document import Block, Document, Paragraph, Section
from forensic_gui.report.pdf import Typesetter
from forensic_gui.reporting import findings, limits, record

SECTIONS: dict[str, Callable[[Material], Iterator[Block]]] = {
    "Ranking": ranking_section.ranking,
    "Limits of this case": limits.limits,
    lr_section.TITLE: lr_section.section,
    "recordings": record.recordings,
    "waveforms": illustrations.waveforms,
    "spectra": illustrations.spectra,
    "sensitivity": sensitivity_section,
    "speakers": speakers_section,
    "phonetics": measures_section,
    "spectrograms": spectrograms_section,
    "Settings": record.settings,
    "methods": record.methods,
    "Checking this report": record.checking,
    "log": record.log,
    "Signatures": record.signatures,
}
"""In order, by title or by a key of `OPTIONAL_SECTIONS`. One that yields nothing is left out."""

_LARGEST_LOGO_BYTES = 5 << 20


@stored("log_entries", "last_hash", "logged", "layout")
@dataclass(frozen=True)
class Provenance:
    """Attached beside the results: enough to find the report in the log, and to make it again."""

    log_entries: int
    last_hash: str
    logged: bool
    layout: Layout


def read_logo(path: Path) -> bytes:
    """The bytes of a laboratory's logo. One that is too large or unusable is refused."""
    with naming(path):
        if path.stat().st_size > _LARGEST_LOGO_BYTES:
            raise Refusal(f"it is larger than {_LARGEST_LOGO_BYTES >> 20} MB.")
        note_read(path)
        logo = path.read_bytes()
        Typesetter(Document("", "", "", "", "2000-01-01", "a4", (), ()), logo).pdf()
        return logo


def layout_of(preferences: Preferences, **choices: Any) -> Layout:
    """A report's layout: the user's laboratory, logo and paper, with these choices."""
    logo = read_logo(Path(preferences.logo)) if preferences.logo else None
    return Layout(preferences.laboratory, logo, preferences.paper, **choices)


def document(material: Material, layout: Layout, progress: Progress = unreported) -> Document:
    """The whole report as plain data, without the sections that the layout leaves out."""
    chosen = [key for key in SECTIONS if key not in layout.without]
    sections = [
        Section(OPTIONAL_SECTIONS.get(key, key), blocks)
        for key, _ in steps(chosen, progress)
        if (blocks := list(SECTIONS[key](material)))
    ]
    opening = list(findings.opening(material))
    if omitted := [title for key, title in OPTIONAL_SECTIONS.items() if key in layout.without]:
        opening.append(Paragraph(f"Sections that the examiner left out: {listed(omitted)}."))
    details = material.contents.details
    return Document(
        "Forensic voice comparison",
        f"Case {details.number}" if details.number else "Case without a number",
        layout.laboratory,
        details.examiner,
        layout.day.isoformat(),
        layout.paper,
        opening,
        sections,
    )


def typesetter(material: Material, layout: Layout, progress: Progress = unreported) -> Typesetter:
    """The same log position, layout and date give the same bytes."""
    contents, last = material.contents, material.snapshot.log[-1]
    attached = comparison_json(material.comparison) | {
        "case": contents.details,
        "regions": [region for r in contents.recordings for region in contents.regions_of(r.id)],
        "report": Provenance(last.number, last.hash, material.logged, layout),
    }
    text = msgspec.json.format(to_json(attached), indent=1)
    return Typesetter(document(material, layout, progress), layout.logo, text)


def export_report(
    session: Session,
    material: Material,
    layout: Layout,
    path: Path,
    progress: Progress = unreported,
) -> None:
    """Write the report as a PDF, with its results attached."""
    if path.suffix.lower() != ".pdf":
        raise Refusal(f"{path.name}: end the name in .pdf.")
    last_day = material.snapshot.log[-1].time[:10]
    if (layout.day + timedelta(1)).isoformat() < last_day:  # a day's grace for time zones
        raise Refusal(f"A report cannot be dated before its case's last change, on {last_day}.")
    made = typesetter(material, layout, progress).pdf()
    if session.contents != material.contents:
        raise Refusal("The case changed while the report was being made. Make it again.")
    session.export(
        path,
        f"{EXPORTED_REPORT} {material.snapshot.log[-1].number}",
        lambda target: target.write_bytes(made),
    )


def export_plots(
    session: Session, material: Material, layout: Layout, folder: Path, kind: str
) -> None:
    """The report's plots, numbered in its order."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(typesetter(material, layout).plots(kind), 1):
        session.export(
            folder / f"plot-{number:03}.{kind}", "a plot", partial(Path.write_bytes, data=picture)
        )
