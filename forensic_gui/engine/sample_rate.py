"""Correcting the sample rate of a recording whose file states the wrong one."""

from dataclasses import replace

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.case.contents import Contents, Item, Recording
from forensic_gui.case.edits import Change, Edit
from forensic_gui.engine.speech_store import SpeechStore


def rate_correction(
    speech_store: SpeechStore, recording: Recording, rate_hz: int, progress: Progress = unreported
) -> Edit:
    """The edit that reads a recording at another rate. The file's own rate ends a correction.

    It holds for everyone who speaks in that file. Regions move with the audio, and whatever else
    was derived at the old rate is dropped.
    """
    with naming(recording.name):
        if recording.full_quality:
            raise Refusal("it was recorded by this program, so its sample rate is known.")
        uncorrected = replace(recording, reading=replace(recording.reading, rate_hz=None))
        stated_hz = speech_store.format(uncorrected, part(progress, 0, 0.5)).sample_rate
        reading = replace(recording.reading, rate_hz=None if rate_hz == stated_hz else rate_hz)
        if reading == recording.reading:
            raise Refusal(f"it is read at {rate_hz:,} Hz already.")
        # This refuses a rate at which the recording would be too long.
        speech_store.format(replace(recording, reading=reading), part(progress, 0.5, 1))
    old_hz = recording.reading.rate_hz or stated_hz
    stretch = old_hz / rate_hz

    def edit(contents: Contents) -> Change:
        if contents.get(Recording, recording.id).reading != recording.reading:
            raise Refusal(f"{recording.name} has changed meanwhile. Try again.")
        changed: list[Item] = []
        dropped: list[Item] = []
        for own in contents.recordings:
            if (own.sha256, own.reading) == (recording.sha256, recording.reading):
                changed.append(replace(own, reading=reading, overruled=(), one_voice=""))
                changed += [
                    replace(region, start_s=region.start_s * stretch, end_s=region.end_s * stretch)
                    for region in contents.regions_of(own.id)
                ]
                dropped += contents.corrections(own.id)
                dropped += filter(None, [contents.diarization(own.id)])
        summary = (
            f"{recording.name}: corrected the sample rate from {old_hz:,} Hz to {rate_hz:,} Hz. "
            f"The file states {stated_hz:,} Hz"
        )
        return Change("edit", summary, contents.put(*changed).drop(dropped))

    return edit
