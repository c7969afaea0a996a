"""Recording from a microphone to the disk."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import msgspec
import numpy as np

from forensic_gui.audio.devices import find_device
from forensic_gui.audio.filters import live_resampler
from forensic_gui.audio.microphone import Dropout, Microphone
from forensic_gui.audio.origin import Measured, SignalMeter, origin_of
from forensic_gui.audio.take import FULL_BITS, TakeFiles, WavWriter, quantise
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, replacing
from forensic_gui.base.outputs import require_new
from forensic_gui.base.stored import stored, to_json
from forensic_gui.base.words import clock, count
from forensic_gui.case.contents import Entries, Role
from forensic_gui.features.capture.monitor import Monitor
from forensic_gui.options.capturing import Setup
from forensic_gui.options.settings import Settings

JOURNAL = ".capture.json"
_SYNC_S = 0.5
_NARROW_BELOW_HZ = 4500  # a rate of 8 kHz, with room for the skirt of a resampler


@stored("role", "speaker", "entries", "microphones")
@dataclass(frozen=True)
class Purpose:
    """Whose take it is. It is on the disk before the first sample, so a crash does not lose it."""

    role: Role = "questioned"
    speaker: str = ""
    entries: Entries = Entries()
    microphones: tuple[str, ...] = ()


@stored(
    "purpose",
    "setup",
    "device_rate_hz",
    "started",
    "seconds",
    "dropouts",
    "interruption",
    "source",
    "source_rate_hz",
    "measured",
)
@dataclass(frozen=True)
class Journal:
    """What is known about a take, kept in a file beside it."""

    purpose: Purpose
    setup: Setup
    device_rate_hz: int
    """At which the samples arrived."""
    started: str
    seconds: float | None = None
    """None if the program never saw the take end."""
    dropouts: tuple[Dropout, ...] = ()
    interruption: str | None = None
    source: str | None = None
    """The sound server's name for what stood behind the device."""
    source_rate_hz: int | None = None
    """The device's own rate, where the operating system tells it."""
    measured: tuple[Measured, ...] = ()
    """For each channel, once the take has ended."""

    def describe(self, channel: int) -> str:
        setup, places = self.setup, "; ".join(map(str, self.dropouts))
        source = f" with the source {self.source}" if self.source else ""
        text = (
            f"Recorded live at {self.started} from {setup.device}{source}, channel {channel}, at "
            f"{self.device_rate_hz / 1000:g} kHz, and converted to {setup.rate_hz / 1000:g} kHz "
            f"and {setup.bits} bits. {self._what_arrived(channel)} "
            f"{count(len(self.dropouts), 'dropout')}" + (f": {places}." if places else ".")
        )
        ending = (
            "Recovered after the program was interrupted."
            if self.seconds is None
            else self.interruption
        )
        return f"{text} {ending}" if ending else text

    def _what_arrived(self, channel: int) -> str:
        if self.source_rate_hz is None:
            rate = "The system does not tell the device's own rate, and may have resampled it."
        elif self.source_rate_hz == self.device_rate_hz:
            rate = "The system gives the first as the device's own rate."
        else:
            rate = f"The system resampled it from the device's {self.source_rate_hz / 1000:g} kHz."
        measured = dict(zip(self.setup.channels, self.measured, strict=False)).get(channel)
        if measured is None:
            return rate
        if measured.bandwidth_hz is None:
            return f"{rate} Only digital silence arrived."
        return (
            f"{rate} What arrived reaches {measured.bandwidth_hz / 1000:g} kHz, and uses "
            f"{measured.bits} bits."
        )

    def warnings(self, clipped_at_s: float | None) -> list[str]:
        found = [f"Dropout at {dropout}." for dropout in self.dropouts]
        limits_hz = [each.bandwidth_hz for each in self.measured if each.bandwidth_hz]
        if self.source_rate_hz is not None:
            limits_hz.append(self.source_rate_hz // 2)
        if limits_hz and min(limits_hz) < min(_NARROW_BELOW_HZ, 0.9 * self.setup.rate_hz / 2):
            found.append(
                f"The device gave nothing above {min(limits_hz) / 1000:g} kHz, as a telephone or "
                "a wireless headset does. Use another microphone if you can."
            )
        if clipped_at_s is not None:
            found.append(f"The input clipped, last at {clock(clipped_at_s)}. Turn it down.")
        if self.interruption:
            found.insert(0, f"{self.interruption} The first {clock(self.seconds or 0)} were kept.")
        return found


def journal_path(out: Path) -> Path:
    """The file beside a take from which it can be recovered after a crash."""
    return out.with_name(out.stem + JOURNAL)


def take_paths(out: Path, setup: Setup) -> list[Path]:
    """Every file of a take, with the journal last."""
    files = TakeFiles.of(out, setup.channels)
    return [*(p for f in files for p in (f.analysed, f.full_quality)), journal_path(out)]


class Capture:
    """One take, or with no file a check of the levels. Any thread may read `monitor` or stop it."""

    def __init__(self, setup: Setup, settings: Settings, purpose: Purpose = Purpose()) -> None:
        self._setup, self._purpose = setup, purpose
        self.monitor = Monitor(settings, setup.rate_hz)
        self.stop = threading.Event()

    def run(
        self,
        out: Path | None,
        seconds: float = math.inf,
        *,
        overwrite: bool = False,
        started: Callable[[], None] = lambda: None,
    ) -> Journal:
        """Once audio is on the disk a failure does not raise: the journal says what ended it."""
        setup = self._setup
        origin = origin_of(device := find_device("input", setup.device))
        microphone = Microphone(device, setup.channels, setup.rate_hz, origin.rate_hz)
        meters = [SignalMeter(microphone.rate_hz) for _ in setup.channels]
        self.monitor.start()
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        journal = Journal(
            self._purpose,
            replace(setup, device=device.name),
            microphone.rate_hz,
            now,
            source=origin.name,
            source_rate_hz=origin.rate_hz,
        )
        done, wanted = 0, seconds * microphone.rate_hz
        with ExitStack() as stack:
            stack.callback(self.monitor.finish)
            if out is not None and not overwrite:
                _require_free(out, setup)
            blocks = stack.enter_context(microphone.listening(self.stop))
            writer = stack.enter_context(closing(_Writer(out, journal, overwrite, self.monitor)))
            started()
            try:
                for block in blocks:
                    block = block[:, : round(min(wanted - done, block.shape[1]))]
                    writer.write(block, tuple(microphone.dropouts))
                    for meter, samples in zip(meters, block, strict=True):
                        meter.push(samples)
                    if (done := done + block.shape[1]) >= wanted - 0.5:
                        break
            except Refusal as cause:
                if out is None:
                    raise
                journal = replace(journal, interruption=str(cause))
            journal = replace(
                journal,
                seconds=done / microphone.rate_hz,
                dropouts=tuple(microphone.dropouts),
                measured=tuple(meter.measured() for meter in meters),
            )
            return writer.finish(journal)


def _require_free(out: Path, setup: Setup) -> None:
    for path in take_paths(out, setup):
        require_new(path, "--overwrite")


class _Writer:
    """Converts each block, writes both qualities, and feeds the monitor."""

    def __init__(
        self, out: Path | None, journal: Journal, overwrite: bool, monitor: Monitor
    ) -> None:
        self._out, self._journal, self._monitor = out, journal, monitor
        setup = journal.setup
        self._resamplers = [
            live_resampler(journal.device_rate_hz, setup.rate_hz) for _ in setup.channels
        ]
        self._files: list[WavWriter] = []
        self._synced = time.monotonic()
        if out is not None:
            with naming(printable(out)):
                self._note(journal)
                for files in TakeFiles.of(out, setup.channels):
                    self._files.append(
                        WavWriter(
                            files.full_quality,
                            journal.device_rate_hz,
                            FULL_BITS,
                            overwrite=overwrite,
                        )
                    )
                    self._files.append(
                        WavWriter(files.analysed, setup.rate_hz, setup.bits, overwrite=overwrite)
                    )

    def write(self, block: Samples, dropouts: tuple[Dropout, ...], *, last: bool = False) -> None:
        bits = self._journal.setup.bits
        converted = [
            quantise(r.push(row, last=last), bits)
            for r, row in zip(self._resamplers, block, strict=True)
        ]
        with naming("The take could not be written"):
            both = (samples for pair in zip(block, converted, strict=True) for samples in pair)
            for file, samples in zip(self._files, both, strict=False):
                file.write(samples)
            self._monitor.push(converted[0], np.abs(block).max(axis=1, initial=0), len(dropouts))
            if time.monotonic() - self._synced > _SYNC_S:
                for file in self._files:
                    file.sync()
                self._synced = time.monotonic()
                if dropouts != self._journal.dropouts:
                    self._note(replace(self._journal, dropouts=dropouts))

    def finish(self, journal: Journal) -> Journal:
        try:
            self.write(
                np.zeros((len(self._resamplers), 0), np.float32), journal.dropouts, last=True
            )
        except Refusal as cause:
            journal = replace(journal, interruption=journal.interruption or str(cause))
        with suppress(OSError):  # on a full disk the earlier journal still stands
            self._note(journal)
        return journal

    def close(self) -> None:
        for file in self._files:
            file.close()

    def _note(self, journal: Journal) -> None:
        if self._out is not None:
            with replacing(journal_path(self._out)) as partial:
                partial.write_bytes(msgspec.json.format(to_json(journal).encode()))
        self._journal = journal
