"""The command that tests whether a ranking holds."""

from pathlib import Path

import click

from forensic_gui.base.progress import part, steps
from forensic_gui.cli import output
from forensic_gui.cli.case_access import open_case
from forensic_gui.cli.options import case_argument
from forensic_gui.methods.registry import METHODS


@click.command()
@case_argument
@click.option(
    "--method", type=click.Choice(list(METHODS)), help="[default: what orders the ranking]"
)
@output.json_option
def sensitivity(case: Path, method: str | None, as_json: bool) -> None:
    """Test whether first place survives other thresholds, or other parts of the speech."""
    from forensic_gui.features.comparison.kind import compare_and_record
    from forensic_gui.features.comparison.results import require_result
    from forensic_gui.features.sensitivity.kind import SENSITIVITY, sensitivity_of
    from forensic_gui.features.sensitivity.views import rank_table

    tests = {}
    with open_case(case) as session, output.progress_bar("Testing") as progress:
        require_result(comparison := compare_and_record(session, part(progress, 0, 0.3)))
        rankings = [ranking for ranking in comparison.rankings if ranking.rows]
        for ranking, report in steps(rankings, part(progress, 0.3, 1)):
            result = sensitivity_of(
                session.speech_store, session.contents, ranking, method or ranking.method, report
            )
            session.record(SENSITIVITY, result)
            tests[ranking.name] = result.test
    if as_json:
        each = [
            {"questioned": name, "verdict": own.verdict(), "table": rank_table(own)}
            for name, own in tests.items()
        ]
        output.print_json({"sensitivity": each})
        return
    for name, own in tests.items():
        output.say(f"Questioned: {name}")
        output.print_table(rank_table(own))
        output.say(f"{own.verdict()}\n")
