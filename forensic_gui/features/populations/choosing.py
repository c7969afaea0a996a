"""Making a reference population of the corpus that the examiner chose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable, sha256_of
from forensic_gui.base.progress import Progress, part, unreported
from forensic_gui.base.threads import parallel_map
from forensic_gui.case.population import DIFFERENT, SAME, Member, Population
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.populations.corpus import Item, read_corpus
from forensic_gui.options.scale import ENFSI, VerbalScale

SEXES = {"F": "women", "M": "men"}


@dataclass(frozen=True)
class PopulationRequest:
    folder: Path
    questioned: Path | None = None
    sex: str = ""
    """Keeps the speakers of this sex or, where no table gives it, confirms that all have it."""
    language: str = ""
    condition: str = ""
    """Of the known recordings."""
    same: str = SAME
    different: str = DIFFERENT
    scale: VerbalScale = ENFSI


def choose_population(
    speech_store: SpeechStore,
    request: PopulationRequest,
    method: str,
    progress: Progress = unreported,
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
        _members(speech_store, known, part(progress, 0, 0.7)),
        _members(speech_store, questioned, part(progress, 0.7, 1)),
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


def _members(
    speech_store: SpeechStore, items: Sequence[Item], progress: Progress
) -> tuple[Member, ...]:
    def member(item: Item) -> Member:
        with naming(item.path):
            sha256 = sha256_of(item.path)
        speech_store.external.chosen_files[sha256] = item.path.absolute()
        return Member(item.name, sha256, item.labels)

    return tuple(parallel_map(member, items, progress))
