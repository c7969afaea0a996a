"""Commands on many of a case's recordings at once: their entries, originals and audio."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.files import printable
from forensic_gui.case.contents import Entries
from forensic_gui.case.finding import find_recording, speaker_called
from forensic_gui.cli import output
from forensic_gui.cli.case_access import apply, case_commands, open_case, say_logged
from forensic_gui.cli.options import all_of, case_argument, out_path, text_options, texts_from
from forensic_gui.cli.replacing import confirm_replacing

if TYPE_CHECKING:
    from forensic_gui.engine.audio_exports import Confirm, Exported
    from forensic_gui.engine.session import Session

_recordings_argument = click.argument("recordings", metavar="[RECORDING]...", nargs=-1)
_folder_options = all_of(
    click.option(
        "--out",
        required=True,
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder to write into. It is made if need be.",
    ),
    click.option("--force", is_flag=True, help="Replace files that exist, unless they are read."),
    output.json_option,
)


@case_commands.command()
@case_argument
@_recordings_argument
@click.option("--all", "every", is_flag=True, help="Enter the options for every recording.")
@click.option(
    "--from",
    "table",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Enter a table with a column headed Recording, and one for each entry.",
)
@click.option("--out", type=out_path, help="Write every recording's entries as such a table (CSV).")
@text_options(Entries)
def entries(
    case: Path,
    recordings: tuple[str, ...],
    every: bool,
    table: Path | None,
    out: Path | None,
    **options: Any,
) -> None:
    """Set the entries of many recordings in one step. With no options, list them all."""
    from forensic_gui.case.entries import entries_table, set_entries_of_many
    from forensic_gui.engine.entry_files import export_entries, import_entries

    texts = texts_from(options, Entries)
    if bool(texts) != bool(recordings or every) or (recordings and every):
        raise click.UsageError("Give entries such as --language, with either recordings or --all.")
    if table and texts:
        raise click.UsageError("Give either --from or entries such as --language.")
    with open_case(case, writable=bool(texts or table or out)) as session:
        contents, before = session.contents, len(session.store.snapshot.log)
        if table:
            if remark := import_entries(session, table).remark:
                output.warn(remark)
            say_logged(session, before)
        elif texts:
            chosen = [find_recording(contents, name) for name in recordings] or contents.recordings
            apply(session, set_entries_of_many({recording.id: texts for recording in chosen}))
        if out:
            export_entries(session, out)
            output.say(f"Wrote {printable(out)}")
    if not (texts or table or out):
        columns = zip(*entries_table(contents), strict=True)
        output.print_table(zip(*(column for column in columns if any(column[1:])), strict=True))


@case_commands.command()
@case_argument
@_recordings_argument
@_folder_options
def originals(
    case: Path, recordings: tuple[str, ...], out: Path, force: bool, as_json: bool
) -> None:
    """Copy the originals of some recordings, or of all, under their own names."""
    from forensic_gui.engine.audio_exports import export_originals

    with open_case(case) as session, output.progress_bar("Exporting") as progress:
        contents = session.contents
        chosen = [find_recording(contents, name) for name in recordings] or contents.recordings
        files = export_originals(session, chosen, out, _confirm(force), progress)
    _print_exported(session, files, as_json)


@case_commands.command()
@case_argument
@click.argument("speaker")
@_folder_options
def audio(case: Path, speaker: str, out: Path, force: bool, as_json: bool) -> None:
    """Write what is included of a speaker as WAV, with a list of the stretches.

    SPEAKER is their name, or one of their recordings.
    """
    from forensic_gui.engine.audio_exports import export_speaker_audio

    with open_case(case) as session, output.progress_bar("Exporting") as progress:
        person = speaker_called(session.contents, speaker)
        files = export_speaker_audio(session, person.id, out, _confirm(force), progress)
    _print_exported(session, files, as_json)


def _confirm(force: bool) -> Confirm:
    return (lambda _: None) if force else confirm_replacing


def _print_exported(session: Session, files: Sequence[Exported], as_json: bool) -> None:
    from forensic_gui.engine.audio_exports import NOT_LOGGED, exported_json

    if not session.store.writable:
        output.warn(NOT_LOGGED)
    if as_json:
        output.print_json(exported_json(files))
        return
    for file in files:
        verb = "Wrote" if file.written else "Already there:"
        output.say(f"{verb} {printable(file.path)} (SHA-256 {file.sha256})")
