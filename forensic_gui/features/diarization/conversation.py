"""From windows to turns: each 10 ms gets a speaker, or is marked as overlap or as doubtful."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Mask
from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.mixture import expanded, log_likelihoods
from forensic_gui.dsp.voicing import near
from forensic_gui.features.diarization.activity import Activity, built_in_activity, neural_activity
from forensic_gui.inference.normalisation import unit
from forensic_gui.methods.speech import Speech
from forensic_gui.methods.windows import (
    MOST_SPEAKERS,
    WINDOW_CELLS,
    Windows,
    by_background,
    by_network,
    fine_features,
)
from forensic_gui.models import installation
from forensic_gui.models.installation import Model
from forensic_gui.models.pins import SEGMENTATION, SPEAKER

NO_ONE = -1
MOST_HOURS = 12
_DENSE_UP_TO_CELLS = 60_000  # beyond ten minutes, windows overlap by half instead of three quarters
_PIECE_CELLS = 200_000  # scored at one time, which bounds memory
# From here on, set on calls spliced from speakers outside the tests (docs/benchmarks.md).
_RELEVANCE = 10  # MAP adaptation's relevance factor
_BLOCK_CELLS = 100  # frames go into folds a second at a time
_FOLDS = 4
_WINDOW_WEIGHT = 0.3  # of the windows' embeddings in a cell's score
_FRAME_WEIGHT = 2.0  # of the speakers' adapted mixtures in it
_SWITCH_COST = 16.0  # of a change of speaker, in the same units
_ROUNDS = 2  # of adapting the mixtures and decoding again
_SURE_MARGIN = 0.6  # a smaller lead over the next speaker is doubtful
_BORDER_CELLS = 10  # as is what lies this near a change of speaker
_SHORTEST_CELLS = 30  # and a shorter stretch


@dataclass(frozen=True)
class Networks:
    """The neural models that separate speakers. The built-in method stands in for a missing one."""

    speaker: Model | None = None
    segmentation: Model | None = None

    @classmethod
    def located(cls, hashes: Mapping[str, str | None], folders: Sequence[Path] = ()) -> Networks:
        """Those with these hashes, by role."""
        speaker, segmentation = (
            Model(installation.locate(sha256, folders), sha256) if sha256 else None
            for sha256 in (hashes.get(SPEAKER), hashes.get(SEGMENTATION))
        )
        return cls(speaker, segmentation)

    @property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each, by role."""
        by_role = {SPEAKER: self.speaker, SEGMENTATION: self.segmentation}
        return {role: model.sha256 for role, model in by_role.items() if model}


@dataclass(frozen=True)
class Voices:
    """One value for every 10 ms."""

    speaker: Indices
    second: Indices
    """Where two speak at once."""
    doubtful: Mask
    overlap: Mask


class Conversation:
    """One recording's included speech, heard once for any number of questions about it."""

    def __init__(self, speech: Speech, networks: Networks, progress: Progress = unreported) -> None:
        speech.require_voice(part(progress, 0, 0.02))
        if speech.net_speech_s() > 3600 * MOST_HOURS:
            raise Refusal(
                f"it has over {MOST_HOURS} hours of speech. Include a part, and separate that."
            )
        self.activity: Activity = (
            neural_activity(speech, networks.segmentation, part(progress, 0.02, 0.3))
            if networks.segmentation
            else built_in_activity(speech)
        )
        self.cells = cells = np.flatnonzero(self.activity.speech & ~self.activity.overlap)
        if len(cells) < 2 * WINDOW_CELLS:
            raise Refusal("it has too little speech to separate: 3 s are needed.")
        hop = WINDOW_CELLS // (4 if len(cells) <= _DENSE_UP_TO_CELLS else 2)
        self._background, self._frames = fine_features(speech, cells)
        model = networks.speaker
        embed = (
            by_network(speech, cells, model, part(progress, 0.3, 0.35))
            if model
            else by_background(self._frames)
        )
        self.windows = Windows.of(
            speech,
            len(cells),
            len(cells) // hop,
            embed,
            neural=bool(model),
            progress=part(progress, 0.35, 1),
        )
        paused = np.diff(cells, prepend=0) > 10
        quiet = ~speech.speech_cells()[cells]
        self._costs = _SWITCH_COST * (
            1 - 0.7 * np.maximum(paused | quiet, self.activity.change[cells])
        )

    def count(self) -> int:
        """The most speakers who are all distinct."""
        windows = self.windows
        numbers = range(2, MOST_SPEAKERS + 1)
        return max((n for n in numbers if windows.are_distinct(windows.clusters(n))), default=1)

    def separate(self, number: int | None = None, progress: Progress = unreported) -> Voices:
        number = number or self.count()
        return self._refined(self.windows.clusters(number), number, progress)

    def find(self, sample: range, progress: Progress = unreported) -> Voices:
        """Only the voice that is heard in these cells."""
        middles = self.cells[self.windows.starts + WINDOW_CELLS // 2]
        marked = (middles >= sample.start) & (middles < sample.stop)
        if np.isin(self.cells, sample).sum() < WINDOW_CELLS or not marked.any():
            raise Refusal("the selection has under 1.5 s of speech. Select more of the voice.")
        labels = self.windows.clusters(number := self.count())
        # A voice that says little may have been given no cluster of its own.
        seeded = np.argmax(self._likeness(np.where(marked, number, labels), number + 1), axis=1)
        if seeded.max() == number and self.windows.are_distinct(seeded):
            labels, number = seeded, number + 1
        found = self._refined(labels, number, progress)
        heard = found.speaker[sample.start : sample.stop]
        own = found.speaker == np.bincount(heard[heard >= 0]).argmax()
        return Voices(
            np.where(own, 0, NO_ONE),
            np.full(len(own), NO_ONE),
            found.doubtful & own,
            found.overlap & own,
        )

    def _likeness(self, labels: Indices, number: int) -> Floats:
        vectors = self.windows.centred
        return np.asarray(
            vectors @ unit(np.eye(number, dtype=np.float32)[labels].T @ vectors + 1e-9).T
        )

    def _refined(self, labels: Indices, number: int, progress: Progress) -> Voices:
        middles, places = self.windows.starts + WINDOW_CELLS // 2, np.arange(len(self.cells))
        path = np.zeros(len(places), np.int64)
        for step in range(_ROUNDS + 1):
            likeness = self._likeness(labels, number)
            likeness /= max(np.abs(likeness).mean(), 1e-9)
            scores = (
                _WINDOW_WEIGHT * np.array([np.interp(places, middles, own) for own in likeness.T]).T
            )
            if step:
                scores += _FRAME_WEIGHT * self._frame_scores(
                    path, number, part(progress, (step - 1) / _ROUNDS, step / _ROUNDS)
                )
            path = _best_path(scores, self._costs)
            labels = path[middles]
        return self._spread_out(path, scores)

    def _frame_scores(self, path: Indices, number: int, progress: Progress) -> Floats:
        """Under each speaker's adapted model, which never saw the second that it scores."""
        background, frames = self._background, self._frames
        folds = np.arange(len(frames)) // _BLOCK_CELLS % _FOLDS
        pieces = [
            (fold, own)
            for fold in range(_FOLDS)
            for own in np.array_split(
                np.flatnonzero(folds == fold), 1 + len(frames) // _PIECE_CELLS
            )
        ]
        sums = np.zeros((_FOLDS, number, *background.table.shape))
        scores = np.zeros((len(frames), number))

        def heard(own: Indices) -> list[Floats]:
            return [
                background.statistics(expanded(frames[own[path[own] == s]])) for s in range(number)
            ]

        def score(piece: tuple[int, Indices]) -> None:
            fold, own = piece
            models = [background.adapted(s, _RELEVANCE) for s in sums.sum(axis=0) - sums[fold]]
            scores[own] = log_likelihoods(frames[own], models)

        each = parallel_map(heard, [own for _, own in pieces], part(progress, 0, 0.5))
        np.add.at(sums, [fold for fold, _ in pieces], each)
        parallel_map(score, pieces, part(progress, 0.5, 1))
        return np.asarray((scores - scores.mean(axis=1, keepdims=True)).clip(-3, 3) / 3)

    def _spread_out(self, path: Indices, scores: Floats) -> Voices:
        """Back on the recording's own clock, with speakers numbered as they first speak."""
        cells, activity = self.cells, self.activity
        smooth = np.array([np.convolve(own, np.ones(50) / 50, "same") for own in scores.T]).T
        own = smooth[np.arange(len(path)), path]
        smooth[np.arange(len(path)), path] = -np.inf
        changes = np.diff(path, prepend=path[0]) != 0
        unsure = (own - smooth.max(axis=1) < _SURE_MARGIN) | near(changes, _BORDER_CELLS)
        order = np.full(scores.shape[1], NO_ONE)
        heard = list(dict.fromkeys(path.tolist()))
        order[heard] = range(len(heard))
        nearest = np.searchsorted(cells, np.arange(len(activity.speech))).clip(max=len(cells) - 1)
        speaker = np.where(activity.speech, order[path][nearest], NO_ONE)
        second = np.where(
            activity.overlap & (len(heard) > 1), order[smooth.argmax(axis=1)][nearest], NO_ONE
        )
        doubtful = activity.speech & (unsure[nearest] | near(activity.overlap, _BORDER_CELLS))
        for start, end in spans.runs(activity.speech & ~doubtful):
            doubtful[start:end] = end - start < _SHORTEST_CELLS
        return Voices(speaker, second, doubtful, activity.overlap)


@kernel
def _best_path(scores: Floats, costs: Floats) -> Indices:
    """Viterbi's algorithm, where any change of speaker has the cost of its moment."""
    frames, size = scores.shape
    came, totals = np.zeros((frames, size), np.int8), np.zeros(size)
    for frame in range(frames):
        leader = np.argmax(totals)
        switched = totals[leader] - costs[frame]
        for speaker in range(size):
            came[frame, speaker] = speaker if totals[speaker] >= switched else leader
            totals[speaker] = max(totals[speaker], switched) + scores[frame, speaker]
    path, state = np.zeros(frames, np.int64), int(np.argmax(totals))
    for frame in range(frames - 1, -1, -1):
        path[frame], state = state, int(came[frame, state])
    return path
