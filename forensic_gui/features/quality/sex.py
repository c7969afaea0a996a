"""Judging a speaker's sex from the voice, where nothing else says it."""

from forensic_gui.case.population import Population

# About midway, on a log scale, between men's and women's usual pitch. It misjudges about one in
# twenty of the test speech's recordings (docs/evidence.md), so the judgement is always shown.
DIVIDING_PITCH_HZ = 160
# Of the test speech's speakers, about 2% lie beyond this margin on the other sex's side.
_PLAIN_BEYOND = 1.1


def judged_sex(median_pitch_hz: float) -> str:
    """F or M, as a population's labels spell it."""
    return "F" if median_pitch_hz > DIVIDING_PITCH_HZ else "M"


def may_be_of_sex(median_pitch_hz: float, sex: str) -> bool:
    """False only for a voice that lies plainly on the other side of the dividing pitch."""
    nearer_hz = median_pitch_hz * _PLAIN_BEYOND if sex == "F" else median_pitch_hz / _PLAIN_BEYOND
    return judged_sex(nearer_hz) == sex


def case_sex(population: Population, median_pitch_hz: float) -> tuple[str, bool]:
    """The sex within which a voice is compared with a population, and whether it was judged.

    A population of one sex, which is what giving the case's sex leaves, settles it.
    """
    if len(population.sexes) == 1:
        return population.sexes[0], False
    return judged_sex(median_pitch_hz), True
