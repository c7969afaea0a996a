"""The 1993 paper's experiments on real speech, and what happens outside its conditions.

Everything runs at default settings. A trial that the product would refuse counts as wrong.
"""

from collections import defaultdict
from functools import cache, lru_cache

import numpy as np
from common import files, header, load, row

from forensic_gui.base.errors import Refusal
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.distances import Frames, cluster_distance
from forensic_gui.methods import lipeika
from forensic_gui.methods.speech import Speech
from forensic_gui.options.settings import DEFAULTS, RATE_HZ

GROUPS = 1000
Corpus = dict[tuple[str, str], Speech]  # by speaker and recording session


def corpus(name: str, start: float = 0, end: float = 1) -> Corpus:
    loaded = {(path.parent.name, path.stem): load(path) for path in files(name)}
    return {k: Speech(x[int(start * len(x)) : int(end * len(x))]) for k, x in loaded.items()}


def sessions(keys: Corpus) -> dict[str, list[tuple[str, str]]]:
    grouped = defaultdict(list)
    for key in keys:
        grouped[key[0]].append(key)
    return grouped


@cache
def frames(speech: Speech, band: Band) -> list[Frames] | None:
    try:
        speech.require_voice()
        lipeika.require_frames(lipeika.frame_count([speech], DEFAULTS, band))
    except Refusal:
        return None
    methods = lipeika.ratio_distance, lipeika.cepstral_distance
    return [method.frames([speech], DEFAULTS, band) for method in methods]


@lru_cache(maxsize=1 << 20)
def distances(questioned: Speech, suspect: Speech, band: Band, used: int | None) -> list[float]:
    ours, theirs = frames(questioned, band), frames(suspect, band)
    if ours is None or theirs is None:
        return [np.inf, np.inf]
    return [cluster_distance(a, b, suspect_frames=used) for a, b in zip(ours, theirs, strict=True)]


def correct(questioned: Speech, suspects: list[Speech], truth: int) -> np.ndarray:
    """Whether each of the two distances puts the true speaker first."""
    band = lipeika.band_for([[speech] for speech in (questioned, *suspects)], DEFAULTS)
    used = min((len(f[0]) for s in suspects if (f := frames(s, band))), default=None)
    table = np.array([distances(questioned, suspect, band, used) for suspect in suspects])
    return (table.argmin(axis=0) == truth) & np.isfinite(table[truth])


def draw(rng: np.random.Generator, speakers: list[str], sizes: dict[str, int]) -> list[str]:
    return [
        str(speaker)
        for initial, size in sizes.items()
        for speaker in rng.choice([s for s in speakers if s[0] == initial], size, replace=False)
    ]


def as_in_the_paper(first: Corpus, second: Corpus, sizes: dict[str, int]) -> np.ndarray:
    """Each of a group's recordings in turn is questioned, against the group's other ones."""
    rng, by_speaker, results = np.random.default_rng(1993), sessions(first), []
    for _ in range(GROUPS):
        own = (by_speaker[speaker] for speaker in draw(rng, list(by_speaker), sizes))
        keys = [options[rng.integers(len(options))] for options in own]
        for questioned, known in ((first, second), (second, first)):
            suspects = [known[key] for key in keys]
            results += [correct(questioned[key], suspects, n) for n, key in enumerate(keys)]
    return np.mean(results, axis=0)


def across_sessions(questioned: Corpus, true: Corpus, others: Corpus) -> np.ndarray:
    """Groups of ten of one sex. The true speaker's recording is from another session."""
    rng, by_speaker, results = np.random.default_rng(1993), sessions(true), []
    keys = [key for key in questioned if len(by_speaker[key[0]]) > 1]
    for _ in range(GROUPS):
        key = keys[rng.integers(len(keys))]
        group = [key[0], *draw(rng, [s for s in by_speaker if s != key[0]], {key[0][0]: 9})]
        own = ([k for k in by_speaker[speaker] if k != key] for speaker in group)
        picks = [options[rng.integers(len(options))] for options in own]
        results.append(correct(questioned[key], [true[picks[0]], *map(others.get, picks[1:])], 0))
    return np.mean(results, axis=0)


def equal_error_rate(questioned: Corpus, known: Corpus) -> np.ndarray:
    """Every pair of one sex from different sessions, each in its own band, as for an LR."""
    same_speaker: list[list[float]] = []
    different_speakers: list[list[float]] = []
    for one, speech in questioned.items():
        for other, reference in known.items():
            if one != other and one[0][0] == other[0][0]:
                band = lipeika.band_for([[speech], [reference]], DEFAULTS)
                trials = same_speaker if one[0] == other[0] else different_speakers
                trials.append(distances(speech, reference, band, None))
    rates = []
    by_method = (np.sort(trials, axis=0).T for trials in (same_speaker, different_speakers))
    for same, different in zip(*by_method, strict=True):
        missed = 1 - np.arange(1, len(same) + 1) / len(same)
        rates.append(np.maximum(missed, np.searchsorted(different, same) / len(different)).min())
    return np.array(rates)


def percent(shares: np.ndarray) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def main() -> None:
    header("True speaker first", "LPC ratio", "Cepstral", "The paper")
    words = corpus("words")
    sets = [{(s, ""): speech for (s, take), speech in words.items() if take == n} for n in "12"]
    row("One word, six speakers", *percent(as_in_the_paper(*sets, {"S": 6})), "91.6% (Table 1)")
    halves = corpus("known", 0, 0.5), corpus("known", 0.5, 1)
    row(
        "Halves of a recording, ten men",
        *percent(as_in_the_paper(*halves, {"M": 10})),
        "90% (Table 2)",
    )
    row("The same, five women", *percent(as_in_the_paper(*halves, {"F": 5})), "100% (Table 3)")
    halves = corpus("telephone", 0, 0.5), corpus("telephone", 0.5, 1)
    shares = as_in_the_paper(*halves, {"M": 4, "F": 1})
    row("Halves of a telephone recording, four men and a woman", *percent(shares), "100% (Table 4)")

    header(
        "Questioned, from another session",
        "First of ten: LPC ratio",
        "Cepstral",
        "EER: LPC ratio",
        "Cepstral",
    )
    known = corpus("known")
    for name in ("telephone", "room", "clean"):
        questioned = corpus(name)
        first = across_sessions(questioned, known, known)
        row(name, *percent(first), *percent(equal_error_rate(questioned, known)))

    header("Suspects cut from 45 s to 10 s", "First of ten: LPC ratio", "Cepstral")
    short = {key: Speech(speech.samples[: 10 * RATE_HZ]) for key, speech in known.items()}
    row("Only the true speaker", *percent(across_sessions(questioned, short, known)))
    row("Everyone", *percent(across_sessions(questioned, short, short)))


if __name__ == "__main__":
    main()
