"""The two GMM methods by the trial protocol, and the speed of `gmm` against scikit-learn."""

import numpy as np
from common import Protocol, files, header, row, seconds
from sklearn.mixture import GaussianMixture

from forensic_gui.base.progress import unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.dsp.mixture import mean_log_likelihoods
from forensic_gui.features.populations.corpus import load
from forensic_gui.inference.metrics import discrimination
from forensic_gui.inference.trials import Trials
from forensic_gui.methods import gmm, ubm
from forensic_gui.methods.method import Context, Voice
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import DEFAULTS, Settings

PROTOCOL = Protocol()


def voices(corpus: str) -> list[Voice]:
    return parallel_map(lambda path: [Speech(load(path))], files(corpus))


def eer(table: np.ndarray, speakers: np.ndarray | None = None) -> str:
    own = np.ones(len(table), bool) if speakers is None else speakers[PROTOCOL.speakers]
    allowed = PROTOCOL.trial_key.allowed & own[:, None] & own
    assert np.isfinite(table[allowed]).all()
    trials = Trials.of(table, PROTOCOL.speakers, PROTOCOL.speakers, allowed)
    return discrimination(trials)[0].text(".1%")


def open_set(questioned: list[Voice], known: list[Voice], settings: Settings) -> np.ndarray:
    """The references are the speakers outside both folds, each with all recordings pooled."""
    pooled = [
        [known[index][0] for index in np.flatnonzero(PROTOCOL.speakers == speaker)]
        for speaker in range(len(PROTOCOL.names))
    ]
    both = gmm.log_likelihoods(questioned, known + pooled, Context(settings), unreported)
    table, references = np.hsplit(both, [len(known)])
    for own, outside in PROTOCOL.fold_pairs():
        table[own] = (table - references[:, outside].max(axis=1, keepdims=True))[own]
    return table


def speed(questioned: list[Voice], known: list[Voice]) -> None:
    tests, training = ([gmm.features(v, DEFAULTS) for v in side] for side in (questioned, known))

    def ours() -> None:
        models = parallel_map(gmm.train, training)
        parallel_map(lambda frames: mean_log_likelihoods(frames, models), tests)

    def theirs() -> None:
        for frames in training:
            model = GaussianMixture(gmm.COMPONENTS, covariance_type="diag", random_state=0).fit(
                frames
            )
            for test in tests:
                model.score(test)

    header("181 by 181 files, on the same features", "Ours", "scikit-learn", "Ratio")
    mine, peer = seconds(ours, 3), seconds(theirs, 1)
    row("Fit and score", f"{mine:.1f} s", f"{peer:.1f} s", f"{peer / mine:.1f}×")


def main() -> None:
    known, unseen = voices("known"), np.arange(len(PROTOCOL.names)) % 2 == 1
    header("Questioned", "gmm", "gmm, mean subtracted", "gmm-ubm", "gmm-ubm, the unseen half")
    for name in ("telephone", "room", "clean"):
        questioned = voices(name)
        papers = (
            open_set(questioned, known, s) for s in (DEFAULTS, Settings(mean_subtraction=True))
        )
        built_in = ubm.scores(questioned, known, Context(), unreported)
        row(name, *map(eer, papers), eer(built_in), eer(built_in, unseen))
    speed(questioned, known)


if __name__ == "__main__":
    main()
