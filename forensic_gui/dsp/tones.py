"""Where a recording holds ringing, key presses, busy tones and beeps.

A tone is one or two sinusoids that are switched on and off, and keep their frequency and level in
between. Stretches whose spectrum is a few steady lines are candidates, and sinusoids are then
fitted to the waveform itself. A vowel can come close for a moment, most of all by telephone, where
one harmonic may hold nearly all its power. So the shorter and lower a tone, the more it must prove.
"""

from typing import NamedTuple

import numpy as np

from forensic_gui.base.arrays import Floats, Indices, Samples, read_only
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.dsp import spans
from forensic_gui.dsp.framewise import describe_frames
from forensic_gui.dsp.kernel import kernel
from forensic_gui.dsp.voicing import CELL
from forensic_gui.options.settings import RATE_HZ

_SIZE, _STEP = 512, 2 * CELL
_LOW_BIN, _HIGH_BIN = 8, 230  # 150 to 4,500 Hz
_LOWEST_HZ = 330  # the lowest line of the common signalling tones is at 350 Hz
_KEY_ROWS_HZ, _KEY_COLUMNS_HZ = (697, 770, 852, 941), (1209, 1336, 1477, 1633)
_SIGNALS_HZ = (350, 400, 425, 440, 450, 480, 620, 1000, 1400)  # of ringing, busy tones and beeps
_WINDOW, _SHORT_WINDOW = np.hanning(5 * CELL), np.hanning(CELL)
_KEY_TOLERANCE = 0.018  # by which a telephone may stray from those

# The rest were set on the background speakers, as they are and through AMR, and on synthetic tones
# through GSM and AMR.
_MIN_IN_LINES = 0.6  # the share of a candidate frame's power in its three strongest lines
_MIN_LIKE_PREVIOUS = 0.9  # the cosine between its power spectrum and the previous frame's
_FAINTEST = 10 ** (-35 / 10)  # of the recording's loud frames
_LONGEST_FIT = 30 * CELL
_MIN_LINE_SHARE = 0.06  # the side lobes of a fitted line reach 0.047
_VOICE_HZ = (150, 450)  # a second line at such a distance may be the next harmonic, and is no proof
_FADED = 10 ** (-12 / 10)  # of a tone's own power
_REACH_CELLS = 60  # how far a tone is followed from where it was fitted
_MARGIN = 3 * CELL
_EVER_PRESENT = 0.95  # of the recording
_SERIES_S, _SAME_HZ, _BURSTS_IN_SERIES, _MOST_NEIGHBOURS = 2, 1.5, 4, 10
_LONG_SIZE = 4096
# A low harmonic can stay on a signal's frequency for 0.6 s, but not for longer or again and again.
_ABOVE_HARMONICS_HZ, _LEAST_FRAMES_LOW, _CADENCE_FRAMES = 900, 4, 6
_MIN_OVER_SPEECH = 10 ** (17 / 10)  # of a line under speech, over the spectrum within 20 Hz
_FAINTEST_UNDER_SPEECH = 10 ** (-22 / 10)  # of the recording's loud frames


class _Proof(NamedTuple):
    """One way in which a candidate can show that it is a tone."""

    lowest_hz: float
    shortest_s: float
    explained: float
    """The least share of its power that the two strongest sinusoids hold."""
    abrupt_ends: int


_KEY_PRESS = _Proof(680, 0.04, 0.7, 1)
# This proves nothing alone. The background speakers have at most two such bursts within `_SERIES_S`
# of one, as they are and through AMR, and fast signalling has ten or more.
_BEEP = _Proof(640, 0.04, 0.7, 2)
_PROOFS = (
    _Proof(950, 0.06, 0.85, 1),
    _Proof(640, 0.08, 0.85, 2),
    _Proof(640, 0.16, 0.8, 1),
    _Proof(_LOWEST_HZ, 0.16, 0.9, 2),
    _Proof(_LOWEST_HZ, 0.3, 0.9, 1),
    _Proof(_LOWEST_HZ, 0.5, 0.6, 0),
)


class _Burst(NamedTuple):
    """A stretch of samples in which sinusoids hold most of the power."""

    start: int
    end: int
    hz: float
    """Of its strongest line."""
    is_key: bool
    proved: bool
    is_beep: bool = False
    """Whether it meets `_BEEP`, with two lines at any distance from each other."""


def find_tones(samples: Samples, progress: Progress = unreported) -> Indices:
    """The tones in a 10 kHz signal, as spans of samples."""
    samples = read_only(samples)
    bursts = _bursts(samples, part(progress, 0, 0.6))
    tones = [burst for index, burst in enumerate(bursts) if _is_tone(index, bursts)]
    tones += _signals_under_speech(samples, part(progress, 0.6, 1))
    found = [_followed(samples, tone) for tone in tones if _is_switched(samples, tone)]
    return spans.widened(np.array(found, np.int64).reshape(-1, 2), _MARGIN, len(samples))


def _bursts(samples: Samples, progress: Progress) -> list[_Burst]:
    frames = np.vstack(describe_frames(samples, _SIZE, _STEP, _describe, progress, margin=1))
    power, line_hz, steady = frames.T
    audible, bursts = power > _FAINTEST * np.percentile(power, 97), []
    for first, last in spans.runs((steady > 0) & audible & (line_hz >= _LOWEST_HZ)).tolist():
        # The frame before the first is like it too.
        start, end = max(first - 1, 0) * _STEP, min(last * _STEP, len(samples))
        highest_hz = line_hz[first:last].min() + RATE_HZ / _SIZE
        if any(_may_apply(proof, highest_hz, end - start) for proof in (_BEEP, *_PROOFS)):
            bursts.append(_examined(samples, start, end))
    return [burst for burst in bursts if burst is not None]


def _may_apply(proof: _Proof, line_hz: float, length: int) -> bool:
    return line_hz >= proof.lowest_hz and length >= round(proof.shortest_s * RATE_HZ)


def _examined(samples: Samples, start: int, end: int) -> _Burst | None:
    """A candidate as a burst, unless sinusoids fit it badly."""
    spare = max(end - start - _LONGEST_FIT, 0) // 2
    lines_hz, shares = _fit_lines(samples[start + spare : end - spare])
    is_key, explained = _is_key(lines_hz[:2]), sum(shares[:2])
    if explained < _MIN_IN_LINES:
        return None
    burst = _Burst(start, end, lines_hz[0], is_key, proved=False)
    if explained >= _BEEP.explained and _may_apply(_BEEP, min(lines_hz[:2]), end - start):
        burst = burst._replace(is_beep=_abrupt_ends(samples, burst) >= _BEEP.abrupt_ends)
    apart_hz = (abs(hz - lines_hz[0]) for hz in lines_hz[1:])
    if not is_key and any(_VOICE_HZ[0] < hz < _VOICE_HZ[1] for hz in apart_hz):
        explained = shares[0]
    if explained < _MIN_IN_LINES:
        return burst if burst.is_beep else None
    proofs = (_KEY_PRESS, *_PROOFS) if is_key and len(lines_hz) == 2 else _PROOFS
    needed_ends = [
        proof.abrupt_ends
        for proof in proofs
        if explained >= proof.explained and _may_apply(proof, burst.hz, end - start)
    ]
    if not needed_ends:
        return burst
    return burst._replace(proved=_abrupt_ends(samples, burst) >= min(needed_ends))


def _is_tone(index: int, bursts: list[_Burst]) -> bool:
    """Tones come in series. A burst that proves nothing alone may do so with its neighbours."""
    burst = bursts[index]
    around = bursts[max(index - _MOST_NEIGHBOURS, 0) : index + _MOST_NEIGHBOURS + 1]
    near = [other for other in around if abs(other.start - burst.start) < _SERIES_S * RATE_HZ]
    if burst.is_beep and sum(other.is_beep for other in near) >= _BURSTS_IN_SERIES:
        return True
    series = [
        other
        for other in near
        if (other.is_key and burst.is_key) or abs(other.hz - burst.hz) < _SAME_HZ
    ]
    return any(other.proved for other in series) or len(series) >= _BURSTS_IN_SERIES


def _signals_under_speech(samples: Samples, progress: Progress) -> list[_Burst]:
    """Ringing and the like never holds most of the power while someone talks over it.

    In a long window it still stands out as a line, at one of the network's own frequencies.
    """
    bins = np.rint(np.array(_SIGNALS_HZ) * _LONG_SIZE / RATE_HZ).astype(np.int64)
    beside = np.concatenate([np.arange(-9, -2), np.arange(3, 10)])

    def describe(power: Samples) -> tuple[Samples, Samples]:
        lines = power[:, bins]
        around = np.median(power[:, bins[:, None] + beside], axis=2)
        sharp = (lines > _MIN_OVER_SPEECH * around) & (lines > power[:, bins + 2])
        return power.sum(axis=1), lines * (sharp & (lines > power[:, bins - 2]))

    step = _LONG_SIZE // 2
    pieces = describe_frames(samples, _LONG_SIZE, step, describe, progress)
    power, lines = (np.concatenate(own) for own in zip(*pieces, strict=True))
    heard = lines > _FAINTEST_UNDER_SPEECH * np.percentile(power, 85)
    return [
        _Burst(first * step, min(last * step, len(samples)), hz, is_key=False, proved=True)
        for frames, hz in zip(heard.T, _SIGNALS_HZ, strict=True)
        for first, last in spans.runs(frames).tolist()
        if last - first >= 2
        and frames[max(first - _CADENCE_FRAMES, 0) : last + _CADENCE_FRAMES].sum()
        >= (_LEAST_FRAMES_LOW if hz < _ABOVE_HARMONICS_HZ else 2)
    ]


def _faded(samples: Samples, burst: _Burst) -> float:
    """The power at a burst's frequency below which it has ended."""
    centres = np.linspace(burst.start, burst.end, 9).astype(np.int64)
    return _FADED * float(np.median(_line_power(samples, centres, _WINDOW, burst.hz)))


def _is_switched(samples: Samples, burst: _Burst) -> bool:
    """A line that never stops is hum, and belongs to the noise."""
    everywhere = np.linspace(0, len(samples), 100).astype(np.int64)
    present = _line_power(samples, everywhere, _WINDOW, burst.hz) > _faded(samples, burst)
    return bool(present.mean() < _EVER_PRESENT)


def _followed(samples: Samples, burst: _Burst) -> tuple[int, int]:
    """Where a burst's line begins and ends."""
    steps, faded = np.arange(_REACH_CELLS) * CELL, _faded(samples, burst)

    def length_along(centres: Indices) -> int:
        gone = _line_power(samples, centres, _WINDOW, burst.hz) < faded
        return CELL * int(np.argmax(np.append(gone, True)))

    return (
        burst.start - length_along(burst.start - steps),
        burst.end + length_along(burst.end + steps),
    )


def _abrupt_ends(samples: Samples, burst: _Burst) -> int:
    """A harmonic leaves its frequency by gliding, and a short window still hears it nearby."""
    (start, end), steps = _followed(samples, burst), np.arange(1, 5) * CELL // 2
    beyond = (
        _line_power(samples, at, _SHORT_WINDOW, burst.hz) for at in (start - steps, end + steps)
    )
    return sum(int(power.mean() < _faded(samples, burst) / 2) for power in beyond)


def _fit_lines(stretch: Samples) -> tuple[list[float], list[float]]:
    """The three strongest sinusoids of constant level or fewer, and the share of power in each."""
    size = 4 << len(stretch).bit_length()
    power = np.abs(np.fft.rfft(stretch - stretch.mean(dtype=float), size)) ** 2
    power[: _LOW_BIN * size // _SIZE] = 0
    power /= power.sum() * len(stretch) / size + 1e-300
    lines_hz: list[float] = []
    shares: list[float] = []
    lobe = 2 * size // len(stretch)
    while len(shares) < 3 and power[peak := int(np.argmax(power))] >= _MIN_LINE_SHARE:
        lines_hz.append(peak * RATE_HZ / size)
        shares.append(float(power[peak]))
        power[max(peak - lobe, 0) : peak + lobe] = 0
    return lines_hz, shares


def _is_key(lines_hz: list[float]) -> bool:
    """Whether two lines are those of a telephone's key."""
    return len(lines_hz) == 2 and all(
        np.abs(line_hz / np.array(keys_hz) - 1).min() < _KEY_TOLERANCE
        for line_hz, keys_hz in zip(sorted(lines_hz), (_KEY_ROWS_HZ, _KEY_COLUMNS_HZ), strict=True)
    )


@kernel
def _line_power(samples: Samples, centres: Indices, window: Floats, hz: float) -> Floats:
    """The power at one frequency around each of some samples."""
    probe = window / window.sum() * np.exp(2j * np.pi * hz / RATE_HZ * np.arange(len(window)))
    power = np.zeros(len(centres))
    for index in range(len(centres)):
        start, total = centres[index] - len(window) // 2, 0j
        for n in range(max(-start, 0), min(len(window), len(samples) - start)):
            total += samples[start + n] * probe[n]
        power[index] = abs(total) ** 2
    return power


@kernel
def _describe(power: Samples) -> Samples:
    """[frames, 3], without the first and last: the power, the strongest line in Hz, and 1 if the
    frame and the one before it are the same few lines."""
    rows, pure = np.zeros((len(power) - 2, 3), np.float32), np.zeros(len(power), np.bool_)
    shape, before = np.zeros((2, _HIGH_BIN - _LOW_BIN), np.float32)
    rest = np.empty(len(shape), np.float32)
    for frame in range(len(power) - 1):
        band, total = power[frame, _LOW_BIN:_HIGH_BIN], np.float32(1e-30)
        for k in range(len(band)):
            total += band[k]
        shape, before = before, shape
        product = squares = squares_before = np.float32(0)
        for k in range(len(band)):
            shape[k] = rest[k] = band[k] * (np.float32(1) / total)
            product += shape[k] * before[k]
            squares += shape[k] * shape[k]
            squares_before += before[k] * before[k]
        strongest, in_lines = _highest_bin(rest), np.float32(0)
        for line in range(3):
            peak = _highest_bin(rest) if line else strongest
            for k in range(max(peak - 2, 0), min(peak + 3, len(rest))):
                in_lines, rest[k] = in_lines + rest[k], 0
        pure[frame] = in_lines > _MIN_IN_LINES
        if frame:
            alike = product > _MIN_LIKE_PREVIOUS * np.sqrt(squares * squares_before)
            rows[frame - 1, 0], rows[frame - 1, 1] = total, (strongest + _LOW_BIN) * RATE_HZ / _SIZE
            rows[frame - 1, 2] = alike and pure[frame] and pure[frame - 1]
    return rows


@kernel
def _highest_bin(shares: Samples) -> int:
    """As `np.argmax` for up to 256 shares, with share and place in one integer for vector code."""
    highest = np.int32(0)
    for k in range(len(shares)):
        highest = max(highest, np.int32(np.int32(shares[k] * np.float32(1 << 22)) << 8 | k))
    return int(highest & 255)
