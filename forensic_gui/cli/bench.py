"""Commands that separate speakers and measure pitch, formants and spectra."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.files import printable
from forensic_gui.base.progress import part
from forensic_gui.base.tracking import REMEDIES, TRACKING_PARAMETERS, TRACKS, Correction, Tracking
from forensic_gui.case import edits, turn_edits
from forensic_gui.case.contents import Speaker
from forensic_gui.cli import output
from forensic_gui.cli.cases import (
    apply,
    case_commands,
    find_recording,
    open_case,
    owner_from,
    recording_argument,
)
from forensic_gui.cli.options import (
    F,
    Options,
    all_of,
    case_argument,
    case_option,
    choices_from,
    given_numbers,
    number_options,
    out_path,
    population_options,
    reading_options,
    request_from,
    span_type,
)

if TYPE_CHECKING:
    from forensic_gui.case.contents import Recording
    from forensic_gui.case.turns import Separation
    from forensic_gui.casework.session import Session


def _separating_options(command: F) -> F:
    return all_of(
        click.option("--speakers", type=int, help="How many there are.  [default: estimated]"),
        click.option("--like", help="Find only the voice that speaks here.", **span_type),
        click.option("--built-in", is_flag=True, help="Use no neural model."),
        click.option(
            "--out", type=out_path, help="Write .rttm, .csv, .TextGrid or Audacity labels (.txt)."
        ),
        click.option(
            "--keep-doubtful",
            is_flag=True,
            help="Write doubtful and overlapping stretches as sure.",
        ),
        output.json_option,
    )(command)


def _separate(session: "Session", recording: "Recording", options: Options) -> "Separation":
    from forensic_gui.casework import separating
    from forensic_gui.methods.separation.turns import Networks

    networks = Networks() if options["built_in"] else separating.installed_networks()
    with output.progress_bar("Separating") as progress:
        return separating.separate(
            session.bench,
            session.contents,
            recording,
            networks,
            options["speakers"],
            options["like"],
            progress,
        )


def _show(session: "Session", found: "Separation", options: Options) -> None:
    from forensic_gui.casework import separating

    if options["out"]:
        separating.export_turns(
            session, found, options["out"], keep_doubtful=options["keep_doubtful"]
        )
    if options["as_json"]:
        output.print_json(separating.separation_json(found))
        return
    if not options["out"]:
        output.print_table(
            (f"{t.start_s:.2f}", f"{t.end_s:.2f}", found.names[t.lane], t.doubt)
            for t in found.turns
        )
    output.print_table(separating.speakers_table(found))
    output.say(f"Proposed by {found.origin}. Listen before you rely on it.")


@click.command()
@click.argument("file")
@_separating_options
@reading_options
def diarize(file: str, **options: Any) -> None:
    """Propose who speaks when. Doubtful and overlapping stretches are left out of RTTM."""
    from forensic_gui.casework.files import opened

    with opened(file, choices_from(options)) as (session, recording):
        _show(session, _separate(session, recording, options), options)


@case_commands.command()
@case_argument
@recording_argument
@click.option("--from", "source", type=click.Path(path_type=Path), help="Take the turns from RTTM.")
@_separating_options
def separate(case: Path, recording: str, source: Path | None, **options: Any) -> None:
    """Propose who speaks when. Nothing is used until `case accept`."""
    from forensic_gui.casework.separating import read_turns

    with open_case(case) as session:
        own = find_recording(session.contents, recording)
        found = (
            read_turns(session.bench, own, source) if source else _separate(session, own, options)
        )
        session.store.apply(turn_edits.propose(found))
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
@click.option("--out", type=out_path, help="Write the turns as they now are.")
@click.option(
    "--keep-doubtful", is_flag=True, help="Write doubtful and overlapping stretches as sure."
)
@output.json_option
def turns(case: Path, recording: str, **options: Any) -> None:
    """Show or correct the proposed speakers. SPEAKER is a name, or a number from 1."""
    from forensic_gui.casework.separating import halves

    with open_case(case) as session:
        identifier, store = find_recording(session.contents, recording).id, session.store

        def now() -> "Separation":
            return turn_edits.separation_of(session.contents, identifier)

        if options["rename"]:
            lane, name = options["rename"]
            store.apply(turn_edits.rename(now(), now().lane_named(lane), printable(name)))
        if options["merge"]:
            store.apply(turn_edits.merge(now(), *map(now().lane_named, options["merge"])))
        if options["split"]:
            lane = now().lane_named(options["split"])
            store.apply(
                turn_edits.split(now(), lane, halves(session.bench, session.contents, now(), lane))
            )
        if options["give"]:
            start_s, end_s, whom = options["give"]
            special = {"new": len(now().names), "none": None}
            lane = special[whom] if whom in special else now().lane_named(whom)
            end_s = min(
                end_s, session.bench.format(find_recording(session.contents, recording)).duration_s
            )
            store.apply(turn_edits.give(now(), (start_s, end_s), lane))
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
        holder, found = (
            session.contents.get(Speaker, own.speaker),
            turn_edits.separation_of(session.contents, own.id),
        )
        if questioned and holder.role == "questioned":
            owner = edits.Owner(holder.role, holder.name)
        apply(session, turn_edits.accept(found, found.lane_named(speaker), owner))


@case_commands.command()
@case_argument
@recording_argument
@number_options(TRACKING_PARAMETERS)
@click.option(
    "--correct", type=click.Choice(REMEDIES), help="What to do with the --selection of a --track."
)
@click.option("--selection", **span_type)
@click.option(
    "--track",
    "names",
    multiple=True,
    type=click.Choice(TRACKS, case_sensitive=False),
    help="[default: all]",
)
@click.option("--hz", type=float, default=0, help="What to set it to.")
@click.option("--clear-corrections", is_flag=True)
def tracks(case: Path, recording: str, correct: Any, names: Any, **options: Any) -> None:
    """Set how a recording's speaker is tracked, or correct a stretch of a track."""
    if bool(correct) != bool(options["selection"]):
        raise click.UsageError("Give --correct and --selection together.")
    with open_case(case) as session:
        own = find_recording(session.contents, recording)
        before = session.contents.get(Speaker, own.speaker).tracking
        changes = [
            edits.set_tracking(
                own.speaker, replace(before, **given_numbers(options, TRACKING_PARAMETERS))
            )
        ]
        changes += [edits.clear_corrections(own.id)] * options["clear_corrections"]
        if correct:
            start_s, end_s = options["selection"]
            changes.append(
                edits.add_correction(
                    Correction(0, own.id, start_s, end_s, names or TRACKS, correct, options["hz"])
                )
            )
        apply(session, *changes)


@click.command()
@click.argument("files", metavar="[QUESTIONED [SUSPECT...]]", nargs=-1)
@case_option
@click.option("--out", type=out_path, help="Write the measures, distributions and spectra as CSV.")
@click.option("--tracks", "tracks_out", type=out_path, help="Write every voiced frame as CSV.")
@number_options(TRACKING_PARAMETERS)
@population_options
@reading_options
@output.json_option
def phonetics(files: tuple[str, ...], case: Path | None, as_json: bool, **options: Any) -> None:
    """Measure pitch, formants and the long-term spectrum, of files or of a case's speakers."""
    from forensic_gui.casework.files import add_people
    from forensic_gui.casework.phonetics import showing
    from forensic_gui.casework.phonetics.profiles import profiles
    from forensic_gui.casework.populations import choose_population
    from forensic_gui.casework.session import Session

    changes, request = given_numbers(options, TRACKING_PARAMETERS), request_from(options)
    if bool(case) == bool(files) or (case and (changes or request)):
        raise click.UsageError(
            "Give either files and their options, or --case, which has its own settings."
        )
    with (
        open_case(case) if case else Session.unsaved() as session,
        output.progress_bar("Measuring") as progress,
    ):
        if not case:
            for rejection in add_people(
                session, files[0], files[1:], choices_from(options), part(progress, 0, 0.3)
            ):
                raise rejection.cause
            for speaker in session.contents.all(Speaker):
                session.store.apply(edits.set_tracking(speaker.id, Tracking(**changes)))
        contents = session.contents
        if request:
            contents = contents.put(
                choose_population(session.bench, request, contents.analysis.method)
            )
        found = profiles(session.bench, contents, part(progress, 0.3, 1))
        if options["out"]:
            showing.export_profiles(session, found, options["out"])
        if options["tracks_out"]:
            showing.export_tracks(session, options["tracks_out"])
    if as_json:
        output.print_json(
            {"voices": list(map(showing.profile_json, found)), "notice": showing.NOTICE}
        )
        return
    output.print_table(showing.display_table(found))
    output.say("\n".join([*showing.notes(found), showing.DEFINITIONS, showing.NOTICE]))


@click.command()
@click.argument("file")
@click.option("--out", required=True, type=out_path, help="The CSV file to write.")
@click.option("--band", type=click.Choice(["wide", "narrow"]), default="wide", show_default=True)
@click.option("--selection", default=(0, math.inf), help="[default: all of it]", **span_type)
@reading_options
def spectrogram(
    file: str, out: Path, band: str, selection: tuple[float, float], **options: Any
) -> None:
    """Write a spectrogram's levels, in dB below a full-scale sine, for every 5 ms."""
    from forensic_gui.base.errors import naming
    from forensic_gui.casework.files import opened
    from forensic_gui.casework.phonetics.showing import export_table
    from forensic_gui.casework.phonetics.tracks import spectrogram_rows

    with opened(file, choices_from(options)) as (session, recording):
        with naming(recording.name):
            speech = session.bench.excerpt(session.contents, recording).speech
        export_table(session, out, "a spectrogram", spectrogram_rows(speech, selection, band))
    output.say(f"Wrote {printable(out)}")


COMMANDS = (diarize, phonetics, spectrogram)
