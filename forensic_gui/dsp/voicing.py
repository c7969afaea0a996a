"""The voiced-speech gate.

The signal is judged in cells of 10 ms. A cell is voiced when it is periodic at the pitch of a
voice, stands out from the recent background, is not just one or two spectral lines, and is less
steady than a machine. No test depends on the recording's level. The verdict on a cell uses only
`HISTORY` cells before it and `LOOK_AHEAD` cells after it, so a live stream, a whole file and its
pieces all give the same answer.
"""

from dataclasses import dataclass

import numpy as np

from forensic_gui.base.arrays import Floats, Mask, Samples
from forensic_gui.base.progress import Progress, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp import spans
from forensic_gui.dsp.kernel import kernel
from forensic_gui.options.settings import RATE_HZ

CELLS_PER_S = 100
CELL = RATE_HZ // CELLS_PER_S
"""The samples in a cell, at the rate of analysis."""
HISTORY = 290  # cells: enough for the offset's window and then the background's
LOOK_AHEAD = 9  # cells: a live take's verdict comes within 100 ms

_HOP = CELL // 2  # the tests run at half the rate
_LAGS = 80  # down to 63 Hz
_SHORTEST_PERIOD = 10  # up to 500 Hz
_BACKGROUND_CELLS = 150  # over which the quietest and the loudest moment are taken
_OFFSET_CELLS = 128  # over which the DC offset is averaged
_STEADY_CELLS = 6  # within which a voice changes, and a machine does not
_PIECE_CELLS = 6000  # judged at a time, which changes no verdict
_RUN_IN = 20  # cells of silence before a signal, which is as far as any window reaches back
_WINDOW = (1, 3, 4, 3, 1)  # the weights of five cells in one autocorrelation

# The tests of level and band were set on the 251 background speakers, and on synthetic noise and
# tones (docs/benchmarks.md). The other limits were set by judgement.
_MIN_PERIODICITY = 0.45  # the normalised autocorrelation at the period
_MIN_OVER_BACKGROUND = 10 ** (6 / 10)
_MIN_OF_PEAK = 10 ** (-20 / 10)
_MIN_SHARE_IN_BAND = 0.05  # of the power, within the band of `_voice_filter`
_MIN_CHANGE = 0.02  # the relative squared change of the autocorrelation over `_STEADY_CELLS`
_MIN_BEYOND_TWO_LINES = 1e-4  # the share of the autocorrelation that two sinusoids leave over


def _voice_filter() -> Samples:
    """Passes about 200-1400 Hz, where the harmonics are strongest, and no DC at all."""
    window = np.hanning(42)[1:-1]
    low = np.sinc(2 * 1400 / RATE_HZ * (np.arange(40) - 19.5)) * window
    return np.asarray(low / low.sum() - window / window.sum(), np.float32)


_FILTER = _voice_filter()


@dataclass(frozen=True)
class Voicing:
    """The gate's verdict on a signal. Each array has one value a cell."""

    voiced: Mask
    mechanical: Mask
    """Loud and periodic, but too steady or too simple for a voice."""
    offset: Samples
    """The mean of the samples that are not zero, over the last 1.28 s."""

    def __getitem__(self, cells: slice) -> Voicing:
        return Voicing(self.voiced[cells], self.mechanical[cells], self.offset[cells])

    def within(self, cells: Mask) -> Voicing:
        """The verdict on some cells. Nothing passes in the others."""
        return Voicing(self.voiced & cells, self.mechanical & cells, self.offset)

    def followed_by(self, later: Voicing) -> Voicing:
        """These cells and then those of `later`."""
        return Voicing(
            np.concatenate([self.voiced, later.voiced]),
            np.concatenate([self.mechanical, later.mechanical]),
            np.concatenate([self.offset, later.offset]),
        )


def find_voicing(
    samples: Samples, progress: Progress = unreported, *, first_cell: int = 0
) -> Voicing:
    """Judge the cells of a 10 kHz signal from `first_cell` on."""
    count = -(-len(samples) // CELL) - first_cell
    result = Voicing(np.zeros(count, bool), np.zeros(count, bool), np.zeros(count, np.float32))

    def judge(first: int) -> None:
        cells = slice(first, min(first + _PIECE_CELLS, count))
        history = min(HISTORY, first_cell + first + _RUN_IN)
        start, end = first_cell + first - history, first_cell + cells.stop + LOOK_AHEAD
        piece = spans.read(samples, spans.whole(len(samples)), start * CELL, end * CELL)
        judged = slice(history, -LOOK_AHEAD)
        voiced, mechanical, offset = _judge(piece)
        result.voiced[cells], result.mechanical[cells] = voiced[judged], mechanical[judged]
        result.offset[cells] = offset[judged]

    parallel_map(judge, range(0, count, _PIECE_CELLS), progress)
    return result


def near(mask: Mask, cells: int) -> Mask:
    """For each cell, whether a true value lies within so many cells of it."""
    return _highest(mask.astype(float), 2 * cells + 1, cells) > 0


def _judge(piece: Samples) -> tuple[Mask, Mask, Floats]:
    count = len(piece) // CELL
    sums, energy, sounding = np.empty((3, count))
    _sum_cells(piece, sums, energy, sounding)
    offset = _trailing_sum(sums) / np.maximum(_trailing_sum(sounding), 1)
    _remove_offset(piece, offset)
    products = np.zeros((count, _LAGS), np.float32)
    filtered = np.zeros(len(piece) // 2, np.float32)
    _filter_and_halve(piece, _FILTER, filtered)
    _correlate_cells(filtered, products)
    power, periodicity, beyond_lines, change = np.zeros((4, count))
    _describe_cells(products, power, periodicity, beyond_lines, change)

    # Digital silence says nothing about the background.
    heard = lowest(sounding, 7, ahead=3) > 0
    background = lowest(np.where(heard, power, np.inf), _BACKGROUND_CELLS, ahead=5)
    peak = _highest(power, _BACKGROUND_CELLS, ahead=5)
    steady = lowest(change, _STEADY_CELLS + 3, ahead=_STEADY_CELLS) < _MIN_CHANGE
    # Reverberation and a fast glide of pitch hide the period for a few cells inside a vowel.
    periodic = _highest(periodicity, 6, ahead=1) > _MIN_PERIODICITY
    candidate = (
        periodic
        & (power > background * _MIN_OVER_BACKGROUND)
        & (power > peak * _MIN_OF_PEAK)
        # A fricative beside a vowel has its energy higher up. The band has half the samples.
        & (2 * power > _MIN_SHARE_IN_BAND * np.convolve(energy, _WINDOW, "same"))
    )
    mechanical = steady | (beyond_lines < _MIN_BEYOND_TWO_LINES)
    return candidate & ~mechanical, candidate & mechanical, offset


@kernel
def lowest(values: Floats, width: int, ahead: int) -> Floats:
    """The minimum of the `width` values that end `ahead` places after each."""
    result, spare = np.full(len(values) + ahead, np.inf), np.empty(len(values) + ahead)
    for index in range(len(values)):
        result[index] = values[index]
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        for index in range(min(shift, len(result))):
            spare[index] = result[index]
        later, out = result[shift:], spare[shift:]
        for index in range(len(out)):
            out[index] = later[index] if later[index] < result[index] else result[index]
        result, spare, covered = spare, result, covered + shift
    return result[ahead:]


def _highest(values: Floats, width: int, ahead: int) -> Floats:
    return -lowest(-values, width, ahead)


def _trailing_sum(values: Floats) -> Floats:
    sums = np.cumsum(values)
    sums[_OFFSET_CELLS:] -= sums[:-_OFFSET_CELLS]
    return sums


@kernel
def _sum_cells(piece: Samples, sums: Floats, energy: Floats, sounding: Floats) -> None:
    for cell in range(len(sums)):
        samples = piece[cell * CELL : (cell + 1) * CELL]
        total, squares, count = 0.0, 0.0, 0
        for index in range(CELL):
            total += samples[index]
            squares += np.float64(samples[index]) ** 2
            count += int(samples[index] != 0)
        sums[cell], energy[cell], sounding[cell] = total, squares - total * total / CELL, count


@kernel
def _remove_offset(piece: Samples, offsets: Floats) -> None:
    """Zeros stay zeros, so that the edge of a cut is no step."""
    for cell in range(len(offsets)):
        samples, offset = piece[cell * CELL : (cell + 1) * CELL], np.float32(offsets[cell])
        for index in range(CELL):
            samples[index] -= offset if samples[index] != 0 else np.float32(0)


@kernel
def _filter_and_halve(piece: Samples, taps: Samples, filtered: Samples) -> None:
    """A causal filter, evaluated at every second sample."""
    pairs = len(taps) // 2
    even, odd = np.empty(2048 + pairs, np.float32), np.empty(2048 + pairs, np.float32)
    for first in range(pairs, len(filtered), 2048):
        out = filtered[first : first + 2048]
        source = piece[2 * (first - pairs) :]
        for index in range(len(out) + pairs):
            even[index], odd[index] = source[2 * index], source[2 * index + 1]
        for tap in range(0, pairs, 2):
            a, b, c, d = even[tap + 1 :], odd[tap + 1 :], even[tap + 2 :], odd[tap + 2 :]
            p, q, r, s = taps[2 * tap], taps[2 * tap + 1], taps[2 * tap + 2], taps[2 * tap + 3]
            for index in range(len(out)):
                out[index] += p * a[index] + q * b[index] + r * c[index] + s * d[index]


@kernel
def _correlate_cells(filtered: Samples, products: Samples) -> None:
    """products[cell, lag] = the sum of y[n] y[n - lag] over the cell."""
    past = np.empty(_HOP + _LAGS, np.float32)
    for cell in range(2, len(products)):
        for index in range(_HOP + _LAGS):
            past[index] = filtered[np.uint64((cell + 1) * _HOP - 1 - index)]
        row = products[cell]
        for n in range(0, _HOP, 5):
            y = past[n:]
            a, b, c, d, e = y[0], y[1], y[2], y[3], y[4]
            for lag in range(_LAGS):
                row[lag] += (
                    a * y[lag] + b * y[lag + 1] + c * y[lag + 2] + d * y[lag + 3] + e * y[lag + 4]
                )


@kernel
def _describe_cells(
    products: Samples,
    power: Floats,
    periodicity: Floats,
    beyond_lines: Floats,
    change: Floats,
) -> None:
    """The gate's four measures, from the autocorrelation over a 50 ms window."""
    inner, centre = np.float32(_WINDOW[1]), np.float32(_WINDOW[2])
    smooth = np.zeros((_STEADY_CELLS + 1, _LAGS), np.float32)  # a ring of the latest cells
    for cell in range(2, len(products) - 2):
        r = smooth[cell % len(smooth)]
        for lag in range(_LAGS):
            r[lag] = (
                products[cell - 2, lag]
                + products[cell + 2, lag]
                + inner * (products[cell - 1, lag] + products[cell + 1, lag])
                + centre * products[cell, lag]
            )
        power[cell] = r[0]
        change[cell] = beyond_lines[cell] = np.inf
        if not r[0] > 1e-30:
            continue
        scale = np.float32(1) / r[0]
        for lag in range(_LAGS):
            r[lag] *= scale

        # A period is a peak after a dip: rumble correlates at short lags without being periodic.
        dip = 1
        while dip < _LAGS - 1 and r[dip] > 0:
            dip += 1
        shortest, highest = np.int32(max(dip, _SHORTEST_PERIOD)), np.int32(0)
        for lag in range(_LAGS):  # height and lag in one integer, which vector code can compare
            height = np.int32(min(max(r[lag], np.float32(0)), np.float32(60)) * np.float32(1 << 18))
            highest = max(highest, np.int32(height << 7 | lag) if lag >= shortest else np.int32(0))
        period = int(highest & 127)
        best = r[period] if period else 0.0
        back, share = period // _HOP, period % _HOP / _HOP
        earlier = (1 - share) * power[cell - back] + share * power[cell - back - 1]
        periodicity[cell] = best * np.sqrt(power[cell] / max(earlier, 1e-30))
        if periodicity[cell] <= _MIN_PERIODICITY:
            continue

        # Two sinusoids obey r[k-2] + r[k+2] = a (r[k-1] + r[k+1]) + b r[k] at every lag.
        uu = uv = vv = uw = vw = ww = 0.0
        for lag in range(8, _LAGS - 4):
            u, v = np.float64(r[lag - 2] + r[lag + 2]), np.float64(r[lag])
            w = np.float64(r[lag - 4] + r[lag + 4])
            uu, uv, vv = uu + u * u, uv + u * v, vv + v * v
            uw, vw, ww = uw + u * w, vw + v * w, ww + w * w
        left = ww - vw * vw / vv - (uw - uv * vw / vv) ** 2 / (uu - uv * uv / vv + 1e-9 * vv)
        beyond_lines[cell] = left / vv

        if cell >= _STEADY_CELLS:
            before = smooth[(cell + 1) % len(smooth)]
            moved = size = np.float32(0)
            for lag in range(_LAGS):
                moved += (r[lag] - before[lag]) ** 2
                size += r[lag] ** 2
            change[cell] = moved / size
