"""How a validation's design is spelled in the names of stored arrays. See `case.stored_names`."""

from forensic_gui.case.stored_names import condition_name
from forensic_gui.features.likelihood.results import TrialDesign, TrialSide
from forensic_gui.features.scoring.scorer import settings_of_method
from forensic_gui.options.settings import Settings


def side_name(side: TrialSide) -> str:
    """One side of the trials. A side that is cut to one length has it in whole seconds."""
    length_s = f"{side.length_s:g}" if side.length_s == side.longest_s else float(side.length_s)
    return (
        f"Side(length_s={length_s}, longest_s={side.longest_s:g}, "
        f"simulated={condition_name(side.simulated)})"
    )


def design_name(design: TrialDesign) -> str:
    """Both sides of the trials, and the method."""
    return (
        f"Design(method='{design.method}', questioned={side_name(design.questioned)}, "
        f"known={side_name(design.known)}, sessions={design.sessions}, top_hz={design.top_hz}, "
        f"real={design.has_questioned_set})"
    )


def method_name(design: TrialDesign, settings: Settings) -> str:
    """The method, with the settings that move it."""
    return f"{design.method} {settings_of_method(design.method, settings)}"
