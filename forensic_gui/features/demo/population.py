"""The demo's reference population and controls. They are adopted as any corpus is."""

import shutil
from pathlib import Path
from typing import NamedTuple

from forensic_gui.base.cache import Cache
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, replacing, sha256_of
from forensic_gui.base.places import user_folder
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.tables import write_csv
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.population import Population
from forensic_gui.dsp.synthesis import RATE_HZ, speak
from forensic_gui.dsp.synthetic_voices import random_man
from forensic_gui.engine.demo import LANGUAGE, STYLE, is_demo, write_synthetic
from forensic_gui.engine.session import Session
from forensic_gui.features.likelihood.adoption import adopt_population
from forensic_gui.features.populations.choosing import PopulationRequest
from forensic_gui.methods.registry import AUTO

SOURCE = "Synthetic voices, made for the demo. No real person speaks, and they stand for no one"
DIFFERENT = "The speaker is another of the synthesiser's men."
_SESSION_S = 12  # half of that is speech or more, which the methods need; longer only costs time


class _Corpus(NamedTuple):
    """Some synthetic men, in a folder of the user's cache."""

    name: str
    prefix: str
    """Of each speaker's name."""
    men: range
    """Their numbers, which no suspect and no other corpus has."""
    sessions: int

    @property
    def folder(self) -> Path:
        return _home() / self.name


# Two men more than a population needs, and one control more than a test does.
_POPULATION = _Corpus("Synthetic men", "synthetic-man", range(401, 423), sessions=2)
_CONTROLS = _Corpus("Synthetic controls", "synthetic-control", range(301, 307), sessions=1)


class _Take(NamedTuple):
    corpus: _Corpus
    man: int
    session: int

    @property
    def speaker(self) -> str:
        return f"{self.corpus.prefix}-{self.man - self.corpus.men.start + 1:02}"

    @property
    def path(self) -> Path:
        return self.corpus.folder / self.speaker / f"{self.session}.flac"


def add_population(session: Session, progress: Progress = unreported) -> Population:
    """Synthesise whatever the cache lacks, and make it the demo's population and controls.

    What is stated of their fit is true by construction: one synthesiser made them and the case's
    recordings, each from a seed of its own.
    """
    if not is_demo(session.contents):
        raise Refusal("The synthetic population serves only the demo's own recordings.")
    session.store.require_writable()
    _synthesise(part(progress, 0, 0.4))
    request = PopulationRequest(
        _POPULATION.folder,
        different=DIFFERENT,
        source=SOURCE,
        controls=_CONTROLS.folder,
        same_conditions=True,
    )
    return adopt_population(session, request.matching(), AUTO, part(progress, 0.4, 1))


def forget_recordings() -> None:
    """Delete the synthesised recordings from the user's cache."""
    shutil.rmtree(_home(), ignore_errors=True)


def _home() -> Path:
    return user_folder() / "demo"


def _synthesise(progress: Progress) -> None:
    cache, takes = Cache(user_folder()), list[_Take]()
    with naming(printable(_home())):
        for corpus in (_POPULATION, _CONTROLS):
            own = [_Take(corpus, m, s + 1) for m in corpus.men for s in range(corpus.sessions)]
            rows = [(t.speaker, t.path.name, t.session, "M", LANGUAGE, STYLE) for t in own]
            corpus.folder.mkdir(parents=True, exist_ok=True)
            with replacing(corpus.folder / "speakers.csv", durable=False) as table:
                write_csv(
                    table, [("speaker", "file", "session", "sex", "language", "style"), *rows]
                )
            takes += own
        parallel_map(lambda take: _record(take, cache), takes, progress)


def _record(take: _Take, cache: Cache) -> None:
    """A file is used again only if a signed entry of the cache vouches for its bytes."""

    def voucher() -> str:
        return f"synthesised {take} {_SESSION_S} {sha256_of(take.path)}"

    if take.path.is_file() and cache.read(voucher()) is not None:
        return
    samples = speak(random_man(take.man), _SESSION_S, seed=10 * take.man + take.session)
    take.path.parent.mkdir(exist_ok=True)
    with replacing(take.path, durable=False) as partial:
        write_synthetic(partial, samples, RATE_HZ)
    cache.array(voucher(), list)
