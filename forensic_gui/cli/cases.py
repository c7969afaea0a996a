"""Commands on a whole case."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import part
from forensic_gui.base.stored import to_stored
from forensic_gui.base.words import count
from forensic_gui.case import edits
from forensic_gui.case.contents import Details, Entries, Speaker
from forensic_gui.cli import output
from forensic_gui.cli.case_access import apply, case_commands, open_case, owner_from, say_logged
from forensic_gui.cli.options import (
    case_argument,
    choices_from,
    method_option,
    out_path,
    reading_options,
    settings_from,
    settings_options,
    text_options,
    texts_from,
)
from forensic_gui.cli.population_options import (
    population_options,
    proposition_options,
    request_from,
)


@case_commands.command()
@case_argument
@text_options(Details)
def new(case: Path, **options: Any) -> None:
    """Make an empty case in a new folder."""
    from forensic_gui.engine.session import Session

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
    from forensic_gui.engine.intake import arrivals

    found, rejected = arrivals(files, owner_from(questioned, suspect))
    entries = Entries(**texts_from(options, Entries))
    found = [replace(arrival, entries=entries) for arrival in choices_from(options).applied(found)]
    with open_case(case) as session:
        before = len(session.store.snapshot.log)
        with output.progress_bar("Importing") as progress:
            rejected += session.add(found, progress)
        say_logged(session, before)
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
    recordings: list[dict[str, Any]] = [
        to_stored(recording)
        | {
            "speaker": (speaker := contents.get(Speaker, recording.speaker)).name,
            "role": speaker.role,
            "regions": to_stored(contents.regions_of(recording.id)),
            "listening_chain": to_stored(contents.chain(recording.id)),
        }
        for recording in contents.recordings
    ]
    details = to_stored(contents.details)
    if as_json:
        analysis = to_stored(contents.analysis)
        last_hash = snapshot.log[-1].hash if snapshot.log else None
        rooms = to_stored(contents.room_checks())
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


def _step_command(name: str, help_text: str) -> None:
    @case_commands.command(name, help=help_text)
    @case_argument
    def step(case: Path) -> None:
        with open_case(case) as session:
            before = len(session.store.snapshot.log)
            if len(getattr(session.store, name)().log) == before:
                raise Refusal(f"There is nothing to {name}.")
            say_logged(session, before)


_step_command("undo", "Take back the last change.")
_step_command("redo", "Make an undone change again.")


@case_commands.command()
@case_argument
@click.option("--out", type=out_path, help="Write the log as .csv or .json.")
@output.json_option
def log(case: Path, out: Path | None, as_json: bool) -> None:
    """Print or export the audit log."""
    from forensic_gui.case.log import breaks
    from forensic_gui.engine.exports import export_log

    with open_case(case, writable=out is not None) as session:
        entries = session.store.snapshot.log
        if out:
            export_log(session, out)
    for problem in breaks(entries):
        output.warn(problem)
    if as_json:
        output.print_json({"log": list(map(asdict, entries))})
    elif out:
        output.say(f"Wrote {count(len(entries), 'row')} to {printable(out)}")
    else:
        output.print_table((e.number, e.time, e.who, e.action, e.summary) for e in entries)


@case_commands.command()
@case_argument
@click.argument("entry", type=int, required=False)
@output.json_option
def results(case: Path, entry: int | None, as_json: bool) -> None:
    """List the stored results, or show the one of a log ENTRY as it was stored."""
    from forensic_gui.engine.stored_results import results_table, stored_results
    from forensic_gui.features.review.kinds import KINDS

    with open_case(case, writable=False) as session:
        stored = stored_results(session.store, KINDS)
    if entry is not None and not (stored := [own for own in stored if own.entry.number == entry]):
        raise Refusal(f"Log entry {entry} stored no result. Without ENTRY, this lists them.")
    if as_json:
        output.print_json({"results": [own.json() for own in stored]})
    elif entry is None:
        output.print_table(results_table(stored))
    else:
        output.say(stored[0].heading)
        output.print_table(stored[0].table())
        output.say(stored[0].entry.summary)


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
    from forensic_gui.features.comparison.kind import compare_and_record, recalled_comparison
    from forensic_gui.features.comparison.other_versions import notes_on_other_versions
    from forensic_gui.features.comparison.result_tables import export_results
    from forensic_gui.features.comparison.results import require_every_recording, require_result

    with open_case(case) as session, output.progress_bar("Comparing") as progress:
        settings = settings_from(options, session.contents.analysis.settings)
        session.store.apply(edits.set_settings(settings))
        if options["method"]:
            session.store.apply(edits.set_method(options["method"]))
        if request := request_from(options):
            from forensic_gui.features.likelihood.adoption import adopt_population

            adopt_population(
                session, request, session.contents.analysis.method, part(progress, 0, 0.1)
            )
        comparison = recalled_comparison(session)
        if comparison is None:
            comparison = compare_and_record(session, part(progress, 0.1, 1))
        require_result(comparison)
        require_every_recording(comparison)
        for note in notes_on_other_versions(session, comparison):
            output.warn(note)
        if out:
            export_results(session, comparison, out)
        if not session.store.writable:
            output.warn("The case is read-only, so this result was neither stored nor logged.")
    output.print_comparison(comparison, as_json)


COMMANDS = (case_commands, compare)
