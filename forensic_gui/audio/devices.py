"""Sound devices. Nothing else needs PortAudio, so it loads only when one is used."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import folded

Direction = Literal["input", "output"]

_USUAL_RATES_HZ = (44_100, 96_000, 32_000, 16_000, 8_000)


@dataclass(frozen=True)
class Device:
    """A sound input or output, by PortAudio's number for it."""

    number: int
    name: str
    channels: int
    default: bool
    default_rate_hz: int


@contextmanager
def portaudio() -> Iterator[Any]:
    """The sounddevice module, with its errors turned into refusals."""
    try:
        import sounddevice
    except OSError as error:
        raise Refusal(
            "Recording and playback need the PortAudio library, which is not installed. "
            "On Debian or Ubuntu run: sudo apt-get install libportaudio2"
        ) from error
    try:
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise Refusal(
            f"The sound device failed ({error.args[0]}). Check that it is connected and not in use."
        ) from error


def rescan() -> None:
    """Restart PortAudio, which lists devices only as it starts. No stream may be open."""
    with portaudio() as sound:
        sound._terminate()
        sound._initialize()


def list_devices(direction: Direction) -> list[Device]:
    """The devices that can record ("input") or play ("output"). Each has a name of its own."""
    devices = _as_the_system_names_them(direction)
    for name, size in Counter(device.name for device in devices).items():
        places = [place for place, device in enumerate(devices) if device.name == name]
        for number, place in enumerate(places if size > 1 else [], 1):
            devices[place] = replace(devices[place], name=f"{name}, {number} of {size}")
    return devices


def _as_the_system_names_them(direction: Direction) -> list[Device]:
    with portaudio() as sound:
        default = sound.default.device[direction]
        return [
            Device(
                found["index"],
                f"{found['name']} ({sound.query_hostapis(found['hostapi'])['name']})",
                found[f"max_{direction}_channels"],
                found["index"] == default,
                round(found["default_samplerate"]),
            )
            for found in sound.query_devices()
            if found[f"max_{direction}_channels"]
        ]


def find_device(direction: Direction, wanted: str | None = None) -> Device:
    """The device with this number or part of a name; with neither, the system's default."""
    devices = list_devices(direction)
    kind = "recording" if direction == "input" else "playback"
    if not devices:
        raise Refusal(f"No {kind} device was found. Connect one and try again.")
    if wanted is None:
        return next((device for device in devices if device.default), devices[0])
    matches = [d for d in devices if wanted in (str(d.number), d.name)]
    matches = matches or [
        d for d in devices if not wanted.isdigit() and folded(wanted) in folded(d.name)
    ]
    if len(matches) != 1:
        listed = "; ".join(f"{device.number} {device.name}" for device in devices)
        raise Refusal(f"“{wanted}” does not name one {kind} device. There are: {listed}.")
    return matches[0]


def choose_rate_hz(
    direction: Direction,
    device: Device,
    channels: int,
    least_hz: int = 0,
    own_hz: int | None = None,
) -> int:
    """The device's own rate if that is known, or else 48 kHz or another that it takes."""
    usual = (48_000, device.default_rate_hz, *_USUAL_RATES_HZ, least_hz)
    rates = [rate for rate in usual if rate >= max(least_hz, 1)]
    if own_hz is not None:
        rates.insert(0, own_hz)
    with portaudio() as sound:
        for rate_hz in rates:
            try:
                getattr(sound, f"check_{direction}_settings")(
                    device.number, channels, "float32", samplerate=rate_hz
                )
            except sound.PortAudioError:
                continue
            return rate_hz
    raise Refusal(
        f"{device.name} is unplugged or in use, or cannot run at {max(least_hz, 8000):,} Hz or "
        "more."
    )
