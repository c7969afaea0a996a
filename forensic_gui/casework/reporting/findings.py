"""What a lawyer reads: the first page, the ranking, and the limits of this case."""

from collections.abc import Iterator, Sequence

from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Recording, Speaker, by_session
from forensic_gui.casework import summaries
from forensic_gui.casework.cautions import TITLES
from forensic_gui.casework.quality import OVERRULED
from forensic_gui.casework.reporting import strength
from forensic_gui.casework.reporting.material import Material
from forensic_gui.casework.results import Comparison, Ranking
from forensic_gui.casework.separating import differences
from forensic_gui.methods.registry import BUILT_IN, METHODS
from forensic_gui.report.document import Block, Bullets, Facts, Panel, Paragraph, Table

_MOST_COLUMNS = 6


def opening(material: Material) -> Iterator[Block]:
    details, rankings = material.contents.details, material.comparison.rankings
    yield from strength.statement(material)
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
        more = ["The limits of this case list more."] * (len(warnings) > 4)
        title = "Do not rely on this order" if doubtful else "Cautions"
        yield Panel(title, warnings[:4] + more, "caution")
    if others and not by_distance:
        stability = material.blocks[ranking.speaker].stability()
        yield Paragraph(f"As a test, the program also compared parts of the speech. {stability}")
    elif others:
        stability = material.sensitivities[ranking.speaker].stability()
        yield Paragraph(f"As a test, the program also varied its two thresholds. {stability}")


def _tuning(material: Material) -> str:
    def firsts(result: Comparison) -> dict[tuple[int, int], str]:
        ranked = (r for r in result.rankings if len(r.rows) > 1)
        return {(r.speaker, r.rows[0].speaker): r.rows[0].name for r in ranked}

    others, now = material.other_results.values(), firsts(material.comparison)
    contrary = [name for result in others for key, name in firsts(result).items() if key not in now]
    text = f"The findings were computed with {material.comparison.analysis.settings.describe()}. "
    if others:
        text += f"The log shows {count(len(others), 'other ranking')}, "
        text += "with other settings, recordings or regions. "
    else:
        text += "The log shows no other ranking. "
    if contrary:
        names = listed(list(dict.fromkeys(contrary)))
        text += f"In at least one, another suspect came first: {names}. "
    return text + "Read the findings with the limits of this case, in section 2."


def ranking(material: Material) -> Iterator[Block]:
    yield Paragraph(
        "A smaller distance or a higher score means more alike. Figures can be compared only "
        "within one column of one table, and ! marks one that the recordings make unreliable. The "
        "runner-up ratio is the second smallest distance over the smallest."
    )
    for found in material.rankings:
        yield Paragraph(f"Questioned: {found.name}", "heading")
        yield Paragraph(
            f"Ranks follow the {METHODS[found.method].phrase}. The 1993 method compared "
            f"{count(found.frames, 'frame')} within {found.band}. {summaries.ratios_text(found)}. "
            f"{summaries.references_text(found)}",
            "small",
        )
        header, *rows = summaries.display_table(found)
        header = ["\n".join(name.rsplit(" ", 1)) for name in header]
        firsts = [
            n
            for n, row in enumerate(found.rows)
            if row.rank == 1 and not row.unreliable(found.method)
        ]
        yield Table(
            header,
            rows,
            [0, 1, *[0.9] * found.assessed, *[0] * len(found.methods), 0, 1.7],
            firsts,
            small=True,
        )
    for title, rankings in summaries.cross_tables(material.comparison).items():
        yield Paragraph(f"All questioned voices: {title.lower()}", "heading")
        yield Paragraph(summaries.cross_caption(rankings), "small")
        for first in range(0, len(rankings), _MOST_COLUMNS):
            yield _cross_table(rankings[first : first + _MOST_COLUMNS])


def _cross_table(rankings: Sequence[Ranking]) -> Table:
    """The questioned voices go along the top, since there may be hundreds of suspects."""
    names, columns = summaries.cross_table(rankings)
    rows = [
        [name, *(summaries.cell(c[n], r.method) for r, c in zip(rankings, columns, strict=True))]
        for n, name in enumerate(names)
    ]
    bands = ["Band", *(str(r.band or "–") for r in rankings)]
    return Table(
        ["", *(r.name for r in rankings)], [bands, *rows], [1] * (len(rankings) + 1), small=True
    )


def limits(material: Material) -> Iterator[Block]:
    yield Bullets(list(dict.fromkeys(_limits(material))))


def _limits(material: Material) -> Iterator[str]:
    contents, comparison = material.contents, material.comparison
    yield (
        "Each likelihood ratio holds only for the population that the examiner chose, and only as "
        "far as its recordings are like the case's in language, style, channel and time apart. It "
        "takes the two recordings to come from separate occasions."
        if comparison.has_ratios
        else "No reference population gave a likelihood ratio, so nothing here says how common the "
        "questioned voice is. The speaker may be someone who was not compared."
    )
    yield (
        "The 1993 method was made for recordings from one occasion. In the program's own tests on "
        "clean recordings from different occasions, it put the wrong one of ten speakers first in "
        "about one trial in five. Across telephone lines or noisy rooms it did so in most trials."
    )
    if any(found.method == BUILT_IN for found in material.rankings):
        yield (
            "The GMM-UBM method was trained on read English. In the program's own tests on read "
            "speech from different occasions, its equal error rate was about 6% on clean "
            "recordings and about 12% across simulated telephone lines and rooms. Casework is "
            "likely harder."
        )
    for found in comparison.rankings:
        about = f"For “{found.name}”: " if len(comparison.rankings) > 1 else ""
        yield from (about + text for text in summaries.warnings(found))
        yield from (f"{about}{out.name} was not compared. {out.problem}" for out in found.left_out)
        for kind, title in TITLES.items():
            texts = {
                row.name: [c.text for c in row.cautions if c.kind == kind] for row in found.rows
            }
            if names := [name for name, own in texts.items() if own]:
                example = " For example: " if len(names) > 1 or len(texts[names[0]]) > 1 else " "
                yield f"{about}Caution for {listed(names)}: {title}.{example}{texts[names[0]][0]}"
    for speaker in contents.speakers("questioned"):
        if len(own := contents.recordings_of(speaker.id)) > 1:
            yield (
                f"The examiner pooled {listed([r.name for r in own])} as one voice. That they "
                "have one speaker was assumed, not tested."
            )
    unknown = {speaker.id for speaker in contents.speakers("questioned")}
    limited = []
    for recording, examined in zip(contents.recordings, comparison.recordings, strict=True):
        if examined.problem:
            yield f"Not used: {examined.problem}"
        elif examined.quality and examined.quality.verdict != "fit":
            grave = examined.quality.verdict == "unfit" or OVERRULED in examined.quality.reasons
            if recording.speaker in unknown or grave:
                yield f"{recording.name}: {examined.quality}"
            else:
                limited.append(recording.name)
    if limited:
        yield f"Of the suspects' recordings, these are fit only with limits: {listed(limited)}."
    if once := [
        s.name
        for s in contents.speakers("suspect")
        if len(by_session(contents.recordings_of(s.id))) == 1
    ]:
        yield (
            f"There is only one occasion on record for {listed(once)}, so it is not known how much "
            f"{'that voice varies' if len(once) == 1 else 'those voices vary'} from day to day."
        )
    if chosen := [
        r.name
        for r in contents.recordings
        if any(g.kind != "note" for g in contents.regions_of(r.id))
    ]:
        yield (
            f"Only parts of {listed(chosen)} were used. Another choice of regions could give "
            "other figures."
        )
    if proposed := [
        r.name for r in contents.recordings if any(g.proposed for g in contents.regions_of(r.id))
    ]:
        yield (
            f"The regions of {listed(list(dict.fromkeys(proposed)))} were proposed by a separation "
            "of speakers and accepted by the examiner. They may hold some of another person's "
            "speech."
        )
    for separation in filter(None, (contents.separation(r.id) for r in contents.recordings)):
        yield from differences(contents, separation)
    owners = {s.id: f" ({s.name})" * (s.role == "suspect") for s in contents.all(Speaker)}
    if removed := [r.name + owners.get(r.speaker, "") for r in contents.all(Recording) if r.hidden]:
        yield f"Imported but later removed from the comparison: {listed(removed)}."
    yield (
        "The program's check for a second voice can miss one, and it does not check that a "
        "recording is genuine."
    )
