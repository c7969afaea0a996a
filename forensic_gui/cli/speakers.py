"""Commands on who speaks when."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.files import printable
from forensic_gui.case import edits
from forensic_gui.case.contents import Speaker
from forensic_gui.case.finding import find_recording
from forensic_gui.cli import output
from forensic_gui.cli.case_access import (
    apply,
    case_commands,
    open_case,
    owner_from,
    recording_argument,
)
from forensic_gui.cli.options import (
    Options,
    all_of,
    case_argument,
    choices_from,
    out_path,
    reading_options,
    span_type,
)
from forensic_gui.features.diarization import edits as diarization_edits

if TYPE_CHECKING:
    from forensic_gui.case.contents import Recording
    from forensic_gui.case.diarization import Diarization
    from forensic_gui.engine.session import Session

_keep_doubtful = click.option(
    "--keep-doubtful", is_flag=True, help="Write doubtful and overlapping stretches as sure."
)


def _separating_options[F: Callable[..., Any]](command: F) -> F:
    return all_of(
        click.option("--speakers", type=int, help="How many there are.  [default: estimated]"),
        click.option("--like", help="Find only the voice that speaks here.", **span_type),
        click.option("--built-in", is_flag=True, help="Use no neural model."),
        click.option(
            "--out", type=out_path, help="Write .rttm, .csv, .TextGrid or Audacity labels (.txt)."
        ),
        _keep_doubtful,
        output.json_option,
    )(command)


def _separate(session: Session, recording: Recording, options: Options) -> Diarization:
    from forensic_gui.features.diarization.kind import diarize_and_record
    from forensic_gui.features.diarization.separating import DiarizationRequest, installed_networks

    networks = installed_networks(built_in=options["built_in"])
    request = DiarizationRequest(options["speakers"], options["like"])
    with output.progress_bar("Separating") as progress:
        return diarize_and_record(session, recording, networks, request, progress)


def _show(session: Session, found: Diarization, options: Options) -> None:
    from forensic_gui.features.diarization import turn_files, views

    for text in views.differences(session.contents, found):
        output.warn(text)
    if options.get("speakers") and not options["like"] and len(found.names) < options["speakers"]:
        output.warn(f"Only {len(found.names)} of the speakers could be told apart.")
    if options["out"]:
        turn_files.export_turns(
            session, found, options["out"], keep_doubtful=options["keep_doubtful"]
        )
    if options["as_json"]:
        output.print_json(views.diarization_json(found))
        return
    if not options["out"]:
        output.print_table(views.turn_rows(found))
    output.print_table(views.speakers_table(session.contents, found))
    output.say(f"Proposed by {found.origin}. Listen before you rely on it.")


@click.command()
@click.argument("file")
@_separating_options
@reading_options
def diarize(file: str, **options: Any) -> None:
    """Propose who speaks when. Doubtful and overlapping stretches are left out of RTTM."""
    from forensic_gui.engine.files import opened

    with opened(file, choices_from(options)) as (session, recording):
        _show(session, _separate(session, recording, options), options)


@case_commands.command()
@case_argument
@recording_argument
@click.option(
    "--from", "source", type=click.Path(path_type=Path), help="Take the turns from a label file."
)
@click.option(
    "--tier",
    "tiers",
    multiple=True,
    help="With --from: the tier whose labels are the speakers, or each speaker's own tier.",
)
@_separating_options
def separate(
    case: Path, recording: str, source: Path | None, tiers: tuple[str, ...], **options: Any
) -> None:
    """Propose who speaks when. Nothing is used until `case accept`."""
    from forensic_gui.features.diarization.turn_files import read_turns

    with open_case(case) as session:
        own = find_recording(session.contents, recording)
        found = (
            read_turns(session.speech_store, own, source, tiers)
            if source
            else _separate(session, own, options)
        )
        session.store.apply(diarization_edits.propose(found))
        _show(session, found, options)


@case_commands.command()
@case_argument
@recording_argument
@click.option("--rename", type=(str, str), metavar="SPEAKER NAME")
@click.option("--merge", type=(str, str), metavar="SPEAKER INTO")
@click.option("--split", metavar="SPEAKER", help="Separate this one's turns in two.")
@click.option(
    "--give",
    type=(float, float, str),
    metavar="START_S END_S SPEAKER",
    help="Or to “new” or “none”.",
)
@click.option("--discard", is_flag=True, help="Drop the proposal. What was accepted stays.")
@click.option("--out", type=out_path, help="Write the turns as they now are.")
@_keep_doubtful
@output.json_option
def turns(case: Path, recording: str, **options: Any) -> None:
    """Show or correct the proposed speakers. SPEAKER is a name, or a number from 1."""
    from forensic_gui.features.diarization.kind import halves

    with open_case(case) as session:
        identifier, store = find_recording(session.contents, recording).id, session.store

        def now() -> Diarization:
            return diarization_edits.diarization_of(session.contents, identifier)

        if options["discard"]:
            apply(session, diarization_edits.discard(identifier))
            return
        if options["rename"]:
            lane, name = options["rename"]
            store.apply(diarization_edits.rename(now(), now().lane_named(lane), printable(name)))
        if options["merge"]:
            store.apply(diarization_edits.merge(now(), *map(now().lane_named, options["merge"])))
        if options["split"]:
            lane = now().lane_named(options["split"])
            store.apply(diarization_edits.split(now(), lane, halves(session, now(), lane)))
        if options["give"]:
            start_s, end_s, whom = options["give"]
            special = {"new": len(now().names), "none": None}
            lane = special[whom] if whom in special else now().lane_named(whom)
            end_s = min(
                end_s,
                session.speech_store.format(find_recording(session.contents, recording)).duration_s,
            )
            store.apply(diarization_edits.give(now(), (start_s, end_s), lane))
        _show(session, now(), options)


@case_commands.command()
@case_argument
@recording_argument
@click.argument("speaker")
@click.option("--questioned", is_flag=True, help="As the questioned voice.")
@click.option("--suspect", metavar="NAME", help="As this suspect.")
def accept(case: Path, recording: str, speaker: str, questioned: bool, suspect: str | None) -> None:
    """Make a proposed speaker's sure turns someone's regions."""
    owner = owner_from(questioned, suspect)
    with open_case(case) as session:
        own = find_recording(session.contents, recording)
        holder = session.contents.get(Speaker, own.speaker)
        found = diarization_edits.diarization_of(session.contents, own.id)
        if questioned and holder.role == "questioned":
            owner = edits.Owner(holder.role, holder.name)
        apply(session, diarization_edits.accept(found, found.lane_named(speaker), owner))
