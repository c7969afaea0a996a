"""SNR and the room's measures against known answers."""

import sys
from pathlib import Path

import numpy as np
import soundfile
from common import SCRATCH, files, header, load, row

import forensic_gui
from forensic_gui.dsp import room

sys.path.append(str(Path(__file__).parents[1]))
from tests.sounds import noise, rasti_of_decay, synthetic_room

RATE_HZ = 16_000


def snr_db(samples: np.ndarray) -> float:
    soundfile.write(path := SCRATCH / "snr.wav", samples, RATE_HZ, "FLOAT")
    return forensic_gui.info(path)["snr_db"]


def snr() -> None:
    sources = [x for path in files("clean") if snr_db(x := load(path, RATE_HZ)) > 40]
    talkers = [x / x.std() for x in (load(path, RATE_HZ) for path in files("background")[:12])]
    noises = {
        "White": lambda length, seed: noise(length, 0, seed),
        "Pink": lambda length, seed: noise(length, 0.5, seed),
        "Babble of 12": lambda length, seed: sum(
            np.resize(np.roll(x, 9999 * seed), length) for x in talkers
        ),
    }
    levels_db = (5, 10, 20, 30)
    header(
        f"SNR error (dB) in {len(sources)} recordings: range (share within 3)",
        *(f"{n} dB" for n in levels_db),
    )
    for name, make in noises.items():
        added = [x.std() * (n := make(len(x), seed)) / n.std() for seed, x in enumerate(sources)]
        cells = []
        for level in levels_db:
            errors = np.array(
                [
                    snr_db(x + n * 10 ** (-level / 20)) - level
                    for x, n in zip(sources, added, strict=True)
                ]
            )
            cells.append(
                f"{errors.min():+.1f} to {errors.max():+.1f} ({np.mean(np.abs(errors) <= 3):.0%})"
            )
        row(name, *cells)


def rooms() -> None:
    header(
        "50 noise-like decays each",
        "Octave times within 10%: 125 Hz",
        "250 Hz",
        "500–4,000 Hz",
        "RASTI: mean error",
        "Within 0.03",
    )
    for time_s in (0.3, 0.5, 1, 2):
        responses = [synthetic_room(time_s, RATE_HZ, seed, -55) for seed in range(50)]
        times = np.array(
            [[s for _, s in room.reverberation_times(r, RATE_HZ)] for r in responses],
            float,
        )
        close = np.abs(times / time_s - 1) <= 0.1
        errors = np.array([room.rasti(r, RATE_HZ) for r in responses]) - rasti_of_decay(time_s)
        shares = (close[:, 0], close[:, 1], close[:, 2:])
        row(
            f"{time_s} s",
            *(f"{s.mean():.0%}" for s in shares),
            f"{errors.mean():+.3f}",
            f"{np.mean(np.abs(errors) <= 0.03):.0%}",
        )


if __name__ == "__main__":
    snr()
    rooms()
