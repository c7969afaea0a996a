"""One folder from which the other side's expert can recompute a case, offline."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import building, printable, sha256_of
from forensic_gui.base.progress import Progress, part, steps, unreported
from forensic_gui.base.stored import to_stored
from forensic_gui.base.tables import write_csv
from forensic_gui.case.folder import CaseFolder
from forensic_gui.case.integrity import history
from forensic_gui.case.population import Population
from forensic_gui.engine.results import require_complete
from forensic_gui.engine.session import Session
from forensic_gui.engine.stored_results import stored_results
from forensic_gui.features.comparison.kind import compare_and_record
from forensic_gui.features.comparison.results import Comparison
from forensic_gui.features.likelihood.estimator import estimator_for
from forensic_gui.features.likelihood.standalone import trial_rows
from forensic_gui.features.review.kinds import KINDS
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.models import installation


def disclose(
    session: Session, target: Path, with_audio: bool, progress: Progress = unreported
) -> None:
    """A copy of the case with its models and tables and, if asked, its populations' audio."""
    contents = session.contents
    comparison = compare_and_record(session, part(progress, 0, 0.3))
    require_complete(comparison)
    files = dict(_files(session, with_audio))
    with naming(printable(target)):
        session.require_harmless(target)
        with building(target) as folder:
            copy = CaseFolder(folder)
            session.save_as(copy.path, part(progress, 0.3, 0.6)).close()
            shutil.rmtree(copy.cache, ignore_errors=True)
            copy.disclosed.mkdir()
            for sha256, report in steps(list(files), part(progress, 0.6, 1)):
                with (copy.disclosed / sha256).open("wb") as file:
                    if sha256_of(files[sha256], report, file) != sha256:
                        raise Refusal(f"{printable(files[sha256])} has changed since it was used.")
            _write_tables(session, comparison, copy.path)
            if session.contents != contents:  # the copy might lack an original, or its result
                raise Refusal("the case changed while it was being copied. Export it again.")
    if session.store.writable:
        audio = "with" if with_audio else "without"
        session.store.note("export", f"Disclosed to {target.absolute()}, {audio} population audio")


def _files(session: Session, with_audio: bool) -> Iterator[tuple[str, Path]]:
    """What any stored result rests on, since `verify` recomputes them all."""
    external = session.speech_store.external
    results = {own.entry.number: own.result for own in stored_results(session.store, KINDS)}
    folders = [external.disclosed] if external.disclosed else []
    for sha256 in {sha256 for result in results.values() for sha256 in result.model_files}:
        yield sha256, installation.locate(sha256, folders)
    states = history(session.store.snapshot.log) if with_audio else ()
    used: set[Population] = {
        p for e, state in states if e.number in results and (p := state.population)
    }
    for population in used:
        if not (paths := external.locate(population)):
            raise Refusal(
                f"The audio of the population “{population.name}” is not where it was. Choose it "
                "again, or disclose without the audio."
            )
        yield from paths.items()


def _write_tables(session: Session, comparison: Comparison, folder: Path) -> None:
    if (population := session.contents.population) is None:
        return
    header = ["side", "file", "sha256", *to_stored(population.known[0].labels)]
    rows = (
        [side, member.name, member.sha256, *to_stored(member.labels).values()]
        for side, members in (("known", population.known), ("questioned", population.questioned))
        for member in members
    )
    write_csv(folder / "population.csv", [header, *rows])
    lineup = Lineup(session.speech_store, session.contents)
    for number, validation in enumerate(comparison.validations, 1):
        cross_validation = estimator_for(lineup).cross_validation(validation.design)
        write_csv(folder / f"validation-{number}.csv", trial_rows([cross_validation]))
