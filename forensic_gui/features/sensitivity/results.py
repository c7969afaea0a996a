"""Whichever test of sensitivity fits a method."""

from forensic_gui.base.errors import Refusal
from forensic_gui.base.progress import Progress, part
from forensic_gui.base.words import span_of
from forensic_gui.case.contents import Contents
from forensic_gui.engine.speech_store import SpeechStore
from forensic_gui.features.comparison.results import Ranking
from forensic_gui.features.scoring.lineup import Lineup
from forensic_gui.features.sensitivity.blocks import Blocks, blocks
from forensic_gui.features.sensitivity.thresholds import ThresholdGrid, sensitivity
from forensic_gui.methods.registry import METHODS


def sensitivity_of(
    speech_store: SpeechStore, contents: Contents, ranking: Ranking, method: str, progress: Progress
) -> ThresholdGrid | Blocks:
    if method not in ranking.methods:
        raise Refusal(f"The ranking for {ranking.name} has no {METHODS[method].phrase}.")
    lineup = Lineup(speech_store, contents, part(progress, 0, 0.02))
    test = sensitivity if METHODS[method].distance else blocks
    return test(lineup, ranking, method, contents.analysis.settings, progress)


def rank_table(found: ThresholdGrid | Blocks, most: int | None = None) -> list[list[str]]:
    """The header, and a row for each suspect. Past the first `most`, only who was ever closest."""
    if isinstance(found, Blocks):
        header = ["Ranks in the blocks", "Ranks by recording"]
        rows = [
            (
                s.name,
                s.whole.rank,
                [o.rank for o in s.blocks + s.recordings],
                [s.ranks(s.blocks), s.ranks(s.recordings)],
            )
            for s in found.suspects
        ]
    else:
        header = ["Ranks at all settings", "Settings at which closest"]
        rows = [
            (row.name, row.rank, ranks, [span_of(ranks), f"{ranks.count(1)} of {len(ranks)}"])
            for row in found.current.rows
            for ranks in [found.ranks(row.speaker)]
        ]
    return [["Suspect", "Rank", *header]] + [
        [name, str(rank), *texts]
        for name, rank, ranks, texts in rows
        if rank <= (most or rank) or 1 in ranks
    ]
