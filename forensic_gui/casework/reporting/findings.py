"""What a lawyer reads: the first page, the ranking, and the limits of this case."""

from collections.abc import Iterator, Sequence

from forensic_gui.base.words import count, listed
from forensic_gui.case.contents import Recording, Speaker
from forensic_gui.casework import summaries
from forensic_gui.casework.cautions import TITLES
from forensic_gui.casework.reporting.material import Material
from forensic_gui.casework.results import NOT_AN_IDENTIFICATION, Comparison, Ranking
from forensic_gui.methods.registry import METHODS
from forensic_gui.report.document import Block, Bullets, Facts, Panel, Paragraph, Table

_MOST_COLUMNS = 6


def opening(material: Material) -> Iterator[Block]:
    details, rankings = material.contents.details, material.comparison.rankings
    compared = {row.speaker for ranking in rankings for row in ranking.rows}
    yield Panel(
        "Strength of the evidence: none was assessed",
        [
            "This report gives no likelihood ratio. It does not say how probable it is that any "
            "suspect is the speaker, or how much the recordings support that.",
            f"{count(len(compared), 'suspect')} {'was' if len(compared) == 1 else 'were'} compared "
            f"with {count(len(rankings), 'questioned voice')}. {NOT_AN_IDENTIFICATION}",
        ],
    )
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
        "By a method from 1993, short moments of steady speech (“frames”) were compared. A "
        "smaller distance means that they sound more alike, whether because of the voice or of "
        "how it was recorded.",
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
        yield Paragraph(
            f"“{ranking.name}” could not be compared. "
            f"{summaries.headline(ranking, material.method)}"
        )
        return
    first, *others = ranking.rows
    if not others:
        text = (
            f"Only {first.name} could be compared with “{ranking.name}”. A distance on its own "
            "says nothing about who spoke."
        )
    elif others[0].rank == 1:
        text = (
            f"{listed([r.name for r in ranking.rows if r.rank == 1])} are equally close to "
            f"“{ranking.name}”."
        )
    else:
        ratio = ranking.runner_up_ratio(material.method)
        further = (
            f", at {summaries.ratio_text(ranking, material.method)} times the distance"
            if ratio
            else ""
        )
        text = (
            f"Of {count(len(ranking.rows), 'suspect')}, the voice of {first.name} measured closest "
            f"to “{ranking.name}”. The next closest was {others[0].name}{further}."
        )
    # A name in bold would be remembered, and the warning under it forgotten.
    doubtful = ranking.unreliable
    close = ranking.is_close(material.method)
    if doubtful:
        yield Paragraph(
            f"The recordings do not allow a reliable ranking for “{ranking.name}”.", "strong"
        )
    elif close:
        yield Paragraph(f"No suspect is clearly the closest to “{ranking.name}”.", "strong")
    yield Paragraph(text, "plain" if doubtful or close else "strong")
    unused = {
        found.problem: found.name for found in material.comparison.recordings if found.problem
    }
    warnings = [text for text in summaries.warnings(ranking, material.method) if text not in unused]
    if ranking.left_out:
        warnings.append(f"Could not be compared: {listed([out.name for out in ranking.left_out])}.")
    if names := [unused[note] for note in ranking.notes if note in unused]:
        warnings.append(f"Recordings that could not be used: {listed(names)}.")
    if warnings:
        more = ["The limits of this case list more."] * (len(warnings) > 4)
        title = "Do not rely on this order" if doubtful else "Cautions"
        yield Panel(title, warnings[:4] + more, "caution")
    if others:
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
    method = material.method
    yield Paragraph(
        "A smaller distance means more similar spectra. Distances can be compared only within one "
        f"table. Ranks follow the column “{METHODS[method].title}”. The runner-up ratio is the "
        "second smallest distance over the smallest."
    )
    for found in material.rankings:
        yield Paragraph(f"Questioned: {found.name}", "heading")
        ratios = "; ".join(
            f"{m.title} {summaries.ratio_text(found, name)}" for name, m in METHODS.items()
        )
        yield Paragraph(
            f"{count(found.frames, 'frame')}, compared within {found.band}. Runner-up ratio: "
            f"{ratios}.",
            "small",
        )
        header, *rows = summaries.display_table(found)
        header = [name.replace(" distance", "\ndistance") for name in header]
        firsts = [n for n, row in enumerate(found.rows) if row.rank == 1 and not row.unreliable]
        yield Table(header, rows, [0, 1, *[0] * len(METHODS), 0, 1], firsts)
    for title, rankings in summaries.cross_tables(material.comparison).items():
        yield Paragraph(f"All questioned voices: {title.lower()}", "heading")
        yield Paragraph(
            f"{METHODS[method].title}. Compare within one questioned voice only; ! marks an "
            "unreliable distance.",
            "small",
        )
        for first in range(0, len(rankings), _MOST_COLUMNS):
            yield _cross_table(rankings[first : first + _MOST_COLUMNS], method)


def _cross_table(rankings: Sequence[Ranking], method: str) -> Table:
    """The questioned voices go along the top, since there may be hundreds of suspects."""
    names, columns = summaries.cross_table(rankings)
    rows = [
        [name, *(summaries.cross_cell(c[n], method) for c in columns)]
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
        "No reference population was used, so nothing here says how common the questioned voice "
        "is. The speaker may be someone who was not compared."
    )
    yield (
        "The 1993 method was made for recordings from one occasion. In the program's own tests on "
        "clean recordings from different occasions, it put the wrong one of ten speakers first in "
        "about one trial in five. Across telephone lines or noisy rooms it did so in most trials."
    )
    for found in comparison.rankings:
        about = f"For “{found.name}”: " if len(comparison.rankings) > 1 else ""
        yield from (about + text for text in summaries.warnings(found, material.method))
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
            if recording.speaker in unknown or examined.quality.verdict == "unfit":
                yield f"{recording.name}: {examined.quality}"
            else:
                limited.append(recording.name)
    if limited:
        yield f"Of the suspects' recordings, these are fit only with limits: {listed(limited)}."
    if once := [
        s.name for s in contents.speakers("suspect") if _one_occasion(contents.recordings_of(s.id))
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
            "other distances."
        )
    owners = {s.id: f" ({s.name})" * (s.role == "suspect") for s in contents.all(Speaker)}
    if removed := [r.name + owners.get(r.speaker, "") for r in contents.all(Recording) if r.hidden]:
        yield f"Imported but later removed from the comparison: {listed(removed)}."
    yield (
        "The program does not check that a recording holds only one voice, or that it is "
        "genuine, and it does not measure reverberation in a recording."
    )


def _one_occasion(recordings: Sequence[Recording]) -> bool:
    occasions = {(r.entries.session, r.entries.date) for r in recordings}
    return len(recordings) == 1 or (len(occasions) == 1 and any(*occasions))
