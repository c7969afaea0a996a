"""Decoding the PCM family (WAV, AIFF, CAF, AU, SPHERE, headerless) with libsndfile."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import soundfile

from forensic_gui.audio.formats.chunks import UNKNOWN_SIZE
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.seek_index import Run, pieces_of
from forensic_gui.audio.stream import BLOCK, Block, Coding, Decoding, Losses
from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal
from forensic_gui.options.reading import ENCODINGS, RawFormat

# libsndfile closes up the holes in damaged FLAC, Ogg and MPEG streams, which shifts the timeline.
_SIGNATURES = re.compile(rb"RIF[FX]....WAVE|RF64|riff|FORM|\.snd|dns\.|caff|NIST|Crea", re.DOTALL)
_BYTES = {"PCM_S8": 1, "PCM_U8": 1, "ULAW": 1, "ALAW": 1, "PCM_16": 2, "PCM_24": 3, "PCM_32": 4}
_BYTES |= {"FLOAT": 4, "DOUBLE": 8}
_SEEKABLE = (*_BYTES, "IMA_ADPCM", "MS_ADPCM")  # these two start afresh in each block
_CONTAINERS = {"NIST": "SPHERE", "WAVEX": "WAV", "RAW": "Headerless"}
_SHORT_DATA = re.compile(
    r"^\s*(?:data|riff|SSND|Data Size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE
)


def recognises(data: Extent) -> bool:
    """Whether the data starts as a file of the PCM family does."""
    return _SIGNATURES.match(data.at(0, 12)) is not None


def open_sndfile(
    data: Extent, raw: RawFormat | None, losses: Losses, closing: ExitStack
) -> Decoding | None:
    """Start to decode. None if the file is for FFmpeg to read."""
    if raw is None and not recognises(data):
        return None
    try:
        sound = closing.enter_context(_opened(data, raw))
    except soundfile.LibsndfileError as error:
        if raw is not None:
            raise Refusal(f"it cannot be read as {ENCODINGS[raw.encoding].title}.") from error
        return None
    if raw is None and ("MPEG" in sound.subtype or not sound.frames):
        return None
    if (promised := _promised_frames(sound, data)) > sound.frames + 1:
        losses.cut_short(sound.frames / sound.samplerate, promised / sound.samplerate)
    losses.heed_comment(sound.comment)
    run = Run(pieces_of(data), 0, sound.samplerate)
    runs = [run] if sound.subtype in _SEEKABLE else None
    return Decoding(sound.frames / sound.samplerate, _blocks(sound, losses, run), lambda: runs)


def read_frames(data: Extent, raw: RawFormat | None, start: int, end: int) -> Samples:
    """Some samples of a file that has been decoded before, as [channels, samples]."""
    with _opened(data, raw) as sound:
        sound.seek(start)
        block = sound.read(end - start, "float32", always_2d=True)
    data.raise_disk_error()
    return np.asarray(block.T)


def _opened(data: Extent, raw: RawFormat | None) -> soundfile.SoundFile:
    options: dict[str, str | int] = {}
    if raw is not None:
        encoding = ENCODINGS[raw.encoding]
        options = {"samplerate": raw.rate_hz, "channels": raw.channels, "format": "RAW"}
        options |= {"subtype": encoding.decoder, "endian": encoding.endian}
    data.seek(0)
    data.file.seek(0)
    # A descriptor is the faster. Neither has a name, so the extension decides nothing.
    return soundfile.SoundFile(os.dup(data.file.fileno()) if data.is_whole() else data, **options)


def _promised_frames(sound: soundfile.SoundFile, data: Extent) -> float:
    """libsndfile reads what is there, and tells only its log that the header promises more."""
    if short := _SHORT_DATA.search(sound.extra_info):
        stated, present = map(int, short.groups())
        return 0 if UNKNOWN_SIZE <= stated < 1 << 32 else sound.frames * stated / max(present, 1)
    if sound.format == "RF64" and (size := re.search(r"Data size : (\d+)", sound.extra_info)):
        return float(int(size[1]) / sound.channels / _BYTES.get(sound.subtype, np.inf))
    if sound.format == "NIST":
        position = data.file.tell()
        frames = re.search(rb"sample_count -i (\d+)", data.at(0, 1024))
        data.file.seek(position)
        return int(frames[1]) if frames else 0
    return 0


def _blocks(sound: soundfile.SoundFile, losses: Losses, run: Run) -> Iterator[Block]:
    lossy = sound.subtype not in _BYTES and "ALAC" not in sound.subtype
    coding = Coding(_CONTAINERS.get(sound.format, sound.format), sound.subtype_info, lossy)
    done = 0
    while done < sound.frames:
        try:
            block = sound.read(min(BLOCK, sound.frames - done), "float32", always_2d=True)
        except soundfile.LibsndfileError:
            break
        if len(block) == 0:
            break
        run.length = done = done + len(block)
        yield Block(np.ascontiguousarray(block.T), sound.samplerate, coding)
    if done < sound.frames:
        losses.cut_short(done / sound.samplerate, sound.frames / sound.samplerate)
