"""The commands that look after the population library."""

from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.words import normalised
from forensic_gui.case.population import SET_ORIGINS
from forensic_gui.cli import output
from forensic_gui.cli.options import Options, all_of, folder_path
from forensic_gui.features.populations import library
from forensic_gui.features.populations.library import LibraryEntry

if TYPE_CHECKING:
    from forensic_gui.features.populations.sheet import Sheet

_TEXTS = {
    "rename": "name",
    "source": "source",
    "consent": "consent",
    "questioned_set": "questioned_origin",
    "questioned_set_note": "questioned_note",
}
"""Each option's field of the entry."""
_LABELS = {
    "as_speaker": "speaker",
    "sex": "sex",
    "session": "session",
    "language": "language",
    "style": "style",
}
"""Each option's column of the grid."""


def _entry_options[F: Callable[..., Any]](command: F) -> F:
    return all_of(
        click.option("--source", help="Where its recordings come from, for the report."),
        click.option("--consent", help="What its speakers agreed to."),
        click.option(
            "--questioned", type=folder_path, help="The same speakers in the questioned condition."
        ),
        click.option(
            "--questioned-set",
            type=click.Choice(list(SET_ORIGINS), case_sensitive=False),
            help="How those were made.",
        ),
        click.option("--questioned-set-note", help="The same in your own words."),
        click.option(
            "--separate-sessions/--no-separate-sessions",
            default=None,
            help="Confirm that a speaker's sessions, as shown, are separate occasions.",
        ),
        click.option(
            "--confirm",
            is_flag=True,
            help="Accept the speakers, sexes, languages and styles that are guessed from names.",
        ),
        click.option(
            "--table",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Take labels from this table of speakers.",
        ),
        click.option("--tick-out", multiple=True, metavar="SPEAKER", help="Do not use them."),
        output.json_option,
    )(command)


@click.group(invoke_without_command=True)
@output.json_option
@click.pass_context
def population(context: click.Context, as_json: bool) -> None:
    """Name, label and check the laboratory's corpora. --population takes their names."""
    if context.invoked_subcommand is None:
        context.invoke(list_corpora, as_json=as_json)


@population.command("list")
@output.json_option
def list_corpora(as_json: bool) -> None:
    """List the library's corpora."""
    entries, problems = library.list_entries()
    for problem in problems:
        output.warn(problem)
    folder = printable(library.library_folder())
    if as_json:
        output.print_json({"library": folder, "populations": list(map(_entry_json, entries))})
        return
    if entries:
        rows = [(entry.name, entry.folder, entry.source) for entry in entries]
        output.print_table([("Name", "Folder", "Source"), *rows])
    output.say(f"The library is in {folder}" + ("." if entries else ", and has no corpora yet."))


@population.command()
@click.argument("name")
@click.argument("folder", type=folder_path)
@_entry_options
def add(name: str, folder: Path, as_json: bool, **options: Any) -> None:
    """Add a corpus, and show its counts and problems."""
    entry = LibraryEntry(printable(name), str(folder.absolute()))
    _show(_save(entry, None, options), as_json)


@population.command()
@click.argument("name")
@click.option("--files", is_flag=True, help="List each file's labels. A guess is marked with ?.")
@click.option("--check-audio", is_flag=True, help="Look for unusable files and shared audio too.")
@output.json_option
def show(name: str, files: bool, check_audio: bool, as_json: bool) -> None:
    """Show a corpus's counts, and all its problems."""
    _show(library.load_entry(printable(name)), as_json, files=files, check_audio=check_audio)


@population.command("set")
@click.argument("name")
@click.option("--speaker", multiple=True, help="Label this speaker's files.")
@click.option("--file", multiple=True, metavar="PATTERN", help="Label these: anna/1.wav, or '*'.")
@click.option("--as-speaker", help="Their speaker.")
@click.option("--sex", help="Their speaker's sex: F or M.")
@click.option("--session", help="Their session.")
@click.option("--language", help="Their language.")
@click.option("--style", help="Their speaking style.")
@click.option("--tick-in", multiple=True, metavar="SPEAKER", help="Use them again.")
@click.option("--rename", help="The corpus's new name.")
@click.option("--folder", type=folder_path, help="Where the corpus is now.")
@click.option("--no-questioned", is_flag=True, help="Drop the folder in the questioned condition.")
@click.option("--forget-missing", is_flag=True, help="Drop the labels of files that are gone.")
@_entry_options
def change(name: str, as_json: bool, **options: Any) -> None:
    """Label files, tick speakers out or in, or change a corpus's notes."""
    if bool(options["speaker"] or options["file"]) != any(options[o] is not None for o in _LABELS):
        raise click.UsageError("Give labels together with the --speaker or --file that gets them.")
    entry = library.load_entry(printable(name))
    _show(_save(entry, entry.name, options), as_json)


@population.command()
@click.argument("name")
def remove(name: str) -> None:
    """Take a corpus out of the library. Its files, and the cases that use it, are not touched."""
    library.remove_entry(printable(name))
    output.say(f"Removed “{printable(name)}” from the library.")


@population.command("folder")
@click.argument("folder", type=folder_path, required=False)
@click.option("--own", is_flag=True, help="Go back to your own library.")
def choose_folder(folder: Path | None, own: bool) -> None:
    """Show the library's folder, or use another, such as one that the laboratory shares."""
    if folder and own:
        raise click.UsageError("Give either a folder or --own.")
    if folder or own:
        library.use_library_folder(folder)
    output.say(printable(library.library_folder()))


def _save(entry: LibraryEntry, former_name: str | None, options: Options) -> LibraryEntry:
    from forensic_gui.features.populations.scanning import scan

    with output.progress_bar("Reading the folders") as progress:
        sheet = scan(_with_notes(entry, options), progress)
    if former_name is None and sheet.changes.unreadable_folders:
        raise Refusal("\n".join(sheet.changes.unreadable_folders))
    sheet = _labelled(sheet, options)
    for option, out in (("tick_out", True), ("tick_in", False)):
        sheet = sheet.with_ticks(
            [normalised(printable(name)) for name in options.get(option, ())], out=out
        )
    if options.get("forget_missing"):
        sheet = sheet.without_missing()
    if options["confirm"]:
        sheet = sheet.with_guesses_accepted()
    if options["separate_sessions"]:
        sheet = sheet.with_sessions_seen()
    return library.save_entry(sheet.as_entry(), former_name)


def _with_notes(entry: LibraryEntry, options: Options) -> LibraryEntry:
    fields: Options = {}
    if options["questioned"] or options.get("no_questioned"):
        fields = {"questioned": "", "questioned_origin": "unknown", "questioned_note": ""}
    for name in ("folder", "questioned"):
        if options.get(name):
            fields[name] = str(options[name].absolute())
    for name, field in _TEXTS.items():
        if options.get(name) is not None:
            fields[field] = printable(options[name])
    if options["separate_sessions"] is not None:
        fields["separate_sessions"] = options["separate_sessions"]
    entry = replace(entry, **fields)
    if options["questioned"] and not options["questioned_set"]:
        raise click.UsageError("Say with --questioned-set how those recordings were made.")
    if not entry.questioned and (options["questioned_set"] or options["questioned_set_note"]):
        raise click.UsageError("--questioned-set is about --questioned, which is absent.")
    return entry


def _labelled(sheet: Sheet, options: Options) -> Sheet:
    from forensic_gui.base.tables import read_text

    if path := options["table"]:
        with naming(printable(path)):
            if (from_table := sheet.with_table(read_text(path))) is None:
                raise Refusal("it needs a column headed speaker, and another such as sex.")
        sheet = from_table
    speakers = [normalised(printable(name)) for name in options.get("speaker", ())]
    sheet.require_speakers(speakers)
    rows = {row for speaker in speakers for row in sheet.rows_by_speaker[speaker]}
    for pattern in (
        normalised(printable(text)).replace("\\", "/") for text in options.get("file", ())
    ):
        names = enumerate(normalised(file.record.name) for file in sheet.files)
        fitting = {row for row, name in names if name == pattern or fnmatchcase(name, pattern)}
        if not fitting:
            raise Refusal(f"No file of “{sheet.entry.name}” is called {pattern}.")
        rows |= fitting
    for option, column in _LABELS.items():
        if options.get(option) is not None:
            sheet = sheet.filled(rows, column, printable(options[option]))
    return sheet


def _entry_json(entry: LibraryEntry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "folder": entry.folder,
        "questioned": entry.questioned or None,
        "questioned_set": entry.questioned_origin if entry.questioned else None,
        "questioned_set_note": entry.questioned_note,
        "source": entry.source,
        "consent": entry.consent,
        "separate_sessions": entry.separate_sessions,
        "ticked_out": list(entry.ticked_out),
    }


def _show(
    entry: LibraryEntry, as_json: bool, *, files: bool = False, check_audio: bool = False
) -> None:
    from forensic_gui.features.populations.census import AudioFindings, take_census
    from forensic_gui.features.populations.scanning import scan

    with output.progress_bar("Reading the folders") as progress:
        sheet, audio = scan(entry, progress), AudioFindings()
    if check_audio:
        from forensic_gui.features.likelihood import audio_check

        with output.progress_bar("Checking the audio") as progress:
            audio = audio_check.check_audio(sheet, progress)
    census = take_census(sheet, audio)
    entry = replace(entry, ticked_out=tuple(own.name for own in census.speakers if own.ticked_out))
    if as_json:
        listing = {"files": _files_json(sheet)} if files else {}
        output.print_json(_entry_json(entry) | census.json() | listing)
        return
    origin = " ".join([f"{SET_ORIGINS[entry.questioned_origin]}.", entry.questioned_note])
    facts = [("Name", entry.name), ("Folder", entry.folder)]
    if entry.questioned:
        facts += [("Questioned condition", entry.questioned), ("", origin)]
    facts += [("Source", entry.source or "Not given"), ("Consent", entry.consent or "Not given")]
    facts.append(("Ticked out", ", ".join(entry.ticked_out) or "Nobody"))
    output.print_table(facts)
    if files:
        output.say()
        output.print_table(_files_table(sheet))
    output.say(f"\n{census.summary()}")
    for problem in census.problems:
        output.say(f"- {problem.text}")
    if not census.problems:
        output.say("No problems were found.")


def _files_json(sheet: Sheet) -> list[dict[str, Any]]:
    listing = []
    for row, file in enumerate(sheet.files):
        labels = {column: sheet.label(row, column) for column in _LABELS.values()}
        listing.append(
            {"file": file.record.name, "questioned": file.record.questioned}
            | {column: label.text for column, label in labels.items()}
            | {"guessed": [column for column, label in labels.items() if label.guessed]}
        )
    return listing


def _files_table(sheet: Sheet) -> list[list[str]]:
    table = [["File", *(column.capitalize() for column in _LABELS.values())]]
    for row, file in enumerate(sheet.files):
        labels = (sheet.label(row, column) for column in _LABELS.values())
        texts = [f"{label.text}?" if label.guessed else label.text for label in labels]
        table.append([file.record.title, *texts])
    return table
