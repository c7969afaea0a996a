"""What another expert needs: the recordings, settings, methods, software and log."""

from collections.abc import Iterator
from dataclasses import fields
from importlib import metadata

from forensic_gui.audio.metadata import CLAIMS, NOT_CHECKED
from forensic_gui.base.errors import naming
from forensic_gui.base.words import clock, count, listed, sentence
from forensic_gui.case.contents import Entries, Recording, Speaker
from forensic_gui.dsp.lpc import Framing
from forensic_gui.engine.results import TOLERANCE
from forensic_gui.features.comparison import summaries
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.quality.examination import Examined
from forensic_gui.methods.registry import METHODS
from forensic_gui.options.detections import listing
from forensic_gui.options.settings import DEFAULTS, PARAMETERS, RATE_HZ
from forensic_gui.report.document import Block, Bullets, Facts, Paragraph, Signatures, Table

_REGIONS_SHOWN = 40
_CLAIMS_SHOWN = 20  # a telephone's video has about 15


def recordings(material: Material) -> Iterator[Block]:
    """The report's record of each recording: its origin, quality and regions."""
    contents = material.contents
    examined = {found.recording: found for found in material.comparison.recordings}
    for speaker in contents.speakers("questioned") + contents.speakers("suspect"):
        for recording in contents.recordings_of(speaker.id):
            yield _recording(material, speaker, recording, examined[recording.id])
    yield Paragraph(NOT_CHECKED, "small")
    for check in contents.room_checks():
        yield Paragraph(f"Room check for the recording session “{check.session}”", "heading")
        rows = [[*found[:3], found.verdict] for found in check.room.findings()]
        yield Table(["Measure", "Here", "The 1998 paper's studio", "Verdict"], rows, [1, 1, 0, 0])
        yield Paragraph(" ".join(filter(None, [check.room.verdict(), check.room.band_text()])))


def _recording(
    material: Material, speaker: Speaker, recording: Recording, found: Examined
) -> Facts:
    rows = [("SHA-256", recording.sha256), ("Full quality", recording.full_quality or "")]
    if found.format:
        channel = (
            f"; channel {found.channel} used" if found.format.channels > 1 and found.channel else ""
        )
        track = f"; sound track {recording.reading.track}" if recording.reading.track else ""
        rows.append(("Format", f"{found.format}{channel}{track}"))
        rows.append(("Remarks", " ".join(found.format.remarks)))
        with naming(recording.name):
            claims = material.speech_store.metadata(recording).rows()
        lines = [f"{title}: {claim}" for title, claim in claims[:_CLAIMS_SHOWN]]
        if len(claims) > _CLAIMS_SHOWN:
            lines.append(f"The command “info” lists {len(claims) - _CLAIMS_SHOWN} more.")
        rows.append((CLAIMS, "\n".join(lines)))
    rows += [
        (text.metadata["label"], getattr(recording.entries, text.name)) for text in fields(Entries)
    ]
    regions = material.contents.regions_of(recording.id)
    for kind, title, otherwise in (
        ("include", "Included", "the whole recording"),
        ("exclude", "Excluded", ""),
        ("note", "Notes", ""),
    ):
        texts = [
            "–".join(dict.fromkeys(clock(s, 2) for s in (r.start_s, r.end_s)))
            + ("*" if r.proposed else f" ({r.label})" if r.label else "")
            for r in regions
            if r.kind == kind
        ]
        more = ""
        if len(texts) > _REGIONS_SHOWN:
            more = f"; {len(texts) - _REGIONS_SHOWN} more are in the attached results"
        rows.append((title, "; ".join(texts[:_REGIONS_SHOWN]) + more or otherwise))
    for origin in dict.fromkeys(region.proposed for region in regions if region.proposed):
        number = sum(region.proposed == origin for region in regions)
        rows.append(
            (
                "Proposed",
                f"{count(number, 'region')}, marked *, by {origin}; accepted by the examiner",
            )
        )
    if found.quality:
        rows.append(
            ("Measured", "; ".join(f"{name} {value}" for name, value in found.quality.measures()))
        )
        rows += listing(found.quality.detections)
    rows.append(("Verdict", str(found.quality or found.problem)))
    if (chain := material.contents.chain(recording.id)).active:
        aid = f"{sentence(str(chain))}. It served only for listening, and no analysis used it."
        rows.append(("Listening aid", aid))
    who = "" if speaker.name == recording.name else f"{speaker.name}, "
    return Facts(rows, f"{speaker.role.capitalize()}: {who}{recording.name}")


def settings(material: Material) -> Iterator[Block]:
    """The report's table of the settings used, beside the defaults."""
    used = material.comparison.analysis.settings
    changed = used.differences(DEFAULTS)
    rows = [
        [
            p.label,
            p.show(getattr(used, name)),
            p.show(getattr(DEFAULTS, name)),
            "changed" if name in changed else "",
        ]
        for name, p in PARAMETERS.items()
    ]
    yield Table(
        ["Setting", "Used", "Default", ""],
        rows,
        [1, 1, 1, 1],
        [list(PARAMETERS).index(name) for name in changed],
    )
    for band in dict.fromkeys(r.band for r in material.rankings):
        if band and (order := Framing.of(used, band).order) != used.order:
            yield Paragraph(f"The order shrinks with the band: within {band} it was {order}.")
    yield Paragraph("Other settings, recordings and regions that were tried", "heading")
    tried = [
        [
            str(number),
            f"{result.analysis.settings.describe()}; by {METHODS[result.analysis.method].title}",
            " ".join(f"{r.name}: {summaries.headline(r)}" for r in result.rankings),
        ]
        for number, result in material.other_results.items()
    ]
    if tried:
        yield Paragraph(
            "Each ranked the recordings and regions that the case held at that log entry.", "small"
        )
        yield Table(["Log entry", "Settings", "Outcome"], tried, [0, 2, 3], small=True)
    else:
        yield Paragraph("The log shows no other ranking.")


def methods(material: Material) -> Iterator[Block]:
    """The report's description of the methods."""
    used = material.comparison.analysis.settings
    yield Paragraph(
        f"The distances follow Lipeika and Lipeikienė [1]. Each recording is resampled to "
        f"{RATE_HZ // 1000} kHz and cut into overlapping frames, and each frame's spectrum is "
        "described by linear prediction (LPC). A pseudostationary segment is a run of frames in "
        "which the spectrum changes by less than a threshold from each to the next. The distance "
        "between two speakers is the mean distance from each frame of those segments to the other "
        "speaker's nearest frame, summed over both directions."
    )
    if additions := [
        p
        for name, p in PARAMETERS.items()
        if p.limits is None and p.paper == 1993 and getattr(used, name)
    ]:
        yield Paragraph("These additions to the paper were in force:")
        yield Bullets([f"{addition.label}. {addition.help}" for addition in additions])
    yield Paragraph("The columns of the ranking are these:")
    columns = {name: ranking for ranking in material.rankings for name in ranking.methods}
    yield Bullets(
        [f"{METHODS[name].title}. {summaries.column_help(r, name)}" for name, r in columns.items()]
    )
    yield Paragraph(
        "The GMM score, the signal-to-noise ratio (SNR) and any room check follow [2]. The GMM-UBM "
        "model was trained on 251 speakers of LibriSpeech (© 2014 Vassil Panayotov, CC BY 4.0)."
    )
    if model := material.comparison.analysis.named_model:
        yield Paragraph(f"The neural score is by the speaker model {model.label}.")
    yield Facts(
        [
            (
                "[1]",
                "A. Lipeika and J. Lipeikienė, “Speaker identification”, Institute of "
                "Mathematics and Informatics, Vilnius, 1993.",
            ),
            (
                "[2]",
                "J. Ortega-García, S. Cruz-Llanas and J. González-Rodríguez, “Quantitative "
                "influence of speech variability factors for automatic speaker verification in "
                "forensic tasks”, Universidad Politécnica de Madrid, 1998.",
            ),
        ],
        "References",
    )


def checking(material: Material) -> Iterator[Block]:
    """The report's instructions for reproducing it, with the software's versions."""
    last = material.snapshot.log[-1]
    model = material.comparison.analysis.named_model
    software = material.comparison.versions | {"typst": metadata.version("typst")}
    yield Paragraph(
        "The results are attached to this file as results.json. With a copy of the case folder, "
        "the command “forensic-gui verify CASE --report REPORT.pdf” rechecks every original and "
        f"the log, recomputes every stored result to a relative tolerance of {TOLERANCE:g}, and "
        "says whether the case produced this report."
    )
    yield Facts(
        [
            (
                "Software",
                listed([f"{name} {version}" for name, version in software.items()], most=20),
            ),
            *((f"Model of {name}", sha256) for name, sha256 in material.comparison.models.items()),
            ("Speaker model", str(model.label) if model else ""),
            ("Audit log", f"{count(last.number, 'record')}, the last at {last.time}"),
            ("Last hash", last.hash),
        ]
    )


def log(material: Material) -> Iterator[Block]:
    """The report's copy of the audit log."""
    rows = [
        [str(e.number), e.time.replace("T", "\n"), e.who, e.summary] for e in material.snapshot.log
    ]
    yield Table(["No.", "When", "Who", "What"], rows, [0, 0, 1, 4.2], small=True)


def signatures(material: Material) -> Iterator[Block]:
    """The lines on which the examiner and the checking examiner sign."""
    yield Signatures([("Examiner", material.contents.details.examiner), ("Checking examiner", "")])
