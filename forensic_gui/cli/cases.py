"""Commands on a case."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.progress import part
from forensic_gui.base.words import count
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents, Details, Entries, Recording, Speaker
from forensic_gui.case.sharing import share_channel, share_stretch
from forensic_gui.cli import output
from forensic_gui.cli.options import (
    case_argument,
    choices_from,
    method_option,
    out_path,
    population_options,
    proposition_options,
    reading_options,
    request_from,
    settings_from,
    settings_options,
    span_type,
    text_options,
    texts_from,
)

if TYPE_CHECKING:
    from forensic_gui.casework.session import Session

recording_argument = click.argument("recording")


def open_case(path: Path, *, writable: bool = True) -> "Session":
    from forensic_gui.casework import opening

    session, news = opening.open_case(path, writable=writable)
    for text in news:
        output.warn(text)
    return session


def find_recording(contents: Contents, text: str) -> Recording:
    """By its name, or by the number that `case show` gives it."""
    found = [r for r in contents.recordings if text in (r.name, str(r.id))]
    if len(found) != 1:
        cause = "several recordings have" if found else "no recording has"
        raise Refusal(f"{text}: {cause} that name. Give the number that `case show` lists.")
    return found[0]


def owner_from(questioned: bool, suspect: str | None) -> edits.Owner:
    if questioned == bool(suspect and suspect.strip()):
        raise click.UsageError("Give either --questioned or --suspect NAME.")
    return (
        edits.Owner("questioned")
        if questioned
        else edits.Owner("suspect", printable(suspect or ""))
    )


def _say_last(session: "Session", before: int) -> None:
    for entry in session.store.snapshot.log[before:]:
        output.say(entry.summary)


def apply(session: "Session", *changes: edits.Edit) -> None:
    before = len(session.store.snapshot.log)
    for change in changes:
        session.store.apply(change)
    _say_last(session, before)


@click.group("case")
def case_commands() -> None:
    """Make, fill and edit a case."""


@case_commands.command()
@case_argument
@text_options(Details)
def new(case: Path, **options: Any) -> None:
    """Make an empty case in a new folder."""
    from forensic_gui.casework.session import Session

    Session.create(case, Details(**texts_from(options, Details))).close()
    output.say(f"Made the case {printable(case)}")


@case_commands.command()
@case_argument
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--questioned", is_flag=True, help="Each file is a questioned recording.")
@click.option("--suspect", metavar="NAME", help="The files are this suspect's.")
@text_options(Entries)
@reading_options
def add(
    case: Path, files: tuple[Path, ...], questioned: bool, suspect: str | None, **options: Any
) -> None:
    """Copy recordings into a case. One that is refused does not stop the others."""
    from forensic_gui.casework.intake import arrivals

    found, rejected = arrivals(files, owner_from(questioned, suspect))
    entries = Entries(**texts_from(options, Entries))
    found = [replace(arrival, entries=entries) for arrival in choices_from(options).applied(found)]
    with open_case(case) as session:
        before = len(session.store.snapshot.log)
        with output.progress_bar("Importing") as progress:
            rejected += session.add(found, progress)
        _say_last(session, before)
    if rejected:
        raise Refusal("\n".join(str(rejection.cause) for rejection in rejected))


@case_commands.command()
@case_argument
@output.json_option
def show(case: Path, as_json: bool) -> None:
    """List a case's details and recordings."""
    with open_case(case, writable=False) as session:
        snapshot = session.store.snapshot
    contents = snapshot.contents
    recordings = [
        msgspec.to_builtins(recording)
        | {
            "speaker": (speaker := contents.get(Speaker, recording.speaker)).name,
            "role": speaker.role,
            "regions": msgspec.to_builtins(contents.regions_of(recording.id)),
        }
        for recording in contents.recordings
    ]
    details = msgspec.to_builtins(contents.details)
    if as_json:
        analysis = msgspec.to_builtins(contents.analysis)
        last_hash = snapshot.log[-1].hash if snapshot.log else None
        rooms = msgspec.to_builtins(contents.room_checks())
        lists = {
            "recordings": recordings,
            "room_checks": rooms,
            "population": contents.population and contents.population.statement(),
            "last_hash": last_hash,
        }
        output.print_json(details | analysis | lists)
        return
    texts = [(name.capitalize(), text) for name, text in details.items() if text]
    output.print_table([*texts, ("Settings", contents.analysis.settings.describe())])
    if contents.population:
        output.say(contents.population.statement())
    header = ("No.", "Role", "Speaker", "Recording", "Exhibit", "Channel", "Regions", "SHA-256")
    body = [
        (
            *(r["id"], r["role"], r["speaker"], r["name"], r["entries"]["exhibit"]),
            *(r["channel"] or "", len(r["regions"]), r["sha256"]),
        )
        for r in recordings
    ]
    output.print_table([header, *body])


@case_commands.command("set")
@case_argument
@text_options(Details)
def set_details(case: Path, **options: Any) -> None:
    """Change a case's details."""
    with open_case(case) as session:
        apply(session, edits.set_details(texts_from(options, Details)))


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
@text_options(Entries)
def edit(case: Path, recording: str, channel: int | None, label: str, **options: Any) -> None:
    """Change a recording's channel, regions or entries."""
    from forensic_gui.casework.regions import KINDS, require_within

    marks = [edits.Mark(a, b, kind, printable(label)) for kind in KINDS for a, b in options[kind]]
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        duration_s = session.bench.format(
            replace(found, channel=channel or found.channel)
        ).duration_s
        changes = [edits.set_entries(found.id, texts_from(options, Entries))]
        if channel:
            changes.append(edits.choose_channel(found.id, channel))
        if options["clear_regions"] and (regions := session.contents.regions_of(found.id)):
            changes.append(edits.remove_regions([region.id for region in regions]))
        if marks:
            require_within(marks, duration_s)
            changes.append(edits.add_regions(found.id, marks))
        if options["one_voice"]:
            changes.append(edits.confirm_one_voice(found.id))
        apply(session, *changes)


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
    region: tuple[tuple[float, float], ...],
) -> None:
    """Give a channel or regions of a recording to another person."""
    from forensic_gui.casework.regions import require_within

    owner = owner_from(questioned, suspect)
    if bool(channel) == bool(region):
        raise click.UsageError("Give either --channel or --region.")
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        if channel:
            session.bench.format(replace(found, channel=channel))
            apply(session, share_channel(found.id, owner, channel))
            return
        with naming(found.name):
            duration_s = session.bench.excerpt(session.contents, found).channel.format.duration_s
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
    """Import regions from a TextGrid, Audacity labels or CSV."""
    from forensic_gui.case.labels.files import read_labels
    from forensic_gui.casework.regions import KINDS, chosen_marks, require_within

    given = {label: kind for kind in KINDS for label in meanings[kind]}
    marks = chosen_marks(read_labels(file), tier, given)
    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        require_within(marks, session.bench.format(found).duration_s)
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
    selection: tuple[float, float],
) -> None:
    """Export a recording's regions, or a selection of its audio."""
    from forensic_gui.casework.regions import export_regions, export_selection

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


def _step_command(name: str, help_text: str) -> None:
    @case_commands.command(name, help=help_text)
    @case_argument
    def step(case: Path) -> None:
        with open_case(case) as session:
            before = len(session.store.snapshot.log)
            if len(getattr(session.store, name)().log) == before:
                raise Refusal(f"There is nothing to {name}.")
            _say_last(session, before)


_step_command("undo", "Take back the last change.")
_step_command("redo", "Make an undone change again.")


@case_commands.command()
@case_argument
@click.option("--out", type=out_path, help="Write the log as .csv or .json.")
@output.json_option
def log(case: Path, out: Path | None, as_json: bool) -> None:
    """Print or export the audit log."""
    from forensic_gui.case.log import breaks
    from forensic_gui.casework.exports import export_log

    with open_case(case, writable=out is not None) as session:
        entries = session.store.snapshot.log
        if out:
            export_log(session, out)
    for problem in breaks(entries):
        output.warn(problem)
    if as_json:
        output.print_json({"log": msgspec.to_builtins(entries)})
    elif out:
        output.say(f"Wrote {count(len(entries), 'row')} to {printable(out)}")
    else:
        output.print_table((e.number, e.time, e.who, e.action, e.summary) for e in entries)


@click.command()
@case_argument
@click.option("--out", type=out_path, help="Also write the results as .csv or .json.")
@method_option
@population_options
@proposition_options
@settings_options
@output.json_option
def compare(case: Path, out: Path | None, as_json: bool, **options: Any) -> None:
    """Run and store a case's comparison. Settings and a population given here become the case's."""
    from forensic_gui.casework.exports import export_results
    from forensic_gui.casework.results import require_result

    with open_case(case) as session, output.progress_bar("Comparing") as progress:
        settings = settings_from(options, session.contents.analysis.settings)
        session.store.apply(edits.set_settings(settings))
        if options["method"]:
            session.store.apply(edits.set_method(options["method"]))
        if request := request_from(options):
            from forensic_gui.casework.populations import adopt_population

            adopt_population(
                session, request, session.contents.analysis.method, part(progress, 0, 0.1)
            )
        comparison = session.recall() or session.compare(part(progress, 0.1, 1))
        require_result(comparison)
        if out:
            export_results(session, comparison, out)
        if not session.store.writable:
            output.warn("The case is read-only, so this result was neither stored nor logged.")
    output.print_comparison(comparison, as_json)


COMMANDS = (case_commands, compare)
