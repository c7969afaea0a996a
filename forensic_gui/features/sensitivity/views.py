"""Either test of sensitivity as a table."""

from forensic_gui.base.words import span_of
from forensic_gui.features.sensitivity.blocks import Blocks
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid


def rank_table(test: ThresholdGrid | Blocks, most: int | None = None) -> list[list[str]]:
    """The header, and a row for each suspect. Past the first `most`, only who was ever closest."""

    def is_shown(rank: int, other_ranks: list[int]) -> bool:
        return most is None or rank <= most or 1 in other_ranks

    if isinstance(test, Blocks):
        table = [["Suspect", "Rank", "Ranks in the blocks", "Ranks by recording"]]
        for suspect in test.suspects:
            if is_shown(suspect.whole.rank, [o.rank for o in suspect.blocks + suspect.recordings]):
                spans = suspect.ranks(suspect.blocks), suspect.ranks(suspect.recordings)
                table.append([suspect.name, str(suspect.whole.rank), *spans])
        return table
    table = [["Suspect", "Rank", "Ranks at all settings", "Settings at which closest"]]
    for row in test.current.rows:
        if is_shown(row.rank, ranks := test.ranks(row.speaker)):
            closest = f"{ranks.count(1)} of {len(ranks)}"
            table.append([row.name, str(row.rank), span_of(ranks), closest])
    return table
