"""What each colour means, on screen and on paper. They follow Okabe and Ito's colour-blind set."""

QUESTIONED = "#D55E00"
SUSPECT = "#1A85C6"
SEGMENT = "#009E73"
THRESHOLD = "#C2579A"
CAUTION = "#E69F00"
NEUTRAL = "#8A8F98"
SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
"""For curves that a key explains."""
