"""Synthesise the demo's voices with a source-filter model. No recording of a person is used.

Run it with the project's Python: it rewrites resources/demo.
"""

from pathlib import Path

from forensic_gui.dsp.synthesis import RATE_HZ, speak
from forensic_gui.dsp.synthetic_voices import QUESTIONED, SUSPECTS
from forensic_gui.engine.demo import write_synthetic


def main() -> None:
    folder = Path(__file__).parents[1] / "resources" / "demo"
    folder.mkdir(exist_ok=True)
    takes = {"questioned": QUESTIONED} | {f"suspect-{k}": v for k, v in SUSPECTS.items()}
    for seed, (name, voice) in enumerate(takes.items(), 100):
        write_synthetic(folder / f"synthetic-{name}.flac", speak(voice, 27, seed), RATE_HZ)


if __name__ == "__main__":
    main()
