"""The command that plays."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from forensic_gui.base.files import printable
from forensic_gui.case import edits
from forensic_gui.case.finding import find_recording
from forensic_gui.cli import output
from forensic_gui.cli.case_access import open_case
from forensic_gui.cli.hearing import chain_options, changed_chain
from forensic_gui.cli.options import (
    case_option,
    choices_from,
    reading_options,
    span_type,
)
from forensic_gui.features.diarization import edits as diarization_edits
from forensic_gui.options.capturing import Aids
from forensic_gui.options.chain import Chain


@click.command()
@click.argument("recording")
@case_option
@click.option("--selection", default=(0, math.inf), **span_type)
@click.option("--only", type=click.Choice(["included", "segments"]), help="Play only these parts.")
@click.option("--speaker", help="With --case: play only this proposed speaker.")
@click.option("--against", metavar="RECORDING", help="Alternate with this one, at equal loudness.")
@click.option("--gain-db", type=float, default=0)
@click.option("--band", type=(float, float), metavar="LOW_HZ HIGH_HZ", help="Filter to this band.")
@click.option("--speed", type=float, default=1, help="From 0.5 to 1, at the same pitch.")
@click.option("--loop", is_flag=True, help="Repeat until Ctrl+C.")
@click.option("--original", is_flag=True, help="With --case: without the stored listening chain.")
@chain_options
@click.option("--device", help="The playback device's number, or part of its name.")
@reading_options
def play(recording: str, case: Path | None, against: str | None, **options: Any) -> None:
    """Play a file or, with --case, one of a case's recordings.

    The options of the listening chain hold for this once, and are not stored.
    """
    from forensic_gui.audio import player
    from forensic_gui.engine.intake import Arrival
    from forensic_gui.engine.listening import Part, Passage, alternation, clips_of
    from forensic_gui.engine.session import Session
    from forensic_gui.features.hearing.playing import chains_of, is_processed, treatment

    aids = Aids(options["gain_db"], options["band"], options["speed"], options["loop"])
    names = [recording, against] if against else [recording]
    with open_case(case, writable=False) if case else Session.unsaved() as session:
        if not case:
            files = [
                Arrival(Path(name), edits.Owner("questioned"), printable(name)) for name in names
            ]
            session.add_all(choices_from(options).applied(files))
        contents = session.contents
        found = [find_recording(contents, name) for name in names] if case else contents.recordings
        part: Part = options["only"] or "everything"
        first = Passage(found[0], options["selection"], part)
        others = [Passage(own, part=part) for own in found[1:]]
        if options["speaker"]:
            proposal = diarization_edits.diarization_of(contents, found[0].id)
            first = replace(
                first, only_s=tuple(proposal.sure(proposal.lane_named(options["speaker"])))
            )
        clips = (
            alternation(session.speech_store, contents, (first, others[0]))
            if others
            else clips_of(session.speech_store, contents, first)
        )
        stored = {} if options["original"] else chains_of(contents)
        chains = {own.id: changed_chain(stored.get(own.id, Chain()), options) for own in found}
        if is_processed(clips, stored):
            output.warn("Playing through the listening chain. --original plays it without.")
        wanted = treatment(aids, chains)
        player.play(clips, lambda: wanted, options["device"], lambda *_: None)
