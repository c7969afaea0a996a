"""Commands on a recording's listening chain."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.stored import to_stored
from forensic_gui.base.times import Span
from forensic_gui.case.finding import find_recording
from forensic_gui.cli import output
from forensic_gui.cli.case_access import (
    apply,
    case_commands,
    open_case,
    recording_argument,
    say_logged,
)
from forensic_gui.cli.options import case_argument, out_path, span_type
from forensic_gui.cli.replacing import confirm_replacing
from forensic_gui.features.hearing.edits import set_chain
from forensic_gui.options.chain import BANDS_HZ, LEVELLING, MAINS_HZ, NOISE, Chain


def chain_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that change a listening chain."""
    bands = ", ".join(map(str, BANDS_HZ))
    options = (
        click.option("--hum", type=click.Choice(list(MAINS_HZ)), help="Remove mains hum."),
        click.option("--noise-db", type=float, help=NOISE.help),
        click.option(
            "--eq",
            type=(int, float),
            multiple=True,
            metavar="HZ DB",
            help=f"The gain of one octave: {bands}.",
        ),
        click.option("--levelling-db", type=float, help=LEVELLING.help),
    )
    for option in reversed(options):
        command = option(command)
    return command


def changed_chain(chain: Chain, options: dict[str, Any]) -> Chain:
    """A chain with what `chain_options` gave."""
    given = {name: options[name] for name in ("hum", "noise_db", "levelling_db")}
    chain = replace(chain, **{name: value for name, value in given.items() if value is not None})
    return chain.with_gains(dict(options["eq"]))


@case_commands.command()
@case_argument
@recording_argument
@chain_options
@click.option("--reset", is_flag=True, help="First switch every step off.")
@output.json_option
def chain(case: Path, recording: str, reset: bool, as_json: bool, **options: Any) -> None:
    """Show or change how a recording is processed for listening. No analysis hears it."""
    changing = reset or any(value not in (None, ()) for value in options.values())
    with open_case(case, writable=changing) as session:
        found = find_recording(session.contents, recording)
        wanted = changed_chain(Chain() if reset else session.contents.chain(found.id), options)
        if as_json:
            session.store.apply(set_chain(found.id, wanted))
            output.print_json(to_stored(wanted))
        elif wanted != session.contents.chain(found.id):
            apply(session, set_chain(found.id, wanted))
        else:
            output.say(f"The listening chain of {found.name}: {wanted}")


@case_commands.command("listening-copy")
@case_argument
@recording_argument
@click.option("--out", type=out_path, required=True, help="The WAV file. Its recipe goes beside.")
@click.option("--selection", default=(0, math.inf), help="[default: all of it]", **span_type)
@output.json_option
def listening_copy(case: Path, recording: str, out: Path, selection: Span, as_json: bool) -> None:
    """Export a recording through its listening chain, marked as not for analysis."""
    from forensic_gui.features.hearing.copies import export_copy, recipe_path

    if not click.get_current_context().params["force"]:
        confirm_replacing([recipe_path(out)])
    with open_case(case) as session:
        found, logged = find_recording(session.contents, recording), len(session.store.snapshot.log)
        with output.progress_bar("Exporting") as progress:
            own = session.contents.chain(found.id)
            recipe = export_copy(session, found, own, out, selection, progress)
        if as_json:
            output.print_json(recipe)
        else:
            say_logged(session, logged)
