"""Comparing voices by the cosine of their embeddings, whatever gives those."""

from collections.abc import Sequence

import numpy as np

from forensic_gui.base.arrays import Floats, Indices
from forensic_gui.base.progress import Progress, part, steps
from forensic_gui.methods.bandwidth import own_top_hz
from forensic_gui.methods.method import Context, Voice, each_speech
from forensic_gui.models.speaker import FULL_HZ


def cosine_scores(
    questioned: Sequence[Voice], known: Sequence[Voice], context: Context, progress: Progress
) -> Floats:
    """The cosine of each pair's embeddings, within the band that both have.

    Voices that are ranked together are all compared within the narrowest one's.
    """
    assert context.embedder is not None
    tops_hz = _tops_hz([*questioned, *known], part(progress, 0, 0.1))
    pair_tops_hz = np.minimum.outer(*np.split(tops_hz, [len(questioned)]))
    if context.together:
        pair_tops_hz[:] = pair_tops_hz.min()
    scores = np.full(pair_tops_hz.shape, np.nan)
    for top_hz, report in steps(np.unique(pair_tops_hz).tolist(), part(progress, 0.1, 1)):
        pairs = pair_tops_hz == top_hz
        rows, columns = np.flatnonzero(pairs.any(axis=1)), np.flatnonzero(pairs.any(axis=0))
        voices = [*(questioned[n] for n in rows.tolist()), *(known[n] for n in columns.tolist())]
        embeddings = context.embedder.embeddings(voices, top_hz, report)
        cosines = embeddings[: len(rows)] @ embeddings[len(rows) :].T
        scores[pairs] = cosines[pairs[np.ix_(rows, columns)]]
    return scores


def _tops_hz(voices: Sequence[Voice], progress: Progress) -> Indices:
    """For each voice, the top of its narrowest recording."""
    by_recording = each_speech(lambda speech, _: own_top_hz(speech), voices, progress)
    return np.array([min(tops_hz, default=FULL_HZ) for tops_hz in by_recording])
