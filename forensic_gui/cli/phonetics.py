"""Commands on pitch, formants and spectra."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.files import printable
from forensic_gui.base.progress import part
from forensic_gui.base.times import Span
from forensic_gui.case.contents import Speaker
from forensic_gui.case.finding import find_recording
from forensic_gui.cli import output
from forensic_gui.cli.case_access import apply, case_commands, open_case, recording_argument
from forensic_gui.cli.options import (
    case_argument,
    case_option,
    choices_from,
    given_numbers,
    number_options,
    out_path,
    reading_options,
    span_type,
)
from forensic_gui.cli.population_options import population_options, request_from
from forensic_gui.features.phonetics.edits import add_correction, clear_corrections, set_tracking
from forensic_gui.options.display import WINDOWS_MS, Display
from forensic_gui.options.tracking import (
    OCTAVES,
    REMEDIES,
    TRACKING_PARAMETERS,
    TRACKS,
    Correction,
    Tracking,
)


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
    help="[default: all; to halve or double, the pitch]",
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
            set_tracking(
                own.speaker, replace(before, **given_numbers(options, TRACKING_PARAMETERS))
            )
        ]
        if options["clear_corrections"]:
            changes.append(clear_corrections(own.id))
        if correct:
            start_s, end_s = options["selection"]
            changes.append(
                add_correction(
                    Correction(
                        0,
                        own.id,
                        start_s,
                        end_s,
                        names or (TRACKS[:1] if correct in OCTAVES else TRACKS),
                        correct,
                        options["hz"],
                    )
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
    from forensic_gui.engine.files import add_people
    from forensic_gui.engine.session import Session
    from forensic_gui.features.phonetics import exporting, views
    from forensic_gui.features.phonetics.kind import record_profiles
    from forensic_gui.features.phonetics.profiles import profiles
    from forensic_gui.features.populations.choosing import choose_population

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
                session.store.apply(set_tracking(speaker.id, Tracking(**changes)))
        contents = session.contents
        if request:
            contents = contents.put(
                choose_population(session.speech_store, request, contents.analysis.method)
            )
        found, problems = profiles(session.speech_store, contents, part(progress, 0.3, 1))
        record_profiles(session, contents, found)
        if options["out"]:
            exporting.export_profiles(session, found, options["out"])
        if options["tracks_out"]:
            exporting.export_tracks(session, options["tracks_out"])
    if request and (request.controls or request.controls_questioned):
        output.warn("Controls test only likelihood ratios. These measures do not use them.")
    for problem in problems:
        output.warn(problem)
    if as_json:
        output.print_json(views.profiles_json(found, problems))
        return
    output.print_table(views.display_table(found))
    output.say(
        "\n".join([*views.notes(found), *views.settings(found), views.DEFINITIONS, views.NOTICE])
    )


_csv_out = click.option("--out", required=True, type=out_path, help="The CSV file to write.")
_selection = click.option(
    "--selection", default=(0, math.inf), help="[default: all of it]", **span_type
)


@click.command()
@click.argument("file")
@_csv_out
@click.option("--band", type=click.Choice(list(WINDOWS_MS)), default="wide", show_default=True)
@click.option("--window-ms", type=float, help="Another window length, in place of --band.")
@click.option(
    "--up-to",
    "high_hz",
    type=float,
    metavar="HZ",
    help="Use the file's own sample rate, up to this frequency or its Nyquist frequency.  "
    "[default: the 10 kHz signal that is analysed]",
)
@_selection
@reading_options
def spectrogram(
    file: str,
    out: Path,
    band: str,
    window_ms: float | None,
    high_hz: float | None,
    selection: Span,
    **options: Any,
) -> None:
    """Write a spectrogram's levels, in dB below a full-scale sine, for every 5 ms."""
    from forensic_gui.base.errors import naming
    from forensic_gui.engine.files import opened
    from forensic_gui.features.phonetics.exporting import export_table
    from forensic_gui.features.phonetics.spectra import Audio, spectrogram_rows

    display = Display(0, high_hz, WINDOWS_MS[band] if window_ms is None else window_ms)
    with opened(file, choices_from(options)) as (session, recording):
        store, contents = session.speech_store, session.contents
        recorded = Audio.recorded(store, contents, recording) if high_hz else None
        with naming(recording.name):
            audio = recorded or Audio.analysed(store.excerpt(contents, recording).speech)
            rows = list(spectrogram_rows(audio, selection, display))
        export_table(session, out, "a spectrogram", rows)
    output.say(f"Wrote {printable(out)}")


@click.command()
@click.argument("file")
@_csv_out
@click.option(
    "--up-to", "high_hz", type=float, metavar="HZ", help="[default: the Nyquist frequency]"
)
@_selection
@reading_options
def spectrum(file: str, out: Path, high_hz: float | None, selection: Span, **options: Any) -> None:
    """Write a selection's mean spectrum and LPC envelope, in dB below a full-scale sine."""
    from forensic_gui.engine.files import opened
    from forensic_gui.features.phonetics.exporting import export_table
    from forensic_gui.features.phonetics.spectra import Audio, Spectrum

    with opened(file, choices_from(options)) as (session, recording):
        audio = Audio.recorded(session.speech_store, session.contents, recording)
        export_table(session, out, "a spectrum", Spectrum.of(audio, selection, high_hz).rows())
    output.say(f"Wrote {printable(out)}")


COMMANDS = (phonetics, spectrogram, spectrum)
