"""Reading any label file by its content, and writing one by its extension."""

from collections.abc import Callable, Sequence
from pathlib import Path

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.tables import read_text
from forensic_gui.case.labels import rttm, table, textgrid
from forensic_gui.case.labels.tier import Tier


def read_labels(path: Path) -> list[Tier]:
    """The tiers of a label file, whose format is told from its content."""
    with naming(path.name):
        text = read_text(path)
        if rttm.is_rttm(text):
            return [rttm.read_rttm(text)]
        return (
            textgrid.read_textgrid(text) if textgrid.is_textgrid(text) else table.read_table(text)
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
