"""What a lawyer reads: the report's first page."""

from collections.abc import Iterator

from forensic_gui.base.words import count, listed
from forensic_gui.features.comparison import lr_section, summaries
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.results import Comparison, Ranking
from forensic_gui.features.sensitivity.section import tests_of
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Facts, Panel, Paragraph


def opening(material: Material) -> Iterator[Block]:
    """The report's first page: the case and its findings."""
    details, rankings = material.contents.details, material.comparison.rankings
    yield from _parts(material)
    yield from lr_section.statement(material)
    yield Facts(
        [
            ("Case number", details.number),
            ("Examiner", details.examiner),
            ("Question asked", details.question or "None was entered."),
        ]
    )
    if not material.logged:
        yield Paragraph(
            "This report was made from a read-only case, so its making is not in the audit log.",
            "strong",
        )
    yield Paragraph("Computed findings", "heading")
    yield Paragraph(
        "The program measured how alike the recordings sound. They can sound alike because of the "
        "voice, or because of how they were recorded.",
        "small",
    )
    for ranking in rankings:
        yield from _findings(material, ranking)
    yield Paragraph(_tuning(material))
    yield Panel(
        "The examiner's opinion (not computed)",
        details.opinion.strip().split("\n\n")
        if details.opinion.strip()
        else ["No opinion was entered."],
        "opinion",
    )
    yield Facts([("Case notes", details.notes)])


def _parts(material: Material) -> Iterator[Block]:
    """A voice may carry the name of a whole call, in which others speak too."""
    contents = material.contents
    for speaker in contents.speakers("questioned"):
        for recording in contents.recordings_of(speaker.id):
            if regions := contents.cuts_of(recording.id):
                separated = any(region.proposed for region in regions)
                what = "one separated speaker in" if separated else "only a marked part of"
                yield Paragraph(
                    f"“{speaker.name}” below means {what} the recording {recording.name}. Nothing "
                    "that is said of it holds for whoever else speaks there.",
                    "strong",
                )


def _findings(material: Material, ranking: Ranking) -> Iterator[Block]:
    if not ranking.rows:
        yield Paragraph(f"“{ranking.name}” could not be compared. {summaries.headline(ranking)}")
        return
    first, *others = ranking.rows
    method, by_distance = ranking.method, METHODS[ranking.method].distance
    if not others:
        text = (
            f"Only {first.name} could be compared with “{ranking.name}”. A distance or score on "
            "its own says nothing about who spoke."
        )
    elif others[0].rank == 1:
        text = (
            f"{listed([r.name for r in ranking.rows if r.rank == 1])} are equally close to "
            f"“{ranking.name}”."
        )
    else:
        lead = summaries.lead_text(ranking, method)
        gap = f", at {lead} times the distance" if by_distance else f", with a score {lead} lower"
        further = gap if ranking.lead(method) else ""
        text = (
            f"Of {count(len(ranking.rows), 'suspect')}, the voice of {first.name} measured closest "
            f"to “{ranking.name}”, by the {METHODS[method].phrase}. The next closest was "
            f"{others[0].name}{further}."
        )
    # A name in bold would be remembered, and the warning under it forgotten.
    doubtful, close = ranking.unreliable(method), ranking.is_close
    if unsupported := summaries.unsupported(ranking).strip():
        yield Paragraph(unsupported, "strong")
    elif doubtful:
        yield Paragraph(
            f"The recordings do not allow a reliable ranking for “{ranking.name}”.", "strong"
        )
    elif close:
        yield Paragraph(f"No suspect is clearly the closest to “{ranking.name}”.", "strong")
    yield Paragraph(text, "plain" if unsupported or doubtful or close else "strong")
    unused = {
        found.problem: found.name for found in material.comparison.recordings if found.problem
    }
    warnings = [text for text in summaries.warnings(ranking) if text not in unused]
    if ranking.left_out:
        warnings.append(f"Could not be compared: {listed([out.name for out in ranking.left_out])}.")
    if names := [unused[note] for note in ranking.notes if note in unused]:
        warnings.append(f"Recordings that could not be used: {listed(names)}.")
    if warnings:
        more = ["The limits of this case list more."] if len(warnings) > 4 else []
        title = "Do not rely on this order" if doubtful else "Cautions"
        yield Panel(title, warnings[:4] + more, "caution")
    if others and not by_distance:
        stability = tests_of(material, ranking)[0].stability()
        yield Paragraph(f"As a test, the program also compared parts of the speech. {stability}")
    elif others:
        stability = tests_of(material, ranking)[0].stability()
        yield Paragraph(f"As a test, the program also varied its two thresholds. {stability}")


def _tuning(material: Material) -> str:
    several = len(material.comparison.rankings) > 1

    def firsts(result: Comparison) -> dict[tuple[int, int], str]:
        ranked = (r for r in result.rankings if len(r.rows) > 1)
        return {
            (r.speaker, r.rows[0].speaker): r.rows[0].name
            + (f" (for “{r.name}”)" if several else "")
            for r in ranked
        }

    others, now = material.other_results.values(), firsts(material.comparison)
    contrary = [name for result in others for key, name in firsts(result).items() if key not in now]
    text = f"The findings were computed with {material.comparison.analysis.settings.describe()}. "
    if model := material.comparison.analysis.named_model:
        text += f"The speaker model was “{model.label.name}”. "
    if others:
        text += f"The log shows {count(len(others), 'other ranking')}, "
        text += "with other settings, recordings, regions or populations. "
    else:
        text += "The log shows no other ranking. "
    if contrary:
        names = listed(list(dict.fromkeys(contrary)))
        text += f"In at least one, another suspect came first: {names}. "
    return text + "Read the findings with the limits of this case, in section 2."
