"""Functions on a recording's listening chain."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from forensic_gui.api.arguments import File
from forensic_gui.base.errors import Refusal
from forensic_gui.base.outputs import require_new
from forensic_gui.base.stored import to_stored
from forensic_gui.base.times import Span
from forensic_gui.case.finding import find_recording
from forensic_gui.features.hearing.copies import EVERYTHING, export_copy, recipe_path
from forensic_gui.features.hearing.edits import set_chain
from forensic_gui.features.review.opening import open_case
from forensic_gui.options.chain import Chain, HumChoice


def set_listening_chain(
    case: File,
    recording: str | int,
    *,
    hum: HumChoice = "off",
    noise_db: float = 0,
    equaliser_db: Mapping[int, float] | None = None,
    levelling_db: float = 0,
) -> dict[str, Any]:
    """Store and log a recording's whole chain. `equaliser_db` has gains by their band in Hz."""
    if not isinstance(equaliser_db, Mapping | None):
        raise Refusal("Give the equaliser's gains by their bands, such as {125: -6}.")
    chain = Chain(hum, noise_db, levelling_db=levelling_db).with_gains(equaliser_db or {})
    with open_case(Path(case))[0] as session:
        session.store.apply(set_chain(find_recording(session.contents, str(recording)).id, chain))
    return dict(to_stored(chain))


def write_listening_copy(
    case: File,
    recording: str | int,
    wav: File,
    *,
    selection: Span = EVERYTHING,
    force: bool = False,
) -> dict[str, Any]:
    """Write a recording through its chain, with the recipe beside it. Gives the recipe.

    A file that exists is replaced only with `force`, and never if it is read.
    """
    if not force:
        for path in (Path(wav), recipe_path(Path(wav))):
            require_new(path, "force=True")
    with open_case(Path(case))[0] as session:
        found = find_recording(session.contents, str(recording))
        return export_copy(session, found, session.contents.chain(found.id), Path(wav), selection)
