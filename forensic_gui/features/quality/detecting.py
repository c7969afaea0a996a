"""Everything that is left out of a recording or suspected in it, with its times."""

from collections.abc import Iterator

import numpy as np

from forensic_gui.base.arrays import Indices
from forensic_gui.dsp import spans
from forensic_gui.dsp.voicing import CELLS_PER_S
from forensic_gui.engine.speech_store import Excerpt
from forensic_gui.methods.plausibility import apparent_speed, is_whisper
from forensic_gui.methods.speech import Speech
from forensic_gui.methods.windows import second_voice
from forensic_gui.options.detections import LEFT_OUT, Detection, DetectionKind


def detections(excerpt: Excerpt) -> tuple[Detection, ...]:
    """Within what the examiner included, in order of time. Those that were overruled too."""
    speech, found = excerpt.speech, []
    for kind, cells in _found(speech):
        overruled = speech.overruled_cells(kind)
        if kind == "second-voice" and excerpt.one_voice:
            overruled = cells
        found += _as_detections(kind, spans.subtract(cells, overruled), overruled=False)
        found += _as_detections(kind, spans.intersect(cells, overruled), overruled=True)
    return tuple(sorted(found, key=lambda detection: (detection.start_s, detection.kind)))


def has_no_pitch(speech: Speech) -> bool:
    """Whether the speech is taken for a whisper, and the examiner has not said otherwise."""
    standing = spans.subtract(_extent(speech), speech.overruled_cells("whisper"))
    return is_whisper(speech) and len(standing) > 0


def has_wrong_speed(speech: Speech) -> bool:
    """Whether the speech seems too fast or too slow, and the examiner has not said otherwise."""
    standing = spans.subtract(_extent(speech), speech.overruled_cells("speed"))
    return not is_whisper(speech) and apparent_speed(speech) != 1 and len(standing) > 0


def _found(speech: Speech) -> Iterator[tuple[DetectionKind, Indices]]:
    for kind in LEFT_OUT:
        yield kind, speech.detected(kind)
    if not speech.net_speech_s():
        return
    # Where the examiner heard speech in what was taken for music alone, it lies under that speech.
    music = spans.union(speech.detected("background-music"), speech.detected("music"))
    yield "background-music", spans.intersect(music, spans.runs(speech.used_cells()))
    yield "second-voice", second_voice(speech)
    if is_whisper(speech):
        yield "whisper", _extent(speech)
    elif apparent_speed(speech) != 1:
        yield "speed", _extent(speech)


def _extent(speech: Speech) -> Indices:
    """From the first cell of net speech to the last."""
    spoken = speech.spoken()
    return np.array([[spoken[0], spoken[-1] + 1]]) if len(spoken) else spans.none()


def _as_detections(kind: DetectionKind, cells: Indices, *, overruled: bool) -> list[Detection]:
    return [Detection(kind, start, end, overruled) for start, end in (cells / CELLS_PER_S).tolist()]
