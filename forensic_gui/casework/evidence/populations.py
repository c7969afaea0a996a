"""Making a reference population of the corpus that the examiner chose."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.scale import ENFSI, Scale
from forensic_gui.base.threads import spread
from forensic_gui.case import edits
from forensic_gui.case.contents import Contents
from forensic_gui.case.population import DIFFERENT, SAME, Member, Population
from forensic_gui.casework.comparing.scorer import Scorer
from forensic_gui.casework.corpora.corpus import Item, read_corpus
from forensic_gui.casework.evidence.assessing import Assessor, held_by
from forensic_gui.casework.evidence.whereabouts import remember, remembered
from forensic_gui.casework.session import Session
from forensic_gui.casework.workbench import Workbench
from forensic_gui.methods.registry import METHODS

SEXES = {"F": "women", "M": "men"}


@dataclass(frozen=True)
class Request:
    folder: Path
    questioned: Path | None = None
    sex: str = ""
    """Keeps the speakers of this sex or, where no table gives it, confirms that all have it."""
    language: str = ""
    condition: str = ""
    """Of the known recordings."""
    same: str = SAME
    different: str = DIFFERENT
    scale: Scale = ENFSI


def choose_population(
    bench: Workbench, request: Request, method: str, progress: Progress = unreported
) -> Population:
    size = len(items := read_corpus([request.folder]))
    if request.questioned:
        items = read_corpus([request.folder, request.questioned])
    confirmed = bool(request.sex) and not any(item.labels.sex for item in items)
    if confirmed:
        items = [replace(item, labels=replace(item.labels, sex=request.sex)) for item in items]
    known = _filtered(
        items[:size], sex=request.sex, language=request.language, condition=request.condition
    )
    speakers = {item.labels.speaker for item in known}
    questioned = [item for item in items[size:] if item.labels.speaker in speakers]
    if request.questioned and not questioned:
        raise Refusal(
            f"{printable(request.questioned)}: none of its speakers is in the population. A "
            "speaker's folder must have the same name in both."
        )
    if any(item.labels.language for item in questioned):
        questioned = _filtered(questioned, language=request.language)
    doubled = {item.path.resolve() for item in known} & {item.path.resolve() for item in questioned}
    choices = [
        "the same files stand for both conditions" * bool(doubled),
        SEXES.get(request.sex, "") + ", as the examiner confirmed" * confirmed,
        f"language {request.language}" * bool(request.language),
        f"condition {request.condition}" * bool(request.condition),
        "each file taken as a separate session"
        * all(i.labels.session == i.stem.name for i in known),
    ]
    return Population(
        printable(request.folder.resolve().name),
        _members(bench, known, part(progress, 0, 0.7)),
        _members(bench, questioned, part(progress, 0.7, 1)),
        ", ".join(filter(None, choices)),
        method,
        request.same,
        request.different,
        request.scale,
    )


def _filtered(items: list[Item], **wanted: str) -> list[Item]:
    for name, value in wanted.items():
        present = sorted({getattr(item.labels, name) for item in items} - {""})
        if value:
            items = [
                i for i in items if getattr(i.labels, name).casefold() == value.strip().casefold()
            ]
        if not items:
            raise Refusal(
                f"No recording of the population has the {name} “{value}”. Its table gives "
                f"{', '.join(present) or 'none'}."
            )
    return items


def _members(bench: Workbench, items: Sequence[Item], progress: Progress) -> tuple[Member, ...]:
    def member(item: Item) -> Member:
        with naming(item.path):
            sha256 = sha256_of(item.path)
        bench.supply.paths[sha256] = item.path.absolute()
        return Member(item.name, sha256, item.labels)

    return tuple(spread(member, items, progress))


def fitting_population(
    bench: Workbench,
    contents: Contents,
    request: Request,
    method: str,
    progress: Progress = unreported,
) -> Population:
    """Refuses one that can give no LR, unless the method needs its speakers anyway."""
    analysis, method = contents.analysis.using(method)
    population = choose_population(bench, request, method, part(progress, 0, 0.1))
    if problem := held_by(population, contents.recordings):
        raise Refusal(problem)
    if not METHODS[method].referenced:
        scorer = Scorer(analysis, bench.reference(population))
        Assessor(scorer, population, analysis.settings, part(progress, 0.1, 1))
    return population


def located_population(
    session: Session, request: Request, method: str, progress: Progress = unreported
) -> Population:
    """One that fits the case, with the place of its audio remembered on this machine."""
    population = fitting_population(session.bench, session.contents, request, method, progress)
    session.bench.supply.remember(population)
    folders = (
        os.fsencode(path.absolute()) if path else b""
        for path in (request.folder, request.questioned)
    )
    remember(population, "request", (*folders, request.sex, request.language, request.condition))
    return population


def last_request(population: Population) -> Request | None:
    """The folders and filters with which this user chose it."""
    if (found := remembered(population, "request", tuple[bytes, bytes, str, str, str])) is None:
        return None
    folder, questioned = (Path(os.fsdecode(name)) for name in found[:2])
    return Request(folder, questioned if found[1] else None, *found[2:])


def adopt_population(
    session: Session, request: Request, method: str, progress: Progress = unreported
) -> Population:
    """Log it with its propositions and method. No likelihood ratio exists before that."""
    session.store.require_writable()
    population = located_population(session, request, method, progress)
    session.store.apply(edits.set_population(population))
    return population
