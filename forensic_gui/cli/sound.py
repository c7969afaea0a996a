"""Commands that use a microphone or a loudspeaker."""

import math
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from forensic_gui.base.capturing import Aids, Setup
from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.settings import DEFAULTS
from forensic_gui.base.words import clock, count
from forensic_gui.case import edits
from forensic_gui.case.contents import Entries
from forensic_gui.cli import output
from forensic_gui.cli.cases import find_recording, open_case, owner_from
from forensic_gui.cli.options import (
    F,
    Options,
    all_of,
    case_argument,
    choices_from,
    out_path,
    reading_options,
)

if TYPE_CHECKING:
    from forensic_gui.casework.capture import Capture, Journal

_case_option = click.option("--case", type=click.Path(path_type=Path), help="A case's folder.")
_session_option = click.option("--session", help="The recording session.  [default: today's date]")


def _input_options(command: F) -> F:
    return all_of(
        click.option("--device", help="The recording device's number, or part of its name."),
        click.option(
            "--channel", type=int, multiple=True, help="From 1. Give two for two microphones."
        ),
    )(command)


def _take_options(command: F) -> F:
    return all_of(
        _input_options,
        click.option("--microphone", multiple=True, help="A name for each channel's microphone."),
        click.option("--rate", type=int, default=Setup.rate_hz, show_default=True, help="In Hz."),
        click.option("--bits", type=int, default=Setup.bits, show_default=True),
        _session_option,
    )(command)


def _setup(options: Options) -> Setup:
    chosen = Setup(options["device"], options["channel"] or Setup.channels)
    return replace(
        chosen, rate_hz=options.get("rate", chosen.rate_hz), bits=options.get("bits", chosen.bits)
    )


@contextmanager
def _metering(capture: "Capture") -> Iterator[None]:
    """Show the level on a terminal, and let Ctrl+C or a termination end the take cleanly."""
    ended = threading.Event()

    def show() -> None:
        while not ended.wait(0.1):
            live = capture.monitor.live
            level = 20 * math.log10(max((*live.peaks, 1e-5)))
            warning = "  CLIPPED" * (live.clipped_at_s is not None)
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


def _say_outcome(capture: "Capture", journal: "Journal") -> None:
    live = capture.monitor.live
    output.say(
        f"{clock(journal.seconds or 0)} recorded, with {live.net_speech_s:.0f} s of speech and "
        f"{count(len(journal.dropouts), 'dropout')}."
    )
    for warning in journal.warnings(live.clipped_at_s):
        output.warn(warning)


def _require_whole(journal: "Journal") -> None:
    if journal.interruption:
        raise Refusal(" ".join(journal.warnings(None)))


@click.command()
@click.argument("out", required=False, type=out_path)
@click.option("--seconds", type=click.FloatRange(0.1, 86_400), help="[default: until Ctrl+C]")
@click.option("--list-devices", is_flag=True, help="List the recording devices and stop.")
@click.option("--overwrite", is_flag=True, help="Replace OUT if it exists.")
@_case_option
@click.option("--questioned", is_flag=True, help="With --case: add the take as questioned.")
@click.option("--suspect", metavar="NAME", help="With --case: add the take to this suspect.")
@_take_options
@output.json_option
def capture(out: Path | None, case: Path | None, as_json: bool, **options: Any) -> None:
    """Record to OUT.wav or into a case: 12 bits at 10 kHz, with the full stream beside it."""
    from forensic_gui.audio.devices import find_device, list_devices
    from forensic_gui.casework.capture import Capture, Purpose
    from forensic_gui.casework.takes import record_take, shortcomings, todays_session

    if options["list_devices"]:
        find_device("input")
        devices = list_devices("input")
        if as_json:
            output.print_json({"devices": msgspec.to_builtins(devices)})
        else:
            output.print_table(
                (d.number, d.name, count(d.channels, "channel"), "default" * d.default)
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
    seconds = options["seconds"] or math.inf
    with ExitStack() as stack:
        session = stack.enter_context(open_case(case)) if case else None
        take = Capture(
            _setup(options), session.contents.analysis.settings if session else DEFAULTS, purpose
        )
        stack.enter_context(_metering(take))
        if session is None:
            journal = take.run(out, seconds, overwrite=options["overwrite"])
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
    output.print_json(msgspec.to_builtins(journal) | analysis | levels)


@click.command()
@case_argument
@click.option("--suspect", metavar="NAME", required=True, help="Who is recorded.")
@click.option("--prompts", type=click.Path(path_type=Path), help="A file of prompts.")
@_take_options
def guided(case: Path, suspect: str, prompts: Path | None, **options: Any) -> None:
    """Record a suspect prompt by prompt. Enter starts and stops each take."""
    from forensic_gui.casework.capture import Capture, Purpose
    from forensic_gui.casework.guided import Sitting, load_script
    from forensic_gui.casework.takes import record_take, shortcomings, todays_session

    script, owner = load_script(prompts), owner_from(False, suspect)
    sitting = Sitting(owner.name, printable(options["session"] or todays_session()))
    with open_case(case) as session:
        for prompt in script.prompts:
            output.say(f"\n{prompt.task}. {prompt.instruction}\n\n{script.text(prompt)}\n")
            while True:
                taken = sitting.takes(session.contents, prompt.task)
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
                    script.entries(prompt, sitting.session),
                    tuple(map(printable, options["microphone"])),
                )
                take = Capture(_setup(options), session.contents.analysis.settings, purpose)
                with _metering(take):
                    journal, kept = record_take(
                        session, take, started=partial(_stop_on_enter, take)
                    )
                _require_whole(journal)
                for warning in sitting.supersede(session, kept) + shortcomings(session, kept):
                    output.warn(warning)
                _say_outcome(take, journal)
                output.say(script.progress(sitting.net_speech_s(session)))


def _stop_on_enter(take: "Capture") -> None:
    def wait() -> None:
        sys.stdin.readline()
        take.stop.set()

    output.say("Recording. Press Enter to stop.")
    threading.Thread(target=wait, daemon=True).start()


@click.command()
@click.argument("recording")
@_case_option
@click.option("--selection", type=(float, float), default=(0, math.inf), metavar="START_S END_S")
@click.option("--only", type=click.Choice(["included", "segments"]), help="Play only these parts.")
@click.option("--against", metavar="RECORDING", help="Alternate with this one, at equal loudness.")
@click.option("--gain-db", type=float, default=0)
@click.option("--band", type=(float, float), metavar="LOW_HZ HIGH_HZ", help="Filter to this band.")
@click.option("--speed", type=float, default=1, help="From 0.5 to 1, at the same pitch.")
@click.option("--loop", is_flag=True, help="Repeat until Ctrl+C.")
@click.option("--device", help="The playback device's number, or part of its name.")
@reading_options
def play(recording: str, case: Path | None, against: str | None, **options: Any) -> None:
    """Play a file or, with --case, one of a case's recordings."""
    from forensic_gui.audio import player
    from forensic_gui.casework.intake import Arrival
    from forensic_gui.casework.listening import Part, Passage, alternation, clips_of
    from forensic_gui.casework.session import Session

    aids = Aids(options["gain_db"], options["band"], options["speed"], options["loop"])
    names = [recording, against] if against else [recording]
    with open_case(case, writable=False) if case else Session.unsaved() as session:
        if not case:
            files = [
                Arrival(Path(name), edits.Owner("questioned"), printable(name)) for name in names
            ]
            for rejection in session.add(choices_from(options).applied(files)):
                raise rejection.cause
        contents = session.contents
        found = [find_recording(contents, name) for name in names] if case else contents.recordings
        part: Part = options["only"] or "everything"
        first, *others = (
            Passage(found[0], options["selection"], part),
            *(Passage(r, part=part) for r in found[1:]),
        )
        clips = (
            alternation(session.bench, contents, (first, others[0]))
            if others
            else clips_of(session.bench, contents, first)
        )
        player.play(clips, aids, options["device"], lambda *_: None)


@click.command()
@click.option("--impulse-response", metavar="FILE", help="Use this instead of playing a sweep.")
@click.option("--silence", metavar="FILE", help="A recording of the silent room.")
@click.option("--speech", metavar="FILE", help="Continuous speech, at the same gain as --silence.")
@click.option("--full-scale-db", type=float, help="The sound pressure level that gives 0 dBFS.")
@click.option("--loudspeaker", help="The device that plays the sweep.")
@_input_options
@_case_option
@_session_option
@output.json_option
def room(case: Path | None, as_json: bool, **options: Any) -> None:
    """Measure a room against the 1998 paper's studio: live, or from the files given."""
    from forensic_gui.casework import room_check
    from forensic_gui.casework.files import Choices, read_channel
    from forensic_gui.casework.takes import todays_session

    setup, choices = _setup(options), Choices(next(iter(options["channel"]), None))
    response, *files = (options[name] for name in ("impulse_response", "silence", "speech"))
    if files[1] and not files[0]:
        raise click.UsageError("--speech needs --silence.")
    with ExitStack() as stack:
        session = stack.enter_context(open_case(case)) if case else None
        if response or any(files):
            silence, speech = (
                room_check.Sound(*read_channel(f, choices)) if f else None for f in files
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
                edits.add_room_check(printable(options["session"] or todays_session()), measured)
            )
    if as_json:
        output.print_json(msgspec.to_builtins(measured) | {"verdict": measured.verdict()})
        return
    rows = ((f.measure, f.value, f.paper, f.verdict) for f in measured.findings())
    output.print_table([("Measure", "Here", "The paper's studio", "Verdict"), *rows])
    output.say("\n".join(filter(None, [measured.band_text(), measured.verdict()])))


COMMANDS = (capture, guided, play, room)
