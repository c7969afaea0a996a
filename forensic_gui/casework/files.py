"""Work on files that belong to no case, for the command line and the Python API."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from forensic_gui.base.arrays import Samples
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.reading import MAX_RATE_HZ, Reading
from forensic_gui.base.stored import to_stored
from forensic_gui.case.contents import Analysis, Contents, Recording
from forensic_gui.case.edits import Owner
from forensic_gui.casework.comparing.compare import compare, examine
from forensic_gui.casework.comparing.results import Comparison, Examined, LeftOut
from forensic_gui.casework.evidence.populations import Request, fitting_population
from forensic_gui.casework.intake import Arrival, Rejection, arrivals
from forensic_gui.casework.session import Session


@dataclass(frozen=True)
class Choices:
    """How to read the files of one request: what holds for all, and for single files."""

    channel: int | None = None
    channels: Mapping[Path, int] = field(default_factory=dict)
    reading: Reading = Reading()
    readings: Mapping[Path, Reading] = field(default_factory=dict)

    def applied(self, found: Sequence[Arrival]) -> list[Arrival]:
        """The channel for all is passed over by a mono file, unless that is the only file."""
        paths = {arrival.path.resolve() for arrival in found}
        for path in (*self.channels, *self.readings):
            if path.resolve() not in paths:
                raise Refusal(f"{printable(path)} has an option, but is not among the files.")
        channels = {path.resolve(): number for path, number in self.channels.items()}
        readings = {path.resolve(): reading for path, reading in self.readings.items()}
        return [
            replace(
                arrival,
                channel=channels.get(
                    arrival.path.resolve(), self.channel if len(found) == 1 else None
                ),
                fallback_channel=self.channel,
                reading=readings.get(arrival.path.resolve(), self.reading),
            )
            for arrival in found
        ]


@contextmanager
def opened(
    file: str, choices: Choices, progress: Progress = unreported
) -> Iterator[tuple[Session, Recording]]:
    with Session.unsaved() as session:
        arrival = Arrival(Path(file), Owner("questioned"), printable(file))
        session.add_all(choices.applied([arrival]), progress)
        yield session, session.contents.recordings[0]


def read_channel(file: str, choices: Choices) -> tuple[Samples, int]:
    """The chosen channel at the file's own rate, and that rate."""
    with opened(file, choices) as (session, recording), naming(recording.name):
        number = session.bench.excerpt(session.contents, recording).number
        return session.bench.widest(recording, number, MAX_RATE_HZ)


def describe(found: Examined) -> dict[str, Any]:
    """A recording's format and quality as one flat JSON object."""
    described: dict[str, Any] = {"name": found.name, "sha256": found.sha256}
    for part_of_it in (found.format, found.quality):
        described |= to_stored(part_of_it) or {}
    return described | {"channel": found.channel, "problem": found.problem}


def file_json(results: Sequence[Examined]) -> dict[str, Any]:
    return describe(results[0]) | {"each_channel": [describe(found) for found in results[1:]]}


def examine_file(file: str, choices: Choices, progress: Progress = unreported) -> list[Examined]:
    """One result, or one for each channel where they differ and none is chosen."""
    with opened(file, choices, part(progress, 0, 0.5)) as (session, recording):
        found, _ = examine(session.bench, session.contents, recording, progress)
        if found.format is None or found.channel is not None:
            return [found]
        each = (replace(recording, channel=n + 1) for n in range(found.format.channels))
        return [found, *(examine(session.bench, session.contents, r, progress)[0] for r in each)]


def add_people(
    session: Session,
    questioned: str,
    suspects: Sequence[str],
    choices: Choices,
    progress: Progress = unreported,
) -> list[Rejection]:
    """Each is named as typed."""
    unknown = Arrival(Path(questioned), Owner("questioned"), printable(questioned))
    known, rejected = arrivals(map(Path, suspects), Owner("suspect"), names=suspects)
    return rejected + session.add(choices.applied([unknown, *known]), progress)


def prepared(
    session: Session, analysis: Analysis, request: Request | None, progress: Progress = unreported
) -> Contents:
    """The session's recordings, with how they are to be compared."""
    contents = session.contents.put(analysis)
    if request is None:
        return contents
    return contents.put(
        fitting_population(session.bench, contents, request, analysis.method, progress)
    )


def rank_files(
    session: Session,
    questioned: str,
    suspects: Sequence[str],
    analysis: Analysis,
    choices: Choices,
    request: Request | None = None,
    progress: Progress = unreported,
) -> Comparison:
    """A refused suspect is listed; a refused questioned file raises."""
    rejected = add_people(session, questioned, suspects, choices, part(progress, 0, 0.2))
    causes: dict[str, list[str]] = {}
    for rejection in rejected:
        if rejection.arrival.owner.role == "questioned":
            raise rejection.cause
        causes.setdefault(rejection.arrival.owner.name, []).append(str(rejection.cause))
    contents = prepared(session, analysis, request, part(progress, 0.2, 0.3))
    comparison = compare(session.bench, contents, part(progress, 0.3, 1))
    (ranking,) = comparison.rankings
    ranked = {row.name for row in ranking.rows}
    for out in ranking.left_out:
        causes.setdefault(out.name, []).append(out.problem)
    left_out = [LeftOut(0, n, " ".join(texts)) for n, texts in causes.items() if n not in ranked]
    if ranking.problem or not ranking.rows:
        raise Refusal(ranking.problem or "\n".join(out.problem for out in left_out))
    notes = [text for name, texts in causes.items() if name in ranked for text in texts]
    ranking = replace(ranking, left_out=tuple(left_out), notes=(*notes, *ranking.notes))
    return replace(comparison, rankings=(ranking,))
