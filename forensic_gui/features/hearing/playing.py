"""Playing recordings through their listening chains."""

from collections.abc import Mapping, Sequence

from forensic_gui.audio.player import Clip, Treatment
from forensic_gui.base.arrays import Signal
from forensic_gui.case.contents import Contents, ListeningChain
from forensic_gui.engine.listening import Audible
from forensic_gui.features.hearing.processing import enhanced
from forensic_gui.options.capturing import Aids
from forensic_gui.options.chain import Chain


def chains_of(contents: Contents) -> dict[int, Chain]:
    """The stored chains, by recording."""
    return {own.recording: own.chain for own in contents.all(ListeningChain)}


def treatment(aids: Aids, chains: Mapping[int, Chain]) -> Treatment:
    """The aids, after each recording's own chain. A clip of anything else has no chain."""

    def samples_of(clip: Clip) -> Signal:
        if isinstance(clip.samples, Audible):
            return enhanced(clip.samples, chains.get(clip.samples.recording, Chain()))
        return clip.samples

    return Treatment(aids, samples_of)


def is_processed(clips: Sequence[Clip], chains: Mapping[int, Chain]) -> bool:
    """Whether a chain would change any of the clips."""
    recordings = {clip.samples.recording for clip in clips if isinstance(clip.samples, Audible)}
    return any(chains[recording].active for recording in recordings & chains.keys())
