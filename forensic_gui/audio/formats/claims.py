"""Reading what a file's headers and tags claim, as printable text of bounded size."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from av import AudioCodecContext
from av.stream import Stream

from forensic_gui.audio.formats.bare import BARE
from forensic_gui.audio.formats.division import divide
from forensic_gui.audio.formats.extent import Extent
from forensic_gui.audio.formats.ffmpeg import open_container
from forensic_gui.audio.formats.part import Part
from forensic_gui.audio.metadata import Metadata, Tag
from forensic_gui.audio.stream import Losses
from forensic_gui.base.errors import Refusal
from forensic_gui.base.words import count
from forensic_gui.options.reading import Reading

_MOST_SOURCES = 8  # joined files, and tags outside them
_MOST_TAGS = 40
_MOST_TRACKS = 16
_LONGEST_NAME = 40
_LONGEST_VALUE = 200
_LARGEST_TAG_BYTES = 1 << 25
_ENCODER = re.compile(r"encoder|encoded_by|software|encodingsettings|toolname", re.IGNORECASE)
_DATE = re.compile(r"date|creation_time|modification_time|year|encodingtime", re.IGNORECASE)
_ESCAPED_BYTE = re.compile(r"\\x[0-9a-f]{2}")
# FFmpeg fills these in when the file says nothing.
_BLANKS = {("language", "und"), ("vendor_id", "[0][0][0][0]")}
# FFmpeg reads ID3 and APE tags only around a bare stream, so they are given these empty AAC frames.
_EMPTY_AAC = bytes.fromhex("fff16040019ffc011881b470") * 16


def read_metadata(path: Path, reading: Reading) -> Metadata:
    """Headerless audio, and a file that cannot be opened, claim nothing."""
    if reading.raw is not None:
        return Metadata()
    with path.open("rb", buffering=0) as file:
        data = Extent.whole(file)
        division = divide(data)
        parts = [part for part in division.parts if not part.continues][:_MOST_SOURCES]
        claims = [_claims_of(part) for part in parts]
        outer = [_outer_tags(data, place) for place in division.tags[:_MOST_SOURCES]]
    containers = dict.fromkeys(claim.container for claim in claims if claim.container)
    tags = dict.fromkeys(tag for group in (*outer, *(c.tags for c in claims)) for tag in group)
    encoders = [tag for tag in tags if _ENCODER.search(tag.name)]
    dates = [tag for tag in tags if _DATE.search(tag.name) and tag not in encoders]
    others = [tag for tag in tags if tag not in encoders and tag not in dates]
    if len(others) > _MOST_TAGS:
        others[_MOST_TAGS:] = [Tag("…", "There are more tags than these.")]
    return Metadata(
        " + ".join(containers) or None,
        tuple(dict.fromkeys(tag.value for tag in encoders))[:_MOST_SOURCES],
        claims[0].bit_rate if claims else None,
        tuple(dates[:_MOST_TAGS]),
        tuple(others),
        tuple(dict.fromkeys(track for claim in claims for track in claim.tracks))[:_MOST_TRACKS],
    )


def _claims_of(part: Part) -> Metadata:
    """All of its tags are in `tags`."""
    if part.kind == "SILK":
        is_tencent = part.data.at(0, 1) == b"\x02"
        return Metadata("SILK, as WeChat and QQ write it" if is_tencent else "SILK")
    bare = BARE.get(part.kind or "")
    with suppress(Refusal):
        if part.kind == "pcap":
            return _claims_of_capture(part.data)
        with open_container(part.data, bare.demuxer if bare else None) as container:
            streams = list(container.streams)[:_MOST_TRACKS]
            tags = [*_tags(container.metadata), *(t for s in streams for t in _tags(s.metadata))]
            sounds = container.streams.audio
            bit_rate = sounds[0].bit_rate if len(sounds) == 1 and sounds[0].codec_context else None
            return Metadata(
                container.format.long_name,
                bit_rate=bit_rate or container.bit_rate or None,
                tags=tuple(tags),
                tracks=tuple(_tracks(streams)),
            )
    return Metadata(part.kind)


def _tracks(streams: list[Stream]) -> Iterator[str]:
    """Sound tracks have the numbers by which they are chosen."""
    number = 0
    for stream in streams:
        context = stream.codec_context
        if context is None:
            yield f"{stream.type.capitalize()}, which cannot be decoded here"
        elif isinstance(context, AudioCodecContext):
            number += 1
            yield (
                f"Sound {number}: {context.codec.long_name}, {context.sample_rate / 1000:g} kHz, "
                f"{count(context.layout.nb_channels, 'channel')}"
            )
        else:
            yield f"{stream.type.capitalize()}: {context.codec.long_name}"


def _claims_of_capture(data: Extent) -> Metadata:
    from forensic_gui.audio.formats.capture import sound_streams  # slow to load

    streams = sound_streams(data, Losses())[:_MOST_TRACKS]
    dates = []
    with suppress(OverflowError, ValueError, OSError):
        for stream in streams[:1]:
            time = datetime.fromtimestamp(stream.first_seen, UTC).isoformat(timespec="seconds")
            dates.append(Tag("date of the first packet", time))
    tracks = (f"Sound {n}: {stream.codec}, {stream.key}" for n, stream in enumerate(streams, 1))
    return Metadata("Network capture", tags=tuple(dates), tracks=tuple(tracks))


def _outer_tags(data: Extent, place: range) -> list[Tag]:
    goes_first = data.at(place.start, 3) == b"ID3"
    around = data.cut(place, _EMPTY_AAC) if goes_first else data.cut(_EMPTY_AAC, place)
    if len(place) <= _LARGEST_TAG_BYTES:
        with suppress(Refusal), open_container(around, "aac") as container:
            pictures = [Tag("picture", "embedded") for _ in container.streams.video]
            return [*_tags(container.metadata), *pictures]
    return [Tag("tag", f"{len(place):,} bytes that could not be read")]


def _tags(metadata: Mapping[str, str]) -> Iterator[Tag]:
    for _, (name, value) in zip(range(4 * _MOST_TAGS), metadata.items(), strict=False):
        if len(_ESCAPED_BYTE.findall(value[:_LONGEST_VALUE])) > 4:  # FFmpeg's spelling of bytes
            value = f"{len(_ESCAPED_BYTE.sub('.', value)):,} bytes of binary data"
        if value.strip() and (name, value) not in _BLANKS:
            yield Tag(_printable(name, _LONGEST_NAME), _printable(value, _LONGEST_VALUE))


def _printable(text: str, longest: int) -> str:
    """One line, in which no character can move a terminal's cursor or turn the text around."""
    line = " ".join(text[: 4 * longest].split())
    shown = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
    if len(shown) > longest or len(text) > 4 * longest:
        return f"{shown[:longest]}… ({len(text):,} characters)"
    return shown
