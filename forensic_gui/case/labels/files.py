"""Reading any label file by its content, and writing one by its extension."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.tables import decoded, read_bounded
from forensic_gui.base.words import normalised
from forensic_gui.case.labels import elan, rttm, subtitles, table, textgrid
from forensic_gui.case.labels.tier import Tier


def read_labels(path: Path, duration_s: float | None = None) -> list[Tier]:
    """A file's tiers. The recording's duration helps to tell milliseconds from seconds."""
    with naming(printable(path.name)):
        return [_normalised(tier) for tier in _tiers(path, duration_s)]


def _tiers(path: Path, duration_s: float | None) -> list[Tier]:
    if textgrid.is_binary(data := read_bounded(path)):
        return textgrid.read_binary(data)
    text = decoded(data).replace("\r\n", "\n").replace("\r", "\n")
    if textgrid.is_textgrid(text):
        return textgrid.read_textgrid(text)
    if elan.is_eaf(text):
        return elan.read_eaf(text)
    if subtitles.is_subtitles(text):
        return subtitles.read_subtitles(text)
    if rttm.is_rttm(text):
        return [rttm.read_rttm(text)]
    tiers = (
        table.read_headed(text, duration_s)
        or elan.read_export(text, duration_s)
        or table.read_headless(text)
    )
    if not tiers:
        raise Refusal(
            "no labels were found. It must be a TextGrid, an ELAN file, subtitles, RTTM, Audacity "
            "labels, or a table with columns headed start and end, in seconds."
        )
    return tiers


def _normalised(tier: Tier) -> Tier:
    return replace(
        tier,
        name=normalised(tier.name),
        participant=normalised(tier.participant),
        intervals=tuple(i._replace(label=normalised(i.label)) for i in tier.intervals),
    )


def label_writer(name: str, tiers: Sequence[Tier], duration_s: float) -> Callable[[Path], None]:
    """What writes the tiers in the format that a file of this name should have."""
    match Path(name).suffix.lower():
        case ".textgrid":
            return lambda path: textgrid.write_textgrid(path, tiers, duration_s)
        case ".txt":
            return lambda path: table.write_audacity(path, tiers)
        case ".rttm":
            return lambda path: rttm.write_rttm(path, tiers, Path(name).stem)
        case ".csv":
            return lambda path: table.write_table(path, tiers)
    raise Refusal(f"{name}: end the name in .TextGrid, .txt (Audacity labels), .rttm or .csv.")
