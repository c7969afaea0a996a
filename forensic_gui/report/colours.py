"""What each colour means, on screen and on paper. They follow Okabe and Ito's colour-blind set."""

QUESTIONED = "#D55E00"
SUSPECT = "#1A85C6"
SEGMENT = "#009E73"
THRESHOLD = "#C2579A"
CAUTION = "#E69F00"
NEUTRAL = "#8A8F98"
TREATMENTS = {"overruled": SEGMENT, "suspected": CAUTION, "left out": "#565B64"}
"""For what the program detected in a recording, by what becomes of it."""
SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
"""For curves that a key explains."""
PITCH = "#00A5E0"
FORMANT = "#E8384F"
_LANES = ("#8E6BBF", "#B8860B", "#2E9E9E", "#CC79A7", "#6B8E23", "#56B4E9", "#A0522D", "#708090")


def lane(number: int) -> str:
    """For a proposed speaker, who is neither the questioned voice nor a suspect yet."""
    return _LANES[number % len(_LANES)]
