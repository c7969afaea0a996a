"""Functions on cases. Each gives what its command's `--json` prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from forensic_gui.api.arguments import File, named, names_of
from forensic_gui.api.populations import PopulationOptions, request_of
from forensic_gui.api.reading import take_choices
from forensic_gui.base.errors import Refusal, naming
from forensic_gui.base.files import printable
from forensic_gui.base.outputs import require_new
from forensic_gui.case.contents import Details
from forensic_gui.case.edits import Owner
from forensic_gui.engine.intake import arrivals
from forensic_gui.engine.preferences import load_preferences
from forensic_gui.engine.session import Session
from forensic_gui.features.comparison.kind import compare_and_record, recalled_comparison
from forensic_gui.features.comparison.result_json import comparison_json
from forensic_gui.features.comparison.results import require_every_recording, require_result
from forensic_gui.features.likelihood.adoption import adopt_population
from forensic_gui.features.review.opening import open_case
from forensic_gui.reporting.build import export_report, layout_of
from forensic_gui.reporting.gathering import gather
from forensic_gui.reporting.verification import verify_folder


def make_case(case: File, questioned: File, suspects: Sequence[File], **options: Any) -> None:
    """A new case, with a suspect for each file or folder. If one is refused, nothing is made.

    `options` are its `number`, `examiner`, `question`, `notes` and `opinion`, and how the files
    are read.
    """
    choices = take_choices(options)
    if not all(isinstance(text, str) for text in options.values()):
        raise Refusal("A case's details must be texts.")
    found, rejected = arrivals(map(Path, names_of(suspects)), Owner("suspect"))
    unknown, more = arrivals([Path(questioned)], Owner("questioned"))
    for rejection in more + rejected:
        raise rejection.cause
    with Session.unsaved(Details(**named(Details, options)), for_ranking=True) as session:
        session.add_all(choices.applied(unknown + found))
        session.save_as(Path(case)).close()


def compare_case(
    case: File,
    *,
    population: File | None = None,
    **options: Unpack[PopulationOptions],
) -> dict[str, Any]:
    """Run and store the comparison. A given population is logged, and becomes the case's."""
    request = request_of(population, options)
    with open_case(Path(case))[0] as session:
        if request:
            adopt_population(session, request, session.contents.analysis.method)
        require_result(comparison := recalled_comparison(session) or compare_and_record(session))
        require_every_recording(comparison)
    return comparison_json(comparison)


def write_report(case: File, pdf: File, *, force: bool = False) -> dict[str, Any]:
    """The whole report, with the laboratory's name, logo and paper as they are set.

    A file that exists is replaced only with `force`, and never if it is read.
    """
    with open_case(Path(case))[0] as session:
        with naming(printable(Path(pdf))):
            session.require_harmless(Path(pdf))
        if not force:
            require_new(Path(pdf), "force=True")
        material = gather(session)
        export_report(session, material, layout_of(load_preferences()), Path(pdf))
    return material.json()


def verify_case(case: File, report: File | None = None) -> dict[str, Any]:
    """Recheck the originals, the log and any report, and recompute the results."""
    return verify_folder(Path(case), Path(report) if report else None).json()
