"""The installed methods. Their code loads only when they run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from forensic_gui.base.errors import Refusal

if TYPE_CHECKING:
    from forensic_gui.methods.method import Method

AUTO = "auto"


@dataclass(frozen=True)
class Registration:
    title: str
    explanation: str
    load: "Callable[[], Method]"


def _lipeika(name: str) -> "Method":
    from forensic_gui.methods.lipeika import DISTANCES

    return DISTANCES[name]


METHODS = {
    "lpc-lr": Registration(
        "LPC ratio distance",
        "Equations 5 and 8 of the 1993 paper, which calls it the likelihood ratio distance. It "
        "compares spectra, and is not a likelihood ratio in the evidential sense.",
        lambda: _lipeika("lpc-lr"),
    ),
    "lpc-cepstral": Registration(
        "Cepstral distance",
        "Equations 5 and 11 of the 1993 paper: the squared difference between log spectra.",
        lambda: _lipeika("lpc-cepstral"),
    ),
}
"""From the least accurate to the most."""


def resolve(name: str) -> str:
    """A method's own name. `auto` is the most accurate one."""
    if name == AUTO:
        return list(METHODS)[-1]
    if name not in METHODS:
        raise Refusal(f"There is no method {name!r}. Choose from {', '.join(METHODS)} or {AUTO}.")
    return name
