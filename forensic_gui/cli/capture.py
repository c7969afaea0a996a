"""Commands that record takes."""

import math
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.stored import to_stored
from forensic_gui.base.words import clock, count
from forensic_gui.case import edits
from forensic_gui.case.contents import Entries
from forensic_gui.cli import output
from forensic_gui.cli.case_access import open_case, owner_from
from forensic_gui.cli.options import (
    all_of,
    case_argument,
    case_option,
    input_options,
    session_option,
    setup_from,
)
from forensic_gui.cli.replacing import confirm_replacing
from forensic_gui.options.capturing import Setup
from forensic_gui.options.settings import DEFAULTS

if TYPE_CHECKING:
    from forensic_gui.features.capture.recorder import Capture, Journal


def _take_options[F: Callable[..., Any]](command: F) -> F:
    return all_of(
        input_options,
        click.option("--microphone", multiple=True, help="A name for each channel's microphone."),
        click.option("--rate", type=int, default=Setup.rate_hz, show_default=True, help="In Hz."),
        click.option("--bits", type=int, default=Setup.bits, show_default=True),
        session_option,
    )(command)


@contextmanager
def _metering(capture: Capture) -> Iterator[None]:
    """Show the level on a terminal, and let Ctrl+C or a termination end the take cleanly."""
    ended = threading.Event()

    def show() -> None:
        while not ended.wait(0.1):
            live = capture.monitor.live
            level = 20 * math.log10(max((*live.peaks, 1e-5)))
            warning = "" if live.clipped_at_s is None else "  CLIPPED"
            speech = f"speech {live.net_speech_s:.0f} s"
            text = f"{clock(live.elapsed_s):>9}  {level:4.0f} dBFS  {speech}{warning}"
            click.echo(f"\r{text}", nl=False, err=True)
        click.echo(err=True)

    meter = threading.Thread(target=show)
    before = {
        n: signal.signal(n, lambda *_: capture.stop.set()) for n in (signal.SIGINT, signal.SIGTERM)
    }
    if sys.stderr.isatty():
        meter.start()
    try:
        yield
    finally:
        ended.set()
        if meter.is_alive():
            meter.join()
        for number, handler in before.items():
            signal.signal(number, handler)


def _say_outcome(capture: Capture, journal: Journal) -> None:
    live = capture.monitor.live
    output.say(
        f"{clock(journal.seconds or 0)} recorded, with {live.net_speech_s:.0f} s of speech and "
        f"{count(len(journal.dropouts), 'dropout')}."
    )
    for warning in journal.warnings(live.clipped_at_s):
        output.warn(warning)


def _require_whole(journal: Journal) -> None:
    if journal.interruption:
        raise Refusal(" ".join(journal.warnings(None)))


@click.command()
@click.argument("out", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seconds", type=click.FloatRange(0.1, 86_400), help="[default: until Ctrl+C]")
@click.option("--list-devices", is_flag=True, help="List the recording devices and stop.")
@click.option("--overwrite", "--force", is_flag=True, help="Replace OUT if it exists.")
@case_option
@click.option("--questioned", is_flag=True, help="With --case: add the take as questioned.")
@click.option("--suspect", metavar="NAME", help="With --case: add the take to this suspect.")
@_take_options
@output.json_option
def capture(out: Path | None, case: Path | None, as_json: bool, **options: Any) -> None:
    """Record to OUT.wav or into a case: 12 bits at 10 kHz, with the full stream beside it."""
    from forensic_gui.audio.devices import find_device, list_devices
    from forensic_gui.features.capture.recorder import Capture, Purpose, take_paths
    from forensic_gui.features.capture.takes import record_take, shortcomings, todays_session

    if options["list_devices"]:
        find_device("input")
        devices = list_devices("input")
        if as_json:
            output.print_json({"devices": msgspec.to_builtins(devices)})
        else:
            output.print_table(
                (d.number, d.name, count(d.channels, "channel"), "default" if d.default else "")
                for d in devices
            )
        return
    if (out is None) == (case is None) or (out and (options["questioned"] or options["suspect"])):
        raise click.UsageError("Give either OUT.wav, or --case with --questioned or --suspect.")
    owner = (
        owner_from(options["questioned"], options["suspect"]) if case else edits.Owner("questioned")
    )
    purpose = Purpose(
        *owner,
        Entries(session=printable(options["session"] or todays_session())),
        tuple(map(printable, options["microphone"])),
    )
    if out is not None and out.suffix.lower() != ".wav":
        raise Refusal(f"{printable(out)}: end the name in .wav.")
    overwrite = options["overwrite"]
    if out is not None and not overwrite:
        taken = [path for path in take_paths(out, setup_from(options)) if os.path.lexists(path)]
        confirm_replacing(taken, "--overwrite")
        overwrite = bool(taken)
    seconds = options["seconds"] or math.inf
    with ExitStack() as stack:
        session = stack.enter_context(open_case(case)) if case else None
        take = Capture(
            setup_from(options),
            session.contents.analysis.settings if session else DEFAULTS,
            purpose,
        )
        stack.enter_context(_metering(take))
        if session is None:
            journal = take.run(out, seconds, overwrite=overwrite)
        else:
            journal, kept = record_take(session, take, seconds)
            for warning in shortcomings(session, kept):
                output.warn(warning)
    _require_whole(journal)
    if not as_json:
        _say_outcome(take, journal)
        return
    found, live = take.monitor.segments.segmentation(), take.monitor.live
    analysis = {"segments": found.times_s.round(6).tolist(), "frames": found.frame_count}
    levels = {"net_speech_s": live.net_speech_s, "clipped": live.clipped_at_s is not None}
    output.print_json(to_stored(journal) | analysis | levels)


@click.command()
@case_argument
@click.option("--suspect", metavar="NAME", required=True, help="Who is recorded.")
@click.option("--prompts", type=click.Path(path_type=Path), help="A file of prompts.")
@_take_options
def guided(case: Path, suspect: str, prompts: Path | None, **options: Any) -> None:
    """Record a suspect prompt by prompt. Enter starts and stops each take."""
    from forensic_gui.features.capture.guided import GuidedSession, load_script
    from forensic_gui.features.capture.recorder import Capture, Purpose
    from forensic_gui.features.capture.takes import record_take, shortcomings, todays_session

    script, owner = load_script(prompts), owner_from(False, suspect)
    guided_session = GuidedSession(owner.name, printable(options["session"] or todays_session()))
    with open_case(case) as session:
        for prompt in script.prompts:
            output.say(f"\n{prompt.task}. {prompt.instruction}\n\n{script.text(prompt)}\n")
            while True:
                taken = guided_session.takes(session.contents, prompt.task)
                question = "(n)ext, (r)etake or (q)uit" if taken else "(r)ecord, (n)ext or (q)uit"
                answer = click.prompt(
                    question,
                    "n" if taken else "r",
                    type=click.Choice(list("rnq")),
                    show_choices=False,
                )
                if answer == "q":
                    return
                if answer == "n":
                    break
                purpose = Purpose(
                    *owner,
                    script.entries(prompt, guided_session.session),
                    tuple(map(printable, options["microphone"])),
                )
                take = Capture(setup_from(options), session.contents.analysis.settings, purpose)
                with _metering(take):
                    journal, kept = record_take(
                        session, take, started=partial(_stop_on_enter, take)
                    )
                _require_whole(journal)
                for warning in guided_session.supersede(session, kept) + shortcomings(
                    session, kept
                ):
                    output.warn(warning)
                _say_outcome(take, journal)
                output.say(script.progress(guided_session.net_speech_s(session)))


def _stop_on_enter(take: Capture) -> None:
    def wait() -> None:
        sys.stdin.readline()
        take.stop.set()

    output.say("Recording. Press Enter to stop.")
    threading.Thread(target=wait, daemon=True).start()


COMMANDS = (capture, guided)
