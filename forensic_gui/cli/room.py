"""The command that checks a room."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.files import printable
from forensic_gui.base.stored import to_stored
from forensic_gui.cli import output
from forensic_gui.cli.case_access import open_case
from forensic_gui.cli.options import case_option, input_options, session_option, setup_from
from forensic_gui.features.capture.edits import add_room_check


@click.command()
@click.option("--impulse-response", metavar="FILE", help="Use this instead of playing a sweep.")
@click.option("--silence", metavar="FILE", help="A recording of the silent room.")
@click.option("--speech", metavar="FILE", help="Continuous speech, at the same gain as --silence.")
@click.option("--full-scale-db", type=float, help="The sound pressure level that gives 0 dBFS.")
@click.option("--loudspeaker", help="The device that plays the sweep.")
@input_options
@case_option
@session_option
@output.json_option
def room(case: Path | None, as_json: bool, **options: Any) -> None:
    """Measure a room against the 1998 paper's studio: live, or from the files given."""
    from forensic_gui.engine.files import Choices, read_channel
    from forensic_gui.features.capture import room_check
    from forensic_gui.features.capture.takes import todays_session

    setup, choices = setup_from(options), Choices(next(iter(options["channel"]), None))
    response, *files = (options[name] for name in ("impulse_response", "silence", "speech"))
    if files[1] and not files[0]:
        raise click.UsageError("--speech needs --silence.")
    with ExitStack() as stack:
        session = stack.enter_context(open_case(case)) if case else None
        if response or any(files):
            silence, speech = (
                room_check.RoomSound(*read_channel(f, choices)) if f else None for f in files
            )
            seen = room_check.Observations(
                silence, speech, room_check.read_response(response, choices) if response else None
            )
        else:
            silence = room_check.listen(
                setup, room_check.SILENCE_S, started=lambda: output.warn("Keep silent…")
            )
            speech = room_check.listen(
                setup,
                room_check.SPEECH_S,
                started=lambda: output.warn("Now speak, without pausing…"),
            )
            output.warn("Keep silent during the sweep…")
            seen = room_check.Observations(
                silence, speech, room_check.sweep_room(setup, options["loudspeaker"])
            )
        measured = seen.measure(options["full_scale_db"])
        if session:
            session.store.apply(
                add_room_check(printable(options["session"] or todays_session()), measured)
            )
    if as_json:
        output.print_json(to_stored(measured) | {"verdict": measured.verdict()})
        return
    rows = ((f.measure, f.value, f.paper, f.verdict) for f in measured.findings())
    output.print_table([("Measure", "Here", "The paper's studio", "Verdict"), *rows])
    output.say("\n".join(filter(None, [measured.band_text(), measured.verdict()])))
