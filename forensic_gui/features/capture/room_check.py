"""Checking the room in which a suspect is recorded."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forensic_gui.audio.devices import find_device
from forensic_gui.audio.microphone import Microphone
from forensic_gui.audio.player import Clip, Treatment, play
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.dsp import quality, room
from forensic_gui.dsp.levels import POWER, LevelMeter
from forensic_gui.dsp.resample import resample
from forensic_gui.engine.files import Choices, read_channel
from forensic_gui.features.capture.monitor import CLIPPING_FROM
from forensic_gui.methods.speech import Speech
from forensic_gui.options.capturing import Setup
from forensic_gui.options.room import Room
from forensic_gui.options.settings import RATE_HZ

SILENCE_S = 4
SPEECH_S = 8
_RESPONSE_S = (0.2, 60)


class RoomSound(NamedTuple):
    """One channel of audio that was recorded in the room."""

    samples: Samples
    rate_hz: int


@dataclass(frozen=True)
class Observations:
    """What has been recorded of a room so far: silence, speech and an impulse response."""

    silence: RoomSound | None = None
    speech: RoomSound | None = None
    response: RoomSound | None = None

    def measure(self, full_scale_db: float | None = None) -> Room:
        silence, speech, response = self.silence, self.speech, self.response
        if silence and len(silence.samples) < silence.rate_hz:
            raise Refusal("The silence must last at least a second.")
        if silence and np.ptp(silence.samples) == 0:
            raise Refusal(
                "The silence is digital silence: the microphone is muted or gated. Record it again."
            )
        snr_db = _snr_db(speech, silence) if speech and silence else None
        noise_dbfs = room.a_weighted_dbfs(*silence) if silence else None
        if response is None:
            return Room(noise_dbfs, full_scale_db, snr_db)
        ratios = _octave_ratios(speech, silence) if speech and silence else None
        return Room(
            noise_dbfs,
            full_scale_db,
            snr_db,
            room.reverberation_times(*response),
            room.rasti(*response, ratios),
            rasti_has_noise=ratios is not None,
        )


def _power(sound: RoomSound) -> Samples:
    return LevelMeter(sound.rate_hz).push(sound.samples)[:, POWER]


def _snr_db(speech: RoomSound, silence: RoomSound) -> float:
    heard = Speech(resample(*speech, RATE_HZ))
    try:
        heard.require_voice()
    except Refusal as cause:
        raise Refusal(
            "No speech was heard. Speak without long pauses, and record it again."
        ) from cause
    power = _power(speech)[: len(heard.voicing().voiced)]
    cells = quality.speech_cells(power, heard.voicing().voiced[: len(power)])
    return quality.speech_over_noise_db(power, cells, float(_power(silence).mean()))


def _octave_ratios(speech: RoomSound, silence: RoomSound) -> dict[int, float]:
    def power(sound: RoomSound, centre_hz: int) -> float:
        return float(np.mean(room.in_octave(*sound, centre_hz) ** 2))

    return {
        hz: max(power(speech, hz) / power(silence, hz) - 1, 0) for hz in room.RASTI_MODULATIONS_HZ
    }


def listen(
    setup: Setup,
    seconds: float,
    progress: Progress = unreported,
    started: Callable[[], object] = lambda: None,
) -> RoomSound:
    """The first of the setup's microphones, for so long."""
    microphone = Microphone(find_device("input", setup.device), setup.channels[:1])
    parts, wanted = [], seconds * microphone.rate_hz
    with microphone.listening(threading.Event()) as blocks:
        started()
        for block in blocks:
            parts.append(block[0])
            progress(share := sum(map(len, parts)) / wanted)
            if share >= 1:
                break
    samples = np.concatenate(parts)
    if microphone.dropouts or np.abs(samples).max() >= CLIPPING_FROM:
        cause = "lost samples" if microphone.dropouts else "clipped; turn it down"
        raise Refusal(f"The microphone {cause}. Try again.")
    return RoomSound(samples, microphone.rate_hz)


def sweep_room(setup: Setup, loudspeaker: str | None, progress: Progress = unreported) -> RoomSound:
    """Play a sweep and listen, which gives the impulse response."""
    clip = Clip(room.sweep(48_000).astype(np.float32), 48_000, 0, room.SWEEP_S)
    find_device("output", loudspeaker)
    with ThreadPoolExecutor(1) as speaker:
        playing = []
        heard = listen(
            setup,
            room.SWEEP_S + room.RESPONSE_S,
            progress,
            lambda: playing.append(
                speaker.submit(play, [clip], Treatment, loudspeaker, lambda *_: progress(0))
            ),
        )
        playing[0].result()
    return RoomSound(room.impulse_response(*heard).astype(np.float32), heard.rate_hz)


def read_response(file: str, choices: Choices = Choices()) -> RoomSound:
    """A room's impulse response from a file. What does not look like one is refused."""
    response = RoomSound(*read_channel(file, choices))
    if not (
        _RESPONSE_S[0] <= len(response.samples) / response.rate_hz <= _RESPONSE_S[1]
        and _decays(response)
    ):
        raise Refusal(
            f"{file}: it is not an impulse response: one impulse that dies away, in under a minute."
        )
    return response


def _decays(response: RoomSound) -> bool:
    """Speech or music swells again; a room does not."""
    size = response.rate_hz // 20
    energy = (
        np.pad(response.samples, (0, -len(response.samples) % size)).reshape(-1, size).astype(float)
        ** 2
    )
    levels = energy.mean(axis=1)
    levels = levels[np.argmax(levels >= levels.max() / 10) :]
    rebound = (levels > 30 * np.minimum.accumulate(levels)) & (levels > levels.max() / 100)
    return bool(levels.max() > 0 and not rebound.any() and levels[-1] < levels.max() / 100)
