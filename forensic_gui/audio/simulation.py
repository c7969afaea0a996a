"""Passing speech at 16 kHz through a simulated room, microphone and line, and a real codec."""

import io
from typing import Any

import av
import numpy as np
import soundfile
from scipy import fft

from forensic_gui.audio.filters import Filter
from forensic_gui.base.arrays import Floats, Samples
from forensic_gui.dsp.resample import resample
from forensic_gui.options.condition import NO_NOISE_DB, WIDE_RATE_HZ, Codec, Condition

_SOUNDFILE: dict[Codec, str] = {"g711": "ULAW", "gsm": "GSM610"}
# The encoder, the decoder, the sample rate and the bit rates that each is commonly used at.
_FFMPEG: dict[Codec, tuple[str, str, int, tuple[int, ...]]] = {
    "amr-nb": ("libopencore_amrnb", "libopencore_amrnb", 8000, (5900, 7400, 12_200)),
    "opus": ("libopus", "opus", 16_000, (12_000, 16_000, 24_000)),
    "mp3": ("libmp3lame", "mp3", 16_000, (24_000, 32_000, 48_000)),
    "aac": ("aac", "aac", 16_000, (24_000, 32_000, 48_000)),
}
_RESPONSE_HZ = np.geomspace(60, WIDE_RATE_HZ / 2, 12)
_PEAK = 0.5  # of full scale, which leaves the codec room to overshoot


def simulate(samples: Samples, condition: Condition, random: np.random.Generator) -> Samples:
    """The speech as if it had been recorded in the condition, at the same rate and length.

    What the condition leaves open is drawn at random: the distance from the microphone, its
    response, the filter's slope, the noise's colour and the bit rate. The ranges of those draws
    were set by judgement.
    """
    size = fft.next_fast_len(len(samples) + int(condition.reverberation_s * WIDE_RATE_HZ), True)
    hz = fft.rfftfreq(size, 1 / WIDE_RATE_HZ).astype(np.float32)
    spectrum = fft.rfft(samples, size) * microphone_gain(hz, condition.microphone_db, random)
    if condition.reverberation_s:
        spectrum *= fft.rfft(_room(condition.reverberation_s, random), size)
    line = _band_gain(hz, condition, int(random.integers(3, 9)))
    heard = fft.irfft(spectrum * line, size)[: len(samples)]
    if condition.snr_db < NO_NOISE_DB:
        colour = np.maximum(hz, 100) ** np.float32(-random.uniform(0, 0.8))
        white = fft.rfft(random.standard_normal(size, np.float32))
        noise = fft.irfft(white * colour * line, size)[: len(samples)]
        heard += noise * (heard.std() / noise.std() * 10 ** (-condition.snr_db / 20))
    heard *= _PEAK / max(np.abs(heard).max(), 1e-30)
    coded = _coded(heard.astype(np.float32), condition.codec, random)[: len(samples)]
    return np.pad(coded, (0, len(samples) - len(coded)))


def microphone_gain(hz: Floats, spread_db: float, random: np.random.Generator) -> Samples:
    """A random smooth gain at each frequency, made of a tilt and some broad bumps.

    `spread_db` is its standard deviation over log frequency.
    """
    curve = random.normal(size=len(_RESPONSE_HZ))
    curve += random.normal() * np.linspace(-1.5, 1.5, len(curve))
    curve *= spread_db / curve.std()
    level_db = np.interp(np.log(hz + 1), np.log(_RESPONSE_HZ), curve - curve.mean())
    return np.asarray(10 ** (level_db / 20), np.float32)


def at_tempo(samples: Samples, factor: float) -> Samples:
    """Speech at 16 kHz made `factor` times as fast, at the same pitch."""
    return Filter(WIDE_RATE_HZ, "atempo", str(factor)).push(samples, last=True)


def _room(reverberation_s: float, random: np.random.Generator) -> Samples:
    """The direct sound, and a tail from 3 dB above it to 6 dB below."""
    times_s = np.arange(int(reverberation_s * WIDE_RATE_HZ) + 100) / WIDE_RATE_HZ
    tail = random.normal(size=len(times_s)) * 10 ** (-3 * times_s / reverberation_s)
    tail[times_s < 0.003] = 0
    tail *= 10 ** (random.uniform(-6, 3) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


def _band_gain(hz: Floats, condition: Condition, order: int) -> Samples:
    """Butterworth slopes at both edges."""
    frequencies = np.maximum(hz.astype(float), 1)
    loss = 1 + (condition.low_hz / frequencies) ** (2 * order)
    if condition.high_hz < WIDE_RATE_HZ / 2:
        loss *= 1 + (frequencies / condition.high_hz) ** (8 * order)
    return np.asarray(loss**-0.5, np.float32)


def _coded(samples: Samples, codec: Codec, random: np.random.Generator) -> Samples:
    if codec in _SOUNDFILE:
        file, narrow = io.BytesIO(), resample(samples, WIDE_RATE_HZ, 8000)
        soundfile.write(file, narrow, 8000, _SOUNDFILE[codec], format="WAV")
        file.seek(0)
        return resample(soundfile.read(file, len(narrow), dtype="float32")[0], 8000, WIDE_RATE_HZ)
    return _through_ffmpeg(samples, codec, random) if codec in _FFMPEG else samples


def _through_ffmpeg(samples: Samples, codec: Codec, random: np.random.Generator) -> Samples:
    encoder_name, decoder_name, rate_hz, bit_rates = _FFMPEG[codec]
    encoder: Any = av.CodecContext.create(encoder_name, "w")
    decoder: Any = av.CodecContext.create(decoder_name, "r")
    encoder.format = encoder.codec.audio_formats[0]
    encoder.bit_rate = int(random.choice(bit_rates))
    for context in (encoder, decoder):
        context.sample_rate, context.layout = rate_hz, "mono"
    encoder.open()
    decoder.extradata = encoder.extradata
    frame = av.AudioFrame.from_ndarray(
        resample(samples, WIDE_RATE_HZ, rate_hz)[None], "flt", "mono"
    )
    frame.rate, frame.pts = rate_hz, 0
    packets = [*encoder.encode(frame), *encoder.encode(None), None]
    decoded = [found for packet in packets for found in decoder.decode(packet)]
    joined = np.concatenate([found.to_ndarray()[0] for found in decoded])
    scale = 2**15 if joined.dtype == np.int16 else 1
    return resample(np.asarray(joined / scale, np.float32), decoded[0].rate, WIDE_RATE_HZ)
