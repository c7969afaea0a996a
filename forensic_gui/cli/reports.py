"""Making a report, and checking a case."""

import sys
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from forensic_gui.base.files import printable
from forensic_gui.base.progress import part
from forensic_gui.cli import output
from forensic_gui.cli.case_access import open_case
from forensic_gui.cli.options import Options, all_of, case_argument, out_path, plots_path
from forensic_gui.engine.preferences import Preferences, load_preferences, save_preferences
from forensic_gui.options.layout import OPTIONAL_SECTIONS, Paper


def _laboratory_options[F: Callable[..., Any]](command: F) -> F:
    return all_of(
        click.option("--laboratory", help="The laboratory's name."),
        click.option("--logo", help="A PNG, JPEG or SVG file, or '' for none."),
        click.option("--paper", type=click.Choice(get_args(Paper), case_sensitive=False)),
    )(command)


def _preferences(options: Options) -> Preferences:
    if options["logo"]:
        options["logo"] = Path(options["logo"]).absolute()
    names = ("laboratory", "logo", "paper")
    given: Options = {name: printable(options[name]) for name in names if options[name] is not None}
    return replace(load_preferences(), **given)


@click.command()
@_laboratory_options
@output.json_option
def settings(as_json: bool, **options: Any) -> None:
    """Show or change the laboratory's name, logo and paper size."""
    preferences = _preferences(options)
    if any(value is not None for value in options.values()):
        from forensic_gui.reporting.build import layout_of

        layout_of(preferences)
        save_preferences(preferences)
    shown = {name: getattr(preferences, name) for name in ("laboratory", "logo", "paper")}
    if as_json:
        output.print_json(shown)
    else:
        output.print_table(shown.items())


@click.command()
@case_argument
@click.option("--out", required=True, type=out_path, help="The PDF to write.")
@click.option(
    "--without",
    multiple=True,
    type=click.Choice(list(OPTIONAL_SECTIONS)),
    help="Leave a section out.",
)
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="[default: today]")
@click.option("--plots", type=plots_path, help="Also save each plot here.")
@click.option("--plot-format", type=click.Choice(["png", "svg"]), default="png", show_default=True)
@_laboratory_options
@output.json_option
def report(
    case: Path, out: Path, date: datetime | None, plots: Path | None, as_json: bool, **options: Any
) -> None:
    """Write a case's report as PDF/A, from a fresh comparison."""
    from forensic_gui.reporting import build
    from forensic_gui.reporting.gathering import gather

    without = tuple(key for key in OPTIONAL_SECTIONS if key in options["without"])
    layout = build.layout_of(
        _preferences(options), without=without, day=(date or datetime.now()).date()
    )
    with open_case(case) as session, output.progress_bar("Reporting") as progress:
        material = gather(session, part(progress, 0, 0.8), without)
        build.export_report(session, material, layout, out, part(progress, 0.8, 1))
        if plots:
            build.export_plots(session, material, layout, plots, options["plot_format"])
    if not material.logged:
        output.warn("The case is read-only, so this report is not logged.")
    if as_json:
        output.print_json(material.json())
    else:
        output.say(f"Wrote {printable(out)}")


@click.command()
@case_argument
@click.option("--report", type=click.Path(path_type=Path), help="Also check this report.")
@output.json_option
def verify(case: Path, report: Path | None, as_json: bool) -> None:
    """Recheck the originals and the log, and recompute the results.

    Exits 1 if anything fails, and 3 if the record is intact but another version made a result that
    this one does not reproduce.
    """
    from forensic_gui.reporting import verification

    with output.progress_bar("Verifying") as progress:
        found = verification.verify_folder(case, report, progress)
    if as_json:
        output.print_json(found.json())
    else:
        lines = [f"{check.mark:6} {check.text}" for check in found.checks]
        output.say("\n".join([*lines, *found.notes, found.verdict]))
    sys.exit(found.status)


COMMANDS = (report, verify, settings)
