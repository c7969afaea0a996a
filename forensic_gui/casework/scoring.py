"""Every file of one folder against every file of another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from forensic_gui.base.errors import Refusal
from forensic_gui.base.files import printable
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.tables import write_csv
from forensic_gui.base.threads import spread_jobs
from forensic_gui.case.contents import Analysis, Role
from forensic_gui.case.edits import Owner
from forensic_gui.casework.compare import Lineup
from forensic_gui.casework.files import Choices
from forensic_gui.casework.intake import Arrival, recordings_in
from forensic_gui.casework.ranking import Person, shortage
from forensic_gui.casework.session import Session
from forensic_gui.dsp.band import Band
from forensic_gui.dsp.distances import Frames, cluster_distance
from forensic_gui.methods import lipeika


@dataclass(frozen=True)
class Scores:
    values: dict[tuple[str, str], float]
    """By the names of the questioned and the known file. A refused pair is absent."""
    problems: tuple[str, ...]


def score_folders(
    questioned: Path,
    known: Path,
    out: Path,
    analysis: Analysis,
    choices: Choices,
    progress: Progress = unreported,
) -> Scores:
    """Write every pair's score as CSV, with paths relative to their folders."""
    sides = _arrivals(questioned, "questioned"), _arrivals(known, "suspect")
    if not out.absolute().parent.is_dir():
        raise Refusal(f"{printable(out)}: its folder does not exist.")
    with Session.unsaved() as session:
        rejected = session.add(choices.applied(sides[0] + sides[1]), part(progress, 0, 0.5))
        lineup = Lineup(session.bench, session.contents, part(progress, 0.5, 0.6))
        scores = score_all(lineup.questioned, lineup.suspects, analysis, part(progress, 0.6, 1))
        header = ("questioned", "known", "score", "log10_lr", "log10_lr_raw")
        pairs = [(one.name, other.name) for one in sides[0] for other in sides[1]]
        rows = [header, *((*pair, scores.values.get(pair), None, None) for pair in pairs)]
        session.export(out, "scores", lambda path: write_csv(path, rows, for_programs=True))
    return Scores(scores.values, (*(str(r.cause) for r in rejected), *scores.problems))


def _arrivals(folder: Path, role: Role) -> list[Arrival]:
    files = recordings_in(folder, recursive=True)
    if not files:
        raise Refusal(f"{printable(folder)}: the folder holds no recordings.")
    return [Arrival(f, Owner(role), printable(f.relative_to(folder).as_posix())) for f in files]


def score_all(
    questioned: Sequence[Person],
    known: Sequence[Person],
    analysis: Analysis,
    progress: Progress = unreported,
) -> Scores:
    """Each pair is compared in its own band, and depends on no other file."""
    settings, method = analysis.settings, lipeika.DISTANCES[analysis.method]
    people = [*questioned, *known]
    problems = [problem for person in people for problem in person.problems]

    @cache
    def frames(index: int, band: Band) -> Frames | None:
        found = method.frames(people[index].voice, settings, band)
        if problem := shortage(people[index], len(found), band):
            problems.append(problem)
            return None
        return found

    def row(index: int, report: Progress) -> Iterator[tuple[tuple[str, str], float]]:
        for other in range(len(questioned), len(people)):
            report((other - len(questioned)) / len(known))
            pair = people[index], people[other]
            if all(person.parts for person in pair):
                band = lipeika.band_for([person.voice for person in pair], settings)
                if (ours := frames(index, band)) and (theirs := frames(other, band)):
                    names = pair[0].parts[0][0].name, pair[1].parts[0][0].name
                    yield names, -cluster_distance(ours, theirs)

    rows = spread_jobs(lambda i, report: list(row(i, report)), range(len(questioned)), progress)
    return Scores({k: v for found in rows for k, v in found}, tuple(sorted(set(problems))))
