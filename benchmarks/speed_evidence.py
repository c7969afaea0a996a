"""Embedding a corpus against the plain pipeline, a new suspect's LR, and the study."""

import shutil

import numpy as np
import peer
from common import DATA, SCRATCH, command_seconds, files, header, neural_model, row, seconds

import forensic_gui
from forensic_gui.base.files import sha256_of
from forensic_gui.base.progress import unreported
from forensic_gui.base.threads import spread
from forensic_gui.casework.corpus import load
from forensic_gui.methods import neural
from forensic_gui.methods.method import Model
from forensic_gui.methods.speech import Speech

SPEECH = DATA / "speech"


def embedding(name: str, step: int) -> None:
    """From the files to the vectors, with nothing cached."""
    paths, model = files(name)[::step], Model(neural_model(), sha256_of(neural_model()))

    def ours() -> None:
        spread(
            lambda p: neural.vectors([[Speech(load(p))]], model, neural.FULL_HZ, unreported), paths
        )

    neural.network(model), peer.session(), ours()
    mine, theirs = seconds(ours, 2), seconds(lambda: list(map(peer.embed, paths)), 2)
    row(
        f"{len(paths)} files of `{name}`",
        f"{mine:.1f} s",
        f"{theirs:.1f} s",
        f"{theirs / mine:.2f}×",
    )


def new_suspect() -> None:
    left_out = [path.name for path in sorted(SPEECH.glob("known/M*"))[:4]]
    known, calls = (
        shutil.copytree(SPEECH / name, SCRATCH / name, ignore=shutil.ignore_patterns(*left_out))
        for name in ("known", "telephone")
    )
    questioned = next(path for path in files("telephone") if path.parent.name in left_out)
    first, *suspects = (path for path in files("known") if path.parent.name in left_out)
    options = ["--population", known, "--population-questioned", calls]
    header("A suspect's LR, with 69 speakers as the population", "Time", "Peak memory")
    took, peak = command_seconds("rank", questioned, first, *options)
    row("The first, with nothing cached", f"{took:.0f} s", f"{peak / 1e6:.0f} MB")
    runs = np.array([command_seconds("rank", questioned, path, *options) for path in suspects[:5]])
    row(
        "A new one, by `rank`",
        f"{np.median(runs[:, 0]):.2f} s (most {runs[:, 0].max():.2f})",
        f"{runs[:, 1].max() / 1e6:.0f} MB",
    )
    real, rest = {"population": known, "population_questioned": calls}, iter(suspects[5:])
    forensic_gui.rank(questioned, [first], **real)
    row(
        "A new one, by the API",
        f"{seconds(lambda: forensic_gui.rank(questioned, [next(rest)], **real), 3):.2f} s",
        "",
    )


def main() -> None:
    header("Embedding", "Ours", "Plain pipeline", "Ratio")
    embedding("known", 6)
    embedding("telephone", 4)
    new_suspect()
    took, peak = command_seconds("study", SPEECH / "known", SPEECH / "clean")
    row("`study` with `gmm`, 25 speakers", f"{took:.0f} s", f"{peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
