"""Making audio files with faults, and reading them back."""

import struct
from types import SimpleNamespace

import numpy as np
import soundfile
import soxr

from forensic_gui.audio.decode import read_audio
from forensic_gui.options.reading import Reading
from tests.sounds import encode, located

SNDFILE = {
    "wav": ("WAV", "PCM_16"), "wav-24": ("WAVEX", "PCM_24"), "wav-alaw": ("WAV", "ALAW"),
    "wav-gsm": ("WAV", "GSM610"), "wav-ima": ("WAV", "IMA_ADPCM"), "wav-ms": ("WAV", "MS_ADPCM"),
    "aiff": ("AIFF", "PCM_16"), "au": ("AU", "ULAW"), "caf": ("CAF", "PCM_16"),
    "w64": ("W64", "PCM_16"), "rf64": ("RF64", "PCM_16"), "sphere": ("NIST", "PCM_16"),
    "vorbis": ("OGG", "VORBIS"),
}  # fmt: skip
FFMPEG = {
    "mp3": ("libmp3lame", "mp3"), "mp2": ("mp2", "mp2"), "aac": ("aac", "adts"),
    "m4a": ("aac", "ipod"), "opus": ("libopus", "ogg"), "webm": ("libopus", "webm"),
    "flac": ("flac", "flac"), "wma": ("wmav2", "asf"), "amr": ("libopencore_amrnb", "amr"),
    "ts": ("aac", "mpegts"), "flv": ("aac", "flv"), "avi": ("pcm_s16le", "avi"),
    "ac3": ("ac3", "ac3"), "ts-mp2": ("mp2", "mpegts"), "wavpack": ("wavpack", "wv"),
    "tta": ("tta", "tta"),
}  # fmt: skip
KINDS = [*SNDFILE, *FFMPEG, "silk"]
ONLY_RATE = {"amr": 8000, "ac3": 32_000}


def melody(seconds, rate, seed=0):
    """Gliding harmonics, which every speech codec keeps, and of which no stretch repeats."""
    t = np.arange(round(seconds * rate)) / rate
    pitch = np.interp(t, np.arange(0, 99, 0.2), np.random.default_rng(seed).uniform(150, 300, 495))
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    return sum(0.15 * np.sin(k * phase) / k for k in (1, 2, 3)).astype(np.float32)


def file_bytes(folder, kind, seconds, rate=16_000, seed=0, channels=1, bit_rate=None):
    rate, path = ONLY_RATE.get(kind, rate), folder / "made"
    samples = np.stack([melody(seconds, rate, seed + 50 * n) for n in range(channels)])
    if kind in SNDFILE:
        container, subtype = SNDFILE[kind]
        soundfile.write(path, samples.T, rate, subtype, format=container)
    elif kind == "silk":
        import pysilk

        (pcm := folder / "pcm").write_bytes((samples[0] * 32767).astype("<i2").tobytes())
        with pcm.open("rb") as source, path.open("wb") as target:
            pysilk.encode(source, target, rate, 24_000)
    else:
        codec, container = FFMPEG[kind]
        usual = 12_200 if kind == "amr" else 64_000
        encode(path, samples, rate, codec, bit_rate or usual, container)
    return path.read_bytes()


def decoded(source, reading=Reading(), folder=None):
    """Of a path, or of bytes that are first written into the folder."""
    if isinstance(source, bytes):
        (path := folder / "input").write_bytes(source)
        source = path

    def use(stream):
        samples = np.hstack(list(stream.blocks))
        return SimpleNamespace(
            samples=samples,
            rate=stream.rate_hz,
            seconds=samples.shape[1] / stream.rate_hz,
            gaps=stream.losses.gaps_s,
            losses=" ".join(stream.losses.describe()),
            remarks=" ".join(stream.losses.remarks),
        )

    return read_audio(source, reading, use)


def time_of(found, seed, from_s=0.5, channel=0):
    """Where a melody's start would lie, going by a second of it. It must really be there."""
    wanted = melody(from_s + 1, 8000, seed)[round(from_s * 8000) :]
    start, correlation = located(wanted, soxr.resample(found.samples[channel], found.rate, 8000))
    assert correlation > 0.6
    return start / 8000 - from_s


def id3(title="call", size=3000):
    """An ID3v2.3 tag with private bytes, among which are some that look like frames."""
    private = b"x\0" + np.random.default_rng(1).bytes(size) + b"\xff\xfb\x90\0" * 9
    frames = [(b"TIT2", b"\x01" + title.encode("utf-16")), (b"PRIV", private)]
    body = b"".join(name + struct.pack(">IH", len(data), 0) + data for name, data in frames)
    return b"ID3\3\0\0" + bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0)) + body


ID3V1 = b"TAG" + b"old title".ljust(124, b"\0") + b"\xff"


def ape_tag(with_header=True):
    item = struct.pack("<II", 3, 0) + b"Artist\0Ann"

    def frame(flags):
        return b"APETAGEX" + struct.pack("<IIIIQ", 2000, len(item) + 32, 1, flags, 0)

    return frame(0xA000_0000) + item + frame(0x8000_0000) if with_header else item + frame(0)
