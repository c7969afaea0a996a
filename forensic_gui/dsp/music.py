"""Where a recording holds music, alone or under speech.

Music is made of held notes on a scale of semitones. So its narrow spectral lines gather at twelve
evenly spaced places in the octave, wherever it is tuned. The lines of speech, of a room's echo and
of hum do not. Music is *alone* where even the loudest lines are on the scale, and the level does
not rise and fall as it does with syllables.
"""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Complex, Floats, Indices, Mask, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.dsp import spans
from forensic_gui.dsp.framewise import describe_frames
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

_SIZE = 2048  # 0.2 s, over which a note stays a line and a voice's harmonic mostly smears
_FRAME_CELLS = 8
_BLOCK_FRAMES = 12  # lines are counted in blocks of about a second
_LOW_BIN, _HIGH_BIN, _AROUND_BINS = 41, 696, 10  # 200 to 3,400 Hz, and 50 Hz to either side
_STEPS_PER_OCTAVE, _STEPS = 120, 500  # of the scale on which they are counted, from `_LOWEST_HZ`
_LOWEST_HZ = 440 * 2 ** (-14 / 12)  # a note of concert pitch
# Twelve places in the octave, and then the other numbers that show what chance gives.
_PLACES = np.concatenate([[12], np.arange(7, 11.3, 0.25), np.arange(12.75, 20, 0.25)])
_COMBS = np.exp(2j * np.pi * np.outer(np.arange(_STEPS) / _STEPS_PER_OCTAVE, _PLACES))

# These were set on read speech, dry, in rooms and by telephone, and on synthetic music and six real
# pieces. docs/benchmarks.md has the figures, on other music too.
_LINE_DB = 6  # a line counts by how far beyond this it stands out, up to `_MOST_WEIGHT`
_MOST_WEIGHT = 8
_FAINTEST = 10 ** (-50 / 10)  # of the loud frames near it
_WEIGHT_IN_SPEECH = 0.1  # of a line in a loud frame, where it may well be the voice's own
_LOUD_FRAME = 1 / 6  # of the loud frames near it
_CONCERT_PITCH_BONUS = 0.5  # to the evidence, since most music is tuned to 440 Hz
_MOST_TONES = 0.25  # the share of a block that is still counted; a pure note can pass for a tone
_WINDOWS_BLOCKS = (8, 16, 48)
_MIN_EVIDENCE = 3.1  # which about one ordinary recording in fifty reaches
# Music fills the pauses. This is added to the evidence, by how many dB they lie below the speech.
_PAUSE_DEPTHS_DB, _PAUSE_BONUSES = (18, 26, 40), (0.4, -0.1, -1.3)
_MIN_SUPPORT = 2.2  # the evidence that a stretch needs if something else has already marked it
_ALONE_FRAMES = 31  # 2.5 s, over which music alone is told from speech
_BREVITY_COST = 1.5  # to the evidence of a stretch of no length; one of twice that length pays none
# A frame's score is the share of its power that is on the scale, less the depth of its syllables.
# Speech over music 10 dB down gives about -0.25, and music alone 0.1 to 0.8.
_SYLLABLE_WEIGHT = 0.8
_SURELY_ALONE, _LIKELY_ALONE, _SURELY_SPEECH = 0.25, 0.1, -0.08
_MOSTLY_ALONE = 0.17  # the median over a stretch
_STILL_ON_SCALE = 0.3  # the share at the edge of music alone
_STILL_MUSIC = 0.3  # at the edge of music under speech, as a share of the mean over it


class Music(NamedTuple):
    """Spans of samples, which do not overlap."""

    alone: Indices
    under_speech: Indices


class _Frames(NamedTuple):
    """What is kept of the spectra."""

    counts: Samples
    """[blocks, steps]: the lines that stand out, by frequency."""
    power: Samples
    """[frames]."""
    tuning: Complex
    """[frames]: the sum of those lines, each turned by its place within the semitone."""
    loudest: Complex
    """[frames]: the mean over all lines, turned likewise and weighted by their power."""


def find_music(
    samples: Samples, power: Floats, tones: Indices, progress: Progress = unreported
) -> Music:
    """From a 10 kHz signal, its power in every 10 ms, and the spans of its tones."""
    frames = _frames(samples, progress)
    step = _FRAME_CELLS * CELL
    alone = _alone(frames, power)
    # The lines of tones and of music alone say nothing about the speech beside them.
    blocks = len(frames.counts)
    beside = spans.mask(spans.widened(alone // _BLOCK_FRAMES, 2, blocks), blocks)
    toned = spans.coverage(tones.astype(float), 0, blocks * _BLOCK_FRAMES * step, blocks)
    counts = frames.counts * (~beside & (toned < _MOST_TONES))[:, None]
    windows = _with_music(counts, power) * _BLOCK_FRAMES
    under = np.array([_trimmed(frames.tuning, *window) for window in windows], np.int64) * step
    alone = spans.widened(alone * step, step, len(samples))
    return Music(alone, spans.subtract(np.minimum(under.reshape(-1, 2), len(samples)), alone))


def _frames(samples: Samples, progress: Progress) -> _Frames:
    def describe(spectra: Samples) -> _Frames:
        band = spectra[:, _LOW_BIN - _AROUND_BINS : _HIGH_BIN + _AROUND_BINS] + np.float32(1e-30)
        power = band.sum(axis=1)
        counts, tuning, loudest = _lines(band, 10 * np.log10(band), power, np.percentile(power, 85))
        return _Frames(counts, power, tuning, loudest)

    step = _FRAME_CELLS * CELL
    pieces = describe_frames(samples, _SIZE, step, describe, progress, multiple=_BLOCK_FRAMES)
    return _Frames(*map(np.concatenate, zip(*pieces, strict=True)))


@kernel
def _lines(
    band: Samples, level_db: Samples, power: Samples, loud: float
) -> tuple[Samples, Complex, Complex]:
    """`counts`, `tuning` and `loudest` of `_Frames`, for one piece."""
    tuning, loudest = np.zeros((2, len(band)), np.complex128)
    counts = np.zeros((-(-len(band) // _BLOCK_FRAMES), _STEPS), np.float32)
    above_db = np.empty(band.shape[1] - 2 * _AROUND_BINS, np.float32)
    for frame in range(len(band)):
        level, total = level_db[frame], 1e-30
        for k in range(len(above_db)):
            around = np.float32(0)
            for other in range(2 * _AROUND_BINS + 1):
                around += level[k + other]
            above_db[k] = level[k + _AROUND_BINS] - around * np.float32(1 / (2 * _AROUND_BINS + 1))
        strong = power[frame] / 300  # a weaker line adds next to nothing to `loudest`
        for k in range(len(above_db)):
            own = band[frame, k + _AROUND_BINS]
            stands_out = above_db[k] > _LINE_DB and own > _FAINTEST * loud
            if not (stands_out or (own > strong and above_db[k] > 0)):
                continue
            left, peak, right = level[k + _AROUND_BINS - 1 : k + _AROUND_BINS + 2]
            if not (peak > left and peak >= right):
                continue
            hz = (k + _LOW_BIN + (left - right) / (left - 2 * peak + right) / 2) * RATE_HZ / _SIZE
            octaves = np.log2(hz / _LOWEST_HZ)
            turn = np.exp(24j * np.pi * octaves)
            loudest[frame], total = loudest[frame] + own * turn, total + own
            if stands_out:
                weight = min(above_db[k] - _LINE_DB, _MOST_WEIGHT)
                tuning[frame] += weight * turn
                if power[frame] > loud * _LOUD_FRAME:
                    weight *= _WEIGHT_IN_SPEECH
                counts[frame // _BLOCK_FRAMES, round(octaves * _STEPS_PER_OCTAVE)] += weight
        loudest[frame] /= total
    return counts, tuning, loudest


def _evidence(counts: Floats) -> Floats:
    """For each row of counted lines, how much better a comb of semitones fits than other combs.

    Without music it is near 1. The root keeps one long note, or a level voice, from deciding.
    """
    peaks = np.sqrt(np.maximum(2 * counts + np.roll(counts, 1, 1) + np.roll(counts, -1, 1), 0))
    semitone = _STEPS_PER_OCTAVE // 12
    peaks -= sum(np.roll(peaks, n - semitone // 2, 1) for n in range(semitone)) / semitone
    fits = peaks @ _COMBS
    chance = np.sqrt(np.mean(np.abs(fits[:, 1:]) ** 2, axis=1)) + 1e-9
    in_tune = fits[:, 0].real / (np.abs(fits[:, 0]) + 1e-9)
    return np.asarray(np.abs(fits[:, 0]) / chance + _CONCERT_PITCH_BONUS * in_tune)


def _with_music(counts: Samples, cell_power: Floats) -> Indices:
    """The spans of blocks in which windows of some length show music."""
    found = []
    for length in _WINDOWS_BLOCKS:
        length = min(length, len(counts))
        number = -(-3 * (len(counts) - length) // length) + 1
        starts = np.linspace(0, len(counts) - length, number).astype(np.int64)
        # The more windows are tried, the higher the best of them gets by chance.
        limit = np.sqrt(_MIN_EVIDENCE**2 + 2 * np.log(len(counts) / length))
        for batch in np.array_split(starts, len(starts) // 256 + 1):
            sums = np.array([counts[start : start + length].sum(axis=0) for start in batch])
            evidence = _evidence(sums)
            for index in np.flatnonzero(evidence + max(_PAUSE_BONUSES) > limit):
                start, end = batch[index], batch[index] + length
                bonus = _pause_bonus(cell_power, start * _BLOCK_FRAMES, end * _BLOCK_FRAMES)
                if evidence[index] + bonus > limit:
                    found.append((start, end))
    heard = spans.runs(counts.sum(axis=1) > 0)
    windows = spans.union(np.array(found, np.int64).reshape(-1, 2))
    pieces = spans.intersect(windows, spans.widened(heard, 1, len(counts)))
    # A long window may reach across blocks that were set aside, into speech that has no music.
    sums = np.array([counts[start:end].sum(axis=0) for start, end in pieces]).reshape(-1, _STEPS)
    return np.asarray(pieces[_evidence(sums) > _MIN_SUPPORT])


def _trimmed(tuning: Complex, start: int, end: int) -> tuple[int, int]:
    """A span of frames without the ends at which its lines are off the scale."""
    total = tuning[start:end].sum()
    on_scale = (tuning[start:end] * np.conj(total)).real
    gain = np.concatenate([[0], np.cumsum(on_scale - _STILL_MUSIC * on_scale.mean())])
    last = int(np.argmax(gain - np.minimum.accumulate(gain)))
    first = int(np.argmin(gain[: last + 1]))
    return max(start, start + first - _BLOCK_FRAMES), min(end, start + last + _BLOCK_FRAMES)


def _pause_bonus(cell_power: Floats, first: int, last: int) -> float:
    """For a span of frames. The quietest tenth of it shows even the gaps between syllables."""
    power = cell_power[first * _FRAME_CELLS : last * _FRAME_CELLS]
    if not power.any():
        return 0.0
    quiet, loud = np.percentile(np.convolve(power[power > 0], np.ones(3)), [10, 85])
    return float(np.interp(10 * np.log10(loud / quiet), _PAUSE_DEPTHS_DB, _PAUSE_BONUSES))


def _alone(frames: _Frames, cell_power: Floats) -> Indices:
    """The spans of frames that hold music and no speech."""
    tuning = _mean_around(frames.tuning, 3 * _ALONE_FRAMES)
    on_scale = (frames.loudest * np.conj(tuning) / (np.abs(tuning) + 1e-30)).real
    loudness = frames.power.astype(float)

    def share_on_scale(length: int) -> Floats:
        return _mean_around(on_scale * loudness, length) / (_mean_around(loudness, length) + 1e-30)

    depth = _syllable_depth(cell_power, len(loudness))
    score = share_on_scale(_ALONE_FRAMES) - _SYLLABLE_WEIGHT * depth
    # A stretch that is neither surely one nor the other goes with music on both sides of it.
    likely = _holding(score > _SURELY_SPEECH, score > _SURELY_ALONE)
    sure = spans.runs(score > _LIKELY_ALONE)
    momentary = share_on_scale(7) > _STILL_ON_SCALE
    alone = np.zeros(len(score), bool)
    for start, end in likely.tolist():
        within = sure[spans.touching(sure, start, end)]
        first = within[0, 0] if start > 0 else start
        last = within[-1, 1] if end < len(score) else end
        blocks = frames.counts[first // _BLOCK_FRAMES : -(-last // _BLOCK_FRAMES)]
        evidence = _evidence(blocks.sum(axis=0, keepdims=True))[0]
        # A level voice can hold one vowel on the scale, but not many.
        if last - first < 2 * _ALONE_FRAMES:
            evidence -= _BREVITY_COST * (1 - (last - first) / (2 * _ALONE_FRAMES))
            evidence += min(_pause_bonus(cell_power, first, last), 0)
        if evidence > _MIN_SUPPORT and np.median(score[first:last]) > _MOSTLY_ALONE:
            alone[first:last] = True
    # The long window blurs the edges, which the short one finds.
    near = spans.mask(spans.widened(spans.runs(alone), _ALONE_FRAMES // 2, len(alone)), len(alone))
    return _holding(alone | (momentary & near), alone)


def _holding(mask: Mask, seeds: Mask) -> Indices:
    """The runs of `mask` that hold a seed."""
    runs, before = spans.runs(mask), np.concatenate([[0], np.cumsum(seeds)])
    return np.asarray(runs[before[runs[:, 1]] > before[runs[:, 0]]])


def _syllable_depth(cell_power: Floats, count: int) -> Floats:
    """For each frame, how far the amplitude over 80 ms strays from that over 0.5 s, as a share."""
    cells = np.zeros(count * _FRAME_CELLS)
    cells[: len(cell_power)] = cell_power[: len(cells)]
    amplitude = np.sqrt(cells.reshape(count, _FRAME_CELLS).mean(axis=1))
    strayed = np.abs(amplitude - _mean_around(amplitude, 7))
    return _mean_around(strayed, _ALONE_FRAMES) / (_mean_around(amplitude, _ALONE_FRAMES) + 1e-30)


def _mean_around(values: Floats | Complex, length: int) -> Floats:
    """The mean over an odd number of places, mirrored at the ends."""
    padded = np.pad(values, length // 2, "symmetric")
    return np.asarray(np.convolve(padded, np.full(length, 1 / length), "valid"))
