"""How often innocent people get a high LR when the population does not fit the case.

Every LR comes from `score`, with `known` as the population. A withheld LR counts as 1. Give
the names of the `PARTS` to run, or none for all.
"""

import csv
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from common import DATA, SCRATCH, files, header, neural_model, row

from forensic_gui.case.contents import Analysis
from forensic_gui.engine.files import Choices
from forensic_gui.features.comparison.all_pairs import score_folders
from forensic_gui.features.populations.choosing import PopulationRequest

SPEECH = DATA / "speech"
neural_model()
NEURAL = Analysis().ordered_by("neural")
SESSIONS = Counter(path.parent.name for path in files("known"))
DRAWS = 3  # of controls, for each sex
COLUMNS = ("Different ≥ 10", "≥ 100", "Same ≥ 10", "Cllr", "Trials", "Statuses")


class Trial(NamedTuple):
    same: bool
    log10_lr: float
    status: str


class Sides(NamedTuple):
    """Two corpora of the same speakers, and the population that they are assessed by."""

    questioned: Path
    known: Path
    request: PopulationRequest

    def speakers(self, sex: str) -> list[str]:
        return sorted(own.name for own in self.known.glob(f"{sex}*") if own.is_dir())


@cache
def subset(corpus: Path, speakers: tuple[str, ...]) -> Path:
    """A copy of some speakers' recordings, with a table of their sexes."""
    made = SCRATCH / f"subset {subset.cache_info().currsize}"
    for speaker in speakers:
        shutil.copytree(corpus / speaker, made / speaker, copy_function=shutil.copyfile)
        (made / speaker).chmod(0o700)
    (made / "speakers.csv").write_text("speaker,sex\n" + "".join(f"{s},{s[0]}\n" for s in speakers))
    return made


def scored(sides: Sides, speakers: Iterable[str], request: PopulationRequest) -> Iterator[Trial]:
    """Every pair of these speakers' recordings, but for two cuts of one LibriSpeech chapter."""
    folders = subset(sides.questioned, tuple(speakers)), subset(sides.known, tuple(speakers))
    (out := SCRATCH / "scores.csv").unlink(missing_ok=True)
    score_folders(folders, out, NEURAL, Choices(), request)
    for line in csv.DictReader(out.read_text().splitlines()):
        one, other = Path(line["questioned"]), Path(line["known"])
        if one.stem != other.stem or one.stem == "take":
            yield Trial(one.parent == other.parent, float(line["log10_lr"] or 0), line["status"])


def without_controls(sides: Sides, matches: bool = False) -> Iterator[Trial]:
    request = sides.request.matching() if matches else sides.request
    for sex in "FM":
        yield from scored(sides, sides.speakers(sex), replace(request, sex=sex))


def controlled(sides: Sides, sex: str, questioned: Path, known: Path) -> PopulationRequest:
    return replace(
        sides.request,
        sex=sex,
        separate_sessions=True,
        controls=known,
        controls_questioned=questioned,
    )


def with_controls(sides: Sides, count: int) -> Iterator[Trial]:
    """Controls are drawn at random, and are in no trial."""
    random = np.random.default_rng(count)
    for sex in "FM" * DRAWS:
        controls = tuple(sorted(random.choice(sides.speakers(sex), count, replace=False)))
        request = controlled(sides, sex, *(subset(corpus, controls) for corpus in sides[:2]))
        yield from scored(sides, [s for s in sides.speakers(sex) if s not in controls], request)


def report(*titles: str, trials: Iterable[Trial]) -> None:
    same, log10_lr, statuses = map(np.array, zip(*trials, strict=True))
    costs = np.log2(1 + 10 ** np.where(same, -log10_lr, log10_lr))
    shares = (f"{name} {n / len(same):.0%}" for name, n in Counter(statuses).most_common())
    row(
        *titles,
        *(f"{np.mean(log10_lr[~same] >= least):.2%}" for least in (1, 2)),
        f"{np.mean(log10_lr[same] >= 1):.0%}",
        f"{(costs[same].mean() + costs[~same].mean()) / 2:.3f}",
        f"{same.sum():,} and {(~same).sum():,}",
        ", ".join(shares),
    )


def each_way(title: str, sides: Sides) -> None:
    report(title, "stated to fit", trials=without_controls(sides, matches=True))
    report(title, "default", trials=without_controls(sides))
    for count in (5, 8):
        report(title, f"{count} controls", trials=with_controls(sides, count))


def unfitting(corpus: str, questioned: str, second_set: str | None) -> Sides:
    request = PopulationRequest(SPEECH / "known", second_set and SPEECH / second_set)
    return Sides(SPEECH / corpus / questioned, SPEECH / corpus / "known", request)


def other_speech(corpus: str) -> None:
    header("Case", "The LR", *COLUMNS)
    each_way(corpus, unfitting(corpus, "questioned", "clean"))
    each_way(f"{corpus}, by telephone", unfitting(corpus, "telephone", "telephone"))


def no_questioned_set() -> None:
    """The same with `known` alone, so that a telephone's conditions are simulated."""
    header("Case", "The LR", *COLUMNS)
    for corpus in ("accented", "an4"):
        for questioned in ("questioned", "telephone"):
            sides = unfitting(corpus, questioned, None)
            report(f"{corpus}/{questioned}", "default", trials=without_controls(sides))


def lowered(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    """Three semitones, with the formants, at the same tempo."""
    ratio = 2 ** (-3 / 12)
    return filtered(samples, rate_hz, ("asetrate", round(rate_hz * ratio)), ("atempo", 1 / ratio))


def slowed(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    return filtered(samples, rate_hz, ("asetrate", round(rate_hz * 0.8)))


def reversed_in_time(samples: np.ndarray, _: int) -> np.ndarray:
    return samples[::-1]


def filtered(samples: np.ndarray, rate_hz: int, *filters: tuple[str, float]) -> np.ndarray:
    """Through FFmpeg's filters, and back to the same sample rate."""
    import av

    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(sample_rate=rate_hz, format="flt", layout="mono"),
        *(graph.add(name, str(value)) for name, value in (*filters, ("aresample", rate_hz))),
        graph.add("abuffersink"),
    ).configure()
    frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
    frame.sample_rate = rate_hz
    graph.push(frame)
    graph.push(None)
    pieces = []
    while True:
        try:
            pieces.append(graph.pull().to_ndarray()[0])
        except EOFError:
            return np.concatenate(pieces)


def treated(corpus: Path, treatment: Callable[[np.ndarray, int], np.ndarray]) -> Path:
    made = SCRATCH / treatment.__name__ / corpus.name
    for path in corpus.glob("*/*"):
        samples, rate_hz = soundfile.read(path, dtype="float32")
        (own := made / path.parent.name).mkdir(parents=True)
        soundfile.write(own / f"{path.stem}.wav", treatment(samples, rate_hz), rate_hz, "FLOAT")
    return made


def treated_voices() -> None:
    """Both voices of `accented`, and the controls, are treated alike."""
    header("Both voices", "The LR", *COLUMNS)
    plain = unfitting("accented", "questioned", "clean")
    for treatment in (lowered, slowed, reversed_in_time):
        title = treatment.__name__.replace("_", " ")
        sides = Sides(*(treated(corpus, treatment) for corpus in plain[:2]), plain.request)
        report(title, "default", trials=without_controls(sides))
        for count in (5, 8):
            report(title, f"{count} controls", trials=with_controls(sides, count))


def held_out(questioned: str, spare: tuple[str, ...] = ()) -> Iterator[Sides]:
    """Each quarter of `known`'s speakers in turn, with the rest as a population that fits.

    The quarters are of those who have two sessions. The `spare` speakers are left out altogether.
    """
    corpora = SPEECH / questioned, SPEECH / "known"
    for quarter in range(4):
        tested = tuple(s for s in SESSIONS if SESSIONS[s] > 1)[quarter::4]
        rest = tuple(speaker for speaker in SESSIONS if speaker not in tested + spare)
        request = PopulationRequest(*(subset(corpus, rest) for corpus in corpora[::-1]))
        yield Sides(*(subset(corpus, tested) for corpus in corpora), request)


def fitting_speech() -> None:
    """The eight speakers of each sex who have one session serve as the controls."""
    header("Case", "The LR", *COLUMNS)
    single = tuple(speaker for speaker in SESSIONS if SESSIONS[speaker] == 1)
    for name in ("clean", "telephone"):
        for title, matches in (("stated to fit", True), ("default", False)):
            trials = (t for sides in held_out(name) for t in without_controls(sides, matches))
            report(name, title, trials=trials)
        stated, tested = [], []
        for sides in held_out(name, single):
            stated += without_controls(sides, matches=True)
            for sex in "FM":
                controls = [subset(SPEECH / corpus, single) for corpus in (name, "known")]
                tested += scored(sides, sides.speakers(sex), controlled(sides, sex, *controls))
        report(name, "stated to fit, without those eight", trials=stated)
        report(name, "8 controls", trials=tested)


PARTS: dict[str, Callable[[], None]] = {
    "accented": partial(other_speech, "accented"),
    "an4": partial(other_speech, "an4"),
    "no_questioned_set": no_questioned_set,
    "treated_voices": treated_voices,
    "fitting_speech": fitting_speech,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
