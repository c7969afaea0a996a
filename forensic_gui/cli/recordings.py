"""Commands on one of a case's recordings."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.times import Span
from forensic_gui.case import edits, overruling
from forensic_gui.case.contents import Entries, Recording, Speaker
from forensic_gui.case.finding import find_recording
from forensic_gui.case.sharing import share_channel, share_stretch
from forensic_gui.cli import output
from forensic_gui.cli.case_access import (
    apply,
    case_commands,
    open_case,
    owner_from,
    recording_argument,
)
from forensic_gui.cli.options import (
    case_argument,
    out_path,
    span_type,
    text_options,
    texts_from,
)
from forensic_gui.options.detections import DETECTION_KINDS
from forensic_gui.options.reading import MAX_DURATION_S, MAX_RATE_HZ, MIN_RATE_HZ

if TYPE_CHECKING:
    from forensic_gui.engine.session import Session


@case_commands.command()
@case_argument
@recording_argument
@click.option("--channel", type=click.IntRange(1), help="The channel to use, from 1.")
@click.option("--include", multiple=True, help="Mark a region to include.", **span_type)
@click.option("--exclude", multiple=True, help="Mark a region to exclude.", **span_type)
@click.option("--note", multiple=True, help="Mark a note.", **span_type)
@click.option("--label", default="", help="The label of the regions marked.")
@click.option("--clear-regions", is_flag=True, help="First remove the recording's regions.")
@click.option("--one-voice", is_flag=True, help="Confirm that you listened, and heard one voice.")
@click.option(
    "--sample-rate",
    type=click.IntRange(MIN_RATE_HZ, MAX_RATE_HZ),
    metavar="HZ",
    help="The true sample rate, where the file states a wrong one. Regions move with the audio.",
)
@click.option(
    "--overrule",
    multiple=True,
    type=click.Choice(DETECTION_KINDS),
    help="Say that you listened, and that what was detected of this kind is ordinary speech.",
)
@click.option(
    "--restore", multiple=True, type=click.Choice(DETECTION_KINDS), help="Take that back."
)
@click.option("--within", help="Overrule or restore only here.", **span_type)
@text_options(Entries)
def edit(case: Path, recording: str, channel: int | None, label: str, **options: Any) -> None:
    """Change a recording's channel, regions or entries, or overrule what was detected in it."""
    from forensic_gui.engine.regions import REGION_KINDS, require_within
    from forensic_gui.engine.sample_rate import rate_correction

    marks = [
        edits.Mark(a, b, kind, printable(label)) for kind in REGION_KINDS for a, b in options[kind]
    ]
    if options["within"] and not (options["overrule"] or options["restore"]):
        raise click.UsageError("--within goes with --overrule or --restore.")
    if options["sample_rate"] and (marks or options["within"]):
        raise click.UsageError("--sample-rate changes every time, so give regions afterwards.")
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        duration_s = session.speech_store.format(
            replace(found, channel=channel or found.channel)
        ).duration_s
        changes = [edits.set_entries(found.id, texts_from(options, Entries))]
        if options["sample_rate"]:
            changes.append(rate_correction(session.speech_store, found, options["sample_rate"]))
        if channel:
            changes.append(edits.choose_channel(found.id, channel))
        if options["clear_regions"] and (regions := session.contents.regions_of(found.id)):
            changes.append(edits.remove_regions([region.id for region in regions]))
        if marks:
            require_within(marks, duration_s)
            changes.append(edits.add_regions(found.id, marks))
        if options["one_voice"]:
            changes.append(edits.confirm_one_voice(found.id))
        if options["overrule"] or options["restore"]:
            changes += _overrulings(session, found, changes, options)
        apply(session, *changes)


def _overrulings(
    session: Session, recording: Recording, earlier: list[edits.Edit], options: dict[str, Any]
) -> list[edits.Edit]:
    """The edits for `--overrule` and `--restore`, on what is detected after the earlier edits."""
    from forensic_gui.features.quality.detecting import detections

    contents = session.contents
    for change in earlier:
        contents = change(contents).contents
    with naming(recording.name), output.progress_bar("Analysing") as progress:
        recording = contents.get(Recording, recording.id)
        excerpt = session.speech_store.excerpt(contents, recording, progress)
        found = overruling.within(detections(excerpt), options["within"] or (0, MAX_DURATION_S))
        changes = []
        for option, edit in (("overrule", overruling.overrule), ("restore", overruling.restore)):
            for kind in dict.fromkeys(options[option]):
                chosen = [d for d in found if (d.kind, d.overruled) == (kind, option == "restore")]
                if not chosen:
                    there = " there" if options["within"] else ""
                    raise Refusal(f"it has nothing marked as {kind} to {option}{there}.")
                changes.append(edit(recording.id, chosen))
    return changes


@case_commands.command()
@case_argument
@recording_argument
@click.option("--questioned", is_flag=True, help="To a new questioned voice.")
@click.option("--suspect", metavar="NAME", help="To this suspect.")
@click.option("--channel", type=click.IntRange(1), help="The channel to assign, from 1.")
@click.option("--region", multiple=True, help="A stretch to assign.", **span_type)
def assign(
    case: Path,
    recording: str,
    questioned: bool,
    suspect: str | None,
    channel: int | None,
    region: tuple[Span, ...],
) -> None:
    """Give a channel or regions of a recording to another person."""
    from forensic_gui.engine.regions import require_within

    owner = owner_from(questioned, suspect)
    if bool(channel) == bool(region):
        raise click.UsageError("Give either --channel or --region.")
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        if channel:
            session.speech_store.format(replace(found, channel=channel))
            apply(session, share_channel(found.id, owner, channel))
            return
        with naming(found.name):
            duration_s = session.speech_store.excerpt(
                session.contents, found
            ).channel.format.duration_s
        require_within([edits.Mark(a, b, "include") for a, b in region], duration_s)
        if questioned:  # one new voice for all the stretches
            taken = [speaker.name for speaker in session.contents.speakers("questioned")]
            owner = owner._replace(name=edits.unused_name(found.name, taken))
        apply(session, *(share_stretch(found.id, owner, span) for span in region))


@case_commands.command()
@case_argument
@recording_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--tier", help="The tier's name or number, where there are several.")
@click.option(
    "--include", multiple=True, metavar="LABEL", help="Include this label; * is the rest."
)
@click.option(
    "--exclude", multiple=True, metavar="LABEL", help="Exclude this label; * is the rest."
)
@click.option("--note", multiple=True, metavar="LABEL", help="Keep this label as a note.")
def labels(case: Path, recording: str, file: Path, tier: str | None, **meanings: Any) -> None:
    """Import regions from a TextGrid, ELAN, subtitles, RTTM, Audacity labels or a table."""
    from forensic_gui.case.labels.files import read_labels
    from forensic_gui.engine.regions import REGION_KINDS, chosen_marks, require_within

    given = {label: kind for kind in REGION_KINDS for label in meanings[kind]}
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        duration_s = session.speech_store.format(found).duration_s
        marks = chosen_marks(read_labels(file, duration_s), tier, given)
        require_within(marks, duration_s)
        apply(session, edits.add_regions(found.id, marks, printable(file.name)))


@case_commands.command()
@case_argument
@recording_argument
@click.option("--regions", type=out_path, help="Write its regions (.TextGrid, .txt or .csv).")
@click.option("--wav", type=out_path, help="Write the selection as WAV.")
@click.option("--selection", default=(0, float("inf")), help="[default: all of it]", **span_type)
def export(
    case: Path,
    recording: str,
    regions: Path | None,
    wav: Path | None,
    selection: Span,
) -> None:
    """Export a recording's regions, or a selection of its audio."""
    from forensic_gui.engine.regions import export_regions
    from forensic_gui.engine.selection import export_selection

    if not (regions or wav):
        raise click.UsageError("Give --regions or --wav.")
    with open_case(case) as session, output.progress_bar("Exporting") as progress:
        found = find_recording(session.contents, recording)
        if regions:
            export_regions(session, found, regions)
        if wav:
            export_selection(session, found, selection, wav, progress)


@case_commands.command()
@case_argument
@recording_argument
def remove(case: Path, recording: str) -> None:
    """Hide a recording. Its original stays in the case."""
    with open_case(case) as session:
        apply(session, edits.remove_recordings([find_recording(session.contents, recording).id]))


@case_commands.command()
@case_argument
@recording_argument
@click.argument("name")
def rename(case: Path, recording: str, name: str) -> None:
    """Rename a recording's speaker."""
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        apply(session, edits.rename_speaker(found.speaker, printable(name)))


@case_commands.command()
@case_argument
@recording_argument
@click.option("--questioned", is_flag=True, help="To a new questioned voice.")
@click.option("--suspect", metavar="NAME", help="To this suspect.")
@click.option("--pool-with", metavar="RECORDING", help="To the speaker of that recording.")
def move(
    case: Path, recording: str, questioned: bool, suspect: str | None, pool_with: str | None
) -> None:
    """Move a recording to another speaker."""
    if pool_with and (questioned or suspect):
        raise click.UsageError("Give only one of --questioned, --suspect and --pool-with.")
    with open_case(case) as session:
        contents = session.contents
        if pool_with:
            speaker = contents.get(Speaker, find_recording(contents, pool_with).speaker)
            owner = edits.Owner(speaker.role, speaker.name)
        else:
            owner = owner_from(questioned, suspect)
        apply(session, edits.move_recording(find_recording(contents, recording).id, owner))
