"""A comparison as JSON."""

from typing import Any

from forensic_gui.base.stored import to_stored
from forensic_gui.features.comparison.results import (
    NOT_AN_IDENTIFICATION,
    Comparison,
    Framework,
    Ranking,
)
from forensic_gui.features.comparison.summaries import advice, ratio_cautions, warnings
from forensic_gui.features.likelihood import wording
from forensic_gui.methods.registry import DISTANCES


def ranking_json(ranking: Ranking, framework: Framework | None = None) -> dict[str, Any]:
    """One questioned voice's ranking, under the documented JSON keys."""
    return {
        "questioned": ranking.name,
        "method": ranking.method,
        "problem": ranking.problem,
        "band_hz": ranking.band and [ranking.band.low_hz, ranking.band.high_hz],
        "questioned_frames": ranking.frames,
        "runner_up_ratio": {name: ranking.lead(name) for name in DISTANCES},
        "gmm_references": "population" if ranking.references else "other suspects",
        "ranking": [
            {
                "suspect": row.name,
                "rank": row.rank,
                "distances": {name: row.value(name) for name in DISTANCES},
                "scores": row.scores,
                "frames": row.frames,
                "frames_used": row.frames_used,
                "net_speech_s": row.net_speech_s,
                "sessions": row.sessions,
                "unreliable": row.unreliable(DISTANCES[0]),
                "unreliable_methods": [name for name in row.scores if row.unreliable(name)],
                "cautions": [caution.text for caution in row.cautions],
                "advice": list(advice(row).values()),
            }
            | (wording.lr_json(row.lr, row.name, framework.scale) if row.lr and framework else {})
            for row in ranking.rows
        ],
        "refused": [{"suspect": out.name, "reason": out.problem} for out in ranking.left_out],
        "warnings": [*warnings(ranking), *ratio_cautions(ranking)],
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    """The first questioned voice's ranking stands at the top level, and all of them in a list."""
    rankings = [ranking_json(ranking, comparison.framework) for ranking in comparison.rankings]
    model = comparison.analysis.named_model
    return {
        "method": comparison.analysis.method,
        **(rankings[0] if rankings else {}),
        "notice": NOT_AN_IDENTIFICATION,
        "rankings": rankings,
        "among_questioned": [ranking_json(r) for r in comparison.among_questioned],
        "settings": to_stored(comparison.analysis.settings),
        "recordings": to_stored(comparison.recordings),
        "versions": comparison.versions,
        "models": comparison.models,
        "speaker_model": model.json() if model else None,
        "framework": to_stored(comparison.framework),
        "missing": comparison.missing,
    }
