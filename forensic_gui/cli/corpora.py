"""Commands on corpora."""

from pathlib import Path
from typing import Any

import click

from forensic_gui.cli import output
from forensic_gui.cli.options import (
    condition_changes,
    condition_options,
    folder_path,
    out_path,
    settings_from,
    settings_options,
)
from forensic_gui.cli.population_options import population_options, request_from
from forensic_gui.methods.registry import AUTO, METHODS
from forensic_gui.options.condition import Condition

_outs = click.option(
    "--out",
    "outs",
    multiple=True,
    type=out_path,
    help="Write a .csv, .json or .pdf. May be repeated.",
)


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=folder_path)
@click.option("--method", type=click.Choice([*METHODS, AUTO]), default="gmm", show_default=True)
@click.option("--speakers", default=25, show_default=True, help="How many to draw at most.")
@_outs
@settings_options
@output.json_option
def study(
    folders: tuple[Path, ...], speakers: int, outs: tuple[Path, ...], as_json: bool, **options: Any
) -> None:
    """Run the 1998 paper's five variability experiments. Folders join by speaker and file stem."""
    from forensic_gui.case.contents import Analysis
    from forensic_gui.engine.exports import require_figures_path
    from forensic_gui.features.study import views
    from forensic_gui.features.study.running import run_study

    for out in outs:
        require_figures_path(out)
    analysis = Analysis(settings_from(options)).ordered_by(options["method"])
    with output.progress_bar("Studying") as progress:
        found = run_study(folders, analysis, speakers, progress)
    for out in outs:
        views.export_study(found, out)
    for note in found.notes:
        output.warn(note)
    if as_json:
        output.print_json(views.study_json(found))
        return
    output.say("\n".join(views.method_text(found)))
    for finding in found.findings:
        output.say(f"\nExperiment {finding.number}: {finding.title}\nIn the paper: {finding.paper}")
        if finding.problem:
            output.say(finding.problem)
        else:
            output.print_table(views.display_table(finding))


@click.command()
@population_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    type=click.Choice([*METHODS, AUTO]),
    help=f"May be repeated, to compare methods.  [default: {AUTO}]",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="A speaker model's file, or an installed one's name or hash. May be repeated.",
)
@click.option(
    "--seconds", type=click.FloatRange(3), help="Cut the questioned side to this net speech."
)
@condition_options
@_outs
@settings_options
@output.json_option
def validate(
    methods: tuple[str, ...],
    models: tuple[str, ...],
    outs: tuple[Path, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how good a method's likelihood ratios are on a population.

    The options from --codec to --microphone-db simulate a questioned condition.
    """
    from forensic_gui.case.contents import Analysis
    from forensic_gui.engine.exports import require_figures_path
    from forensic_gui.features.likelihood import standalone, wording

    if (request := request_from(options)) is None:
        raise click.UsageError("Give --population.")
    for out in outs:
        require_figures_path(out)
    analysis, condition = Analysis(settings_from(options)), Condition(**condition_changes(options))
    with output.progress_bar("Validating") as progress:
        found = standalone.validate(
            request, methods, analysis, condition, options["seconds"], progress, models=models
        )
    for out in outs:
        standalone.export_validations(found, out)
    for note in found.notes:
        output.warn(note)
    if as_json:
        output.print_json(found.json())
        return
    output.say(f"Population {found.population}. {standalone.METHOD}\n")
    if len(found.each) > 1:
        output.print_table(found.display_table())
    for system, own in found.by_system():
        output.say()
        output.print_table(system.facts() + wording.validation_facts(own.validation))


COMMANDS = (study, validate)
