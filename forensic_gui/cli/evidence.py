"""Commands on a case's reference population, conditions and disclosure."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensic_gui.base.files import printable
from forensic_gui.base.words import count
from forensic_gui.case import edits
from forensic_gui.case.finding import find_recording
from forensic_gui.case.population import Controls
from forensic_gui.cli import output
from forensic_gui.cli.case_access import apply, case_commands, open_case, recording_argument
from forensic_gui.cli.options import case_argument, condition_changes, condition_options
from forensic_gui.cli.population_options import (
    population_options,
    proposition_options,
    request_from,
)
from forensic_gui.features.populations.edits import leave_out_control, set_condition, set_population
from forensic_gui.methods.registry import AUTO, METHODS
from forensic_gui.models import installation

if TYPE_CHECKING:
    from forensic_gui.features.populations.choosing import PopulationRequest

_new_folder = click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="A folder that does not exist yet.",
)


@case_commands.command()
@case_argument
@population_options
@click.option(
    "--method", type=click.Choice([*METHODS, AUTO]), default=AUTO, help="What gives the LRs."
)
@proposition_options
@click.option("--remove", is_flag=True, help="Go on without one.")
def population(case: Path, method: str, remove: bool, **options: Any) -> None:
    """Log the reference population, both propositions and the method of the likelihood ratios.

    Without --population, the case's stays, and only the answers or controls that are given change.
    """
    from forensic_gui.features.likelihood.adoption import adopt_population, present_request

    with open_case(case) as session, output.progress_bar("Reading the population") as progress:
        present = session.contents.population
        request = request_from(options, present_request(present) if present else None)
        if remove == bool(request):
            raise click.UsageError("Give either --population or --remove.")
        if present and request and request.keep_recordings:
            _require_no_set_lost(present.controls, request)
            if method == AUTO:
                method = present.method
        if request is None:
            apply(session, set_population(None))
        else:
            output.say(adopt_population(session, request, method, progress).statement())


def _require_no_set_lost(present: Controls | None, request: PopulationRequest) -> None:
    """New controls replace both sets, which one who adds the second would not expect."""
    if present is None or request.keep_controls or request.same_conditions:
        return
    if (present.known and not request.controls) or (
        present.questioned and not request.controls_questioned
    ):
        raise click.UsageError(
            "That would drop the case's controls in the other condition. Give both --controls and "
            "--controls-questioned or, for one set in place of both, --same-conditions."
        )


@case_commands.command()
@case_argument
@click.argument("speaker")
@click.option("--leave-out", "reason", metavar="REASON", help="Stop using this control.")
@click.option("--restore", is_flag=True, help="Use this control again.")
def control(case: Path, speaker: str, reason: str | None, restore: bool) -> None:
    """Leave one control out, or use it again. Dropping high scorers works against the suspect."""
    if restore == (reason is not None):
        raise click.UsageError("Give either --leave-out with a reason, or --restore.")
    with open_case(case) as session:
        apply(session, leave_out_control(speaker, None if reason is None else printable(reason)))


@case_commands.command()
@case_argument
@recording_argument
@condition_options
@click.option("--measured", is_flag=True, help="Go back to what is measured.")
@click.option("--listen", is_flag=True, help="Play a population recording in this condition.")
def condition(case: Path, recording: str, measured: bool, listen: bool, **options: Any) -> None:
    """Show, hear or correct what the population is put through to match a recording."""
    from forensic_gui.audio.player import Treatment, play
    from forensic_gui.features.likelihood.preview import example, measured_condition

    with open_case(case) as session:
        found = find_recording(session.contents, recording)
        with output.progress_bar("Measuring") as progress:
            own = measured_condition(session.speech_store, session.contents, found, progress)
        chosen = None if measured else found.condition
        if changes := condition_changes(options):
            chosen = replace(chosen or own, **changes)
        apply(session, set_condition(found.id, chosen))
        output.say(f"Measured: {own}\nIn use: {chosen or own}")
        if listen:
            clips = example(session.speech_store, session.contents, found, chosen or own, 0)
            play(clips, Treatment, None, lambda *_: None)


@case_commands.command("model")
@case_argument
@click.option("--remove", is_flag=True, help="Go on without one.")
def set_model(case: Path, remove: bool) -> None:
    """Make the installed neural model the case's."""
    with open_case(case) as session:
        model = None if remove else installation.named(installation.require_installed())
        apply(session, edits.set_model(model))


@case_commands.command()
@case_argument
@_new_folder
def corpus(case: Path, out: Path) -> None:
    """Export the takes of guided recordings as a corpus."""
    from forensic_gui.features.capture.corpus_export import export_corpus

    with open_case(case) as session, output.progress_bar("Exporting") as progress:
        takes = export_corpus(session, out, progress)
    output.say(
        f"Wrote {count(takes, 'take')} to {printable(out)}. Fill in the sexes in speakers.csv."
    )


@click.command()
@case_argument
@_new_folder
@click.option("--with-audio", is_flag=True, help="Include the reference population's recordings.")
def disclose(case: Path, out: Path, with_audio: bool) -> None:
    """Export a case with all that `verify` needs on another machine, offline."""
    from forensic_gui.features.review import disclosure

    with open_case(case) as session, output.progress_bar("Exporting") as progress:
        disclosure.disclose(session, out, with_audio, progress)
    output.say(f"Wrote {printable(out)}")
