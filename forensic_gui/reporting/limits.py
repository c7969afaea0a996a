"""The report's section on the limits of this case."""

from collections.abc import Iterator

from forensic_gui.base.words import listed
from forensic_gui.case.contents import Recording, Speaker, by_session
from forensic_gui.features.comparison import summaries
from forensic_gui.features.comparison.material import Material
from forensic_gui.features.comparison.other_versions import differing_versions
from forensic_gui.features.diarization.views import differences
from forensic_gui.features.quality.cautions import TITLES
from forensic_gui.methods.registry import BUILT_IN
from forensic_gui.report.document import Block, Bullets


def limits(material: Material) -> Iterator[Block]:
    """The report's list of what limits the findings in this case."""
    parts = _of_the_methods, _of_the_rankings, _of_the_recordings, _of_the_choices
    yield Bullets(list(dict.fromkeys(text for part in parts for text in part(material))))


def _of_the_methods(material: Material) -> Iterator[str]:
    comparison = material.comparison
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


def _of_the_rankings(material: Material) -> Iterator[str]:
    comparison = material.comparison
    yield from differing_versions(material.snapshot.log, material.earlier, comparison)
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


def _of_the_recordings(material: Material) -> Iterator[str]:
    contents, comparison = material.contents, material.comparison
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
            grave = examined.quality.verdict == "unfit" or examined.quality.detections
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


def _of_the_choices(material: Material) -> Iterator[str]:
    contents = material.contents
    if chosen := [r.name for r in contents.recordings if contents.cuts_of(r.id)]:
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
    for diarization in filter(None, (contents.diarization(r.id) for r in contents.recordings)):
        yield from differences(contents, diarization)
    owners = {s.id: f" ({s.name})" for s in contents.all(Speaker) if s.role == "suspect"}
    if removed := [r.name + owners.get(r.speaker, "") for r in contents.all(Recording) if r.hidden]:
        yield f"Imported but later removed from the comparison: {listed(removed)}."
    yield (
        "The program's checks for a second voice and for music can miss them, and it does not "
        "check that a recording is genuine."
    )
