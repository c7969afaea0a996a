"""The same work by open tools, from the same files, where one does it."""

import parselmouth
import peer
import soundfile
from common import load, neural_model
from workloads import Steps, Workload

from forensic_gui.options.settings import RATE_HZ


def recording(w: Workload) -> Steps:
    def lpc() -> None:
        peer.praat_lpc(parselmouth.Sound(load(w.questioned).astype(float), RATE_HZ))

    def tracks() -> None:
        sound = parselmouth.Sound(*soundfile.read(w.questioned))
        sound.to_pitch_ac(0.01), sound.to_formant_burg(0.01, 5, 5500)

    yield "Segments", lpc
    yield "Pitch and formants", tracks


def suspects(w: Workload) -> Steps:
    neural_model()
    yield "Add the neural model", lambda: list(map(peer.embed, [w.questioned, *w.suspects]))
