"""The synthetic speakers of the demo, its population and the tests."""

import numpy as np

from forensic_gui.dsp.synthesis import SyntheticVoice

SUSPECTS = {
    "a": SyntheticVoice(seed=1, pitch_hz=112, formant_scale=0.93, tilt=0.95),
    "b": SyntheticVoice(seed=2, pitch_hz=138, formant_scale=1.06, tilt=0.92),
    "c": SyntheticVoice(seed=3, pitch_hz=126, formant_scale=1.00, tilt=0.94),
    "d": SyntheticVoice(seed=4, pitch_hz=205, formant_scale=1.17, tilt=0.96),
    "e": SyntheticVoice(seed=5, pitch_hz=120, formant_scale=0.98, tilt=0.90),
}
"""The demo's suspects: four men and a woman."""
QUESTIONED = SUSPECTS["c"]


def random_man(number: int) -> SyntheticVoice:
    """A man from the range that the suspects span. A number always gives the same man."""
    traits = np.random.default_rng(number).uniform([100, 0.88, 0.88], [140, 1.1, 0.97])
    return SyntheticVoice(number, *traits)
