"""What a recording device really gives. A sound server resamples any source to what is asked."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forensic_gui.audio.devices import Device, portaudio
from forensic_gui.base.arrays import Samples
from forensic_gui.base.stored import stored
from forensic_gui.dsp.levels import BandwidthMeter

_SOUND_SERVERS = ("default (ALSA)", "pulse (ALSA)", "pipewire (ALSA)")
# The other interfaces report a rate of their own choosing, whatever the device does.
_TRUTHFUL_INTERFACES = ("Windows WASAPI", "Core Audio")
_FULL_SCALE = 1 << 23


class Origin(NamedTuple):
    """What the operating system says is behind a device, as far as it does."""

    name: str | None = None
    rate_hz: int | None = None


def origin_of(device: Device) -> Origin:
    """Ask the sound server, or the interface that knows the device's own rate."""
    if device.name in _SOUND_SERVERS:
        return _sound_servers_source()
    with portaudio() as sound:
        inputs = [found for found in sound.query_devices() if found["max_input_channels"]]
        truthful = [
            found
            for found in inputs
            if sound.query_hostapis(found["hostapi"])["name"] in _TRUTHFUL_INTERFACES
        ]
    # Windows lists a device under each interface, and the oldest cuts its name short.
    name = next((found["name"] for found in inputs if found["index"] == device.number), "")
    same = [found for found in truthful if found["index"] == device.number]
    same = same or [found for found in truthful if name and found["name"].startswith(name)]
    rates_hz = {round(found["default_samplerate"]) for found in same}
    return Origin(rate_hz=rates_hz.pop() if len(rates_hz) == 1 else None)


def _sound_servers_source() -> Origin:
    """PulseAudio and PipeWire both answer pactl."""

    def ask(*words: str) -> str:
        return subprocess.run(
            ["pactl", *words], capture_output=True, check=True, timeout=2, errors="replace"
        ).stdout

    with suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
        name = os.environ.get("PULSE_SOURCE") or ask("get-default-source").strip()
        for line in ask("list", "short", "sources").splitlines():
            _, listed_name, _, specification = line.split("\t")[:4]  # such as s16le 1ch 8000Hz
            if listed_name == name:
                return Origin(name, int(specification.split()[2].removesuffix("Hz")))
    return Origin()


@stored("bandwidth_hz", "bits")
@dataclass(frozen=True)
class Measured:
    """What one channel of a take held. Both are None for digital silence."""

    bandwidth_hz: int | None
    bits: int | None


class SignalMeter:
    """Measures the bandwidth and the depth that one channel of a live input turns out to have."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._bandwidth = BandwidthMeter(rate_hz)
        self._waiting: list[Samples] = []
        self._waiting_samples = 0
        self._used_bits = 0

    def push(self, samples: Samples) -> None:
        """Take the next samples, which may be too few for a spectrum."""
        words = np.rint(samples * _FULL_SCALE).astype(np.int32)
        self._used_bits |= int(np.bitwise_or.reduce(words))
        self._waiting.append(samples)
        self._waiting_samples += len(samples)
        if self._waiting_samples >= self._rate_hz // 4:
            self._bandwidth.push(np.concatenate(self._waiting))
            self._waiting, self._waiting_samples = [], 0

    def measured(self) -> Measured:
        """What has come so far."""
        if not self._used_bits:
            return Measured(None, None)
        unused_bits = (self._used_bits & -self._used_bits).bit_length() - 1
        return Measured(self._bandwidth.bandwidth_hz(), 24 - unused_bits)
