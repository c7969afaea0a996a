"""LRs by the trial protocol, beside the peer's, and whether the validation is honest."""

import csv
import shutil
import sys
from functools import cache
from pathlib import Path

import numpy as np
import peer
import soundfile
from common import DATA, SCRATCH, Protocol, files, header, neural_model, row

from forensic_gui.case.contents import Analysis
from forensic_gui.engine.files import Choices
from forensic_gui.features.comparison.all_pairs import score_folders
from forensic_gui.features.likelihood.standalone import validate
from forensic_gui.features.likelihood.validation import CrossValidation
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.inference import metrics
from forensic_gui.inference.backend import TrialSubset, VectorBackend
from forensic_gui.inference.crossfit import TrialKey, cross_fit
from forensic_gui.inference.validation import assess
from forensic_gui.methods.registry import METHODS
from forensic_gui.models.speaker import FULL_HZ

PROTOCOL = Protocol()
SPEECH = DATA / "speech"
SHORT = "telephone, 5 s"
SPLITS = 40


@cache
def folder(name: str) -> Path:
    """Each corpus gets the table of sexes, and the short one is cut from the start of each file."""
    made = SCRATCH / name
    for path in files("telephone" if name == SHORT else name):
        (own := made / path.parent.name).mkdir(parents=True, exist_ok=True)
        if name == SHORT:
            soundfile.write(own / path.name, *soundfile.read(path, 5 * 8000), "PCM_16")
        else:
            shutil.copyfile(path, own / path.name)
    shutil.copyfile(SPEECH / "known/speakers.csv", made / "speakers.csv")
    return made


@cache
def ours(questioned: str, known: str = "known", method: str = "neural") -> CrossValidation:
    return validate(
        PopulationRequest(folder(known), folder(questioned)), [method], Analysis()
    ).each[0]


@cache
def peer_vectors(name: str) -> np.ndarray:
    return np.array([peer.embed(path) for path in sorted(folder(name).glob("*/*"))])


def against_the_peer() -> None:
    header(
        "Questioned",
        "Peer's Cllr",
        "EER",
        "Ours",
        "Bounded",
        "Cllr-min",
        "EER",
        "Same-speaker trials",
    )
    for questioned, known in (
        *((name, "known") for name in ("telephone", SHORT, "room", "clean")),
        ("telephone", "room"),
    ):
        cosines = peer_vectors(questioned) @ peer_vectors(known).T
        theirs = PROTOCOL.trial_key.trials(peer.log_ratios(cosines, PROTOCOL))
        own = ours(questioned, known).validation.performance
        row(
            questioned if known == "known" else f"{questioned} against {known}",
            f"{metrics.cllr(theirs).value:.3f}",
            f"{metrics.discrimination(theirs)[0].value:.1%}",
            *(f"{figure.value:.3f}" for figure in (own.cllr, own.cllr_bounded, own.cllr_min)),
            f"{own.eer.value:.1%}",
            own.same_trials,
        )


def each_method() -> None:
    header("Cllr by method", "telephone", "room", "clean")
    for method in METHODS:
        found = (
            ours(name, method=method).validation.performance
            for name in ("telephone", "room", "clean")
        )
        row(method, *(f"{own.cllr.value:.3f}" for own in found))


def truthfulness() -> None:
    """Validate on a random half of the speakers, and then use the result on the other half."""
    header(
        "Questioned", "Splits within the upper limit", "Median limit", "Median Cllr of new speakers"
    )
    for name in ("telephone", "room", "clean"):
        whole, random, limits, costs = ours(name), np.random.default_rng(0), [], []
        vectors = [array.values.astype(float) for array in whole.table.arrays[:2]]
        narrow, speakers = whole.design.top_hz < FULL_HZ, whole.trial_key.known
        while len(limits) < SPLITS:
            inside = random.permutation(len(PROTOCOL.names))[speakers] % 2 == 0
            fitted, new = (TrialSubset(*[np.flatnonzero(side)] * 2) for side in (inside, ~inside))
            rosters = [
                TrialKey(*[speakers[c.rows]] * 2, c.of(whole.trial_key.allowed))
                for c in (fitted, new)
            ]
            half = VectorBackend(vectors[0][inside], vectors[1][inside], narrow)
            reported = assess(cross_fit(half, rosters[0]), rosters[0])
            scores = VectorBackend(*vectors, narrow).scores(fitted, rosters[0].same, new)
            limits.append(reported.cllr.high)
            costs.append(metrics.cllr(rosters[1].trials(reported.calibration(scores))).value)
        within = np.sum(np.less_equal(costs, limits))
        row(name, f"{within} of {SPLITS}", f"{np.median(limits):.3f}", f"{np.median(costs):.3f}")


def end_to_end() -> None:
    """`score --population-matches` on each quarter of the speakers, against the rest."""
    header(
        "`score` on new speakers",
        "Population's questioned side",
        "Cllr",
        "Bounded",
        "Refused pairs",
    )
    place = {path.stem: number for number, path in enumerate(files("known"))}
    quarters = np.random.default_rng(0).permutation(len(PROTOCOL.names)) % 4
    for name, real in (("telephone", True), ("telephone", False), ("room", False)):
        tables = np.full((2, len(place), len(place)), np.nan)
        for quarter in range(4):
            tested = [_subset(corpus, quarters == quarter) for corpus in (name, "known")]
            rest = [_subset(corpus, quarters != quarter) for corpus in ("known", name)]
            request = PopulationRequest(*rest[: 1 + real]).matching()
            (out := SCRATCH / "scores.csv").unlink(missing_ok=True)
            score_folders(tuple(tested), out, Analysis().ordered_by("neural"), Choices(), request)
            for line in csv.DictReader(out.read_text().splitlines()):
                cell = [place[Path(line[side]).stem] for side in ("questioned", "known")]
                tables[:, *cell] = [float(line[key] or 0) for key in ("log10_lr_raw", "log10_lr")]
        raw, bounded = map(PROTOCOL.trial_key.trials, tables)
        costs = (f"{metrics.cllr(trials).value:.3f}" for trials in (raw, bounded))
        row(
            name,
            "real" if real else "simulated",
            *costs,
            f"{np.sum(raw.scores == 0)} of {len(raw.scores)}",
        )


def _subset(corpus: str, chosen: np.ndarray) -> Path:
    made = SCRATCH / f"{corpus} {np.packbits(chosen).tobytes().hex()}"
    left_out = shutil.ignore_patterns(*PROTOCOL.names[~chosen])
    return made if made.exists() else shutil.copytree(folder(corpus), made, ignore=left_out)


if __name__ == "__main__":
    neural_model()
    for name in sys.argv[1:] or ("against_the_peer", "truthfulness", "end_to_end", "each_method"):
        globals()[name]()
