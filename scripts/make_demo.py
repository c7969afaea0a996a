"""Synthesise the demo's voices with a source-filter model. No recording of a person is used.

Run it with the project's Python: it rewrites resources/demo.
"""

from pathlib import Path

import numpy as np
import soundfile

from forensic_gui.dsp.synthesis import RATE_HZ, SyntheticVoice, speak

SUSPECTS = {
    "a": SyntheticVoice(1, 112, 0.93, 0.95),
    "b": SyntheticVoice(2, 138, 1.06, 0.92),
    "c": SyntheticVoice(3, 126, 1.00, 0.94),
    "d": SyntheticVoice(4, 205, 1.17, 0.96),
    "e": SyntheticVoice(5, 120, 0.98, 0.90),
}
QUESTIONED = SUSPECTS["c"]


def main() -> None:
    folder = Path(__file__).parents[1] / "resources" / "demo"
    folder.mkdir(exist_ok=True)
    takes = {"questioned": QUESTIONED} | {f"suspect-{k}": v for k, v in SUSPECTS.items()}
    for seed, (name, voice) in enumerate(takes.items(), 100):
        with soundfile.SoundFile(folder / f"synthetic-{name}.flac", "w", RATE_HZ, 1) as file:
            file.comment = "Synthetic voice. No real person speaks."
            file.write(np.round(speak(voice, 27, seed) * 2048).astype(np.int16) * 16)


if __name__ == "__main__":
    main()
