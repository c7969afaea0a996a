"""What the listening chain removes and costs, and how soon playback starts in long files.

Give any of the parts `hum`, `noise` and `start`; by default all run. `start mp3` takes only that
format. The chain's constants were chosen on `background`, which is not used here.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import soundfile
from common import SCRATCH, files, forget_cache, header, load, long_speech, row

from forensic_gui.audio.player import render
from forensic_gui.base.arrays import Floats
from forensic_gui.base.memo import Memo
from forensic_gui.case.edits import Owner
from forensic_gui.dsp.tiles import resampled_stretch
from forensic_gui.engine.intake import Arrival
from forensic_gui.engine.listening import Passage, audible, clips_of
from forensic_gui.engine.session import Session
from forensic_gui.features.hearing.playing import treatment
from forensic_gui.features.hearing.processing import enhanced
from forensic_gui.options.capturing import Aids
from forensic_gui.options.chain import Chain
from forensic_gui.options.settings import RATE_HZ

SPEECH_HZ = 16_000
HOURS = 2
EVERY_STEP = Chain("auto", 12, (-6, 0, 0, 0, 3, 3, 0), 12)
RANDOM = np.random.default_rng(0)


class Buzz(NamedTuple):
    hz: float
    harmonics: range = range(1, 21)
    slope: float = 1
    """Harmonic k has the amplitude 1 / k ** slope."""
    drift_hz: float = 0
    period_s: float = 20
    swell: float = 0
    corpus: str = "clean"

    def samples(self, length: int) -> Floats:
        """With a mean square of 1."""
        swing = np.sin(2 * np.pi * np.arange(length) / SPEECH_HZ / self.period_s)
        phase = 2 * np.pi * np.cumsum(self.hz + self.drift_hz * swing) / SPEECH_HZ
        buzz = sum(
            np.cos(k * phase + RANDOM.uniform(0, 2 * np.pi)) / k**self.slope for k in self.harmonics
        )
        buzz = buzz * (1 + self.swell * swing)
        return buzz / buzz.std()


BUZZES = {
    "50 Hz, 20 falling harmonics": Buzz(50),
    "60 Hz, 20 falling harmonics": Buzz(60),
    "50 Hz, 40 equal harmonics": Buzz(50, range(1, 41), 0),
    "49.9 Hz, drifting by ±0.05 Hz in 20 s": Buzz(49.9, drift_hz=0.05),
    "The same, with 40 equal harmonics": Buzz(49.9, range(1, 41), 0, 0.05),
    "The same, drifting by ±0.1 Hz in 10 s": Buzz(49.9, range(1, 41), 0, 0.1, 10),
    "50 Hz, swelling by ±30% in 20 s": Buzz(50, swell=0.3),
    "Drifting 49.9 Hz, only 350–3000 Hz, on `telephone`": Buzz(
        49.9, range(7, 61), 0, 0.05, corpus="telephone"
    ),
    "Drifting 49.9 Hz on `room`": Buzz(49.9, drift_hz=0.05, corpus="room"),
}


@contextmanager
def imported(path: Path) -> Iterator[Session]:
    with Session.unsaved() as session:
        session.add_all([Arrival(path, Owner("questioned"), path.name)])
        yield session


def through(samples: Floats, chain: Chain) -> Floats:
    soundfile.write(path := SCRATCH / "heard.wav", samples, SPEECH_HZ, "FLOAT")
    with imported(path) as session:
        sound = audible(session.speech_store, session.contents, session.contents.recordings[0])
        return enhanced(sound, chain)[:]


def voices(corpus: str) -> list[Floats]:
    """One recording of every second speaker, with room for the hum below full scale."""
    by_speaker = {path.parent.name: path for path in files(corpus)}
    return [load(path, SPEECH_HZ) / 4 for path in list(by_speaker.values())[::2]]


def db(samples: Floats, reference: Floats) -> float:
    return float(10 * np.log10((np.mean(samples**2) + 1e-30) / (np.mean(reference**2) + 1e-30)))


def hum() -> None:
    """All that differs from the speech as it was counts as hum, and so does any harm to it."""
    chain = Chain("auto")
    header("Hum", "Median (dB)", "Least (dB)", "At 25 dB or more")
    for title, buzz in BUZZES.items():
        lowered = []
        for speech in voices(buzz.corpus):
            added = speech.std() * buzz.samples(len(speech))
            lowered.append(db(added, through(speech + added, chain) - speech))
        passed = f"{sum(np.array(lowered) >= 25)} of {len(lowered)}"
        row(title, f"{np.median(lowered):.0f}", f"{min(lowered):.0f}", passed)
    changes = [db(speech, through(speech, chain) - speech) for speech in voices("clean")]
    print(
        f"\nWith no hum added, what is removed lies {np.median(changes):.0f} dB below the speech, "
        f"and at least {min(changes):.0f} dB."
    )


def noise() -> None:
    header("Pink noise", "Pauses fall by (dB)", "Speech to error, before; after (dB)")
    for snr_db in (20, 10, 0):
        figures = []
        for speech in voices("clean")[::2]:
            slope = np.maximum(np.fft.rfftfreq(len(speech), 1 / SPEECH_HZ), 100) ** -0.5
            pink = np.fft.irfft(np.fft.rfft(RANDOM.normal(size=len(speech))) * slope, len(speech))
            noisy = speech + pink * speech.std() / pink.std() * 10 ** (-snr_db / 20)
            heard = through(noisy, Chain(noise_db=12))
            cells = [x[: len(x) // 1600 * 1600].reshape(-1, 1600) for x in (speech, noisy, heard)]
            pauses = np.argsort(cells[0].std(axis=1))[: len(cells[0]) // 10]
            figures.append((db(cells[1][pauses], cells[2][pauses]), db(speech, heard - speech)))
        fall_db, after_db = np.median(figures, axis=0)
        row(f"SNR {snr_db} dB", f"{fall_db:.0f}", f"{snr_db}; {after_db:.1f}")


FORMATS = {
    "WAV, 48 kHz": ("wav", "pcm_s16le", 48_000, 0),
    "FLAC, 16 kHz": ("flac", "flac", 16_000, 0),
    "MP3, 44.1 kHz": ("mp3", "libmp3lame", 44_100, 64_000),
    "AAC in M4A, 44.1 kHz": ("m4a", "aac", 44_100, 64_000),
    "AMR, 8 kHz": ("amr", "libopencore_amrnb", 8000, 12_200),
}


def long_file(suffix: str, codec: str, rate_hz: int, bit_rate: int) -> Path:
    """A minute of speech with hum, over and over. The lossy formats repeat its packets."""
    path, minute = SCRATCH / f"long.{suffix}", long_speech(60, rate_hz) / 2
    minute += 0.02 * np.sin(2 * np.pi * 150 * np.arange(len(minute)) / rate_hz).astype(np.float32)
    if not bit_rate:
        with soundfile.SoundFile(path, "w", rate_hz, 1) as file:
            for _ in range(60 * HOURS):
                file.write((minute * 32767).astype(np.int16))
        return path
    with av.open(path, "w") as output:
        stream = output.add_stream(codec, rate=rate_hz, layout="mono")
        stream.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(minute[None], "flt", "mono")
        frame.rate, frame.pts = rate_hz, 0
        packets = stream.encode(frame)
        coded, size, time_base = (
            list(map(bytes, packets)),
            packets[0].duration,
            packets[0].time_base,
        )
        for number in range(3600 * HOURS * rate_hz // size):
            packet = av.Packet(coded[number % len(coded)])
            packet.stream, packet.time_base, packet.duration = stream, time_base, size
            packet.pts = packet.dts = number * size
            output.mux(packet)
    return path


def first_sound_s(session: Session, start_s: float, chain: Chain) -> float:
    """The processor time from asking to the first block that is ready for the device."""
    recording, began = session.contents.recordings[0], time.thread_time()
    clips = clips_of(session.speech_store, session.contents, Passage(recording, (start_s, np.inf)))
    blocks = render(clips, treatment(Aids(), {recording.id: chain}), 48_000)
    next(filter(len, blocks))
    return time.thread_time() - began


def offset_samples(session: Session, start_s: float) -> int:
    """By how many of the analysis's samples a second of what is played lies beside them."""
    recording, first = session.contents.recordings[0], round(start_s * RATE_HZ)
    sound = audible(session.speech_store, session.contents, recording)
    analysed = session.speech_store.excerpt(session.contents, recording).channel.samples
    played = resampled_stretch(sound, sound.rate_hz, RATE_HZ, first, first + RATE_HZ)
    around = np.lib.stride_tricks.sliding_window_view(analysed[first - 500 :][:11_000], RATE_HZ)
    return abs(int(np.square(around - played).sum(axis=1).argmin()) - 500)


def start() -> None:
    """The median and the most of seven positions in two hours, once the file is open."""
    header("File", "Plain (ms)", "With every step", "A change of it", "Offset (samples)")
    for title, coding in FORMATS.items():
        if any(suffix in sys.argv for suffix, *_ in FORMATS.values()) and coding[0] not in sys.argv:
            continue
        with imported(path := long_file(*coding)) as session:
            places_s, times_s = RANDOM.uniform(1, 3600 * HOURS - 10, 7), []
            for at_s in places_s:
                session.speech_store.memo = Memo()  # nothing is remembered of earlier playback
                chains = (Chain(), EVERY_STEP, replace(EVERY_STEP, noise_db=18))
                times_s.append([first_sound_s(session, at_s, chain) for chain in chains])
            cells = [f"{np.median(ms):.0f}; {max(ms):.0f}" for ms in 1000 * np.transpose(times_s)]
            row(title, *cells, max(offset_samples(session, at_s) for at_s in places_s))
        path.unlink()
        forget_cache()


if __name__ == "__main__":
    for part in (hum, noise, start):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
