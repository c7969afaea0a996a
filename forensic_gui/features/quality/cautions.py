"""What stands between two recordings' distance and their speakers: mismatch, or shared audio."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from forensic_gui.base.stored import stored
from forensic_gui.base.words import folded
from forensic_gui.case.contents import Entries, Recording
from forensic_gui.dsp import copies, spans
from forensic_gui.dsp.band import FULL_BAND
from forensic_gui.dsp.reverberation import REVERBERANT_S, SAME_ROOM
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.speech_store import Excerpt
from forensic_gui.features.quality.fitness import QUIET_FROM_DB, assess
from forensic_gui.methods.registry import METHODS
from forensic_gui.methods.speech import Speech

Kind = Literal[
    "same audio",
    "same recording",
    "channel",
    "noise",
    "clipping",
    "room",
    "codec",
    "conditions",
    "unfit",
    "voices",
    "music",
    "reverberation",
]
TITLES: dict[Kind, str] = {
    "same audio": "same audio on both sides",
    "same recording": "same recording",
    "channel": "different channels",
    "noise": "different noise",
    "room": "different rooms",
    "clipping": "clipping",
    "codec": "different codecs",
    "conditions": "different conditions",
    "unfit": "unfit recording",
    "voices": "several voices",
    "music": "music under the speech",
    "reverberation": "reverberation on both sides",
}

# From what difference in SNR, share of clipping and time between recordings a pair gets a caution.
# Set by judgement.
_NOISE_GAP_DB = 10
_HEAVILY_CLIPPED = 0.01
_MUSIC_FROM = 0.05  # of the net speech; set by judgement
_YEARS_APART = 3
_MUST_AGREE = ("language", "accent", "style", "effort")
COMPARED_ENTRIES = (*_MUST_AGREE, "date", "session")


@stored("kind", "text")
@dataclass(frozen=True)
class Caution:
    """Something about a pair of recordings that makes their comparison less reliable."""

    kind: Kind
    text: str

    def defeats(self, method: str) -> bool:
        """Whether the method says little or nothing about the speaker because of it."""
        if self.kind in ("channel", "noise", "room", "clipping"):
            return not METHODS[method].robust
        if self.kind in ("music", "reverberation"):
            return not METHODS[method].ignores_background
        return self.kind in ("same audio", "unfit", "voices")


def cautions(
    questioned: tuple[Recording, Excerpt], known: tuple[Recording, Excerpt]
) -> Iterator[Caution]:
    """The cautions on comparing a questioned recording with a known one."""
    (first, one), (second, other) = questioned, known
    both = f"{first.name} and {second.name}"
    if share_audio(one, other):
        yield Caution(
            "same audio",
            f"{both} share audio, so comparing them says nothing about the speaker.",
        )
    elif first.sha256 == second.sha256:
        yield Caution(
            "same recording",
            f"{both} are parts of one recording. Its channel makes their voices seem closer.",
        )
    elif (session := first.entries.session.strip()) and folded(session) == folded(
        second.entries.session
    ):
        yield Caution(
            "same recording",
            f"{both} are entered as one recording session ({session}), whose channel makes their "
            "voices seem closer.",
        )
    ours, theirs = assess(one), assess(other)
    if ours.band != theirs.band:
        yield Caution(
            "channel",
            f"{both} came through different channels ({ours.band} against {theirs.band}). Across "
            "channels the two papers' methods are near chance, and the others lose accuracy.",
        )
    if ours.snr_db is not None and theirs.snr_db is not None:
        low, high = sorted((ours.snr_db, theirs.snr_db))
        if low < QUIET_FROM_DB and high - low > _NOISE_GAP_DB:
            yield Caution(
                "noise",
                f"{both} differ in noise (SNR {ours.snr_db:.0f} dB against {theirs.snr_db:.0f} dB)."
                " The two papers' methods then measure the noise more than the voice.",
            )
    rooms_s = sorted(own.speech.reverberation_s() for own in (one, other))
    if _in_like_rooms(one.speech, other.speech):
        yield Caution(
            "reverberation",
            f"{both} both have the sound of a room. Like rooms make different voices seem closer, "
            "to every method but the neural one.",
        )
    elif rooms_s[0] == 0 and rooms_s[1] >= REVERBERANT_S:
        yield Caution(
            "room",
            f"{both} differ in reverberation (one has about {rooms_s[1]:g} s). The two papers' "
            "methods then measure the room more than the voice.",
        )
    lighter, heavier = sorted((ours.clipped_share, theirs.clipped_share))
    if heavier >= max(_HEAVILY_CLIPPED, 3 * lighter):
        yield Caution(
            "clipping",
            f"{both} differ in clipping ({ours.clipped_share:.1%} against "
            f"{theirs.clipped_share:.1%} of samples), which distorts the spectrum.",
        )
    formats = one.channel.format, other.channel.format
    if formats[0].codec != formats[1].codec and any(found.lossy for found in formats):
        yield Caution(
            "codec", f"{both} differ in codec ({formats[0].codec} against {formats[1].codec})."
        )
    for difference in _entered_differences(first.entries, second.entries):
        yield Caution("conditions", f"{both} differ in {difference}.")
    yield from cautions_of(first, one)
    yield from cautions_of(second, other)


def cautions_of(recording: Recording, excerpt: Excerpt) -> Iterator[Caution]:
    """The cautions that one recording brings to every comparison."""
    measured = assess(excerpt)
    if measured.verdict == "unfit":
        yield Caution("unfit", f"{recording.name} is not fit. {measured.reasons[0]}")
    if measured.several_voices:
        yield Caution("voices", several_voices(recording))
    if _share_with_music(excerpt) >= _MUSIC_FROM:
        yield Caution(
            "music",
            f"{recording.name} seems to have music under its speech, which every method but the "
            "neural one takes for part of the voice. Listen, and exclude it if you can.",
        )


def _in_like_rooms(one: Speech, other: Speech) -> bool:
    """A telephone hides a small room, but for what it has in common with another call's."""
    if one.is_reverberant() and other.is_reverberant():
        return True
    by_telephone = FULL_BAND not in (one.own_band(), other.own_band())
    return by_telephone and bool(one.room_print() @ other.room_print() > SAME_ROOM)


def _share_with_music(excerpt: Excerpt) -> float:
    """The share of the net speech that has music under it."""
    if not assess(excerpt).suspects("background-music"):
        return 0.0
    music_s = [
        detection.span_s
        for detection in assess(excerpt).detections
        if detection.kind == "background-music" and not detection.overruled
    ]
    times_s = excerpt.speech.spoken() / CELLS_PER_S
    return float(np.ptp(np.searchsorted(times_s, music_s), axis=1).sum() / len(times_s))


def several_voices(recording: Recording) -> str:
    """The caution for a recording that seems to hold more than one voice."""
    return f"{recording.name} seems to hold more than one voice. Listen, and separate the speakers."


def share_audio(one: Excerpt, other: Excerpt) -> bool:
    """Whether two excerpts overlap in one file, or one holds a copy of part of the other."""
    same_channel = (one.source.sha256, one.number) == (other.source.sha256, other.number)
    if same_channel and len(spans.intersect(one.speech.included, other.speech.included)):
        return True
    return other.speech.stage(
        "copy",
        one.speech.key,
        lambda: copies.share_audio(one.speech.trace(), other.speech.trace()),
        keep=32,
    )


def _entered_differences(first: Entries, second: Entries) -> Iterator[str]:
    for entry in fields(Entries):
        ours, theirs = getattr(first, entry.name).strip(), getattr(second, entry.name).strip()
        if entry.name in _MUST_AGREE and ours and theirs and folded(ours) != folded(theirs):
            yield f"{entry.metadata['label'].lower()} ({ours} against {theirs})"
    # Only the year is read, so the order of day and month does not matter.
    years = [re.search(r"(?<!\d)(19|20)\d\d", entries.date) for entries in (first, second)]
    if years[0] and years[1] and abs(int(years[0][0]) - int(years[1][0])) >= _YEARS_APART:
        yield f"date ({years[0][0]} against {years[1][0]})"
