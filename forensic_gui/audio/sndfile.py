"""Decoding the PCM family (WAV, AIFF, CAF, AU, SPHERE, headerless) with libsndfile."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import BinaryIO

import numpy as np
import soundfile

from forensic_gui.audio.stream import BLOCK, Losses, Stream
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.options.reading import ENCODINGS, RawFormat

# libsndfile closes up the holes in damaged FLAC, Ogg and MPEG streams, which shifts the timeline.
_SIGNATURES = {b"RIFF", b"RIFX", b"RF64", b"riff", b"FORM", b".snd", b"dns.", b"caff", b"NIST"}
_SIGNATURES |= {b"Crea"}
_BYTES = {"PCM_S8": 1, "PCM_U8": 1, "ULAW": 1, "ALAW": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4}
_BYTES |= {"FLOAT": 4, "DOUBLE": 8}
_SHORT_DATA = re.compile(
    r"^\s*(?:data|riff|SSND|Data Size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE
)
_UNKNOWN_SIZE = 0x7FFF0000  # from here up to 2**32: what a writer that cannot seek leaves


def open_sndfile(file: BinaryIO, raw: RawFormat | None, closing: ExitStack) -> Stream | None:
    """The stream of a file, which can be read until `closing` closes. None if it is for FFmpeg."""
    options: dict[str, str | int] = {}
    if raw is not None:
        title, subtype, endian = ENCODINGS[raw.encoding]
        options = {"samplerate": raw.rate_hz, "channels": raw.channels, "format": "RAW"}
        options |= {"subtype": subtype, "endian": endian}
    elif file.read(4) not in _SIGNATURES:
        return None
    file.seek(0)
    try:
        # A descriptor has no name, so the extension decides nothing.
        sound = closing.enter_context(soundfile.SoundFile(os.dup(file.fileno()), **options))
    except soundfile.LibsndfileError as error:
        if raw is not None:
            raise Refusal(f"it cannot be read as {title} with {raw.channels} channels.") from error
        return None
    if "MPEG" in sound.subtype or not sound.frames:
        return None
    losses = Losses()
    _check_size(sound, file, losses)
    return Stream(
        "Headerless" if raw else {"NIST": "SPHERE", "WAVEX": "WAV"}.get(sound.format, sound.format),
        sound.subtype_info,
        sound.subtype not in _BYTES and "ALAC" not in sound.subtype,
        sound.samplerate,
        sound.channels,
        sound.frames / sound.samplerate,
        _blocks(sound, losses),
        losses,
    )


def _check_size(sound: soundfile.SoundFile, file: BinaryIO, losses: Losses) -> None:
    """libsndfile reads what is there, and tells only its log that the header says otherwise."""
    read_s = sound.frames / sound.samplerate
    promised = 0.0
    if short := _SHORT_DATA.search(sound.extra_info):
        stated, present = map(int, short.groups())
        promised = 0 if _UNKNOWN_SIZE <= stated < 1 << 32 else sound.frames * stated / present
    elif sound.format == "RF64" and (
        stated_in := re.search(r"Data size : (\d+)", sound.extra_info)
    ):
        promised = int(stated_in[1]) / sound.channels / _BYTES.get(sound.subtype, np.inf)
    elif sound.format == "NIST":
        position = file.tell()
        file.seek(0)
        stated_in = re.search(r"sample_count -i (\d+)", file.read(1024).decode("latin-1"))
        promised = int(stated_in[1]) if stated_in else 0
        file.seek(position)
    if promised > sound.frames + 1:
        losses.cut_short(read_s, promised / sound.samplerate)
    if sound.subtype in _BYTES:
        bytes_per_s = _BYTES[sound.subtype] * sound.channels * sound.samplerate
        unread = os.fstat(file.fileno()).st_size - read_s * bytes_per_s
        if unread > max(bytes_per_s, 1 << 16):
            losses.unread(unread)


def _blocks(sound: soundfile.SoundFile, losses: Losses) -> Iterator[Samples]:
    done = 0
    while done < sound.frames:
        try:
            block = sound.read(min(BLOCK, sound.frames - done), "float32", always_2d=True)
        except soundfile.LibsndfileError:
            break
        if len(block) == 0:
            break
        done += len(block)
        yield np.ascontiguousarray(block.T)
    if done < sound.frames:
        losses.cut_short(done / sound.samplerate, sound.frames / sound.samplerate)
