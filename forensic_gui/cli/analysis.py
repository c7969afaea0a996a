"""Commands on files that belong to no case."""

from pathlib import Path
from typing import Any

import click

from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.progress import part
from forensic_gui.base.words import count
from forensic_gui.cli import output
from forensic_gui.cli.options import (
    choices_from,
    folder_path,
    method_option,
    out_path,
    reading_options,
    settings_from,
    settings_options,
)
from forensic_gui.cli.population_options import (
    population_options,
    proposition_options,
    request_from,
)
from forensic_gui.methods.registry import AUTO

_CAUTIONS_SHOWN = 20


@click.command()
@click.argument("file")
@reading_options
@output.json_option
def info(file: str, as_json: bool, **options: Any) -> None:
    """Show a file's hash, format and quality, and what it claims about itself."""
    from forensic_gui.features.quality.file_info import examine_file, file_json

    with output.progress_bar("Reading") as progress:
        described = examine_file(file, choices_from(options), progress)
    if as_json:
        output.print_json(file_json(described))
        return
    for found in described.examined:
        output.print_examined(found)
        output.say()
    output.print_metadata(described.metadata)


@click.command()
@click.argument("file")
@click.option("--out", type=out_path, help="Write a .TextGrid, Audacity labels (.txt) or a .csv.")
@settings_options
@reading_options
@output.json_option
def segments(file: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """List a recording's pseudostationary segments."""
    from forensic_gui.engine.files import opened

    settings = settings_from(options)
    with (
        output.progress_bar("Analysing") as progress,
        opened(file, choices_from(options), part(progress, 0, 0.9)) as (session, recording),
    ):
        with naming(recording.name):
            excerpt = session.speech_store.excerpt(session.contents, recording, progress)
            band = excerpt.speech.band_alone(settings)
            found = excerpt.speech.segmentation(settings, band, part(progress, 0.9, 1))
            if settings.voiced_only or not len(found.bounds):
                excerpt.speech.require_voice()
        if out:
            from forensic_gui.engine.regions import export_segments

            export_segments(session, recording, found, out)
    for loss in excerpt.channel.format.losses:
        output.warn(f"{recording.name}: {loss}")
    times_s = found.times_s.round(6).tolist()
    if as_json:
        band_hz = [band.low_hz, band.high_hz]
        output.print_json({"segments": times_s, "frames": found.frame_count, "band_hz": band_hz})
        return
    if not out:
        output.say("\n".join(f"{start:.4f}\t{end:.4f}" for start, end in times_s))
    output.say(f"{count(len(times_s), 'segment')}, {count(found.frame_count, 'frame')}, {band}")


@click.command()
@click.argument("questioned")
@click.argument("suspects", metavar="SUSPECT...", nargs=-1, required=True)
@click.option("--out", type=out_path, help="Also write the ranking as .csv or .json.")
@method_option
@population_options
@proposition_options
@settings_options
@reading_options
@output.json_option
def rank(
    questioned: str, suspects: tuple[str, ...], out: Path | None, as_json: bool, **options: Any
) -> None:
    """Rank suspects, closest first. Each is a file, or a folder of one person's files."""
    from forensic_gui.case.contents import Analysis
    from forensic_gui.engine.session import Session
    from forensic_gui.features.comparison.files import rank_files
    from forensic_gui.features.comparison.result_tables import export_results

    analysis = Analysis(settings_from(options)).ordered_by(options["method"] or AUTO)
    with Session.unsaved() as session, output.progress_bar("Ranking") as progress:
        choices, request = choices_from(options), request_from(options)
        comparison = rank_files(session, questioned, suspects, analysis, choices, request, progress)
        if out:
            export_results(session, comparison, out)
    output.print_comparison(comparison, as_json)


@click.command()
@click.option("--questioned", required=True, type=folder_path, help="A folder of questioned files.")
@click.option("--known", required=True, type=folder_path, help="A folder of known speakers' files.")
@click.option("--out", required=True, type=out_path, help="The CSV file to write.")
@method_option
@population_options
@settings_options
@reading_options
@output.json_option
def score(questioned: Path, known: Path, out: Path, as_json: bool, **options: Any) -> None:
    """Score every questioned file against every known file. Higher is more alike."""
    from forensic_gui.case.contents import Analysis
    from forensic_gui.features.comparison.all_pairs import score_folders

    analysis = Analysis(settings_from(options)).ordered_by(options["method"] or AUTO)
    with output.progress_bar("Scoring") as progress:
        scores = score_folders(
            (questioned, known),
            out,
            analysis,
            choices_from(options),
            request_from(options),
            progress,
        )
    for problem in scores.problems:
        output.warn(problem)
    for caution in scores.cautions[:_CAUTIONS_SHOWN]:
        output.warn(caution)
    if (more := len(scores.cautions) - _CAUTIONS_SHOWN) > 0:
        output.warn(f"{count(more, 'more caution')}: --json lists all.")
    indicative = [pair for pair, (_, lr) in scores.values.items() if lr.status == "indicative"]
    if indicative:
        output.warn(f"Only indicative: {count(len(indicative), 'LR')}. See the column “status”.")
    if not scores.values:
        raise Refusal("No pair could be scored.")
    if as_json:
        output.print_json(
            {
                "method": analysis.method,
                "scored": len(scores.values),
                "refused": scores.problems,
                "cautions": scores.cautions,
                "indicative": indicative,
                "models": scores.models,
                "speaker_model": analysis.named_model and analysis.named_model.json(),
            }
        )
    else:
        output.say(f"{count(len(scores.values), 'pair')} scored by {analysis.method}, in {out}")


COMMANDS = (info, segments, rank, score)
