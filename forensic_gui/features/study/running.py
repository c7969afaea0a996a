"""Choosing the speakers, and running the experiments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from forensic_gui.base.arrays import Floats
from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.base.words import count
from forensic_gui.case.contents import Analysis
from forensic_gui.features.populations.corpus import CorpusFile, read_corpus
from forensic_gui.features.scoring.scorer import Scorer, raw_scores
from forensic_gui.features.study import material
from forensic_gui.features.study.experiments import (
    DURATIONS_S,
    EXPERIMENTS,
    FEATURES,
    TRAINING_S,
    Experiment,
    Series,
    Take,
)
from forensic_gui.features.study.material import Talker
from forensic_gui.inference import metrics
from forensic_gui.inference.trials import Estimate, Trials
from forensic_gui.methods import gmm
from forensic_gui.methods.method import Voice
from forensic_gui.methods.registry import METHODS
from forensic_gui.methods.speech import Speech

OPEN, CLOSED = "open-set", "closed-set"
LEAST_SPEAKERS = 4


@dataclass(frozen=True)
class Point:
    """The error rates of one series, by one scoring, at one test duration."""

    series: str
    simulated: bool
    scoring: str
    duration_s: int
    same_trials: int
    different_trials: int
    refused_trials: int
    speaker_eer: Estimate
    pooled_eer: Estimate


@dataclass(frozen=True)
class ExperimentResult:
    """One experiment's points, or why it was not run."""

    number: int
    title: str
    paper: str
    points: tuple[Point, ...] = ()
    problem: str | None = None


@dataclass(frozen=True)
class Study:
    """All experiments' results on one corpus, with their trials."""

    corpus: tuple[str, ...]
    analysis: Analysis
    speakers: tuple[str, ...]
    findings: tuple[ExperimentResult, ...]
    notes: tuple[str, ...]
    trials: dict[tuple[int, Point], Trials]


def run_study(
    folders: Sequence[Path], analysis: Analysis, speakers: int, progress: Progress = unreported
) -> Study:
    """Run the 1998 paper's experiments on speakers from these folders."""
    if speakers < LEAST_SPEAKERS:
        raise Refusal(f"A study needs at least {LEAST_SPEAKERS} speakers.")
    talkers, notes = _choose(read_corpus(folders), speakers, part(progress, 0, 0.15))
    runner, findings = _ExperimentRunner(talkers, analysis), []
    trials: dict[tuple[int, Point], Trials] = {}
    for (number, experiment), report in steps(
        list(enumerate(EXPERIMENTS, 1)), part(progress, 0.15, 1)
    ):
        finding = ExperimentResult(number, experiment.title, experiment.paper)
        if (have := min(talker.sessions for talker in talkers)) < experiment.sessions:
            problem = (
                f"Not run: it needs {experiment.sessions} recording sessions of each speaker, and "
                f"some have {have}. Sessions cannot be simulated."
            )
            findings.append(replace(finding, problem=problem))
            continue
        own = dict(runner.run(experiment, report))
        trials |= {(number, point): found for point, found in own.items()}
        lacking = f"Not run: no speech is left for tests after {TRAINING_S} s of training."
        findings.append(replace(finding, points=tuple(own), problem=None if own else lacking))
    if not trials:
        raise Refusal("\n".join(dict.fromkeys(f.problem or "" for f in findings)))
    names = tuple(talker.name for talker in talkers)
    return Study(tuple(map(printable, folders)), analysis, names, tuple(findings), notes, trials)


def _choose(
    items: Sequence[CorpusFile], wanted: int, progress: Progress
) -> tuple[list[Talker], tuple[str, ...]]:
    """A seeded draw, first among those who have the sessions for all five experiments."""
    own: dict[str, list[CorpusFile]] = defaultdict(list)
    for item in items:
        own[item.labels.speaker].append(item)
    order = sorted(own)
    np.random.default_rng(1998).shuffle(order)
    order.sort(key=lambda name: len({item.labels.session for item in own[name]}) < 3)
    microphone, read = material.main_microphone(items), list[Talker]()
    while order and (lacking := wanted - sum(talker.sessions == 3 for talker in read)):
        batch, order = order[:lacking], order[lacking:]
        read += parallel_map(
            lambda name: material.read_talker(own[name], microphone), batch, progress
        )
        if len(read) >= 4 * wanted:
            break
    complete = [talker for talker in read if talker.sessions == 3]
    chosen = (
        complete if len(complete) >= LEAST_SPEAKERS else [t for t in read if t.sessions][:wanted]
    )
    notes = [note for talker in read for note in talker.notes]
    if len(chosen) < LEAST_SPEAKERS:
        raise Refusal(
            f"A study needs {LEAST_SPEAKERS} speakers with {TRAINING_S} s in one recording "
            "session, "
            f"and this corpus has {len(chosen)}. {' '.join(notes[:1])}".strip()
        )
    if len(chosen) < wanted:
        notes.append(f"Only {count(len(chosen), 'speaker')} had enough speech and sessions.")
    if unknown := sum(not talker.sex for talker in chosen):
        notes.append(
            f"No table gives the sex of {count(unknown, 'speaker')}, who were paired with one "
            "another. If their sexes differ, the error rates are too low."
        )
    return sorted(chosen, key=lambda talker: talker.name), tuple(notes)


class _ExperimentRunner:
    def __init__(self, talkers: Sequence[Talker], analysis: Analysis) -> None:
        self._talkers, self._analysis, self._scorer = talkers, analysis, Scorer(analysis)
        self._referenced = METHODS[analysis.method].referenced
        self._models, self._tests = cache(self._train), lru_cache(3)(self._cut)

    def run(self, experiment: Experiment, progress: Progress) -> Iterator[tuple[Point, Trials]]:
        by_features = self._referenced and len({series.deltas for series in experiment.series}) > 1
        own = [series for series in experiment.series if by_features or series.deltas == 1]
        for series, report in steps(own, progress):
            label = f"{series.label}, {FEATURES[series.deltas]}" if by_features else series.label
            yield from self._points(series, label, report)

    def _simulated(self, take: Take) -> bool:
        return material.is_simulated(take, self._talkers)

    def _train(self, takes: tuple[Take, ...]) -> list[Voice]:
        return [
            [material.training(talker, take, self._simulated(take), len(takes)) for take in takes]
            for talker in self._talkers
        ]

    def _cut(self, take: Take) -> list[tuple[int, int, Speech]]:
        simulated = self._simulated(take)
        pieces = parallel_map(lambda talker: material.tests(talker, take, simulated), self._talkers)
        return [(number, *piece) for number, own in enumerate(pieces) for piece in own]

    def _points(
        self, series: Series, label: str, progress: Progress
    ) -> Iterator[tuple[Point, Trials]]:
        if not (tests := self._tests(series.test)):
            return
        speakers, durations = np.array([test[:2] for test in tests]).T
        context = self._scorer.context(
            replace(self._analysis.settings, deltas=series.deltas), self._analysis.method
        )
        pieces, models = [[speech] for *_, speech in tests], self._models(series.training)
        raw = raw_scores(self._analysis.method, pieces, models, context, progress)
        everyone, sexes = np.arange(len(models)), np.array([t.sex for t in self._talkers])
        simulated = any(map(self._simulated, (*series.training, series.test)))
        for scoring, table in self._scorings(raw, speakers[:, None] == everyone).items():
            for duration_s in DURATIONS_S:
                allowed = (sexes[speakers, None] == sexes) & (durations == duration_s)[:, None]
                trials = Trials.of(table, speakers, everyone, allowed)
                if len(set(trials.known[trials.same]) & set(trials.known[~trials.same])) > 1:
                    refused = int(allowed.sum()) - len(trials.scores)
                    rates = metrics.mean_speaker_eer(trials), metrics.discrimination(trials)[0]
                    point = Point(
                        label, simulated, scoring, duration_s, *trials.counts, refused, *rates
                    )
                    yield point, trials

    def _scorings(self, raw: Floats, same: np.ndarray) -> dict[str, Floats]:
        """The paper's references include an impostor's own model, which no real case would have."""
        if not self._referenced:
            return {OPEN: raw}
        return {
            OPEN: raw - gmm.best_other(np.where(same, np.nan, raw)),
            CLOSED: raw - gmm.best_other(raw),
        }
