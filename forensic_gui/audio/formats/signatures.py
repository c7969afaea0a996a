"""Recognising files and tags by their first bytes."""

import itertools
import re

from forensic_gui.audio.formats.extent import Extent
from forensic_gui.base.errors import Refusal
from forensic_gui.options.reading import UnknownFormat

_WITH_BIT_3 = re.escape(bytes(byte for byte in range(256) if byte & 8))
# Each is long enough not to occur in audio by chance, so it also shows where a joined file starts.
SIGNATURES = {
    "WAV": rb"RIFF....WAVE",
    "RIFX": rb"RIFX....WAVE",
    "RF64": rb"(?:RF|BW)64....WAVEds64",
    "W64": rb"riff\x2e\x91\xcf\x11\xa5\xd6",
    "AIFF": rb"FORM....AIF[FC]",
    "CAF": rb"caff\0\x01\0\0desc",
    "AU": rb"\.snd\0\0......\0\0\0",
    "SPHERE": rb"NIST_1A\n",
    "AVI": rb"RIFF....AVI LIST",
    "FLAC": rb"fLaC[\0\x80]\0\0\x22",
    "Ogg": rb"OggS\0\x02\0{8}",
    "MP4": rb"\0\0\0.ftyp",
    "Matroska": rb"\x1a\x45\xdf\xa3.{1,40}?(?:matroska|webm)",
    "ASF": rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11\xa6\xd9",
    "FLV": rb"FLV\x01.\0\0\0\x09",
    "TTA": rb"TTA1\x01\0.\0[\x08\x10\x18]\0",
    # Every block has the mark. The first starts at sample 0, holds samples, and is flagged initial.
    "WavPack": rb"wvpk.....\x04\0.....\0{4}(?!\0{4}).....[%s]" % _WITH_BIT_3,
    "AMR": rb"#!AMR\n",
    "AMR-WB": rb"#!AMR-WB\n",
    "SILK": rb"\x02#!SILK_V3|#!SILK_V3",
    # In either byte order: pcap's mark and version, or the start of a section of pcapng.
    "pcap": rb"[\xd4\x4d][\xc3\x3c]\xb2\xa1\x02\0[\0-\x04]\0"
    rb"|\xa1\xb2[\xc3\x3c][\xd4\x4d]\0\x02\0[\0-\x04]"
    rb"|\n\r\r\n....(?:\x4d\x3c\x2b\x1a|\x1a\x2b\x3c\x4d)",
}
PATTERNS = {kind: re.compile(pattern, re.DOTALL) for kind, pattern in SIGNATURES.items()}
# MPEG-TS and -PS, AC-3, LOAS, WavPack and APE. These marks are short or recur within a file, so
# they count only where another file has just ended.
_RARER = re.compile(
    rb"(?:\x47.{187}){3}|\0\0\x01\xba|\x0b\x77|\x56[\xe0-\xe7].\x20|wvpk|MAC ", re.DOTALL
)
_ID3V2 = rb"ID3[\x02-\x04]\0.[\0-\x7f]{4}"
_ID3V1 = rb"TAG[\0\x20-\xff]{60}"
_TAGS = (_ID3V2, _ID3V1, rb"APETAGEX", rb"LYRICSBEGIN")
_ANY_START = re.compile(b"|".join([*SIGNATURES.values(), *_TAGS]), re.DOTALL)
_MOST_FALSE_STARTS = 200  # an hour of PCM has a few
_LYRICS_END = re.compile(rb"LYRICS(?:200|END)")
_APE_FOOTER = re.compile(rb"APETAGEX")

_ASK_FOR_WAV = "Export it as WAV with its maker's software, and add that file."
_UNPACK = "Unpack it, and add the recordings inside."
_UNREADABLE = {
    rb".dss": ("an Olympus, Philips or Grundig dictation file (DSS)", _ASK_FOR_WAV),
    rb".ds2": ("an Olympus or Philips dictation file (DSS Pro, DS2)", _ASK_FOR_WAV),
    rb"\x03enc": ("an encrypted dictation file (DSS Pro, DS2)", _ASK_FOR_WAV),
    rb"MS_VOICE": ("a Sony voice file (MSV or DVF)", _ASK_FOR_WAV),
    rb"#!AMR(?:-WB)?_MC": ("multi-channel AMR", _ASK_FOR_WAV),
    rb"#!EVS_MC": ("EVS telephone speech", _ASK_FOR_WAV),
    rb"#!(?:EVRC|SMV)": ("EVRC or SMV telephone speech", _ASK_FOR_WAV),
    rb"(?s:NIST_1A\n.*?shorten)": ("SPHERE compressed with Shorten", "Convert it with sph2pipe."),
    rb"MThd": ("a MIDI score, which holds no sound", "Ask for the recording."),
    rb"SQLite format 3": ("a database, such as an Audacity project", _ASK_FOR_WAV),
    rb"PK\x03\x04": ("a ZIP archive or an office document", _UNPACK),
    rb"Rar!\x1a\x07|7z\xbc\xaf\x27\x1c|\x1f\x8b\x08": ("a compressed archive", _UNPACK),
    rb"%PDF-": ("a PDF document", "Ask for the recording."),
    rb"\x89PNG\r\n|GIF8[79]a|\xff\xd8\xff...(?:JFIF|Exif)": ("a picture", "Ask for the recording."),
    rb"(?:\xef\xbb\xbf)?(?:#EXTM3U|\[playlist\]|ffconcat )": (
        "a playlist, which only names other files",
        "Add those files.",
    ),
}
_PCM_CONTAINERS = ("WAV", "RIFX", "RF64", "W64", "AIFF", "CAF", "AU", "SPHERE")


def kind_at(data: Extent, start: int) -> str | None:
    """The kind of file that starts here: a key of `SIGNATURES`."""
    head = data.at(start, 64)
    return next((kind for kind, pattern in PATTERNS.items() if pattern.match(head)), None)


def may_start_rarer_format(data: Extent, start: int) -> bool:
    """Whether one of the formats that only FFmpeg can confirm may start here."""
    head = data.at(start, 600)
    return _RARER.match(head) is not None and head[:4] != b"GGGG"  # which is loud A-law


def tag_size(data: Extent, start: int) -> int:
    """The length of the ID3, APE or Lyrics3 tag that starts here, or 0."""
    head, size = data.at(start, 64), 0
    if re.match(_ID3V2, head, re.DOTALL):
        footer = 10 if head[5] & 0x10 else 0
        size = 10 + (head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9]) + footer
    elif re.match(_ID3V1, head):
        extended = head.startswith(b"TAG+") and data.at(start + 227, 3) == b"TAG"
        size = 227 if extended else 128
    elif head.startswith(b"APETAGEX") and len(head) >= 32:
        is_header = head[23] & 0x20
        size = 32 + (int.from_bytes(head[12:16], "little") if is_header else 0)
    elif head.startswith(b"LYRICSBEGIN"):
        size = next(data.find(_LYRICS_END, start, start + (1 << 16)), start - 9) + 9 - start
    elif re.match(rb"....[\0-\x07]\0\0\0[ -~]{2,}\0", head, re.DOTALL):
        # An APE tag may lack a header. Its footer then says where it started.
        footer = next(data.find(_APE_FOOTER, start, start + (1 << 16)), start)
        if int.from_bytes(data.at(footer + 12, 4), "little") == footer + 32 - start:
            size = footer + 32 - start
    return size if start + size <= data.size else 0


def starts_something(data: Extent, start: int) -> bool:
    """Whether the data ends here, or another file or a tag starts."""
    return start == data.size or bool(kind_at(data, start) or tag_size(data, start))


def next_start(data: Extent, start: int, end: int) -> int:
    """Where the next file or tag starts, or else `end`."""
    for place in itertools.islice(data.find(_ANY_START, start, end), _MOST_FALSE_STARTS):
        # Three letters and some text occur by chance in PCM, so this tag must end something too.
        if data.at(place, 3) == b"TAG" and not starts_something(data, place + 128):
            continue
        if starts_something(data, place):
            return place
    return min(end, data.size)


def refusal_for(data: Extent) -> Refusal:
    """Why a file that no decoder opens is refused, with advice that can work for its kind."""
    head = data.at(0, 1024)
    for pattern, (what, advice) in _UNREADABLE.items():
        if re.match(pattern, head, re.DOTALL):
            return Refusal(f"it is unreadable here: it is {what}. {advice}")
    kind = kind_at(data, 0)
    if kind in _PCM_CONTAINERS:
        return UnknownFormat(
            f"it is unreadable: its {kind} header is damaged. The audio after the header may open "
            "as headerless audio, if you give its encoding and sample rate."
        )
    if kind is not None:
        return Refusal(f"it is unreadable: its {kind} header is damaged. Ask for another copy.")
    if data.is_blank(0, data.size):
        return Refusal("it is unreadable: every byte of it is zero. Ask for another copy.")
    if _is_text(head):
        return Refusal("it is unreadable: it is text, not audio.")
    return UnknownFormat(
        "it is unreadable: not audio in a known format, or its header is damaged. "
        "If it is headerless audio, give its encoding and sample rate."
    )


def _is_text(head: bytes) -> bool:
    """Quiet A-law is all letters too, but has no spaces or line breaks."""
    text = head.decode("utf-8-sig", "replace")[:-1]  # the last character may be cut
    words = text.split()
    return len(words) > 1 and "\ufffd" not in text and "".join(words).isprintable()
